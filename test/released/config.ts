import type { Home } from "../support/home.ts";
import { freePort } from "../support/port.ts";
import { until } from "../support/wait.ts";

function keysOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, path));
  if (typeof value !== "object") return [path];
  return Object.entries(value).flatMap(([key, inner]) => keysOf(inner, path ? `${path}.${key}` : key));
}

/**
 * Writes a config with every key, which a listener accepts only if it knows them all. What it returns takes a
 * listener that has started with it, and gives those keys and what they brought about.
 */
export function configure(home: Home) {
  const pushes: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      pushes.push(`${new URL(request.url).pathname} ${request.headers.get("Authorization")}`);
      return new Response();
    },
  });
  home.defer(() => server.stop(true));
  const port = freePort();
  const variant = (job: string, script: string) => `[[${job}]]
when = { os = ["linux", "macos"], binary = "sh", file = "~/.config", env = "HOME", nenv = "NOT_SET" }
env = { WORD = "${job}" }
run = ["sh", "-c", 'echo $WORD >> "$HOME/ran"; ${script}']`;
  const toml = `notifications = true
always_yield = false
tmux = true
name = "This machine"
releases_url = "${server.url}releases/{version}"
window = { port = ${port} }
push = { url = "${server.url}topic", token = "word", details = true }
${variant("clipboard", "cat > /dev/null")}
${variant("appearance", "echo dark")}
${variant("browser", "true")}
${variant("notifier", "true")}
clickable = ["echo", "0"]
`;
  home.config(toml);
  return async () => {
    const opened = (await home.ovvi(["window", "--json"])).json;
    await until(() => pushes.length > 0 && home.read("ran").includes("browser"), "a push, and the browser to start");
    // Only now, because `doctor` would try to reach it.
    const withOrigin = toml.replace("window = {", 'window = { origin = "https://ovvi.invalid",');
    home.config(withOrigin);
    const { url } = (await home.ovvi(["window", "--device", "far", "--json"])).json;
    return {
      keys: [...new Set(keysOf(Bun.TOML.parse(withOrigin)))],
      effects: [
        ...new Set(home.read("ran").trim().split("\n").sort()),
        pushes[0],
        `port ${opened.port === port}`,
        new URL(url).origin,
      ],
    };
  };
}
