import { inPieces } from "../../src/rpc/flow.ts";
import { manifestOf, writeFiles } from "../plugins/packages.ts";
import { type HerdrHere, Home } from "../support/home.ts";
import { PairedWindow, pair, paneAt } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { fakeLaunchctl, fakeSystemctl } from "../support/supervisors.ts";
import { until } from "../support/wait.ts";
import { startAgentByHand, untilAgent } from "./agent.ts";
import { Transcript } from "./transcript.ts";
import { consent, reportProblem } from "./window.ts";

/** `run(title, …words)` runs the title's command in a herdr pane, with those words and `--json`. */
function sceneOf(home: Home, herdr: HerdrHere, transcript: Transcript) {
  const add = transcript.add.bind(transcript);
  const ovvi = (...words: string[]) => home.ovvi([...words, "--json"], herdr.inPane());
  const run = (title: string, ...words: string[]) => add(title, ovvi(...title.split(",")[0].split(" "), ...words));
  return { home, herdr, add, ovvi, run };
}
type Scene = ReturnType<typeof sceneOf>;

/** Runs each command and verb that prints JSON, and brings about each error code. Its listener goes on running. */
export async function runEverything(home: Home) {
  const transcript = new Transcript();
  const alone = Promise.all([withNoListener(transcript), withFailingNotifier(transcript)]);
  const box = await viaHost(home);
  const scene = sceneOf(home, await home.herdr(), transcript);
  await home.serve();
  await withNoWindow(scene);
  const viewer = await PairedWindow.open(home, { session: paneAt(), panes: [paneAt()] });
  await Promise.all([questions(scene), agents(scene), machines(scene, box), plugins(scene, viewer)]);
  await cards(scene, viewer);
  await scene.run("log");
  await alone;
  return Object.fromEntries(Object.entries(transcript.outcomes).sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function withNoListener(transcript: Transcript) {
  await using home = new Home();
  const add = (title: string, ...words: string[]) => transcript.add(title, home.ovvi([...words, "--json"]));
  await add("info, with no listener", "--pane", "desk", "info");
  await add("info, with no pane", "info");
  await add("status, with no listener", "--pane", "desk", "status");
  await add("--detach, with no listener", "--detach", "notify", "Queued");
  await add("window, to forget", "window", "--forget");
}

async function withFailingNotifier(transcript: Transcript) {
  await using home = new Home();
  home.config('[[notifier]]\nrun = ["false"]\n');
  await home.serve();
  await using _window = await PairedWindow.open(home);
  await transcript.add("notify, with a window and a notifier that fails", home.ovvi(["notify", "--json", "Title"]));
}

async function withNoWindow({ home, add, ovvi, run }: Scene) {
  await run("info");
  await run("status");
  await run("help");
  await run("help, of one command", "open");
  await run("notify", "Title", "Body");
  await run("notify, too soon", "Again");
  await add("copy", home.ovvi(["copy", "--json"], { stdin: "text" }));
  await run("forward, on the listener's own machine", "3000");
  await run("float, with no window", "w1:p1");
  await run("juggle");
  await run("shown, with an unknown option", "--unknown");
  await run("doctor");
  await run("window, to print", "--print");
  await run("window");
  await run("window, for a device", "--device", "phone");
  await pair(home, { device: "tablet" });
  await run("device list");
  await run("device rename", "tablet", "slate");
  await run("device revoke", "slate");
  for (const standIn of [fakeSystemctl, fakeLaunchctl]) standIn(home);
  await run("service status");
  await add("hook", home.ovvi(["hook", "claude"], { stdin: '{"hook_event_name":"Stop"}' }));
  await add(
    "hook, with approvals",
    home.ovvi(["hook", "codex", "--approvals"], { stdin: '{"hook_event_name":"SessionEnd"}' }),
  );
  await until(async () => (await ovvi("inbox")).json.notifications.length === 2, "the hook's notification");
  await add("doctor, with a test notification", home.ovvi(["doctor", "--notify", "--json"]));

  const id = crypto.randomUUID();
  home.write(`.cache/ovvi/rpc/${id}.ring`, "ovvi-ring\x001\x00pane=desk\x00");
  home.write("request", "ovvi-req\x00999\x00/\x00info\x00--json\x00");
  await home.run(["mv", "request", `.cache/ovvi/rpc/${id}.req`]);
  await run("wait, for a request of another protocol", id);
}

async function questions({ add, ovvi, run }: Scene) {
  const open = () => until(async () => (await ovvi("inbox")).json.questions[0]?.id, "an open question");
  const answered = run("ask", "Which?", "--choice", "A", "--text");
  const first = await open();
  await run("inbox");
  await run("answer", first, "A");
  await answered;
  const dismissed = run("ask, dismissed", "Well?");
  await run("answer, to dismiss", await open(), "--dismiss");
  await dismissed;
  const { id } = await add("--detach", ovvi("--detach", "ask", "Later?"));
  await run("wait, too briefly", id, "--timeout", "0");
  await ovvi("answer", await open(), "yes");
  await run("wait", id);
}

async function agents({ home, herdr, run }: Scene) {
  const pane = await startAgentByHand(home, herdr);
  const conversation = { source: "herdr:claude", agent: "claude", agent_session_id: crypto.randomUUID() };
  await herdr.call("pane.report_agent_session", { pane_id: pane, ...conversation });
  await run("chat, of the asker", "w1:p1");
  home.write("agent-state", "working");
  await untilAgent(herdr, pane, (status) => status === "working");
  await run("chat, of an agent at work", pane);
  home.write("agent-state", "idle");
  await untilAgent(herdr, pane, (status) => status !== "working");
  await run("chat", pane);
  await run("view", pane, "tui");
  await run("card, of an agent", pane);
  await run("agent", "claude", "--tab");
}

async function machines({ add, run }: Scene, box: Home & { via: string }) {
  await run("machine add", "box", "--via", box.via);
  await run("machine list");
  await add("plugins new, from another machine", box.ovvi(["--pane", "desk", "plugins", "new", "Far", "--json"]));
  await run("machine retry", "box");
  await run("machine rename", "box", "crate");
  await run("machine remove", "crate");
}

async function plugins({ home, run }: Scene, viewer: PairedWindow) {
  await run("plugins new", "Notes");
  await run("plugins reload", "notes");
  writeFiles(home, "mine", { "package.json": manifestOf("mine"), "dist/index.js": "export default () => {};" });
  await Promise.all([run("plugins install", "./mine"), consent(viewer)]);
  await run("plugins reload, of all");
  await run("plugins reload, of none", "absent");
  home.write(".config/ovvi/plugins/notes/src/index.ts", "export default (;");
  await run("plugins reload, of a faulty one", "notes");
  home.write(".config/ovvi/plugins/broken/package.json", "{");
  await run("plugins");
  await run("plugins, for a folder", "--for", ".");
}

async function cards({ home, run }: Scene, viewer: PairedWindow) {
  home.write("plan.md", "# Plan\n");
  const { pane } = await run("open", "plan.md", "--down");
  await run("open, of no file", "absent.md");
  await run("card", pane);
  await run("card, of no pane", "w9:p9");
  await run("reveal", pane);
  await run("balance");
  await run("float", pane, "--on-top");
  await run("shown");
  await run("unfloat", pane);
  await run("unfloat, again", pane);
  await reportProblem(viewer, pane);
  await run("card, in trouble", pane);
  await run("open, over unsaved edits", ".", "--replace", pane);
  await run("close, over unsaved edits", pane);
  await run("close, of a terminal", "w1:p1");
  const reviewed = run("review", "plan.md", "--title", "The plan");
  const { id } = await until(() => viewer.world.pending.find(({ kind }) => kind === "review"), "the review");
  await home.ovvi(["answer", id, "changes: shorter"]);
  await reviewed;
  const browsed = run("browse", "https://example.com/");
  const offer = await until(() => viewer.world.pending.find(({ kind }) => kind === "browse"), "the offer");
  await viewer.api.pending.answer({ id: offer.id, answer: "opened" });
  await browsed;
  const edited = run("edit", "+1", "plan.md");
  const item = await until(() => viewer.world.pending.find(({ kind }) => kind === "edit"), "the edit");
  const text = inPieces(Buffer.from("# Edited\n"));
  await Array.fromAsync(viewer.api.edit.finish({ id: item.id, draft: "none" }, new AbortController().signal, text));
  await edited;
  home.write("notes.md", "# Notes\n");
  await run("open, of several", "plan.md:1", "notes.md", "--tab");
  await run("close", (await run("open, to be closed", ".", "--tab")).pane);
}
