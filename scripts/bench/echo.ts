import { readLines } from "../../src/rpc/lines.ts";
import { Chromium, hasChromium, pane, tab } from "../../test/support/browser.ts";
import { type HerdrHere, Home } from "../../test/support/home.ts";
import { hasTmux, startTmux } from "../../test/support/tmux.ts";
import { type Report, round } from "./report.ts";
import { race, summarise, type Timing, type Trial } from "./timing.ts";
import { hasTtyd, startTtyd } from "./ttyd.ts";

const KEYS = 100;
/** Between two keys, with up to a frame more, so that they keep in step with no clock. */
const [KEY_GAP_MS, FRAME_MS] = [25, 17];
/** None of these is on the screen or in its escapes, and each key takes the place of the last. */
const LETTERS = "qxzj";
const PROGRAM = String.raw`seq -f 'line %g of a full screen, as an agent leaves it: some words, and then some more' 60
stty raw -echo; printf 'ready\r\n'; exec perl -e '$|=1; print qq(\r$_) while sysread STDIN,$_,1'`;

/** In the page, by its own clock: from `keydown` until the letter has come over the socket and is unsealed, and until it is in the rows. */
const STOPWATCH = `{
  let key, start, arrived, sealed;
  function hear(data) {
    const now = performance.now();
    const text = new TextDecoder().decode(data);
    const bytes = /"bytes":"(.*?)"/.exec(text)?.[1];
    if ((sealed ? atob(bytes ?? "") : text).includes(key)) arrived ??= now - start;
  }
  const decrypt = crypto.subtle.decrypt.bind(crypto.subtle);
  crypto.subtle.decrypt = async (...args) => {
    const plain = await decrypt(...args);
    hear(plain);
    return plain;
  };
  globalThis.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      sealed = this.url.endsWith("/rpc");
      if (!sealed) this.addEventListener("message", ({ data }) => hear(data));
    }
  };
  addEventListener("keydown", (event) => {
    [key, start, arrived] = [event.key, performance.now(), undefined];
    const rows = document.querySelector(".xterm-rows");
    globalThis.echoed = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (!rows.textContent.includes(key)) return;
      resolve({ arrived, drawn: performance.now() - start });
      observer.disconnect();
    }).observe(rows, { childList: true, subtree: true }));
  }, true);
}`;

export async function echo(report: Report): Promise<void> {
  if (!hasChromium || !hasTmux || !hasTtyd) return report.tell("a key's echo", "needs Chromium, tmux and ttyd");
  await using browser = new Chromium();
  await using home = new Home();
  await using apart = new Home();
  const script = home.write("echo.sh", PROGRAM);
  // herdr draws for all of its streams at once, so the one without ovvi has a server of its own.
  const [herdr, ownHerdr] = [await home.herdr(), await apart.herdr()];
  for (const server of [herdr, ownHerdr])
    await server.call("pane.send_text", { pane_id: "w1:p1", text: `clear; exec sh ${script}\n` });
  await startTmux(home, { command: `sh ${script}` });
  await home.serve();

  const drawn: Record<string, number[]> = {};
  async function typing(name: string, url: string, place?: { tab: string; pane: string }): Promise<Trial> {
    const page = await browser.page(home);
    await page.addInitScript(STOPWATCH);
    await page.goto(url);
    if (place) {
      await tab(page, place.tab).click();
      await pane(page, place.pane).waitFor();
    }
    await page.locator(".xterm-rows", { hasText: "ready" }).waitFor();
    await page.locator(".xterm-screen").click();
    const next = letters();
    return async () => {
      await page.keyboard.down(await next());
      // Asking at once would take the processor from what is measured.
      await Bun.sleep(KEY_GAP_MS);
      const times = await page.evaluate<{ arrived: number; drawn: number }>("echoed");
      drawn[name] = [...(drawn[name] ?? []), times.drawn].slice(-KEYS);
      return times.arrived;
    };
  }
  const window = async (): Promise<string> => (await home.ovvi(["window", "--print", "--json"])).json.url;
  const { stream, ...times } = await race(
    {
      ttyd: await typing("ttyd", await startTtyd(home, ["sh", script])),
      tmux: await typing("tmux", await window(), { tab: "@0", pane: "%0" }),
      herdr: await typing("herdr", await window(), { tab: "w1:t1", pane: "w1:p1" }),
      stream: await ownStream(apart, ownHerdr),
    },
    KEYS,
  );
  const told = ({ median, p95 }: Timing): string => `${round(median)} ms, p95 ${round(p95)} ms`;
  for (const [name, arrived] of Object.entries(times))
    report.tell(name, `in the page after ${told(arrived)}; drawn after ${told(summarise(drawn[name] ?? []))}`);
  report.tell("herdr's own stream", told(stream));
  report.ratio("in a tmux pane, against ttyd", times.tmux.median, times.ttyd.median, 1.5);
  report.atMost("in a herdr pane, over herdr's own stream", times.herdr.median - stream.median, 4, " ms");
}

/** Gives each letter in turn, at a person's pace. */
function letters(): () => Promise<string> {
  let count = 0;
  return async () => {
    await Bun.sleep(KEY_GAP_MS + Math.random() * FRAME_MS);
    return LETTERS.charAt(count++ % LETTERS.length);
  };
}

/** From a line written to herdr's program until it prints the frame, with no ovvi and no browser. */
async function ownStream(home: Home, herdr: HerdrHere): Promise<Trial> {
  const argv = [herdr.bin, "terminal", "session", "control", "w1:p1", "--cols", "120", "--rows", "40"];
  const child = Bun.spawn(argv, { env: { ...home.env, HERDR_SOCKET_PATH: herdr.socket }, stdin: "pipe" });
  home.defer(() => child.kill());
  const lines = readLines(child.stdout, 2 ** 20);
  async function shows(text: string): Promise<void> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (Bun.stripANSI(atob(JSON.parse(line.value).bytes ?? "")).includes(text)) return;
    }
    throw new Error("herdr ended the stream");
  }
  await shows("ready");
  const next = letters();
  return async () => {
    const [text, start] = [await next(), performance.now()];
    child.stdin.write(`${JSON.stringify({ type: "terminal.input", text })}\n`);
    await child.stdin.flush();
    await shows(text);
    return performance.now() - start;
  };
}
