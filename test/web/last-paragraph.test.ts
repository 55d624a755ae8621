import { expect, test } from "bun:test";
import { lastParagraph } from "../../src/web/pending/last-paragraph.ts";

const WARNING = "These are not in git, so this cannot be undone";

test.each([
  ["alone", `${WARNING}.`],
  ["with the list that it leads to", `${WARNING}:\n\n- the old dumps of the orders table, all of them\n\n- the logs`],
  ["with the code that it leads to", `${WARNING}:\n\n\`\`\`\na\n\nrm -rf db/old docs/_build .tox node_modules\n\`\`\``],
  ["with a short question after it", `${WARNING}:\n\n- a\n- b\n\nShall I go on?`],
])("a warning is quoted %s", (_, end) => {
  expect(lastParagraph(`I looked at the folder.\n\n${end}`)).toBe(end);
});
