import { jsonLine } from "../protocol/answer.ts";
import { EXIT_CODES, OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Environment } from "../protocol/paths.ts";
import type { Presence } from "../protocol/presence.ts";
import { decodeTmux, encodeTmux } from "../protocol/ring.ts";
import { OPEN_MARK, SHOWN_MARK } from "../protocol/tokens.ts";
import { type HerdrFailure, runHerdr } from "./herdr.ts";
import { homeFolder, hostName } from "./host.ts";
import type { Options } from "./options.ts";
import { findOrigin, type HerdrOrigin, missingPaneError, type Origin } from "./origin.ts";
import { readPresence } from "./presence.ts";
import { print, STDOUT } from "./stdio.ts";

const WATCH_INTERVAL_MS = 500;

interface PaneStatus {
  session: string;
  pane: string;
  open: boolean;
  shown: boolean;
  remote: boolean;
  protocol: number | null;
}

interface Marked {
  workspace_id: string;
  pane_id: string;
  tokens?: Record<string, string>;
}

export async function runStatus({ argv, pane, json }: Options, env: Environment): Promise<number> {
  const extra = argv.slice(1).find((word) => word !== "--json" && word !== "--watch");
  if (extra !== undefined) throw new OvviError("usage", `status does not take ${extra}; usage: ovvi status [--watch]`);
  let status = await currentStatus(pane, env);
  if (!argv.includes("--watch")) {
    const text = status.shown ? "Shown in Ovvi" : status.open ? "Open in Ovvi, not shown" : "Not in Ovvi";
    print(STDOUT, json ? jsonLine(status) : `${text}\n`);
    return status.open ? 0 : EXIT_CODES.no_ovvi;
  }
  for (let last = ""; ; ) {
    const line = jsonLine(status);
    if (line !== last && !print(STDOUT, line)) return 0;
    last = line;
    await Bun.sleep(WATCH_INTERVAL_MS);
    // A watch outlasts a restart of herdr.
    status = await currentStatus(pane, env).catch(() => fromPresence(findOrigin(pane, env), []));
  }
}

export async function currentStatus(pane: string | undefined, env: Environment): Promise<PaneStatus> {
  const origin = findOrigin(pane, env);
  const listeners = readPresence(homeFolder(env), hostName());
  const nowhere = missingPaneError(homeFolder(env), origin, listeners);
  if (nowhere) throw nowhere;
  const status = await readPaneStatus(origin, listeners);
  // A caller in tmux asks from the desk, but what the person sees of it is its own pane.
  const tmux = origin.pane === undefined ? decodeTmux(encodeTmux(env.TMUX, env.TMUX_PANE)) : undefined;
  const showing = listeners.find(({ sessions }) =>
    sessions.some(({ socket, shown }) => tmux && socket === tmux.socket && shown.includes(tmux.pane)),
  );
  return showing ? { ...status, shown: true, remote: showing.remote } : status;
}

async function readPaneStatus(origin: Origin, listeners: Presence[]): Promise<PaneStatus> {
  const present = fromPresence(origin, listeners);
  if (origin.kind === "desk") return present;
  const pane = await readMarked(origin, "pane", origin.pane);
  const space = "ok" in pane ? pane : await readMarked(origin, "workspace", pane.workspace_id);
  if ("ok" in pane || "ok" in space) {
    const failure = space as HerdrFailure;
    if (failure.refused || listeners.length === 0) throw failure.error;
    return present;
  }
  const open = space.tokens?.[OPEN_MARK];
  const shown = open === undefined ? undefined : pane.tokens?.[SHOWN_MARK];
  return {
    session: origin.session,
    pane: pane.pane_id,
    open: open !== undefined,
    shown: shown !== undefined,
    // Only a pane in view has a mark that says whether its listener is remote.
    remote: shown === undefined ? open !== undefined && present.remote : shown === "remote",
    protocol: open === undefined ? null : Number(open),
  };
}

async function readMarked(origin: HerdrOrigin, kind: "pane" | "workspace", id: string): Promise<Marked | HerdrFailure> {
  const outcome = await runHerdr(origin, [kind, "get", id]);
  return outcome.ok ? JSON.parse(outcome.stdout).result[kind] : outcome;
}

function fromPresence(origin: Origin, listeners: Presence[]): PaneStatus {
  const pane = origin.pane ?? DESK;
  const isOurs = ({ name, socket }: Presence["sessions"][number]): boolean => {
    if (origin.kind === "desk") return socket === undefined;
    return origin.socket ? socket === origin.socket : socket !== undefined && name === origin.session;
  };
  const following = listeners.filter((listener) => listener.sessions.some(isOurs));
  const showing = following.find((listener) => listener.sessions.find(isOurs)?.shown.includes(pane));
  const best = showing ?? following[0];
  return {
    session: origin.kind === "desk" ? DESK : origin.session,
    pane,
    open: best !== undefined,
    shown: showing !== undefined,
    remote: best?.remote ?? false,
    protocol: best?.protocol ?? null,
  };
}
