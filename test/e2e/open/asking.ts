import { expect } from "bun:test";
import type { Rect } from "../../../src/session/layout.ts";
import type { HerdrHere, Home } from "../../support/home.ts";
import type { Launch } from "../../support/process.ts";

/** Asks from one place. `open` must succeed, and `refusal` gives the error of an `open` that must not. */
export function asking(home: Home, launch?: Launch) {
  const ask = (command: string, ...args: string[]) => home.ovvi([command, "--json", ...args], launch);
  return {
    answer: async (command: string, ...args: string[]) => (await ask(command, ...args)).json,
    async open(...args: string[]) {
      const result = await ask("open", ...args);
      expect(result).toMatchObject({ code: 0 });
      return result.json;
    },
    async refusal(...args: string[]) {
      const { code, json } = await ask("open", ...args);
      expect(code).toBe(json.error?.code === "usage" ? 2 : 1);
      return `${json.error.code}: ${json.error.message}`;
    },
  };
}

/** A space's tabs in order, each as its panes' ids. */
export async function tabsOf(herdr: HerdrHere, space: string): Promise<string[][]> {
  const { tabs, panes } = (await herdr.call("session.snapshot")).snapshot;
  type Entry = { workspace_id: string; tab_id: string; pane_id: string };
  return tabs
    .filter((tab: Entry) => tab.workspace_id === space)
    .map((tab: Entry) => panes.flatMap((pane: Entry) => (pane.tab_id === tab.tab_id ? pane.pane_id : [])).sort());
}

/** Left, top, width and height in tenths of the tab. */
export function tenths({ x, y, width, height }: Rect) {
  return [x, y, width, height].map((share) => Math.round(share * 10));
}
