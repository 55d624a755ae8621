import { expect, test } from "bun:test";
import { endsLike, withoutHints } from "../../src/agents/input-box.ts";
import { loadAgent } from "../../src/agents/table.ts";
import { AGENT_NAMES } from "../../src/protocol/agents.ts";
import { fixture } from "./recorded.ts";

const RULE = "─".repeat(20);
const link = (words: string) => `\x1b]8;id=1;https://example.com/\x1b\\${words}\x1b]8;;\x07`;
const plain = (screen: string) => Bun.stripANSI(screen).replaceAll("\r", "");

for (const name of AGENT_NAMES) {
  test(`${name}'s box is read from its recorded screens`, async () => {
    const agent = await loadAgent(name);
    const { empty, typed, working } = JSON.parse(fixture(`${name}-boxes.json`));
    const read = (screen: string) => agent.typed(withoutHints(screen));
    expect([empty, working, typed, "$ ls\nnotes.txt\n"].map(read)).toEqual(["", "", "half typed", undefined]);
    // tmux and herdr give a link's escapes with the styles.
    const linked = typed.replace("half typed", `${link("half")} typed`);
    expect([`${link("above")}\n${empty}`, linked].map(read)).toEqual(["", "half typed"]);
    // Codex was recorded in the middle of a turn each time.
    expect([working, typed].map((screen) => agent.works(plain(screen)))).toEqual([true, name === "codex"]);
  });
}

test("a hint is not typing, though a colour, a later line and shell mode are", async () => {
  const claude = await loadAgent("claude");
  const read = (box: string) => claude.typed(withoutHints(`\x1b[2m${RULE}\x1b[0m\r\n${box}\x1b[0m\r\n${RULE}\r\n`));
  expect(read('❯ \x1b[7mT\x1b[0m\x1b[2mry "fix it"')).toBe("");
  expect(read("❯ \x1b[38;2;2;2;2mred\x1b[38;5;2m green")).toBe("red green");
  expect(read("❯ \r\n  below")).toBe("below");
  expect(read("! ")).toBe("!");
  expect(read(`❯ \x1b[2m${link("a hint")}`)).toBe("");
  expect(read("❯ \x1b[4:2mtwice\x0f underlined")).toBe("twice underlined");
});

test("only the stopped prompt itself counts as put back", async () => {
  const { shows } = (await loadAgent("claude")).putsBack;
  const boxes = ["Stop\n  me", "[Pasted text #1 +4 lines]", "Stop me now", "[Pasted text #1 +4 lines] and mine"];
  expect(boxes.map((box) => shows(box, "Stop me"))).toEqual([true, true, false, false]);
});

test("a box ends like a paste unless other keys have followed it", () => {
  for (const typed of ["fix the\n  cart, 請", "[Pasted text #1 +4 lines]", "cart, 請", ""])
    expect(endsLike(typed, "fix the cart, 請 ")).toBe(true);
  expect(endsLike("/new  New session ┃\n/diff  Open diff viewer ┃\n\n/new", "/new")).toBe(true);
  expect(endsLike("/add-dir <directory>", "/add-dir")).toBe(true);
  for (const typed of ["fix the cart, 請z", "[Pasted text #1 +4 lines]z"])
    expect(endsLike(typed, "fix the cart, 請")).toBe(false);
});
