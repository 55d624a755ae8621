import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import { type LoadComponent, pageKind } from "../cards/kinds.ts";
import { useScreen, useWorld } from "../state/parts.ts";
import { Terminal } from "../terminal/terminal.tsx";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import type { PaneComponent, PaneContentProps } from "../ui/pane-props.ts";

const loadTerminal: LoadComponent = async () => Terminal;
const loadChat: LoadComponent = async () => (await import("../chat/chat.tsx")).Chat;

/** Draws the inside of a pane. An error in one pane does not affect the others. */
export function PaneContent(props: PaneContentProps): VNode | null {
  const screen = useScreen();
  const world = useWorld();
  const { kind, iid, arg, chat } = props.pane;
  // A terminal is not remounted when an agent starts in it.
  const bare = chat?.view === "chat" ? loadChat : loadTerminal;
  const load = iid === undefined ? bare : pageKind(kind).load;
  // When the argument changes, a plugin is told of it, whereas a built-in card is remounted.
  const key = iid && (pageKind(kind).followsArg ? `${kind} ${iid}` : arg);
  const [loaded, setLoaded] = useState<{ load: LoadComponent; Component?: PaneComponent; fault?: unknown }>();
  const [thrown, recover] = useErrorBoundary((error: unknown) => screen.report(props.at, { error: messageOf(error) }));

  useLayoutEffect(() => {
    if (loaded?.load === load) return;
    let wanted = true;
    load().then(
      (Component) => wanted && setLoaded({ load, Component }),
      (fault: unknown) => wanted && setLoaded({ load, fault }),
    );
    return () => {
      wanted = false;
    };
  }, [load, loaded]);

  if (!world.isFull.value && !pageKind(kind).onAnswerDevices) {
    return (
      <EmptyState title="This card needs a device with the full scope">
        You can still give your verdict here.
      </EmptyState>
    );
  }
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
        <Button onClick={retry}>Try again</Button>
      </EmptyState>
    );
  }
  return loaded?.load === load && loaded.Component ? <loaded.Component key={key} {...props} /> : null;
}
