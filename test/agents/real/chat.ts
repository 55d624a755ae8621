import { networkInterfaces } from "node:os";
import { commandLineOf } from "../../../src/client/processes.ts";
import type { Home } from "../../support/home.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { SETUPS } from "./setups.ts";

export const START_MS = 90_000;

function lastPrompt({ messages, input, contents }): string | undefined {
  const { parts, content = parts ?? [] } =
    (messages ?? input ?? contents)?.findLast(({ role }) => role === "user") ?? {};
  // Copilot heads each prompt with the time, and Gemini adds the files that a prompt names.
  if (typeof content === "string") return content.replace(/^<current_datetime>.*\n\n/, "");
  const files = content.findIndex(({ text }) => text?.includes("--- Content from referenced files"));
  return content.at(files < 0 ? -1 : files - 1)?.text;
}

/** Stands before a scripted model and keeps the prompt of each request. While `holds` is set, no first token comes. */
function tap(home: Home, model: string | URL) {
  const seen = { prompts: [] as string[], requests: [], holds: false };
  let paused: Promise<void> | undefined;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      if (request.method !== "POST") return new Response(null, { status: 404 });
      const body = await request.json();
      seen.prompts.push(lastPrompt(body));
      // An agent's own request, such as for a title, has no tools, or asks for JSON.
      if (body.input ? !body.text?.format : body.tools?.length) seen.requests.push(body);
      await paused;
      if (seen.holds) return new Promise<Response>(() => {});
      return fetch(new URL(new URL(request.url).pathname, model), { method: "POST", body: JSON.stringify(body) });
    },
  });
  home.defer(() => void server.stop(true));
  /** Delays every reply until the returned function is called. */
  function pause() {
    const { promise, resolve } = Promise.withResolvers<void>();
    paused = promise;
    return resolve;
  }
  return Object.assign(seen, { pause, origin: server.url.origin });
}

/** Codex's own command leaves the daemon's updater running. */
export async function stopCodexDaemon(home: Home) {
  await home.run(["codex", "app-server", "daemon", "stop"], { env: { PATH: process.env.PATH } });
  const { pid } = JSON.parse(home.read(".codex/app-server-daemon/daemon-updater.pid") || "{}");
  if (pid && commandLineOf(pid).includes(home.path)) process.kill(pid);
}

/** Points a real agent from the PATH at a scripted model. */
export function tappedModel(home: Home, name: keyof typeof SETUPS, script = {}) {
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("run it with loopback alone");
  const scripted = SETUPS[name].serve(script);
  home.defer(() => void (scripted[Symbol.asyncDispose] ?? scripted[Symbol.dispose]).call(scripted));
  const model = tap(home, scripted.url);
  home.write("project/README.md", "");
  home.env.PATH = `${home.at(".local/bin")}:${process.env.PATH}`;
  SETUPS[name].configure(home, model.origin);
  if (name === "codex") home.defer(() => stopCodexDaemon(home));
  return model;
}

/** A real agent from the PATH, started by `ovvi agent` in the real herdr, and a window that follows its chat. */
export async function realChat(home: Home, name: keyof typeof SETUPS, script = {}, first = "idle") {
  if (!process.env.OVVI_TEST_HERDR) throw new Error("set OVVI_TEST_HERDR to the real herdr");
  const model = tappedModel(home, name, script);
  const [herdr] = await Promise.all([home.herdr(), home.serve()]);
  const started = await home.ovvi(["agent", name, "--tab", "--json"], { ...herdr.inPane(), cwd: home.at("project") });
  if (started.code !== 0) throw new Error(started.stdout + started.stderr);
  const pane_id = started.json.pane;
  const at = paneAt(pane_id);
  const window = await PairedWindow.open(home, { session: paneAt() });
  const shown = { state: "", entries: new Map() };
  void (async () => {
    for await (const item of window.api.chat.follow({ at }, new AbortController().signal)) {
      if ("state" in item) shown.state = item.state;
      if (item.reset) shown.entries.clear();
      for (const entry of item.entries ?? []) shown.entries.set(entry.id, { ...shown.entries.get(entry.id), ...entry });
    }
  })().catch(() => {});
  const screen = async (format = "text") =>
    (await herdr.call("pane.read", { pane_id, source: "visible", format, strip_ansi: false })).read.text;
  /** Waits, and shows the terminal if it is in vain. */
  const comes = (condition: () => unknown, ms?: number) =>
    until(condition, undefined, ms).catch(async (error) => {
      throw new Error(`${error.message}\n${await screen()}`);
    });
  await comes(() => shown.state === first, START_MS);
  return {
    model,
    shown,
    screen,
    comes,
    send: (text: string) => window.send(at, text),
    stop: () => window.stopTurn(at),
    type: (text: string) => herdr.call("pane.send_text", { pane_id, text }),
  };
}
