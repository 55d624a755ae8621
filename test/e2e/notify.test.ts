import { expect, test } from "bun:test";
import { Home } from "../support/home.ts";

/** A desk call. Each tmux pane is an asker of its own. */
async function notify(home: Home, pane: number, ...words: string[]) {
  const { code, json } = await home.ovvi(["notify", "--json", ...words], { env: { TMUX_PANE: `%${pane}` } });
  return { code, ...json };
}

const inbox = async (home: Home) => (await home.ovvi(["inbox", "--json"])).json.notifications;

test("one of a pane's calls at once gets through, and a machine sends 60 a minute", async () => {
  await using home = new Home();
  home.fileDesktop();
  await home.serve();
  const outcomes = async (panes: number[]) => {
    const answers = await Promise.all(panes.map((pane) => notify(home, pane, "Done")));
    return answers.map(({ code, error }) => (error ? `${code} ${error.code}: ${error.message}` : "ok")).sort();
  };
  const limited = (rule: string) => expect.stringContaining(`1 rate_limited: ${rule}`);
  expect(await outcomes([0, 0, 0, 0, 0])).toEqual([...Array(4).fill(limited("a pane may send one")), "ok"]);
  for (let first = 1; first < 55; first += 6) {
    expect(await outcomes([0, 1, 2, 3, 4, 5].map((at) => first + at))).toEqual(Array(6).fill("ok"));
  }
  expect(await outcomes([55, 56, 57, 58, 59, 60])).toEqual([limited("a machine may send 60"), ...Array(5).fill("ok")]);
  expect(home.read("notified").trim().split("\n")).toHaveLength(60);
  expect(await inbox(home)).toHaveLength(60);
});

test("a notification that is switched off or fails is kept, and does not count toward the limit", async () => {
  await using home = new Home();
  home.fileDesktop("notifications = false");
  await home.serve();
  expect(await notify(home, 1, "off")).toEqual({ code: 0, notified: false, pane: "desk", via: ["inbox"] });
  expect(home.read("notified")).toBe("");

  home.fileDesktop();
  home.program("to-notified", "echo 'no daemon' >&2; exit 1");
  expect(await notify(home, 1, "broken")).toEqual({
    code: 1,
    error: { code: "failed", message: "to-notified exited with 1: no daemon (it reached: inbox)" },
  });
  expect((await notify(home, 1, " ")).error.code).toBe("bad_argument");

  home.fileDesktop();
  expect(await notify(home, 1, "on", "body")).toEqual({
    code: 0,
    notified: true,
    pane: "desk",
    via: ["inbox", "desktop"],
  });
  expect(home.read("notified")).toMatch(/^on\|body\|This (machine|Mac) · (\/private)?\/tmp\/ovvi-\w+\n$/);
  expect((await inbox(home)).map(({ title }) => title)).toEqual(["off", "broken", "on"]);
});

test("escape sequences stay text in the banner and the inbox, which keeps the whole text past the listener", async () => {
  await using home = new Home();
  home.fileDesktop();
  expect((await home.ovvi(["inbox"])).stdout).toBe("The inbox is empty.\n");
  const listener = await home.serve();
  const [title, long] = ["\x1b]52;c;eA==\x07two\nlines", "x".repeat(2000)];
  const body = `\x1b[2J\x9b1m\r\n${long}`;
  await home.ovvi(["notify", title, body], { env: { CLAUDECODE: "1" } });
  await listener.stop();

  const [shownTitle, shownBody, source] = home.read("notified").split("|");
  expect([shownTitle, shownBody]).toEqual([
    "\\x1b]52;c;eA==\\x07two lines",
    `${`\\x1b[2J\\x9b1m\n${long}`.slice(0, 999)}…`,
  ]);
  expect(source).toStartWith("claude on This ");
  expect((await home.ovvi(["inbox"])).stdout.split("\n")).toEqual([
    expect.stringMatching(
      /^[\d-]{10} [\d:]{8} {2}claude on This \w+ · (\/private)?\/tmp\/ovvi-\w+ {2}\\x1b\]52;c;eA==\\x07two lines$/,
    ),
    "    \\x1b[2J\\x9b1m",
    `    ${long}`,
    "",
  ]);
  expect(await inbox(home)).toMatchObject([{ id: 1, agent: "claude", session: "desk", pane: "desk", title, body }]);
});

test("a push is an ntfy POST, and its failure names neither topic nor token", async () => {
  await using home = new Home();
  const posts = [];
  let status = 200;
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { method, url, headers } = request;
      posts.push({ method, url, ...headers.toJSON(), body: await request.text() });
      return new Response("", { status });
    },
  });
  const url = `${server.url}secret-topic`;
  home.fileDesktop(`push = { url = "${url}", token = "secret-token" }`);
  const listener = await home.serve();

  expect((await notify(home, 1, "Tests pass", "All of é")).via).toEqual(["inbox", "desktop", "push"]);
  await notify(home, 2, "Fertig ✓");
  expect(posts).toMatchObject([
    {
      method: "POST",
      url,
      title: "Tests pass",
      authorization: "Bearer secret-token",
      body: expect.stringMatching(/^All of é\nThis /),
    },
    { title: "=?UTF-8?B?RmVydGlnIOKckw==?=" },
  ]);

  status = 503;
  expect((await notify(home, 3, "Seen anyway")).via).toEqual(["inbox", "desktop"]);
  expect(posts).toHaveLength(3);
  status = 200;
  home.program("to-notified", "echo 'no daemon' >&2; exit 1");
  expect(await notify(home, 5, "Pushed anyway")).toMatchObject({ code: 0, notified: true, via: ["inbox", "push"] });
  expect((await home.ovvi(["doctor", "--notify"])).stdout).toMatch(/fail +notification .*exited with 1: no daemon/i);
  await server.stop(true);
  expect((await notify(home, 4, "Unseen")).error.message).toEndWith("could not be reached (it reached: inbox)");
  await listener.stop();
  const { stdout, stderr } = await listener.done;
  expect(stdout + stderr).toContain("the push server answered 503");
  expect(stdout + stderr).not.toContain("secret-");
});
