import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { CellWidths } from "../../../src/session/tmux/cell-widths.ts";
import { readHistory } from "../../../src/session/tmux/history.ts";
import { paint } from "../../../src/session/tmux/paint.ts";
import { readScreen } from "../../../src/session/tmux/screen.ts";
import { TmuxServer } from "../../../src/session/tmux/server.ts";
import { drawRows } from "../../../src/web/terminal/held-rows.ts";
import { InProcess } from "../../support/in-process.ts";
import { columnOf, EMOJI, LONG_LINES, linesOf, pageTerminal } from "../../support/page-terminal.ts";
import { startTmux, tmuxTest } from "../../support/tmux.ts";

async function openPane(home: InProcess) {
  const tmux = await startTmux(home, { command: "cat" });
  const tty = await tmux.run("display", "-p", "#{pane_tty}");
  const { run } = await TmuxServer.at(home.machine, tmux.socket);
  return { tmux, run, widths: new CellWidths(), print: (text: string) => writeFileSync(tty, text) };
}

tmuxTest("a history has its lines as they were printed, and reading it leaves the pane alone", async () => {
  await using home = await InProcess.start();
  const { tmux, run, widths, print } = await openPane(home);
  const printed = [...LONG_LINES, ...LONG_LINES, ...LONG_LINES, "end"];
  print(`\x1b[31m${printed.join("\n")}`);
  await tmux.shows("end");
  const { width, rows } = await readHistory(run, widths, "%0", 1000);
  const terminal = await pageTerminal(width, 24, drawRows(rows));
  // tmux 3.2 gives a space for the column that a wide character leaves empty at a wrap.
  const pads = (await tmux.run("display", "-p", "#{version}")).startsWith("3.2");
  const lines = printed.map((line) => (pads ? line.replace("e界", "e 界") : line));
  expect(linesOf(terminal)).toEqual(lines);
  expect(
    terminal.buffer.active
      .getLine(rows.length - 1)
      .getCell(0)
      .getFgColor(),
  ).toBe(1);
  expect(await tmux.run("display", "-p", "#{pane_in_mode}")).toBe("0");

  // This reading begins in the middle of the first line.
  const part = await readHistory(run, widths, "%0", Number(await tmux.run("display", "-p", "#{history_size}")) - 1);
  expect(linesOf(await pageTerminal(width, 24, drawRows(part.rows)))).toEqual(lines.with(0, lines[0].slice(80)));

  print("\x1b[?1049h\x1b[Hfull screen");
  await tmux.shows("full screen");
  const alternate = await readHistory(run, widths, "%0", 1000);
  expect(linesOf(await pageTerminal(width, 24, drawRows(alternate.rows)))).toEqual(["full screen"]);
});

tmuxTest("what follows an emoji is in the column where tmux has it, and no letter is lost", async () => {
  await using home = await InProcess.start();
  const { tmux, run, widths, print } = await openPane(home);
  // tmux joins this skin tone in some versions only.
  const samples = [...EMOJI, "✌🏽"];
  const columns = [];
  for (const [y, emoji] of samples.entries()) {
    print(`${y === 0 ? "" : "\n"}a${emoji}b${emoji}${emoji}é ${y}|`);
    await tmux.shows(` ${y}|`);
    columns.push([emoji, Number(await tmux.run("display", "-p", "#{cursor_x}")) - 1]);
  }
  const frame = paint(await readScreen(run, widths, "%0"));
  for (const escapes of [frame, drawRows((await readHistory(run, widths, "%0", 10)).rows)]) {
    const terminal = await pageTerminal(80, 24, escapes);
    expect(samples.map((emoji, y) => [emoji, columnOf(terminal, y, "|")])).toEqual(columns);
    expect(linesOf(terminal)).toEqual((await tmux.screen()).trimEnd().split("\n"));
  }
});
