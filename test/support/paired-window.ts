import * as v from "valibot";
import { WebSocket } from "ws";
import { Queue } from "../../src/async/queue.ts";
import { Caller, remoteApi } from "../../src/rpc/caller.ts";
import { type Connection, dial, type Secrets } from "../../src/rpc/dial.ts";
import { patched } from "../../src/rpc/patch.ts";
import { type NotificationEvent, type WindowApi, windowContract } from "../../src/server/api/contract.ts";
import type { SpaceView } from "../../src/server/api/space-view.ts";
import type { World } from "../../src/server/api/world.ts";
import type { Update } from "../../src/server/api/world-updates.ts";
import { type PaneRef, type SessionRef, sameSession } from "../../src/session/ref.ts";
import type { TerminalFrame, TerminalInput, TerminalRequest } from "../../src/session/terminal.ts";
import type { WindowEvent, WindowState } from "../../src/view/windows.ts";
import type { Home } from "./home.ts";
import type { Launch } from "./process.ts";
import { until } from "./wait.ts";

/** What a paired browser keeps. */
export interface Pass {
  port: number;
  credential: string;
  /** The `window.origin` that it comes by, as a proxy would pass it on. */
  origin?: string;
}

/** A pane of the listener's own machine and default session, unless `where` says otherwise. */
export function paneAt(pane = "w1:p1", where: Partial<SessionRef> = {}): PaneRef {
  return { machine: "local", session: "default", ...where, pane };
}

/** With a `device`, the scope is `answer` unless given. With neither, it is the person's own browser. */
type Terms = Launch & { device?: string; scope?: "answer" | "full" };

export async function invite(
  home: Home,
  { device, scope, ...launch }: Terms = {},
): Promise<{ port: number; code: string }> {
  const words = device || scope ? ["--device", device ?? "phone", "--scope", scope ?? "answer"] : ["--print"];
  const { url, port } = (await home.ovvi(["window", ...words, "--json"], launch)).json;
  return { port, code: url.split("#code=")[1] };
}

/** Takes a page's part in the handshake. It rejects with the failure as its message. */
export async function dialAs(
  { port, origin = `http://127.0.0.1:${port}` }: Omit<Pass, "credential">,
  secrets: Secrets,
) {
  let socket: WebSocket;
  const found = await dial(origin, secrets, (subprotocols) => {
    const headers = { Origin: origin, Host: new URL(origin).host };
    socket = new WebSocket(`ws://127.0.0.1:${port}/rpc`, subprotocols, { headers }).on("error", () => {});
    return socket;
  });
  if (typeof found === "string") throw new Error(found);
  return { ...found, socket };
}

/** Gives the credential that the code buys. */
export async function trade({ code, ...address }: { port: number; code: string; origin?: string }, held = "") {
  const { channel, credential, ended } = await dialAs(address, { credential: held, code });
  channel.close();
  await ended;
  return credential;
}

export async function pair(home: Home, terms?: Terms): Promise<Pass> {
  const invitation = await invite(home, terms);
  return { port: invitation.port, credential: await trade(invitation) };
}

/** The page takes a reply that has only a type as it comes, and so does a viewer. */
function withoutReplyChecks(contract) {
  const mapValues = (record, change) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
  return mapValues(contract, (group) =>
    mapValues(group, (spec) => mapValues(spec, (part) => ("typeOnly" in part ? v.unknown() : part))),
  );
}

/** A paired window with no browser. It starts visible and in use, with no pane in view. */
export class PairedWindow {
  readonly api: WindowApi;
  readonly caller: Caller;
  /** The latest. */
  readonly world = {} as World;
  /** Every change to the world, as it came. */
  readonly updates: Update[] = [];
  /** All so far, notifications too. */
  readonly events: (WindowEvent | NotificationEvent)[] = [];
  /** False plays a frozen page, which posts no notification. */
  posts = true;
  private state: WindowState = {
    visible: true,
    active: true,
    appearance: "light",
    notifies: false,
    panes: [],
    problems: [],
  };
  private readonly states = new Queue<WindowState>();
  private readonly contents: { session: SessionRef; spaces: SpaceView[] }[] = [];
  private readonly stop = new AbortController();

  /** Pairs with the listener that runs in `home`, and is closed with it. */
  static async open(home: Home, state: Partial<WindowState> = {}, terms?: Terms) {
    const viewer = await PairedWindow.connect(await pair(home, terms), state);
    home.defer(() => viewer.close());
    return viewer;
  }

  /** Resolves once the listener counts the window and has sent its world. */
  static async connect(pass: Pass, state: Partial<WindowState> = {}) {
    const { socket, ...connection } = await dialAs(pass, { credential: pass.credential });
    const viewer = new PairedWindow(pass, socket, connection, state);
    await until(() => viewer.world.machines, "the window's world");
    return viewer;
  }

  private constructor(
    readonly pass: Pass,
    readonly socket: WebSocket,
    readonly connection: Connection,
    state: Partial<WindowState>,
  ) {
    this.state = { ...this.state, ...state };
    this.caller = new Caller(connection.channel);
    this.api = remoteApi(withoutReplyChecks(windowContract), () => this.caller);
    // Both end with the socket, and `caller.closed` tells of that.
    void Promise.allSettled([this.reportState(), this.watch()]);
  }

  /** Changes part of its state, and waits until the listener has read that. */
  async see(change: Partial<WindowState>) {
    this.state = { ...this.state, ...change };
    this.states.push(this.state);
    // The first round trip can overtake the state, which goes through a queue.
    for (let trip = 0; trip < 2; trip++) await this.api.notices.dismiss({ ids: [] });
  }

  /** Agrees to the next prompt or declines it, and gives it once it has gone. */
  async click(agreed: boolean) {
    const prompt = await until(() => this.world.pending[0], "a prompt");
    await this.api.pending.answer({ id: prompt.id, answer: agreed || null });
    await until(() => this.world.pending.every(({ id }) => id !== prompt.id));
    return prompt;
  }

  /** Sends a message to the agent in a pane, and gives a way to read how it stands. */
  async send({ machine, pane }: PaneRef, text: string) {
    const inPane = () => this.world.agents.find((one) => one.machine === machine && one.pane?.pane === pane);
    const [id, agent] = [crypto.randomUUID(), (await until(inPane, "the pane's agent")).id];
    await this.api.agents.send({ id, agent, text });
    return () =>
      [...this.world.agents.flatMap(({ messages }) => messages), ...this.world.strays].find((one) => one.id === id);
  }

  async stopTurn({ pane }: PaneRef) {
    return this.api.chat.stop({ agent: this.world.agents.find((one) => one.pane?.pane === pane).id });
  }

  spaces(session: SessionRef = paneAt()) {
    return this.contents.findLast((entry) => sameSession(entry.session, session))?.spaces ?? [];
  }

  panes(session?: SessionRef) {
    return this.spaces(session).flatMap(({ tabs }) => tabs.flatMap(({ panes }) => panes));
  }

  /** Streams a pane. `output` is all that was drawn, escapes included, and `ended` gives why the stream stopped. */
  terminal(at: PaneRef, request: Partial<TerminalRequest> = {}) {
    const input = new Queue<TerminalInput>();
    const stop = new AbortController();
    const params = { ...at, cols: 80, rows: 24, control: false, ...request };
    const read = async (frames: AsyncIterable<TerminalFrame>) => {
      for await (const frame of frames) {
        if ("reason" in frame) return frame.reason;
        if ("bytes" in frame) terminal.output += Buffer.from(frame.bytes, "base64").toString();
      }
      return "closed";
    };
    const terminal = {
      output: "",
      send: (item: TerminalInput) => input.push(item),
      close: () => stop.abort(),
      ended: read(this.api.terminal.open(params, stop.signal, input)).catch((error: Error) => error.message),
    };
    return terminal;
  }

  /** Resolves once the socket has closed. */
  async close() {
    this.stop.abort();
    this.caller.close("the window closed");
    await until(() => this.socket.readyState === WebSocket.CLOSED, "the window's socket to close");
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  private async reportState() {
    for await (const event of this.api.window.connect(this.state, this.stop.signal, this.states)) {
      this.events.push(event);
      if (event.type === "notification" && this.posts) await this.api.window.posted({ id: event.id });
    }
  }

  private async watch() {
    for await (const update of this.api.window.world({}, this.stop.signal)) {
      this.updates.push(update);
      if ("world" in update) Object.assign(this.world, patched(this.world, update.world));
      else this.contents.push({ ...update, spaces: patched(this.spaces(update.session), update.spaces) });
    }
  }
}
