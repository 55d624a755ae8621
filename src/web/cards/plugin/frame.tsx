import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PluginPane } from "../../../server/api/plugin-card.ts";
import type { CardLocation } from "../../../server/api/plugin-status.ts";
import { useErrorReport } from "../../state/error-report.ts";
import { useBrowserState, useLink, useScreen, useToasts, useWorld } from "../../state/parts.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { KeyboardGuard } from "../browser/frame.tsx";
import { Bridge, type Host } from "./bridge.ts";
import { pressOn } from "./keys.ts";
import type { FrameState } from "./messages.ts";

const VARIABLES = ["--text", "--dim", "--divider", "--card", "--accent", "--error"];

interface Props {
  pluginPane: PluginPane;
  title: string;
  address: string;
  location: CardLocation;
  visible: boolean;
  /** Asks for a new frame in place of this one. */
  afresh(): void;
}

/** One load of a plugin's page, with its bridge. */
export function PluginFrame({ pluginPane, title, address, location, visible, afresh }: Props): VNode {
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const { toast } = useToasts();
  const frame = useRef<HTMLIFrameElement>(null);
  const situation = useFrameState(location, visible);
  const [ready, setReady] = useState(false);
  const [loads, setLoads] = useState(0);
  const [error, setError] = useState<string>();
  const left = loads > 1;
  useErrorReport(pluginPane.at, left ? "its page navigated away" : error);
  useLayoutEffect(() => setError(undefined), [location.arg]);

  useLayoutEffect(() => {
    if (left) return;
    const over = new AbortController();
    const dirty = (dirty: boolean): void => screen.report(pluginPane.at, { dirty });
    const host: Host = {
      pluginPane,
      situation,
      afresh,
      dirty,
      toast,
      ready: () => setReady(true),
      failed: setError,
      retrying: () => setError(undefined),
      pressed: (press) => pressOn(frame.current, press),
    };
    /** The runtime sends its port before any of the plugin's code runs, so only the first port is accepted. */
    function greet({ source, ports: [port] }: MessageEvent): void {
      if (!port || !source || source !== frame.current?.contentWindow) return;
      removeEventListener("message", greet);
      new Bridge(port, link, world, host, over.signal).serve();
    }
    addEventListener("message", greet, { signal: over.signal });
    return () => {
      over.abort();
      dirty(false);
    };
  }, [left]);

  if (left) {
    return (
      <EmptyState title="This plugin's page navigated away">
        <Button onClick={afresh}>Load it again</Button>
      </EmptyState>
    );
  }
  return (
    <div class="preview" aria-busy={!ready && !error}>
      <KeyboardGuard>
        <iframe
          ref={frame}
          src={address}
          title={title}
          sandbox="allow-scripts allow-forms"
          referrerpolicy="no-referrer"
          style={{ background: "none" }}
          onLoad={() => setLoads((count) => count + 1)}
        />
      </KeyboardGuard>
      {error && (
        <div class="banner" role="status">
          <p>{error}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => setError(undefined)} />
        </div>
      )}
    </div>
  );
}

function useFrameState(location: CardLocation, visible: boolean): ReadonlySignal<FrameState> {
  const theme = useBrowserState().dark.value ? "dark" : "light";
  const current = useMemo((): FrameState => {
    const style = getComputedStyle(document.documentElement);
    const colours = Object.fromEntries(VARIABLES.map((name) => [name, style.getPropertyValue(name)]));
    return { ...location, visible, theme, colours };
  }, [location, visible, theme]);
  const situation = useSignal(current);
  useLayoutEffect(() => {
    situation.value = current;
  }, [current]);
  return situation;
}
