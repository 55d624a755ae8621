import { createRequire } from "node:module";
import type { Terminal as Xterm } from "@xterm/headless";
import { graphemeCells } from "./graphemes.ts";

export type Size = { cols: number; rows: number };
export type ReadSource = "visible" | "recent" | "recent_unwrapped" | "detection";

const SHOW_CURSOR = 25;
const SGR_MOUSE = 1006;

/** What a pane's program has drawn. */
export class Screen {
  readonly xterm: Xterm;
  private readonly privateModes = new Set([SHOW_CURSOR]);

  constructor(size: Size) {
    // Loaded here because most servers in the suite never run a process.
    const { Terminal } = createRequire(import.meta.url)("@xterm/headless") as { Terminal: typeof Xterm };
    this.xterm = new Terminal({ ...size, scrollback: 10_000, allowProposedApi: true, logLevel: "off" });
    this.xterm.unicode.register(graphemeCells());
    this.xterm.unicode.activeVersion = "graphemes";
    for (const final of ["h", "l"]) {
      this.xterm.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        for (const mode of modes.flat()) this.privateModes[final === "h" ? "add" : "delete"](mode);
        return false;
      });
    }
  }

  get cursorShown() {
    return this.privateModes.has(SHOW_CURSOR);
  }

  /** The bytes a wheel step sends to a program that handles scrolling itself. */
  wheelInput(up: boolean, column: number, row: number): Buffer | undefined {
    const { modes, buffer } = this.xterm;
    const button = up ? 64 : 65;
    if (modes.mouseTrackingMode !== "none") {
      if (this.privateModes.has(SGR_MOUSE)) return Buffer.from(`\x1b[<${button};${column + 1};${row + 1}M`);
      return Buffer.from([0x1b, 0x5b, 0x4d, button + 32, column + 33, row + 33]);
    }
    if (buffer.active.type === "normal") return undefined;
    return Buffer.from(`\x1b${modes.applicationCursorKeysMode ? "O" : "["}${up ? "A" : "B"}`);
  }

  read(source: ReadSource, limit?: number, format: "text" | "ansi" = "text") {
    const buffer = this.xterm.buffer.active;
    const recent = source.startsWith("recent");
    const count = recent ? Math.min(limit ?? 80, 1000) : this.xterm.rows;
    const end = source === "visible" ? buffer.viewportY + count : buffer.length;
    const start = Math.max(0, end - count);
    const lines: string[] = [];
    for (let y = start; y < end; y++) {
      const line = buffer.getLine(y);
      const continued = source === "recent_unwrapped" && line?.isWrapped ? (lines.pop() ?? "") : "";
      lines.push(continued + (line?.translateToString(true) ?? ""));
    }
    while (lines.at(-1)?.trim() === "") lines.pop();
    const kept = lines.slice(Math.max(0, lines.length - (limit ?? lines.length)));
    const ending = source === "recent_unwrapped" || kept.length === 0 ? "" : "\n";
    const text = format === "ansi" ? kept.join("\r\n") : kept.map((line) => line.trimEnd()).join("\n") + ending;
    return { text, truncated: recent ? start > 0 : kept.length < lines.length };
  }
}
