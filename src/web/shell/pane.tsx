import type { CSSProperties, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useMachineName } from "../agent/facts.tsx";
import { ReviewBar } from "../review/bar.tsx";
import { useReview } from "../review/state.ts";
import { useAgentScreen, useBrowserState, useHome, useLink, useScreen, useToasts } from "../state/parts.ts";
import type { PlacedPane } from "../state/world.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import { Segments } from "../ui/segments.tsx";
import { AttachButton } from "../upload/attach-button.tsx";
import { type FloatPlace, useFloatBox } from "./float.ts";
import { KindIcon } from "./kind-icon.tsx";
import { paneTitle } from "./names.ts";
import { PaneContent } from "./pane-content.tsx";
import { Status } from "./status.tsx";
import "./pane.css";

interface Props {
  placed: PlacedPane;
  /** The pane's position in the selected tab, if it is in that tab. */
  slot?: CSSProperties;
  /** The pane's place among the floats, if it floats. */
  float?: FloatPlace;
}

export function PaneFrame({ placed, slot, float }: Props): VNode {
  const link = useLink();
  const screen = useScreen();
  const browserState = useBrowserState();
  const { attempt } = useToasts();
  const { key, at } = placed;
  const machine = useMachineName(at.machine);
  const floats = float !== undefined;
  const inAgentScreen = useAgentScreen().placed.value?.key === key && !floats;
  // An agent's screen has the conversation in a tab of its own.
  const pane = inAgentScreen ? { ...placed.pane, chat: undefined } : placed.pane;
  const title = paneTitle(placed, useHome());
  const onScreen = floats || slot !== undefined;
  const isFolded = screen.folded.value.has(key);
  const box = useFloatBox(float, key);
  const raise = (): void => attempt(link.call("floats.raise", { at }));
  // A float that the person uses comes to the front, so that no key goes to a float behind another.
  const comeForward = float && float.depth < screen.floating.value.length - 1 ? raise : undefined;
  const flashes = screen.flashing.value.has(key);
  useLayoutEffect(() => (flashes ? comeForward?.() : undefined), [flashes]);
  const card = { kind: pane.kind, arg: pane.arg, iid: pane.iid ?? "" };
  const { scope, noting } = useReview(pane.scope ?? "", false);
  const isTerminal = !pane.iid && pane.chat?.view !== "chat";
  // A phone has little room, and the bar above says all that this header would.
  const isBare =
    !floats && !pane.back && (pane.review !== undefined || (inAgentScreen && (isTerminal || pane.kind === "git")));
  const dirty = screen.problems.value.get(key)?.dirty;
  function close(): void {
    if (!dirty || confirm(`Close ${pane.title} without saving its edits?`)) attempt(link.call("cards.close", { at }));
  }
  useLayoutEffect(
    () => () => screen.report(at, { dirty: false, error: undefined }),
    [key, pane.iid && pane.kind + pane.arg],
  );

  return (
    <section
      class={`pane${floats ? " floats" : ""}${flashes ? " flashes" : ""}`}
      style={floats ? box.style : slot}
      hidden={!onScreen}
      aria-label={title}
      data-bare={isBare || undefined}
      data-folded={isFolded || undefined}
      data-pane={pane.id}
      data-pane-key={key}
      data-region
      tabIndex={isTerminal ? 0 : -1}
      onPointerDownCapture={comeForward}
      onFocusCapture={comeForward}
      onKeyDownCapture={comeForward}
    >
      <div class="sheet" inert={isTerminal && link.state.value !== "open"}>
        <header data-steady onPointerDown={floats ? box.dragging("move") : undefined}>
          {floats ? (
            <button
              type="button"
              class="icon-button handle"
              aria-label="Move with the arrow keys"
              onKeyDown={box.nudging("move")}
            >
              <KindIcon kind={pane.kind} />
            </button>
          ) : (
            <KindIcon kind={pane.kind} />
          )}
          {pane.back && (
            <IconButton icon="back" label="Back" onClick={() => attempt(link.call("cards.back", { at }))} />
          )}
          <h2 title={`${pane.arg}\nPane ${pane.id}`}>{inAgentScreen && isTerminal ? pane.arg : title}</h2>
          {dirty && <span class="status">edited</span>}
          {!inAgentScreen && <Status session={at} panes={[pane]} />}
          {pane.chat && (
            <Segments
              label="View"
              choices={{ chat: "Chat", tui: "Terminal" }}
              value={pane.chat.view}
              choose={(view) => attempt(link.call("chat.view", { at, view }))}
            />
          )}
          <span class="id">{floats && machine}</span>
          {isFolded && <Button onClick={() => screen.setFolded(key, false)}>Unfold</Button>}
          {pane.iid && (
            <IconButton
              icon="comment"
              label="Write to the agent"
              onClick={() => {
                noting.value = !noting.value;
              }}
            />
          )}
          {isTerminal && <AttachButton place={{ to: { at } }} />}
          {pane.focusIn && (
            <IconButton
              icon="switch"
              label={`Switch ${pane.focusIn} to this pane`}
              onClick={() => attempt(link.call("terminal.focus", { at }))}
            />
          )}
          <FullOnly>
            {floats ? (
              <IconButton icon="dock" label="Put back" onClick={() => attempt(link.call("floats.drop", { at }))} />
            ) : (
              <IconButton icon="float" label="Float" onClick={raise} />
            )}
            {pane.iid && !pane.unlisted && <IconButton icon="close" label="Close" onClick={close} />}
          </FullOnly>
        </header>
        <div class="body" hidden={isFolded}>
          <PaneContent at={at} pane={pane} visible={onScreen && !isFolded && browserState.visible.value} />
        </div>
        {pane.iid && onScreen && !isFolded && (
          <ReviewBar
            key={scope}
            scope={scope}
            title={pane.title}
            card={card}
            item={pane.review}
            heldFor={pane.heldFor}
          />
        )}
      </div>
      {floats && !isFolded && (
        <button
          type="button"
          class="grip"
          aria-label="Resize with the arrow keys"
          onPointerDown={box.dragging("resize")}
          onKeyDown={box.nudging("resize")}
        />
      )}
    </section>
  );
}
