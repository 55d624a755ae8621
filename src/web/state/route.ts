import type { SessionRef } from "../../session/ref.ts";

const PANELS = ["archive", "devices", "inbox", "palette", "plugins", "replies", "setup", "sidebar"] as const;
export type Panel = (typeof PANELS)[number];

/** The screen that fills the window. */
export type Destination =
  /** `item` is the pending item that a link has named, until Home has looked for it. */
  | { name: "home"; item?: string }
  /** `view` is `changes`, `terminal` or a card's lasting id. With none, the screen shows the conversation. */
  | { name: "agent"; agent: string; view?: string }
  | { name: "new" }
  /** `find` is what the person has typed to search the ended conversations. */
  | { name: "ended"; find?: string }
  | { name: "conversation"; machine: string; program: string; id: string }
  /** `pane` is the one that a narrow window shows. A session with no tabs has no `tab`. */
  | { name: "tab"; session: SessionRef; tab?: string; pane?: string };

export const HOME: Destination = { name: "home" };

/** Where the person is. */
export interface Route {
  /** The window's plain address names no destination, and then the window chooses one. */
  at?: Destination;
  panel?: Panel;
  /** The id of the pending edit whose editor is open. */
  edit?: string;
}

/** Writes a route as the part of an address from its `#` on, such as `#home&panel=inbox`. */
export function routeAddress({ at, panel, edit }: Route): string {
  const fields = Object.entries({ ...(at && destinationFields(at)), panel, edit }).flatMap(([name, value]) =>
    value === undefined ? [] : value === "" ? name : `${name}=${encodeURIComponent(value)}`,
  );
  return fields.length > 0 ? `#${fields.join("&")}` : "";
}

function destinationFields(at: Destination): Record<string, string | undefined> {
  if (at.name === "home") return at.item ? { item: at.item } : { home: "" };
  if (at.name === "agent") return { agent: at.agent, view: at.view };
  if (at.name === "new") return { new: "" };
  if (at.name === "ended") return { ended: at.find ?? "" };
  if (at.name === "conversation") return { conversation: at.id, machine: at.machine, program: at.program };
  return { machine: at.session.machine, session: at.session.session, tab: at.tab, pane: at.pane };
}

/** Reads what `routeAddress` writes, and ignores anything else. */
export function parseRoute(address: string): Route {
  const fields = new URLSearchParams(address.slice(1));
  const field = (name: string): string | undefined => fields.get(name) || undefined;
  const [item, agent, machine, session] = ["item", "agent", "machine", "session"].map(field);
  const [id, program] = ["conversation", "program"].map(field);
  const route: Route = { panel: PANELS.find((panel) => panel === field("panel")), edit: field("edit") };
  if (item || fields.has("home")) route.at = { name: "home", item };
  else if (agent) route.at = { name: "agent", agent, view: field("view") };
  else if (fields.has("new")) route.at = { name: "new" };
  else if (fields.has("ended")) route.at = { name: "ended", find: field("ended") };
  else if (machine && program && id) route.at = { name: "conversation", machine, program, id };
  else if (machine && session)
    route.at = { name: "tab", session: { machine, session }, tab: field("tab"), pane: field("pane") };
  return route;
}
