import { useLayoutEffect, useState } from "preact/hooks";

/** A module, fetched when it is first wanted. A failure is the pane's. */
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
