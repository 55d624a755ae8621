import { expect, test } from "bun:test";
import { isAlive } from "../../support/process.ts";
import { until } from "../../support/wait.ts";
import { Screen } from "../terminal/screen.ts";
import { openBench } from "./bench.ts";

/** The lines that a viewer's frames draw. */
async function picture(frames: { bytes?: string; width: number; height: number }[]) {
  const screen = new Screen({ cols: frames.at(-1)?.width ?? 1, rows: frames.at(-1)?.height ?? 1 });
  const bytes = Buffer.concat(frames.map((frame) => Buffer.from(frame.bytes ?? "", "base64")));
  await new Promise<void>((resolve) => screen.xterm.write(bytes, resolve));
  return screen.read("visible").text;
}

export function terminals() {
  test("a pane's shell knows where it is, and keeps that after a move", async () => {
    await using bench = await openBench();
    await bench.call("pane.move", { pane_id: "w1:p1", destination: { type: "new_workspace" } });
    const text = 'clear; echo $HERDR_ENV $HERDR_PANE_ID $HERDR_TAB_ID $TERM; "$HERDR_BIN_PATH" status server';
    await bench.call("pane.send_input", { pane_id: "w2:p1", text, keys: ["enter"] });
    expect(await bench.shows("w2:p1", "compatible")).toContain("1 w1:p1 w1:t1 xterm-256color\nstatus: running\n");
  });

  test("input is bracketed as a paste, text is not, and some keys have no name", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run("stty raw -echo; printf '\\033[?2004hready'; exec cat -uv");
    await bench.shows(pane_id, "ready");
    await bench.call("pane.send_input", { pane_id, text: "a", keys: ["enter"] });
    await bench.call("pane.send_keys", { pane_id, keys: ["up", "shift+tab", "ctrl+u"] });
    expect(await bench.refusal("pane.send_keys", { pane_id, keys: ["x", "home"] })).toBe("invalid_key");
    await bench.call("pane.send_text", { pane_id, text: "end" });
    expect(await bench.shows(pane_id, "end")).toBe("ready^[[200~a^[[201~^M^[[A^[[Z^Uend\n");
    const { process_info } = await bench.call("pane.process_info", { pane_id });
    expect(process_info.foreground_processes).toMatchObject([{ name: "cat", argv: ["cat", "-uv"] }]);
  });

  test("an observer gets a cropped full frame, then differences, and resizes nothing", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run("stty -echo; echo 0123456789; exec cat");
    await bench.shows(pane_id, "0123456789");
    const { scroll, terminal_id } = await bench.pane(pane_id);
    const observer = await bench.stream("observe", terminal_id, "--cols", "6", "--rows", "3");
    observer.child.stdin.end();
    expect(observer.lines[0]).toMatchObject({ type: "terminal.frame", seq: 1, full: true, width: 6, height: 3 });

    await bench.call("pane.send_text", { pane_id, text: "a界é\nthree\nfour\n" });
    await until(async () => (await picture(observer.lines)) === "012345\na界é\nthree\n");
    expect(observer.lines[1]).toMatchObject({ seq: 2, full: false });
    expect((await bench.pane(pane_id)).scroll).toEqual(scroll);
    await bench.call("pane.close", { pane_id });
    expect(await observer.ending()).toEqual([`terminal attach ended: terminal ${terminal_id} not found`, 0]);
  });

  test("a controller resizes and scrolls the pane, and input cancels the scrolling", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run("stty -echo; echo ready; read _; seq 20; stty size; exec cat");
    await bench.shows(pane_id, "ready");
    const control = await bench.stream("control", pane_id, "--cols", "30", "--rows", "8");
    control.send({ type: "terminal.mouse" });
    control.send({ type: "terminal.resize", cols: 20, rows: 4 });
    expect(await until(() => control.lines.find(({ width }) => width === 20))).toMatchObject({ full: true, height: 4 });

    const draws = (text: string) => until(async () => (await picture(control.lines)) === text);
    control.send({ type: "terminal.input", text: "\r" });
    await draws("19\n20\n4 20\n");
    control.send({ type: "terminal.scroll", direction: "up", lines: 5 });
    await draws("14\n15\n16\n17\n");
    expect((await bench.pane(pane_id)).scroll.offset_from_bottom).toBe(5);
    control.send({ type: "terminal.input", bytes: btoa("x") });
    await draws("19\n20\n4 20\n");

    control.child.stdin.end();
    expect(await control.ending()).toEqual(["detached", 0]);
    expect(await control.child.stderr.text()).toContain("terminal.mouse");
    expect((await bench.pane(pane_id)).scroll.viewport_rows).toBe(4);
  });

  test("a paste by the socket follows the program's mode, empty input ends scrolling, and any resize draws in full", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run("seq 60; stty raw -echo; printf ready; exec cat -uv");
    await bench.shows(pane_id, "ready");
    const control = await bench.stream("control", pane_id, "--cols", "30", "--rows", "8");
    const offset = async () => (await bench.pane(pane_id)).scroll.offset_from_bottom;
    control.send({ type: "terminal.scroll", direction: "up", lines: 5 });
    await until(async () => (await offset()) === 5);
    await bench.call("pane.send_keys", { pane_id, keys: ["up"] });
    expect(await offset()).toBe(5);
    control.send({ type: "terminal.input", text: "" });
    control.send({ type: "terminal.resize", cols: 30, rows: 8 });
    await until(() => control.lines.filter(({ full }) => full).length === 2);
    expect(await offset()).toBe(0);
    await bench.call("pane.send_input", { pane_id, text: "pasted" });
    expect(await bench.shows(pane_id, "pasted")).toContain("ready^[[Apasted\n");
  });

  test("recent rows are read as they wrap or joined, and `ansi` keeps the spaces at their ends", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run(
      "stty -echo; printf ready; read _; printf '\\n123456789 a\\n12345678🥲🫠\\nend\\n'; exec cat",
    );
    await bench.shows(pane_id, "ready");
    const control = await bench.stream("control", pane_id, "--cols", "10", "--rows", "3");
    control.send({ type: "terminal.input", text: "\r" });
    await bench.shows(pane_id, "end");
    const read = async (source: string) =>
      (await bench.call("pane.read", { pane_id, source, format: "ansi", lines: 6 })).read.text;
    expect(await read("recent")).toBe("123456789 \r\na\r\n12345678🥲\r\n🫠\r\nend");
    expect(await read("recent_unwrapped")).toBe("123456789 a\r\n12345678🥲🫠\r\nend");
  });

  test("every ending of a stream exits 0 and differs only in its reason", async () => {
    await using bench = await openBench();
    const pane_id = await bench.run("read _");
    const { terminal_id } = await bench.pane(pane_id);
    const [first, missing, observer] = await Promise.all([
      bench.stream("control", pane_id),
      bench.stream("observe", "w1:p9"),
      bench.stream("observe", "w1:p1"),
    ]);
    expect(await missing.ending()).toEqual([expect.stringContaining("target w1:p9 not found"), 0]);
    const refused = await bench.stream("control", pane_id);
    expect(await refused.ending()).toEqual([expect.stringContaining("--takeover"), 0]);
    const second = await bench.stream("control", pane_id, "--takeover");
    expect(await first.ending()).toEqual(["terminal attach taken over", 0]);
    second.send({ type: "terminal.input", text: "\r" });
    expect(await second.ending()).toEqual([`terminal ${terminal_id} exited`, 0]);

    expect((await bench.cli(["server", "stop"])).exit).toBe(0);
    expect(await observer.ending()).toEqual(["server is shutting down", 0]);
    expect((await bench.cli(["terminal", "session", "observe", "w1:p1"])).exit).toBe(1);
  });

  // Killing the real herdr only hangs up on its panes, which a process may ignore.
  test.each([
    ["stop", "trap '' HUP;"],
    ["kill", process.env.OVVI_TEST_HERDR ? "" : "trap '' HUP;"],
  ] as const)("no process in a pane outlives the server's %s", async (end, stubborn) => {
    await using bench = await openBench();
    const pane_id = await bench.run(`${stubborn} sleep 60 & echo $$ $! up; wait`);
    const pids = (await bench.shows(pane_id, "up")).split(" ", 2).map(Number);
    expect(pids.map(isAlive)).toEqual([true, true]);
    await bench.herdr[end]();
    for (const pid of pids) await until(() => !isAlive(pid));
  });
}
