import type { VNode } from "preact";
import { Blank } from "../frame/blank.tsx";
import type { ViewerProps } from "../frame/viewer.tsx";

export function Git({ pane }: ViewerProps): VNode {
  return <Blank title={pane.arg} />;
}
