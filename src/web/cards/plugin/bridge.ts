import { computed, type ReadonlySignal } from "@preact/signals";
import { onAbort } from "../../../async/abort.ts";
import { messageOf } from "../../../protocol/errors.ts";
import { shorten } from "../../../protocol/text.ts";
import { checked } from "../../../rpc/contract.ts";
import { RpcError } from "../../../rpc/frames.ts";
import type { PluginPane } from "../../../server/api/plugin-card.ts";
import { watch } from "../../state/disk.ts";
import type { ListenerLink } from "../../state/link.ts";
import { isClosure } from "../../state/link.ts";
import type { WorldState } from "../../state/world.ts";
import { type FrameState, FromFrame, PluginRequest, type ToFrame } from "./messages.ts";
import { failureOf, onDisk, perform, type RequestContext } from "./requests.ts";

const [MAX_CALLS, MAX_WATCHES] = [256, 64];
/** The most errors that are logged for each load of a page, which may throw in a loop. */
const MAX_ERRORS = 100;
const [MAX_ERROR_LENGTH, MAX_TOAST_LENGTH] = [4000, 300];

/** The card that a bridge belongs to. */
export interface Host {
  pluginPane: PluginPane;
  situation: ReadonlySignal<FrameState>;
  ready(): void;
  afresh(): void;
  dirty(dirty: boolean): void;
  toast(text: string): void;
  failed(message: string): void;
  /** Called when the page is about to redraw a changed file, so its last error may no longer apply. */
  retrying(): void;
  pressed(press: KeyboardEventInit): void;
}

/** The window's end of one frame's message port. Its calls and watches end when `signal` aborts. */
export class Bridge {
  private readonly watches = new Map<number, AbortController>();
  private readonly connected = computed(
    () =>
      this.link.state.value === "open" && this.world.machine(this.host.pluginPane.at.machine)?.state === "connected",
  );
  /** Resolves once every watch has begun. A call waits for that, or a change just after a read could be missed. */
  private watchesBegun: Promise<unknown> = Promise.resolve();
  private calls = 0;
  private errors = 0;

  constructor(
    private readonly port: MessagePort,
    private readonly link: ListenerLink,
    private readonly world: WorldState,
    private readonly host: Host,
    private readonly signal: AbortSignal,
  ) {}

  serve(): void {
    this.port.onmessage = ({ data }) => {
      try {
        this.hear(checked(FromFrame, data, "the page's message"));
      } catch (error) {
        this.complain(messageOf(error));
      }
    };
    const unsubscribe = this.host.situation.subscribe((situation) => this.send({ situation }));
    onAbort(this.signal, () => {
      unsubscribe();
      this.port.onmessage = null;
      this.port.close();
      for (const watching of this.watches.values()) watching.abort();
    });
  }

  private hear(message: FromFrame): void {
    if (message.say === "call") void this.answer(message.id, message.request);
    else if (message.say === "watch") this.watch(message.id, message.path);
    else if (message.say === "unwatch") this.unwatch(message.id);
    else if (message.say === "dirty") this.host.dirty(message.dirty);
    else if (message.say === "key") this.host.pressed(message.press);
    else if (message.say === "toast") this.host.toast(shorten(message.text, MAX_TOAST_LENGTH));
    else if (message.say === "error") this.complain(message.message, message.stack);
    else this.host[message.say]();
  }

  private async answer(id: number, request: unknown): Promise<void> {
    try {
      if (++this.calls > MAX_CALLS) throw new Error(`a card has at most ${MAX_CALLS} calls open`);
      if (!this.connected.value) throw new RpcError("closed", "the card's machine is not connected");
      await this.watchesBegun;
      this.send({ id, value: await perform(checked(PluginRequest, request, "the call"), this.context(), this.signal) });
    } catch (error) {
      this.send({ id, failure: failureOf(error) });
    } finally {
      this.calls--;
    }
  }

  /** Watches only while the card is visible and connected. Any pause is reported as a change, since it may hide one. */
  private watch(id: number, path: string): void {
    this.unwatch(id);
    if (this.watches.size >= MAX_WATCHES) throw new Error(`a card has at most ${MAX_WATCHES} watches`);
    const file = onDisk(this.context(), path);
    let news = false;
    const begun = Promise.withResolvers<void>();
    this.watchesBegun = this.watchesBegun.then(() => begun.promise);
    const follow = async (signal: AbortSignal): Promise<void> => {
      for await (const _ of watch(this.link, file, signal)) {
        begun.resolve();
        if (news) {
          this.host.retrying();
          this.send({ changed: id });
        }
        news = true;
      }
    };
    let spell: AbortController | undefined;
    const unsubscribe = computed(() => this.connected.value && this.host.situation.value.visible).subscribe((live) => {
      spell?.abort();
      spell = new AbortController();
      if (live)
        follow(spell.signal)
          .catch((error: unknown) => isClosure(error) || this.complain(messageOf(error)))
          .finally(begun.resolve);
      else {
        news = true;
        begun.resolve();
      }
    });
    const watching = new AbortController();
    this.watches.set(id, watching);
    onAbort(watching.signal, () => {
      unsubscribe();
      spell?.abort();
    });
  }

  private unwatch(id: number): void {
    this.watches.get(id)?.abort();
    this.watches.delete(id);
  }

  private complain(message: string, stack = ""): void {
    if (this.signal.aborted) return;
    this.host.failed(shorten(message, MAX_ERROR_LENGTH));
    if (++this.errors > MAX_ERRORS) return;
    // Only some browsers begin a stack with its message.
    const text = shorten(stack.includes(message) ? stack : `${message}\n${stack}`.trim(), MAX_ERROR_LENGTH);
    // The call fails if the listener is gone, and then there is no log to write to.
    this.link.call("pluginCard.log", { ...this.host.pluginPane, text }).catch(() => {});
  }

  private context(): RequestContext {
    return { link: this.link, pluginPane: this.host.pluginPane, cwd: this.host.situation.peek().cwd };
  }

  private send(message: ToFrame): void {
    this.port.postMessage(message);
  }
}
