import { useLayoutEffect, useState } from "preact/hooks";

/** Fetches a module when it is first wanted. A failure is thrown to the nearest error boundary. */
export function useModule<Module>(wanted: boolean, load: () => Promise<Module>): Module | undefined {
  const [loaded, setLoaded] = useState<{ module?: Module; fault?: unknown }>();
  useLayoutEffect(() => {
    if (!wanted || loaded) return;
    load().then(
      (module) => setLoaded({ module }),
      (fault: unknown) => setLoaded({ fault }),
    );
  }, [wanted]);
  if (loaded?.fault) throw loaded.fault;
  return loaded?.module;
}
