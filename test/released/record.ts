// Records what a released binary stores and offers:
//   OVVI_TEST_BINARY=<the released ovvi> bun --preload ./test/support/release.ts test/released/record.ts && bun run format
// It drives that binary's window, whose API changes after a release. So run it at the commit that made the recording.
import assert from "node:assert";
import { fakeAgent } from "../support/agent.ts";
import { Home } from "../support/home.ts";
import { PairedWindow, pair } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { Repository } from "../support/repository.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";
import { identityOf } from "./agent.ts";
import { folderOf, LATEST, saveFixture } from "./fixture.ts";
import { recordSetup } from "./setup.ts";
import { observeSurface } from "./surface.ts";
import { approve, chatTextsOf, comment, forward, giveVerdict, keepDraft, keepPluginState, markRead } from "./window.ts";

await using home = new Home();
assert.equal((await home.ovvi(["--version"])).stdout.split(/\s/)[1], LATEST, "set OVVI_TEST_BINARY");

async function ovvi(words: string[], launch = {}, where = home) {
  const result = await where.ovvi([...words, "--json"], launch);
  assert.equal(result.code, 0, result.stdout);
  return result.json;
}

home.fileDesktop();
home.write("project/plan.md", "# Plan\n");
const box = await viaHost(home);
const herdr = await home.herdr();
const listener = await home.serve();
const viewer = await PairedWindow.open(home);
await ovvi(["machine", "add", "box", "--via", box.via]);

await ovvi(["notify", "Tests pass", "All 12 of them.\nIt's ✓"], { env: { ...herdr.inPane().env, CLAUDECODE: "1" } });
await ovvi(["notify", "Deployed"], {}, box);
await markRead(viewer, 1);
await home.ovvi(["open", "absent.md"]);

await ovvi(["plugins", "new", "Notes"]);
const project = { cwd: home.at("project") };
for (const what of [["plan.md"], ["https://docs.invalid/guide"], ["notes", ".", "--tab"]]) {
  await ovvi(["open", ...what], project);
}
await approve(viewer, "desk:2", "https://docs.invalid");
await keepPluginState(viewer, "desk:3", "notes", { draft: "It's kept" });

const agent = await fakeAgent(home, herdr);
agent.append(agent.prompt("Hello"));
await chatTextsOf(viewer, agent.pane);
await ovvi(["view", agent.pane, "tui"], herdr.inPane());

const ask = async (...words: string[]) => (await ovvi(["--detach", "ask", ...words])).id;
const questions = {
  open: await ask("Which database?", "--choice", "SQLite", "--choice", "Postgres"),
  delivered: await ask("Ship it?"),
  kept: await ask("Its name?", "--text"),
  dismissed: await ask("Delete it?"),
};
await until(async () => (await ovvi(["inbox"])).questions.length === 4);
await keepDraft(viewer, { key: `answer ${questions.open}`, title: "Answer to: Which database?" }, "Perhaps both ✓");
await ovvi(["answer", questions.delivered, "yes"]);
await until(() => home.mail().includes(`${questions.delivered}.exit`));
const cards = await Promise.all(["desk:1", "desk:2", "desk:3"].map((pane) => ovvi(["card", pane])));
const [{ id: machine }] = await ovvi(["machine", "list"]);
const forwarded = freePort();
await forward(viewer, machine, forwarded);
const phone = await pair(home, { device: "phone" });

const hook = (program: string, event: object) =>
  home.ovvi(["hook", program], { stdin: JSON.stringify({ cwd: home.at("project"), ...event }) });
await hook("claude", { hook_event_name: "Stop", session_id: "one", last_assistant_message: "All done." });
await hook("pi", { hook_event_name: "UserPromptSubmit", session_id: "two" });
await until(() => viewer.world.agents.length === 2);

const repository = new Repository(home, "project/shop", "--template=");
repository.commit({ "retry.ts": "const TRIES = 3;\n" });
repository.write({ "retry.ts": "const TRIES = 300;\n", "new.ts": "export {};\n" });
const reviews = {};
for (const [name, what, file, next] of [
  ["plan", ["plan.md"], "plan.md", "# Plan\n\nRetry.\n"],
  ["branch", ["git", "shop", "uncommitted"], "shop/retry.ts", "const TRIES = 30;\n"],
] as const) {
  const request = async (title: string) => {
    const { id } = await ovvi(["--detach", "review", ...what, "--title", title], project);
    return until(() => viewer.world.pending.find((item) => item.id === id));
  };
  const first = await request("First round");
  await comment(viewer, first, home.at(`project/${file}`), "Sent");
  await giveVerdict(viewer, first.id, "changes", "Not yet");
  await until(() => home.mail().includes(`${first.id}.exit`));
  home.write(`project/${file}`, next);
  const second = await request("Second round");
  await comment(viewer, second, home.at(`project/${file}`), "Unsent", "Better");
  await keepDraft(viewer, { key: `note ${second.payload.scope}`, title: "Note" }, `A note on the ${name}`);
  reviews[name] = { answered: first.id, open: second.id };
}
const plugin = (await ovvi(["plugins"])).find(({ id }) => id === "notes");
await listener.stop();
await ovvi(["answer", questions.kept, "Otter"]);
await ovvi(["answer", questions.dismissed, "--dismiss"]);

await saveFixture(
  home,
  {
    BOX: box.path,
    PORT: String(viewer.pass.port),
    FORWARDED: String(forwarded),
    ...(await identityOf(herdr, agent.pane)),
  },
  {
    credential: viewer.pass.credential,
    phone: phone.credential,
    reviews,
    conversation: agent.session,
    questions,
    machine,
    printed: {
      inbox: await ovvi(["inbox"]),
      journal: await home.journal(),
      cards,
      plugin,
      devices: await ovvi(["device", "list"]),
    },
  },
);
await Bun.write(`${folderOf(LATEST)}/setup.json`, JSON.stringify(await recordSetup(), null, 2));
await Bun.write(`${folderOf(LATEST)}/surface.json`, JSON.stringify(await observeSurface(), null, 2));
