import { expect, test } from "bun:test";
import { SessionIndex } from "../../src/session/session-index.ts";
import { MAX_FLOATS } from "../../src/view/float.ts";
import { Floats } from "../../src/view/floats.ts";

const at = (pane, session = "default") => ({ machine: "local", session, pane });

/** The floats of a listener that has just started, and that reaches one session with these panes' terminals. */
function start(disk, terminals) {
  const index = new SessionIndex();
  const session = { knownPane: (id) => terminals[id] && { id, terminal: terminals[id] } };
  index.session = (ref) => (terminals && ref.session === "default" ? session : undefined);
  const floats = new Floats(index, { read: () => disk.at(-1), write: (text) => disk.push(text) });
  floats.dropClosed();
  return floats;
}

test("a float outlasts a restart, and ends when its pane has closed or another has its id", () => {
  const disk = [];
  const first = start(disk, { p1: "a", p2: "b", p3: "c" });
  for (const pane of ["p1", "p2", "p3"]) first.raise(at(pane), pane === "p1");
  expect(start(disk, undefined).all()).toEqual(first.all());
  expect(start(disk, { p1: "a", p2: "other" }).all()).toEqual([{ at: at("p1"), onTop: true }]);
});

test("floats that are out of reach give way to a new one", () => {
  const floats = start([], { p1: "a" });
  for (let count = 0; count < MAX_FLOATS; count++) floats.raise(at(`p${count}`, "gone"), false);
  floats.raise(at("p1"), false);
  expect(floats.all()).toHaveLength(MAX_FLOATS);
  expect(floats.all().at(-1).at).toEqual(at("p1"));
});
