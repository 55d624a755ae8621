import { expect } from "bun:test";
import { Queue } from "../../../src/async/queue.ts";
import { terminalCopies } from "../../../src/server/api/terminal-copies.ts";
import { InProcess } from "../../support/in-process.ts";
import { testIf } from "../../support/needs.ts";
import { hasTmux, startTmux, tmuxTest } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";

const COPY = `copy() { printf '\\033]52;c;%s\\007' "$(base64)"; }`;

/** A tmux whose shell has the function `copy`, and a way to open its pane as a window does. */
async function start(home: InProcess) {
  const tmux = await startTmux(home);
  await tmux.run("send-keys", COPY, "Enter");
  home.window();
  const all = () => home.services.sessionIndex.sessionsOf("local").all();
  const session = await until(() => all().find(({ kind }) => kind === "tmux"), "tmux");
  async function view() {
    const [keys, closings, stop] = [new Queue(), new Queue<string>(), new AbortController()];
    home.defer(() => stop.abort());
    const seen = { drawn: false, text: "", copies: [], closed: 0, ended: false };
    const frames = session.terminal({ pane: "%0", cols: 80, rows: 24, control: true }, stop.signal, keys);
    void Array.fromAsync(frames, () => Object.assign(seen, { drawn: true }));
    Array.fromAsync(terminalCopies(session, "%0", stop.signal, closings), (event) => {
      if ("piece" in event) seen.text += event.piece;
      else if ("closed" in event) seen.closed++;
      else [seen.copies, seen.text] = [[...seen.copies, { ...event, text: seen.text }], ""];
    }).catch(() => Object.assign(seen, { ended: true }));
    await until(() => seen.drawn, "a frame");
    let taken = 0;
    return {
      seen,
      type: (text: string) => keys.push({ text }),
      close: (id: string) => closings.push(id),
      next: () => until(() => seen.copies[taken], "a copy").finally(() => taken++),
    };
  }
  return { tmux, view };
}

tmuxTest("a program's copy is offered once to each window, until one of them closes it", async () => {
  await using home = await InProcess.start();
  const { tmux, view } = await start(home);
  const [one, other] = [await view(), await view()];
  one.type("printf 'é\\n' | copy; printf 'é\\n' | copy\r");
  const copy = await one.next();
  expect(copy.text).toBe("é\n");
  expect(await other.next()).toEqual(copy);
  other.close(copy.id);
  await until(() => one.seen.closed === 1, "the offer to end in the other window");

  // Neither another pane's copy nor a query is heard, and the query gets no answer.
  await tmux.run("new-window", "-d", `${COPY}; echo elsewhere | copy; echo done; exec cat`);
  await tmux.shows("done", "%1");
  one.type("printf '\\033]52;c;?\\007'; echo asked-$((6*7)); read -r line; printf %s \"$line\" | copy\r");
  await tmux.shows("asked-42");
  one.type("only this\r");
  expect((await one.next()).text).toBe("only this");

  await tmux.run("detach-client", "-s", "work");
  await until(() => one.seen.ended, "the stream to fail, so that the page opens it again");
});

tmuxTest("neither the largest copy nor a whole screen before it is taken for a flood", async () => {
  await using home = await InProcess.start();
  const { view } = await start(home);
  const window = await view();
  const text = "0123456789abcde\n".repeat(2 ** 16);
  window.type(`head -c 40000 ${home.write("large", text)}; copy < ${home.at("large")}\r`);
  const copy = await window.next();
  expect([copy.fault, copy.text === text]).toEqual([undefined, true]);
});

tmuxTest("of a burst of copies a window gets few, and the last", async () => {
  await using home = await InProcess.start();
  const { view } = await start(home);
  const window = await view();
  const burst = Array.from({ length: 500 }, (_, count) => `\x1b]52;c;${btoa(`${count}`)}\x07`).join("");
  window.type(`cat ${home.write("burst", burst)}\r`);
  await until(() => window.seen.copies.at(-1)?.text === "499", "the last copy");
  expect(window.seen.copies.length).toBeLessThan(10);
});

testIf(hasTmux && Bun.which("vim") !== null, "vim, tmux")("a yank in vim is heard", async () => {
  await using home = await InProcess.start();
  const { tmux, view } = await start(home);
  const window = await view();
  const yanks = `au TextYankPost * call echoraw("\\e]52;c;" . trim(system("base64", @")) . "\\e\\\\")`;
  window.type(`vim -N -n -i NONE -u ${home.write("vimrc", yanks)} ${home.write("note", "first line\nsecond\n")}\r`);
  await tmux.shows("second");
  window.type("yj");
  expect((await window.next()).text).toBe("first line\nsecond\n");
});
