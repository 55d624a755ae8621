// Records what a released binary stores and offers:
//   OVVI_TEST_BINARY=<the released ovvi> bun --preload ./test/support/release.ts test/released/record.ts && bun run format
// It drives that binary's window, whose API changes after a release. So run it at the commit that made the recording.
import assert from "node:assert";
import { basename } from "node:path";
import { fakeAgent } from "../support/agent.ts";
import { Home } from "../support/home.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";
import { identityOf } from "./agent.ts";
import { RECORDED, saveFixture } from "./fixture.ts";
import { observeSurface } from "./surface.ts";
import { approve, chatTextsOf, keepPluginState, markRead } from "./window.ts";

await using home = new Home();
assert.equal((await home.ovvi(["--version"])).stdout.split(/\s/)[1], basename(RECORDED), "set OVVI_TEST_BINARY");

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
await ovvi(["answer", questions.delivered, "yes"]);
await until(() => home.mail().includes(`${questions.delivered}.exit`));
const cards = await Promise.all(["desk:1", "desk:2", "desk:3"].map((pane) => ovvi(["card", pane])));
const [{ id: machine }] = await ovvi(["machine", "list"]);
const plugin = (await ovvi(["plugins"])).find(({ id }) => id === "notes");
await listener.stop();
await ovvi(["answer", questions.kept, "Otter"]);
await ovvi(["answer", questions.dismissed, "--dismiss"]);

await saveFixture(
  home,
  { BOX: box.path, PORT: String(viewer.pass.port), ...(await identityOf(herdr, agent.pane)) },
  {
    credential: viewer.pass.credential,
    conversation: agent.session,
    questions,
    machine,
    printed: { inbox: await ovvi(["inbox"]), journal: await home.journal(), cards, plugin },
  },
);
await Bun.write(`${RECORDED}/surface.json`, JSON.stringify(await observeSurface(), null, 2));
