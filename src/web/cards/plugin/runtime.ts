import type { Events, Ovvi } from "../../../plugins/api.ts";
import { isShortcut } from "../../ui/keys.ts";
import { isWindowKey } from "./keys.ts";
import type { FrameState, FromFrame, PluginRequest, ToFrame } from "./messages.ts";

/** Runs inside a plugin's frame: makes the API out of messages to the window, and calls the entry with it. */
function start(): void {
  const { port1: port, port2 } = new MessageChannel();
  const calls = new Map<number, PromiseWithResolvers<unknown>>();
  const watches = new Map<number, () => void>();
  const listeners: { [Name in keyof Events]: Set<(value: Events[Name]) => void> } = {
    place: new Set(),
    save: new Set(),
    visible: new Set(),
    theme: new Set(),
  };
  const send = (message: FromFrame): void => port.postMessage(message);
  let now: FrameState;
  let lastId = 0;

  /** The request is a function, so that a failure to build or send it rejects with a code, like any other failure. */
  async function ask<Value>(request: () => PluginRequest): Promise<Value> {
    try {
      const [id, answer] = [++lastId, Promise.withResolvers<unknown>()];
      send({ say: "call", id, request: request() });
      calls.set(id, answer);
      return (await answer.promise) as Value;
    } catch (error) {
      const { code, message } = error as { code?: unknown; message: string };
      throw Object.assign(new Error(message), { code: typeof code === "string" ? code : "failed" });
    }
  }

  function emit<Name extends keyof Events>(event: Name, value: Events[Name]): void {
    // Each listener runs in its own microtask, so that one that throws does not stop the others.
    for (const listener of listeners[event]) queueMicrotask(() => listener(value));
  }

  const ovvi: Ovvi = {
    card: {
      get id() {
        return now.id;
      },
      get arg() {
        return now.arg;
      },
      get cwd() {
        return now.cwd;
      },
      get machine() {
        return now.machine;
      },
      get visible() {
        return now.visible;
      },
      go: (arg) => ask(() => ({ ask: "go", arg })),
      ready: () => send({ say: "ready" }),
      setDirty: (dirty) => send({ say: "dirty", dirty: Boolean(dirty) }),
    },
    files: {
      read: (path) => ask(() => ({ ask: "read", path })),
      readBytes: (path) => ask(() => ({ ask: "readBytes", path })),
      list: (path) => ask(() => ({ ask: "list", path })),
      write: (path, data, options) => ask(() => ({ ask: "write", path, data, over: options?.over })),
      watch(path, changed) {
        const id = ++lastId;
        watches.set(id, changed);
        send({ say: "watch", id, path });
        return () => void (watches.delete(id) && send({ say: "unwatch", id }));
      },
    },
    run: (argv, options) => ask(() => ({ ...options, ask: "run", argv })),
    open: (arg, options) => ask(() => ({ ...options, ask: "open", arg })),
    state: {
      get: () => ask(() => ({ ask: "state" })),
      set: (value) => ask(() => ({ ask: "keep", json: JSON.stringify(value) ?? "null" })),
    },
    toast: (text) => send({ say: "toast", text: String(text) }),
    clipboard: { write: (text) => ask(() => ({ ask: "copy", text })) },
    get theme() {
      return now.theme;
    },
    on(event, listener) {
      if (!Object.hasOwn(listeners, event)) throw new Error(`there is no event ${event}`);
      listeners[event].add(listener);
      return () => void listeners[event].delete(listener);
    },
  };

  function situate(next: FrameState): void {
    const before: FrameState | undefined = now;
    now = next;
    for (const [name, value] of Object.entries(now.colours)) document.documentElement.style.setProperty(name, value);
    if (!before) return void enter(ovvi);
    if (now.visible !== before.visible) emit("visible", now.visible);
    if (now.theme !== before.theme) emit("theme", now.theme);
    if (now.arg === before.arg) return;
    if (listeners.place.size > 0) emit("place", now.arg);
    else send({ say: "afresh" });
  }

  port.onmessage = ({ data }: MessageEvent<ToFrame>) => {
    if ("situation" in data) return situate(data.situation);
    if ("changed" in data) return watches.get(data.changed)?.();
    if (data.failure) calls.get(data.id)?.reject(data.failure);
    else calls.get(data.id)?.resolve(data.value);
    calls.delete(data.id);
  };

  function complain(error: unknown): void {
    // The grant's address is a secret, and says nothing to a reader.
    const plain = (text: string): string => text.replaceAll(new URL(".", location.href).href, "");
    const { message, stack } = error instanceof Error ? error : { message: String(error), stack: undefined };
    send({ say: "error", message: plain(message || String(error)), stack: stack && plain(stack) });
  }
  // An event with no error is only a warning from the browser, such as the one about a ResizeObserver loop.
  addEventListener("error", ({ error }: ErrorEvent) => error !== null && complain(error));
  addEventListener("unhandledrejection", ({ reason }: PromiseRejectionEvent) => complain(reason));
  function press(event: KeyboardEvent): void {
    const { key, code, ctrlKey, metaKey, shiftKey } = event;
    if (isWindowKey(event)) send({ say: "key", press: { key, code, ctrlKey, metaKey, shiftKey } });
    else if (isShortcut(event, "s") && !shiftKey) emit("save", undefined);
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", press, true);
  parent.postMessage("", "*", [port2]);
}

async function enter(ovvi: Ovvi): Promise<void> {
  const entry: { default?: unknown } = await import(`${location.href}${document.documentElement.dataset.entry}`);
  if (typeof entry.default !== "function") throw new Error("the entry has no default export that is a function");
  await entry.default(ovvi);
}

// Starting after the load ensures that the stylesheet is there, and lets the window take a later load as a navigation.
addEventListener("load", start, { once: true });
