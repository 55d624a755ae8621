import { OvviError } from "../protocol/errors.ts";
import { isWithin } from "../protocol/paths.ts";
import type { Target } from "../session/asker.ts";
import { panesOf } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";

/** The name of the tmux session, or the herdr workspace, for projects that have none of their own. */
const OWN_SPACE = "ovvi";

/**
 * Opens the person's shell in `cwd`, in a new tab that takes no focus. The tab joins a space that works in one of
 * `folders`, or else ovvi's own, which is made if need be.
 */
export async function addShell(sessions: Sessions, cwd: string, folders: readonly string[]): Promise<Target> {
  await Promise.all([sessions.discover(), sessions.survey()]);
  const running = sessions.all().filter(({ controls }) => controls);
  const isInProject = (folder = ""): boolean => folders.some((top) => isWithin(folder, top));
  const spaces = running.flatMap((session) =>
    session.spaces.map((space) => ({ session, label: space.label, panes: panesOf({ spaces: [space] }) })),
  );
  const space =
    spaces.find(({ panes }) => panes.some((pane) => isInProject(pane.cwd))) ??
    spaces.find(({ label }) => label === OWN_SPACE);
  const last = space?.panes.at(-1);
  if (space && last) return addTab({ session: space.session, pane: last }, cwd);
  for (const provider of sessions.providers) {
    const target = await provider.addSpace?.(OWN_SPACE, cwd);
    if (target) return target;
  }
  const advice = "install tmux there, or start herdr, and see that the config does not have `tmux = false`";
  throw new OvviError("failed", `${sessions.machine.name} has no tmux or herdr to run it in; ${advice}`);
}

export async function addTab({ session, pane }: Target, cwd: string): Promise<Target> {
  return { session, pane: await session.add({}, { near: pane.id, way: "tab", cwd, owner: "" }) };
}
