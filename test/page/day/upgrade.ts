import { expect } from "bun:test";
import { loadFixture } from "../../released/fixture.ts";
import { loadSetup } from "../../released/setup.ts";
import { draftsOf, giveVerdict, keepDraft, portsOf } from "../../released/window.ts";
import { type Home, OVVI } from "../../support/home.ts";
import { Laptop, relaysOf } from "../../support/laptop.ts";
import { untilState } from "../../support/machines.ts";
import { PairedWindow, type Pass } from "../../support/paired-window.ts";
import { freePort } from "../../support/port.ts";
import { viaHost } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";
import { type Day, OWN_SETTINGS, serveInstalled, type } from "./day.ts";
import { answerOf, openReview } from "./review.ts";

/** Follows the README's upgrade, and gives the browser that was paired before it. */
async function upgrade(laptop: Laptop, pass: Pass) {
  await type(laptop, `${OVVI} install`);
  await laptop.listener?.stop();
  laptop.listener = await serveInstalled(laptop);
  await type(laptop, "ovvi setup claude --write");
  await untilState(laptop, "connected");
  const window = await until(() => PairedWindow.connect(pass), "the paired browser");
  laptop.defer(() => window.close());
  return window;
}

/** No earlier binary is at hand, so the running agents meet the steps of an upgrade with this one. */
export async function reinstallWithEverythingOpen(day: Day) {
  await day.send("pick-database", "$ ovvi ask 'Its name?' --text");
  await day.send("back-off", "? echo Pushed");
  await day.send("run-tests", "$ ovvi review");
  const question = await day.item("pick-database", "question");
  const permission = await day.item("back-off", "permission");
  await (await openReview(day, "run-tests")).comment("worktrees/shop/run-tests/report", 1, "Do not commit this.");
  await keepDraft(day.window, { key: `answer ${question.id}`, title: "Answer" }, "Ott");

  day.window = await upgrade(day.laptop, day.window.pass);
  await until(() => day.window.world.pending.length === 3, "all that was open");
  expect(draftsOf(day.window)).toEqual(["Ott"]);
  await day.window.api.pending.answer({ id: question.id, answer: "Otter" });
  await day.window.api.pending.answer({ id: permission.id, answer: { behavior: "allow" } });
  await (await openReview(day, "run-tests")).send("changes");
  await day.send("main", "Still there?");
  await day.agent("pick-database", { state: "done", text: "Otter" });
  await day.agent("back-off", { state: "done", text: "Pushed" });
  await day.agent("main", { state: "done", text: "Did: Still there?" });
  expect(await answerOf(day, "run-tests", "Changes requested")).toEndWith("Do not commit this.");
}

/** Upgrades another laptop, which is as 0.2.0 was recorded to leave one with everything open, and uninstalls there. */
export async function upgradeRecordedHome() {
  await using laptop = new Laptop();
  const [box, port, forwarded] = [await viaHost(laptop), freePort(), freePort()];
  const particulars = { BOX: box.path, PORT: `${port}`, FORWARDED: `${forwarded}`, TERMINAL: "gone", PROCESS: "NULL" };
  laptop.fileDesktop();
  const { credential, questions, reviews } = loadFixture(laptop, "0.2.0", particulars);
  loadSetup(laptop, "0.2.0");

  const window = await upgrade(laptop, { port, credential });
  expect(draftsOf(window)).toEqual(["A note on the branch", "A note on the plan", "Perhaps both ✓"]);
  expect(await until(() => portsOf(window)[0])).toBe(forwarded);
  await window.api.pending.answer({ id: questions.open, answer: "Postgres" });
  expect(await giveVerdict(window, reviews.branch.open, "approved")).toBe("desk:4");
  expect(JSON.parse(await type(laptop, `ovvi wait ${questions.open}`))).toMatchObject({ answer: "Postgres" });
  expect(JSON.parse(await type(laptop, `ovvi wait ${reviews.branch.open}`))).toMatchObject({
    verdict: "approved",
    comments: [{ text: "Unsent" }],
  });

  await uninstall(laptop, "box", box);
  // The recording has no skills, and only its skill would show that OpenCode's rules are ovvi's.
  expect(await filesNamingOvvi(laptop, ".claude .claude.json .codex .pi")).toBe("");
}

async function uninstall(laptop: Laptop, name: string, host: Home) {
  await type(laptop, `ovvi machine remove ${name}`);
  await laptop.listener.stop();
  await type(laptop, "ovvi uninstall");
  await until(() => relaysOf(host).length === 0, "the relay to end");
  for (const home of [laptop, host])
    expect([...home.list(".cache"), ...home.list(".local/bin")].filter((name) => name.includes("ovvi"))).toEqual([]);
  expect(laptop.list(".local/state/ovvi")).toContain("ovvi.sqlite");
}

export async function uninstallEverywhere({ laptop, devbox, shop }: Day) {
  await uninstall(laptop, "devbox", devbox);
  expect(await filesNamingOvvi(laptop, ".claude .claude.json")).toBe("");
  expect([devbox.read(".claude/settings.json"), devbox.list(".claude/skills")]).toEqual([OWN_SETTINGS, []]);
  expect(devbox.read("worktrees/shop/run-tests/report")).toBe("12 pass\n");
  expect(shop.git("worktree", "list").split("\n")).toHaveLength(4);
}

async function filesNamingOvvi(home: Home, paths: string) {
  return (await home.run(["grep", "-rls", "ovvi", ...paths.split(" ")])).stdout;
}
