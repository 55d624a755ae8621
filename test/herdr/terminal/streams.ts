import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Session } from "../server/session.ts";
import { Frames } from "./frames.ts";
import type { Terminal } from "./terminal.ts";
import type { Attach, StreamCommand } from "./wire.ts";

const FRAME_MS = 16;

// Clients can tell the endings apart only by this text, so it has to be herdr's.
const reasons = {
  missing: ({ mode, target }: Attach) => `terminal session ${mode} failed: terminal target ${target} not found`,
  held: (id: string) => `terminal attach failed: terminal ${id} already has an attached client; retry with --takeover`,
  closed: (id: string) => `terminal attach ended: terminal ${id} not found`,
  exited: (id: string) => `terminal ${id} exited`,
  takenOver: "terminal attach taken over",
  released: "detached",
  shutdown: "server is shutting down",
};

function dismiss(socket: Socket, reason: string) {
  if (socket.writable) socket.end(`${JSON.stringify({ reason, type: "terminal.closed" })}\n`);
}

/** The server's side of `terminal session observe|control`. */
export class Streams {
  private readonly viewers = new Set<Socket>();
  private readonly controllers = new WeakMap<Terminal, Socket>();

  constructor(private readonly session: Session) {}

  async accept(socket: Socket) {
    this.viewers.add(socket);
    socket.on("close", () => this.viewers.delete(socket));
    const lines = createInterface({ input: socket }).on("error", () => socket.destroy());
    let obey: ((command: StreamCommand) => void) | undefined;
    try {
      for await (const line of lines) {
        if (!socket.writable) break;
        if (obey) obey(JSON.parse(line));
        else obey = await this.attach(socket, JSON.parse(line));
      }
    } catch {
      socket.destroy();
    }
  }

  /** Resolves once every viewer has been told. */
  shutDown() {
    const viewers = [...this.viewers];
    for (const socket of viewers) dismiss(socket, reasons.shutdown);
    return Promise.all(viewers.map((socket) => new Promise((resolve) => socket.once("close", resolve))));
  }

  private async attach(socket: Socket, attach: Attach) {
    const { target } = attach;
    const pane =
      this.session.findPane(target) ??
      this.session.panes.find(({ terminal, agent }) => terminal.id === target || agent.name === target);
    if (!pane) return void dismiss(socket, reasons.missing(attach));
    const { terminal } = pane;

    if (attach.mode === "control") {
      const holder = this.controllers.get(terminal);
      if (holder?.writable && !attach.takeover) return void dismiss(socket, reasons.held(terminal.id));
      if (holder) dismiss(holder, reasons.takenOver);
      this.controllers.set(terminal, socket);
      terminal.resize(attach);
    }
    const frames = new Frames(attach);
    const woken = terminal.wake();
    feed(socket, terminal, frames, woken);
    await woken;
    return (command: StreamCommand) => control(socket, terminal, frames, command);
  }
}

/** Changes merge into one frame while the pace or a slow reader holds it back. */
function feed(socket: Socket, terminal: Terminal, frames: Frames, woken: Promise<unknown>) {
  let due = false;
  const send = async () => {
    await woken;
    due = false;
    if (!socket.writable || socket.writableNeedDrain || !terminal.screen) return;
    const frame = frames.next(terminal.screen);
    if (frame) socket.write(`${JSON.stringify(frame)}\n`);
  };
  const changed = () => {
    if (!due) setTimeout(send, FRAME_MS);
    due = true;
  };
  const exited = () => dismiss(socket, reasons.exited(terminal.id));
  const closed = () => dismiss(socket, reasons.closed(terminal.id));
  terminal.on("change", changed).on("close", closed).prependListener("exit", exited);
  socket.on("drain", changed);
  socket.on("close", () => terminal.off("change", changed).off("close", closed).off("exit", exited));
  woken.then(send, closed);
}

function control(socket: Socket, terminal: Terminal, frames: Frames, command: StreamCommand) {
  const input = (bytes: string | Buffer) => {
    terminal.scroll(terminal.scrollback.offset_from_bottom);
    terminal.write(bytes);
  };
  switch (command.type) {
    case "terminal.input":
      return input(command.text ?? Buffer.from(command.bytes ?? "", "base64"));
    case "terminal.resize":
      frames.resize(command);
      return terminal.resize(command);
    case "terminal.scroll": {
      const up = command.direction === "up";
      const wheel = terminal.screen?.wheelInput(up, command.column ?? 0, command.row ?? 0);
      return wheel ? input(wheel) : terminal.scroll(up ? -command.lines : command.lines);
    }
    case "terminal.release":
      return dismiss(socket, reasons.released);
  }
}
