import { expect, test } from "bun:test";
import { tabTitle } from "../../src/web/shell/names.ts";

test("a tab that is named for its agent's program or interpreter gets the pane's title, and any other keeps its name", () => {
  const title = (label: string, agent?: string) =>
    tabTitle({ session: {}, tab: { label, panes: [{ id: "%1", title: "Fix it", agent }] } }, { agentIn() {} });
  expect(["0 gemini", "0 node", "0 mine"].map((label) => title(label, "gemini"))).toEqual([
    "0 Fix it",
    "0 Fix it",
    "0 mine",
  ]);
  expect(title("0 node")).toBe("0 node");
});
