import { findCaller } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK, isOnDesk, parseHerdrPane, sessionNameOf } from "../protocol/pane.ts";
import { deskFolder, type Environment } from "../protocol/paths.ts";
import type { Presence } from "../protocol/presence.ts";
import { encodeFrom, encodeTmux, type Ring } from "../protocol/ring.ts";
import { namesIn } from "./files.ts";
import { hostName } from "./host.ts";
import { isRunning } from "./processes.ts";

/** The variables that say which pane a process is in. */
export const PANE_VARIABLES = [
  "HERDR_PANE_ID",
  "HERDR_SESSION",
  "HERDR_SOCKET_PATH",
  "HERDR_BIN_PATH",
  "TMUX",
  "TMUX_PANE",
];

export interface HerdrOrigin {
  kind: "herdr";
  pane: string;
  session: string;
  /** herdr's socket. When it is set, it decides the session instead of `session`, as it does for herdr. */
  socket?: string;
  /** herdr's command line, up to its subcommand. */
  herdr: string[];
}

/** Where a call comes from. */
export type Origin = HerdrOrigin | { kind: "desk"; pane?: string };

export function findOrigin(option: string | undefined, env: Environment): Origin {
  const named = option || env.HERDR_PANE_ID;
  if (!named) return { kind: "desk" };
  if (isOnDesk(named)) return { kind: "desk", pane: named };
  const program = env.HERDR_BIN_PATH || "herdr";
  const { session, pane } = (named.includes("/") && parseHerdrPane(named)) || { pane: named };
  if (session !== undefined) return { kind: "herdr", pane, session, herdr: [program, "--session", session] };
  const socket = env.HERDR_SOCKET_PATH || undefined;
  const name = sessionNameOf(socket ?? "") ?? (env.HERDR_SESSION || "default");
  return { kind: "herdr", pane, session: name, socket, herdr: [program] };
}

/** Returns the part of a ring that says who calls. `pid` is the process whose terminal is the caller's. */
export function callerRing(
  origin: Origin,
  agent: string | undefined,
  pid: number,
  env: Environment,
): Ring & { host: string } {
  const tmux = encodeTmux(env.TMUX, env.TMUX_PANE);
  // A sandbox that cannot see tmux's server numbers its processes in its own way.
  const sharesPids = tmux && isRunning(Number(env.TMUX?.split(",").at(-2)));
  return {
    pane: origin.pane,
    ...(origin.kind === "herdr" && { session: origin.session, socket: origin.socket }),
    host: hostName(),
    from: encodeFrom(agent, env.TMUX_PANE),
    caller: findCaller(env),
    tmux,
    pid: sharesPids ? (env.OVVI_TERMINAL_PID ?? String(pid)) : undefined,
  };
}

/** A caller with no pane is on the desk only if a listener serves it unasked, or did before it went away. */
export function missingPaneError(home: string, origin: Origin, listeners: readonly Presence[]): OvviError | undefined {
  if (origin.pane !== undefined) return undefined;
  for (const listener of listeners) if (listener.desk) return undefined;
  if (listeners.length === 0 && namesIn(deskFolder(home)).length > 0) return undefined;
  return new OvviError(
    "no_herdr",
    `not in a herdr pane; pass --pane <pane>, or ask from the desk: pass --pane ${DESK}, or run the listener as \`ovvi serve --desk\``,
  );
}
