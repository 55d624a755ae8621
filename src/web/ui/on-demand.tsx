import type { FunctionComponent, VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useModule } from "./use-module.ts";

/** Returns a component that fetches the real one when it is first drawn, so that a push's link does not pay for it. */
export function onDemand<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  let known: FunctionComponent<Props> | undefined;
  function Loaded(props: Props): VNode | null {
    const Component = useModule(!known, load) ?? known;
    known = Component;
    return Component ? <Component {...props} /> : null;
  }
  return function OnDemand(props): VNode {
    const [fault] = useErrorBoundary();
    return fault ? <p role="alert">This did not load. Reload the page to try again.</p> : <Loaded {...props} />;
  };
}
