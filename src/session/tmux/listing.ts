import { oneLine, shorten } from "../../protocol/text.ts";
import { WHOLE } from "../layout.ts";
import type { Pane, Space } from "../session.ts";
import { Format } from "./format.ts";
import { paneRects } from "./layout.ts";
import type { Run } from "./script.ts";

const MAX_NAME = 200;
const MAX_NAME_IN_SENDER = 40;

const FIELDS = [
  ...["host", "session_id", "session_name"],
  ...["window_id", "window_index", "window_name", "window_active", "window_panes", "window_layout"],
  ...["pane_id", "pane_index", "pane_width", "pane_height", "pane_tty", "pane_pid"],
  ...["pane_title", "pane_current_command", "pane_current_path"],
] as const;

/** What tmux says of one pane. */
export type ListedPane = Record<(typeof FIELDS)[number], string>;

/** Lists every pane once. A window that is in several sessions is listed only under the first. */
export async function listPanes(run: Run): Promise<ListedPane[]> {
  const format = new Format(FIELDS);
  const { records } = format.read(await run(["list-panes", "-a", "-F", format.text]));
  const sound = records.filter(({ pane_id }) => /^%\d{1,10}$/.test(pane_id));
  return [...Map.groupBy(sound, ({ pane_id }) => pane_id).values()].map(([first]) => first as ListedPane);
}

/** Names a pane's window, as in `work:3 retries`, or `work:3.1 retries` if the window is split. */
export function windowLabel({ session_name, window_index, window_name, window_panes, pane_index }: ListedPane): string {
  const [session, window] = [session_name, window_name].map((name) => shorten(oneLine(name), MAX_NAME_IN_SENDER));
  return `${session}:${window_index}${window_panes === "1" ? "" : `.${pane_index}`} ${window}`.trim();
}

/** tmux's sessions are the spaces, and its windows the tabs. `more` adds what tmux does not know of a pane. */
export function listedSpaces(listing: readonly ListedPane[], more: (pane: ListedPane) => Partial<Pane>): Space[] {
  return groupsOf(listing, "session_id").map(([session, inSession]) => ({
    id: session.session_id,
    label: shortName(session.session_name),
    tabs: groupsOf(inSession, "window_id").map(([window, panes]) => {
      const rects = paneRects(window.window_layout);
      return {
        id: window.window_id,
        label: shortName(`${window.window_index} ${window.window_name}`),
        focused: window.window_active === "1",
        panes: panes.map((pane) => ({
          ...toPane(pane),
          ...more(pane),
          cols: Number(pane.pane_width),
          rect: rects.get(pane.pane_id) ?? WHOLE,
        })),
      };
    }),
  }));
}

/** The pane gets no `label`, because a label can make a pane a card. */
function toPane(pane: ListedPane): Pane {
  const { pane_id: id, window_id: tab, session_id: space, pane_title: title, host } = pane;
  // The host's name is the title of a pane whose program has set none.
  const named = title && title !== host ? title : pane.pane_current_command;
  const cwd = pane.pane_current_path || undefined;
  return { id, tab, space, title: shortName(named) || undefined, cwd, rows: Number(pane.pane_height) };
}

function groupsOf(listing: readonly ListedPane[], field: keyof ListedPane): [first: ListedPane, all: ListedPane[]][] {
  return [...Map.groupBy(listing, (pane) => pane[field]).values()].map((all) => [all[0] as ListedPane, all]);
}

function shortName(text: string): string {
  return shorten(oneLine(text), MAX_NAME);
}
