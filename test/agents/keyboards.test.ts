// The menus are those that the real agents draw, and real/commands.real.ts checks what these keys do there.
import { expect, test } from "bun:test";
import { Keyboards } from "../../src/agents/keyboards.ts";
import { fixture } from "./recorded.ts";

const RULE = "─".repeat(40);
const BOXES = {
  copilot: (box: string, row: string) =>
    ` ❯ /earlier\n${row && `  ❯ ${row}  Does it`}\n${RULE}\n❯ ${box}\n${RULE}\n${box ? "" : "esc to cancel"}`,
  opencode: (box: string, row: string) => `${row && `┃ ${row}  Does it\n`}┃ ${box}\n┃ Build\n╹${"▀".repeat(40)}`,
};

/** Returns the pastes and keys that an agent gets for `text`, if the first row of its menu for a lone word is `row`. */
async function keysFor(program: string, text: string, row = "") {
  const keys: string[] = [];
  let [box, isOpen] = ["", false];
  const screen = async () =>
    BOXES[program]?.(box, isOpen ? row : "") ??
    JSON.parse(fixture(`${program}-boxes.json`)).typed.replace("half typed", box);
  const controls = {
    screen,
    styledScreen: screen,
    async paste(_: string, piece: string) {
      keys.push(piece);
      box += piece;
      isOpen = /^\/\S*$/.test(box);
    },
    async press(_: string, [key]: string[]) {
      keys.push(key);
      if (!(isOpen && row === "/init")) box = "";
      isOpen = false;
    },
  };
  const pane = { id: "1" };
  const session = { controls, readPane: async () => pane };
  const agents = { look: async () => ({ state: "idle" }), programIn: () => program, hookedIn: () => ({}) };
  const typing = { isMeant: async () => true, prepare: async () => {}, claim: async () => true };
  expect(await new Keyboards(agents).type({ session, pane }, text, typing)).toBe("typed");
  return keys;
}

const CASES: [program: string, text: string, row: string, keys: string[]][] = [
  ["copilot", "/cler", "/clear", ["/cler", "ctrl+c", " /cler"]],
  ["copilot", "/clear", "/clear", ["/clear"]],
  ["copilot", "/add-dir ", "/add-dir", ["/add-dir"]],
  ["copilot", "/add-dir do", "", ["/add-dir do  "]],
  ["opencode", "/nw", "/new", ["/nw", " "]],
  ["opencode", "/new", "/new", ["/new"]],
  ["opencode", "/clear", "/new", ["/clear"]],
  ["opencode", "/init", "/init", ["/init", "enter"]],
  ["gemini", "/stats mo", "", [" /stats mo"]],
  ["codex", "/sta", "", ["/sta "]],
  ["claude", "/cler", "", [" /cler"]],
];

test("Enter accepts no completion of a command or of its argument", async () => {
  const got = await Promise.all(CASES.map(([program, text, row]) => keysFor(program, text, row)));
  expect(got).toEqual(CASES.map(([, , , keys]) => [...keys, "enter"]));
});
