import type { FunctionComponent, VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../rpc/wording.ts";
import type { PaneView } from "../../server/api/world.ts";
import type { PaneRef } from "../../session/ref.ts";
import { usePage } from "../state/page.ts";
import { EmptyState } from "../ui/empty-state.tsx";

export interface PaneContentProps {
  at: PaneRef;
  pane: PaneView;
  /** A viewer holds streams and watches only while this is true. */
  visible: boolean;
}
type Component = FunctionComponent<PaneContentProps>;

const BUILT_IN = ["explorer", "git", "browser"];

/** Each is fetched when it is first used. */
async function load(sort: string): Promise<Component> {
  if (sort === "terminal") return (await import("../terminal/terminal.tsx")).Terminal;
  if (sort === "chat") return (await import("../chat/chat.tsx")).Chat;
  if (sort === "explorer") return (await import("../cards/explorer/explorer.tsx")).Explorer;
  if (sort === "git") return (await import("../cards/git/git.tsx")).Git;
  if (sort === "browser") return (await import("../cards/browser/browser.tsx")).Browser;
  return (await import("../cards/plugin/plugin.tsx")).PluginCard;
}

/** The inside of a pane. One that fails harms no other. */
export function PaneContent(props: PaneContentProps): VNode | null {
  const { screen } = usePage();
  const { kind, iid, arg, chat } = props.pane;
  // A terminal stays the same when an agent starts in it.
  const bare = chat?.view === "chat" ? "chat" : "terminal";
  const sort = iid === undefined ? bare : BUILT_IN.includes(kind) ? kind : "plugin";
  // A plugin hears of a new argument, where a built-in card starts afresh.
  const key = iid && (sort === "plugin" ? `${kind} ${iid}` : arg);
  const [loaded, setLoaded] = useState<{ sort: string; Component?: Component; fault?: unknown }>();
  const [thrown, recover] = useErrorBoundary((error: unknown) => screen.report(props.at, { error: messageOf(error) }));

  useLayoutEffect(() => {
    if (loaded?.sort === sort) return;
    let wanted = true;
    load(sort).then(
      (Component) => wanted && setLoaded({ sort, Component }),
      (fault: unknown) => wanted && setLoaded({ sort, fault }),
    );
    return () => {
      wanted = false;
    };
  }, [sort, loaded]);

  const fault: unknown = thrown ?? loaded?.fault;
  if (fault) {
    const retry = (): void => {
      screen.report(props.at, { error: undefined });
      setLoaded(undefined);
      recover();
    };
    return (
      <EmptyState title="This pane could not be drawn">
        <p class="cause">{messageOf(fault)}</p>
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      </EmptyState>
    );
  }
  return loaded?.sort === sort && loaded.Component ? <loaded.Component key={key} {...props} /> : null;
}
