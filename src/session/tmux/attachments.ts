import { onAbort } from "../../async/abort.ts";
import { ControlClient } from "./control-client.ts";
import type { TmuxServer } from "./server.ts";

/** A client lingers this long, so that it is reused when a page swaps streams as the person begins to type. */
const LINGER_MS = 300;

interface Attachment {
  client: ControlClient;
  stop: AbortController;
  users: number;
}

/** tmux counts a control client as attached, so a tmux session has one only while one of its terminals streams. */
export class Attachments {
  private readonly attached = new Map<string, Attachment>();

  constructor(
    private readonly server: TmuxServer,
    private readonly ended: AbortSignal,
  ) {}

  /** Returns the session's control client, and keeps it attached until `signal` aborts. */
  use(session: string, signal: AbortSignal): ControlClient {
    const attachment = this.attached.get(session) ?? this.attach(session);
    attachment.users++;
    onAbort(signal, () => setTimeout(() => --attachment.users === 0 && this.detach(session, attachment), LINGER_MS));
    return attachment.client;
  }

  private attach(session: string): Attachment {
    const stop = new AbortController();
    const client = new ControlClient(this.server, session, AbortSignal.any([this.ended, stop.signal]));
    const attachment = { client, stop, users: 0 };
    this.attached.set(session, attachment);
    onAbort(client.detached, () => this.detach(session, attachment));
    return attachment;
  }

  private detach(session: string, attachment: Attachment): void {
    if (this.attached.get(session) === attachment) this.attached.delete(session);
    attachment.stop.abort();
  }
}
