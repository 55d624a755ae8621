import { expect } from "bun:test";
import { testWith } from "../support/needs.ts";
import { until } from "../support/wait.ts";
import { listenerForTasks } from "./listener.ts";

/** Plays a Gemini CLI that draws its box, then asks for trust until `~/trusted` exists, and then keeps what is typed. */
const GEMINI = `box() { printf '\\033[2J\\033[H >   Type your message or @path/to/file\\n'; }
printf '%s\\n' "$@" > ~/arguments
box; until [ -e ~/asks ]; do sleep 0.05; done
printf '│ Do you trust the files in this folder? │\\n'; until [ -e ~/trusted ]; do sleep 0.05; done
box; stty -echo; cat > ~/typed`;

testWith("bash")("a first prompt waits out an early box and a dialog, also if herdr names no agent", async () => {
  await using home = await listenerForTasks();
  const script = home.write("gemini.sh", GEMINI);
  home.program("gemini", `exec bash -c 'exec -a gemini bash ${script}'`);
  await home.herdr();
  const { agents, messages } = home.services;
  const comes = (condition: () => unknown) => until(() => agents.readScreens("local").then(condition));
  expect(await home.call(["agent", "gemini", "--in", "shop", "--prompt", "Fix it"])).toMatchObject({ code: 0 });
  await comes(() => agents.all()[0]?.state === "idle");
  home.write("asks", "");
  await comes(() => agents.all()[0].state === "needs_you" && messages.agents()[0].messages[0].state === "held");
  home.write("trusted", "");
  await until(() => home.read("typed"));
  expect([home.read("typed"), home.read("arguments").includes("Fix it")]).toEqual(["Fix it\n", false]);
});

/** Plays a Copilot CLI whose only command is `/paint`, and which keeps each prompt that it takes. */
const COPILOT = `rule=────────────────────
while printf '\\033[2J\\033[H%s\\n%s\\n❯ \\n%s\\n%s' "$said" $rule $rule "$footer"; stty -echo; IFS= read -r line; do
  case $line in
    /paint*|' '*) printf '%s\\n' "$line" >> ~/taken; said=" ❯ $line"; footer='esc interrupt' ;;
    *) said=" ✗ Unknown command: \${line%% *}. Did you mean /paint?" ;;
  esac
done`;

for (const [prompt, taken] of [
  // The spaces close the menu that would complete the last word.
  ["/paint it", "/paint it  "],
  ["/healthz fails", " /healthz fails"],
]) {
  testWith("bash")(`Copilot takes the first prompt ${prompt} once, as a command only if it knows one`, async () => {
    await using home = await listenerForTasks();
    home.program("copilot", `exec bash -c 'exec -a copilot bash ${home.write("copilot.sh", COPILOT)}'`);
    await home.herdr();
    const { agents, messages } = home.services;
    expect(await home.call(["agent", "copilot", "--in", "shop", "--prompt", prompt])).toMatchObject({ code: 0 });
    await until(() => agents.readScreens("local").then(() => messages.agents()[0].messages[0].state === "delivered"));
    expect(home.read("taken")).toBe(`${taken}\n`);
  });
}
