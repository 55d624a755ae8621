import { expect, test } from "bun:test";
import { streamTerminal } from "../../../src/session/herdr/terminal.ts";
import { readHistory } from "../../../src/session/herdr/terminal-history.ts";
import { HerdrWire } from "../../../src/session/herdr/wire.ts";
import { drawRows } from "../../../src/web/terminal/held-rows.ts";
import { InProcess } from "../../support/in-process.ts";
import { columnOf, EMOJI, LONG_LINES, linesOf, pageTerminal } from "../../support/page-terminal.ts";
import { until } from "../../support/wait.ts";

test("a history has its lines as they were printed, and an emoji takes the columns that herdr gives it", async () => {
  await using home = await InProcess.start();
  const herdr = await home.herdr();
  const lines = [...LONG_LINES, ...LONG_LINES, ...EMOJI.map((emoji) => `a${emoji}b|`), "end"];
  const script = `stty -echo; read _; cat ${home.write("lines", lines.join("\n"))}; exec cat`;
  const { layout } = await herdr.call("layout.apply", { root: { type: "pane", command: ["sh", "-c", script] } });
  const pane = layout.root.pane_id;
  const wire = new HerdrWire(home.machine, herdr.socket);
  const stop = new AbortController();
  home.defer(() => stop.abort());
  const request = { pane, cols: 80, rows: 24, control: true };
  async function* enter() {
    yield { text: "\r" };
    await until(() => stop.signal.aborted);
  }
  let drawn = "";
  for await (const frame of streamTerminal(home.machine, wire, request, stop.signal, enter())) {
    drawn += Buffer.from(frame.bytes ?? "", "base64");
    if (linesOf(await pageTerminal(80, 24, drawn)).at(-1) === "end") break;
  }

  const live = await pageTerminal(80, 24, drawn);
  expect(linesOf(live).slice(-EMOJI.length - 1)).toEqual(lines.slice(-EMOJI.length - 1));
  const { width, rows } = await readHistory(wire, pane, 1000);
  const held = await pageTerminal(width, 24, drawRows(rows));
  expect([width, linesOf(held).join("\n").trim()]).toEqual([80, lines.join("\n")]);
  // herdr's frames say in which column the text goes on after each emoji, and its history does not.
  const columns = (terminal) =>
    EMOJI.map((emoji, y) => [emoji, columnOf(terminal, terminal.buffer.active.length - 1 - EMOJI.length + y, "|")]);
  expect(columns(held)).toEqual(columns(live));
});
