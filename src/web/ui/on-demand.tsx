import type { FunctionComponent, VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import { useToasts } from "../state/parts.ts";
import { useModule } from "./use-module.ts";

/** Returns a component that fetches the real one when it is first drawn, so that a push's link does not pay for it. */
export function onDemand<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  Meanwhile: FunctionComponent<NoInfer<Props>> = () => null,
): FunctionComponent<Props> {
  let known: FunctionComponent<Props> | undefined;
  function Loaded(props: Props): VNode | null {
    known = useModule(!known, load) ?? known;
    const Component = known ?? Meanwhile;
    return <Component {...props} />;
  }
  return function OnDemand(props): VNode | null {
    const { toast } = useToasts();
    const [fault] = useErrorBoundary((error: unknown) => toast(messageOf(error)));
    return fault ? null : <Loaded {...props} />;
  };
}
