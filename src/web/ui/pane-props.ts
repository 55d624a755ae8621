import type { FunctionComponent } from "preact";
import type { PaneView } from "../../server/api/space-view.ts";
import type { PaneRef } from "../../session/ref.ts";

export interface PaneContentProps {
  at: PaneRef;
  pane: PaneView;
  /** A viewer holds streams and watches only while this is true. */
  visible: boolean;
}
export type PaneComponent = FunctionComponent<PaneContentProps>;
