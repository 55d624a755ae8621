// Settings that `ovvi setup` wrote in one home, at work in another, from inside the real agents' sandboxes.
import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { tappedModel } from "./chat.ts";

const COMMAND = "touch ~/escaped; ~/.cache/ovvi/bin/ovvi --pane desk notify Sandboxed";
const CODEX = {
  script: { Go: [[{ call: "exec_command", input: { cmd: COMMAND } }], [{ say: "Told." }]] },
  file: ".codex/config.toml",
};
const CASES = {
  claude: {
    script: { Go: [[{ tool: "Bash", input: { command: COMMAND } }], [{ text: "Told." }]] },
    file: ".claude/settings.json",
    sandboxed: (text: string) =>
      JSON.stringify({ ...JSON.parse(text), sandbox: { enabled: true, failIfUnavailable: true } }),
  },
  codex: {
    ...CODEX,
    sandboxed: (text: string) =>
      `sandbox_mode = "workspace-write"\n${text}[sandbox_workspace_write]\nexclude_slash_tmp = true\n`,
  },
  "codex with a profile": {
    ...CODEX,
    sandboxed: (text: string) => `default_permissions = "mine"\n${text}[permissions.mine]\nextends = ":read-only"\n`,
  },
};

test.each(Object.keys(CASES))("%s has its hooks and its grant in a home where setup never ran", async (label) => {
  await using first = new Home();
  await using home = new Home();
  const [name] = label.split(" ");
  const { script, file, sandboxed } = CASES[label];
  tappedModel(home, name, script);
  first.write(file, sandboxed(home.read(file)));
  await first.ovvi(["setup", name, "--write"]);
  cpSync(first.at(`.${name}`), home.at(`.${name}`), { recursive: true });
  await first[Symbol.asyncDispose]();
  home.fileDesktop();
  await home.serve([]);
  const { world } = await PairedWindow.open(home);
  const { sees, press, say } = await stage(home, name === "codex" ? [name, "--no-daemon"] : [name]);
  if (name === "codex") {
    await sees("Trust all");
    await press("2");
    await sees("");
    await press("Enter");
  }
  await sees(name === "codex" ? "Sol default" : "Claude Code v");
  await say("Go");
  await sees("Told.");
  await until(() => world.agents[0]?.state === "done", "its row");
  expect([home.read("notified").includes("Sandboxed"), home.list(".").includes("escaped")]).toEqual([true, false]);
});
