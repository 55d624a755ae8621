import type { Home } from "./home.ts";
import { until } from "./wait.ts";

/** Starts a stand-in for Claude Code, in no pane unless one is given, that runs the mod which `ovvi setup` has written in `home`. */
export async function moddedAgent(home: Home, cwd = home.path, pane = {}) {
  const session = crypto.randomUUID();
  const child = Bun.spawn([process.execPath, `${import.meta.dir}/mod-host.ts`, session], {
    env: { ...home.env, ...pane },
    cwd,
    stdin: "pipe",
  });
  home.defer(() => child.kill());
  const prompts: { text: string; asUser: boolean; time: number }[] = [];
  void (async () => {
    let rest = "";
    for await (const piece of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + piece).split("\n");
      rest = lines.pop();
      prompts.push(...lines.map((line) => JSON.parse(line)));
    }
  })();
  const bell = () => home.list(".cache/ovvi/messages").find((name) => name.startsWith(`${child.pid}.`));
  await until(bell, "the agent's bell");
  return {
    child,
    session,
    prompts,
    bell,
    texts: () => prompts.map(({ text }) => text),
    hook(name: string, fields = {}) {
      child.stdin.write(`${JSON.stringify([name, fields])}\n`);
      child.stdin.flush();
    },
  };
}
