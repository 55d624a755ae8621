import { expect } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { Queue } from "../../../src/async/queue.ts";
import { InProcess } from "../../support/in-process.ts";
import { testIf } from "../../support/needs.ts";
import { startTmux, tmuxTest } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";

/** Asks for bracketed paste, SGR mouse drags and application arrows, and keeps all that it reads in `~/got<pane>`. */
const RECORD = `stty raw -echo; printf '\\33[?2004h\\33[?1002h\\33[?1006h\\33[?1hready'; exec cat > "$HOME/got$TMUX_PANE"`;

async function follow(home: InProcess) {
  home.window();
  const all = () => home.services.sessionIndex.sessionsOf("local").all();
  return until(() => all().find(({ kind }) => kind === "tmux"), "tmux");
}

function stream(home: InProcess, session, pane = "%0", control = true) {
  const [input, stop] = [new Queue(), new AbortController()];
  home.defer(() => stop.abort());
  async function read() {
    for await (const frame of session.terminal({ pane, cols: 33, rows: 7, control }, stop.signal, input)) {
      if ("bytes" in frame) terminal.output += Buffer.from(frame.bytes, "base64").toString();
      if ("lost" in frame) terminal.lost.push(frame.lost);
      Object.assign(terminal.last, frame);
    }
  }
  const terminal = {
    output: "",
    lost: [] as string[],
    last: {} as Record<string, unknown>,
    send: (...items: object[]) => items.map((item) => input.push(item)),
    draws: (text: string) => until(() => terminal.output.includes(text), `${JSON.stringify(text)} in a frame`),
    close: () => stop.abort(),
    leave: () => input.end(),
    ended: read(),
  };
  return terminal;
}

testIf(Bun.which("vim") !== null && Bun.which("tmux") !== null, "vim, tmux")(
  "vim is used beside the person's client, and tmux is afterwards as it was",
  async () => {
    await using home = await InProcess.start();
    const tmux = await startTmux(home);
    await tmux.run("split-window", "-h", "sh", ";", "new-window", "-d", "sh", ";", "set-buffer", "theirs");
    await tmux.attach();
    await tmux.run("set-environment", "SSH_AUTH_SOCK", "/theirs");
    const panes =
      "#{pane_id} #{pane_width}x#{pane_height} #{window_layout} #{window_active} #{pane_active} #{pane_in_mode}";
    const queries = [
      "show -s",
      "show -g",
      "show -gw",
      "show",
      "show -w",
      "show -p",
      "show-hooks -g",
      "showenv -g",
      "showenv",
    ];
    const state = () =>
      tmux.run(...queries.flatMap((query) => [...query.split(" "), ";"]), "lsb", ";", "lsp", "-aF", panes);
    const clients = () => tmux.run("list-clients", "-F", "#{client_control_mode}");
    const before = await state();

    const session = await follow(home);
    expect(await clients()).toBe("0");
    const terminal = stream(home, session);
    terminal.send({ cols: 20, rows: 5 }, { text: `vim -u NONE -N -n -i NONE -c 'set mouse=a ttymouse=sgr' note\r` });
    await terminal.draws("\x1b[?1002h\x1b[?1006h");
    terminal.send({ text: "ione é\rtwo\x1b" }, { text: "\x1b[<0;1;1M\x1b[<0;1;1m" }, { text: "x:wq\r" });
    await until(() => home.read("note"), "the saved file");
    expect(home.read("note")).toBe("ne é\ntwo\n");
    expect(terminal.last).toMatchObject({ width: 50, height: 29 });
    expect(await state()).toBe(before);
    terminal.close();
    await until(async () => (await clients()) === "0", "ovvi to detach");
    expect(await state()).toBe(before);
  },
);

tmuxTest("keys reach their pane exactly, and no other, in copy mode and with synchronize-panes too", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { command: RECORD });
  await tmux.run("split-window", "-d", RECORD);
  await tmux.shows("ready", "%1");
  await tmux.shows("ready");
  const session = await follow(home);
  const [terminal, observer] = [stream(home, session), stream(home, session, "%0", false)];
  observer.send({ text: "not in control" });
  const awkward = `-a ~ "$HOME" '#{pid}' \\ ; %if {\n} 😀\x03`;
  terminal.send({ text: `a\0b` }, { keys: ["up"] }, { text: "\x1bOH" }, { text: ";" }, { text: "~" });
  let expected = "a\0b\x1bOA\x1b[1~;~";
  const arrives = async () => {
    await until(() => home.read("got%0").length >= expected.length, "the keys");
    expect(home.read("got%0")).toBe(expected);
  };
  await arrives();

  await tmux.run("set", "-w", "synchronize-panes", "on", ";", "copy-mode", "-t", "%0");
  terminal.send({ text: awkward }, { bytes: Buffer.from("é").toString("base64") });
  expected += `${awkward}é`;
  await arrives();
  expect(await tmux.run("display", "-p", "-t", "%0", "#{pane_in_mode}")).toBe("1");
  const long = "x".repeat(100_000);
  terminal.send({ paste: `one\n\x1b[201~${long}` });
  expected += `\x1b[200~one\r[201~${long}\x1b[201~`;
  await arrives();
  expect([home.read("got%1"), await tmux.run("list-buffers")]).toEqual(["", ""]);
});

tmuxTest("every byte arrives as it is, and a paste keeps characters that tmux does not know", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { command: RECORD });
  await tmux.shows("ready");
  const session = await follow(home);
  const terminal = stream(home, session);
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  terminal.send({ bytes: bytes.toString("base64") }, { text: "-" }, { text: "--" }, { text: "\n" });
  terminal.send({ paste: "-\t\u{10fffd}\u{e0100}\u0378 $a\\" });
  terminal.leave();
  await terminal.ended;
  await session.controls.press("%0", ["esc", "ctrl+c"]);
  const rest = "---\n\x1b[200~-\t\u{10fffd}\u{e0100}\u0378 $a\\\x1b[201~\x1b\x03";
  const expected = Buffer.concat([bytes, Buffer.from(rest)]).toString("latin1");
  const got = () => readFileSync(home.at("got%0"), "latin1");
  await until(() => got().length >= expected.length, "the keys");
  expect([got(), terminal.lost]).toEqual([expected, []]);
});

tmuxTest("the person is told of input that tmux does not take, and typing goes on", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { command: RECORD });
  await tmux.shows("ready");
  const terminal = stream(home, await follow(home));
  await tmux.run("select-pane", "-d");
  terminal.send({ paste: "off" });
  await until(() => terminal.lost[0], "word of the paste");
  await tmux.run("select-pane", "-e", ";", "copy-mode");
  terminal.send({ text: "\0" }, { text: "on" });
  expect(await until(() => home.read("got%0"), "the next keys")).toBe("on");
  await until(() => terminal.lost[1], "word of the key");
  expect(terminal.lost).toEqual([
    "The paste did not arrive. tmux: the pane has exited, or its input is turned off",
    expect.stringMatching(/^A key did not arrive. tmux: Ctrl\+Space/),
  ]);
  expect(await tmux.run("list-buffers")).toBe("");
});

tmuxTest("a key for a pane whose program has exited is refused, and tmux lives on", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { command: "read line" });
  await tmux.run("set", "-g", "remain-on-exit", "on", ";", "send-keys", "Enter");
  await until(async () => (await tmux.run("display", "-p", "#{pane_dead}")) === "1", "the program's end");
  const session = await follow(home);
  const terminal = stream(home, session);
  terminal.send({ text: "a" });
  expect(await until(() => terminal.lost[0], "word of the key")).toMatch(/^A key did not arrive.* has exited/);
  await expect(session.controls.paste("%0", "Hello")).rejects.toThrow("has exited");
  expect(await tmux.run("list-buffers", ";", "display", "-p", "#{pane_dead}")).toBe("1");
});

tmuxTest("a paste that a frozen tmux does not confirm may not have arrived, and later keys follow it", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home, { command: RECORD });
  const terminal = stream(home, await follow(home));
  await terminal.draws("ready");
  process.kill(tmux.pid, "SIGSTOP");
  home.defer(() => process.kill(tmux.pid, "SIGCONT"));
  terminal.send({ paste: "late" }, { text: "!" });
  expect(await until(() => terminal.lost[0], "word of the paste")).toStartWith("The paste may not have arrived.");
  process.kill(tmux.pid, "SIGCONT");
  await until(() => home.read("got%0").endsWith("!"), "the key");
  expect(home.read("got%0")).toBe("\x1b[200~late\x1b[201~!");
});

tmuxTest(
  "history is read for the window alone, a size is answered in full, and a row keeps the style that began above it",
  async () => {
    await using home = await InProcess.start();
    const tmux = await startTmux(home, {
      command: `seq -f 'line%g.' 100; printf '\\33[31mred\\nstill\\n%%end 1 1 1\\n'; cat`,
    });
    const session = await follow(home);
    const terminal = stream(home, session);
    await terminal.draws("%end 1 1 1");
    expect(terminal.output).toContain("\x1b[31mstill");
    expect(terminal.output).not.toContain("line1.");
    expect((await session.history("%0", 1000)).rows[0].text).toContain("line1.");
    expect(await tmux.run("display", "-p", "#{pane_in_mode}")).toBe("0");
    terminal.send({ scroll: "up", lines: 1000, column: 0, row: 0 }, { text: "typed" });
    await terminal.draws("typed");
    expect(terminal.last).toMatchObject({ full: false, scrollsInPage: true });
    expect(await tmux.screen()).toEndWith("\ntyped");
    terminal.output = "";
    terminal.send({ cols: 33, rows: 7 });
    await terminal.draws("line100.");
    expect(terminal.last).toMatchObject({ full: true, width: 80 });

    writeFileSync(await tmux.run("display", "-p", "#{pane_tty}"), "\x1b[?1049h");
    await until(() => terminal.last.scrollsInPage === false, "the alternate screen");
    terminal.send({ scroll: "up", lines: 2, column: 0, row: 0 });
    await tmux.shows("^[[A^[[A");
  },
);

tmuxTest("a pane is drawn to its end after a flood, and its stream ends with it", async () => {
  await using home = await InProcess.start();
  const tmux = await startTmux(home);
  await tmux.run("new-window", "-d", "sh");
  const terminal = stream(home, await follow(home));
  terminal.send({ text: "seq 50000; echo $((6 * 7))done\r" });
  await terminal.draws("42done");
  terminal.send({ text: "exit\r" });
  await terminal.ended;
  expect(terminal.last.reason).toContain("%0");
});

tmuxTest("a restarted tmux that reuses a pane's id gets none of its keys", async () => {
  await using home = await InProcess.start();
  const before = await startTmux(home);
  // With no window open, the listener does not notice the restart.
  await home.call(["card", "%0"]);
  const [old] = home.services.sessionIndex.sessionsOf("local").all();
  await before.stop();
  const after = await startTmux(home, { command: RECORD });
  await after.shows("ready");
  const terminal = stream(home, old);
  terminal.send({ text: "rm" });
  await terminal.ended;
  expect(terminal.output).toBe("");
  await expect(old.controls.type("%0", "rm")).rejects.toThrow("has exited");
  await after.run("send-keys", "own");
  expect(await until(() => home.read("got%0"), "its own keys")).toBe("own");
});

tmuxTest(
  "a key's plain echo comes before the capture, which draws its row again even if that is as before",
  async () => {
    await using home = await InProcess.start();
    const answer = "$|=1; print q(readyZ); print qq(\\bY\\bZ) while sysread STDIN,$_,1";
    await startTmux(home, { command: `stty raw -echo; exec perl ${home.write("echo.pl", answer)}` });
    const terminal = stream(home, await follow(home));
    await terminal.draws("readyZ");
    const echo = "\x1b[0m\bY\bZ";
    // Output that comes while a capture is under way is left to the next capture.
    await until(() => terminal.output.includes(echo) || void terminal.send({ text: "a" }), "the echo");
    await until(() => terminal.output.split(echo).at(-1).includes("readyZ"), "its row");
  },
);
