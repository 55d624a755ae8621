import * as v from "valibot";
import { layoutTree, layoutUpdated, tabClosed, tabCreated } from "../server/describe.ts";
import { direction, flag, maybeText, method, shellOptions, words } from "../server/method.ts";
import type { Pane, PaneRecipe } from "../server/pane.ts";
import { notFound, Refusal } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";
import { clampRatio, leaves, splitAt, type Tree } from "../server/tree.ts";
import type { Workspace } from "../server/workspace.ts";

const MOST_PANES = 24;

const Plan: v.GenericSchema<Tree<PaneRecipe>> = v.lazy(() =>
  v.variant("type", [
    v.object({ type: v.literal("pane"), label: maybeText, command: v.nullish(words), ...shellOptions }),
    v.object({ type: v.literal("split"), direction, ratio: v.number(), first: Plan, second: Plan }),
  ]),
);
const target = { tab_id: maybeText, pane_id: maybeText };

function targetTab(session: Session, { tab_id, pane_id }: { tab_id?: string | null; pane_id?: string | null }) {
  if (tab_id != null && pane_id != null) return notFound("layout", `${tab_id} with ${pane_id}`);
  const tab = tab_id == null ? session.findPane(pane_id)?.tab : session.tabs.find(({ id }) => id === tab_id);
  return tab ?? notFound("layout", tab_id ?? pane_id);
}

/** Starts the plan's commands. A failure uses up the tab's id but no pane's. */
function build(session: Session, workspace: Workspace, tabId: string, plan: Tree<PaneRecipe>, cwd: string) {
  const issuedBefore = workspace.issued.panes;
  const create = (node: Tree<PaneRecipe>) => {
    const [recipe] = leaves(node);
    return session.newPane(workspace, tabId, { ...recipe, cwd: recipe?.cwd ?? cwd });
  };
  // herdr gets there by splitting, so the outer splits' panes take the lower ids.
  const grow = (node: Tree<PaneRecipe>, corner: Pane): Tree<Pane> => {
    if (node.type === "pane") return corner;
    const other = create(node.second);
    return {
      ...node,
      ratio: clampRatio(node.ratio),
      first: grow(node.first, corner),
      second: grow(node.second, other),
    };
  };
  const root = grow(plan, create(plan));
  try {
    for (const pane of leaves(root)) if (pane.command) pane.terminal.start();
  } catch (error) {
    session.discard(leaves(root));
    workspace.issued.panes = issuedBefore;
    throw new Refusal("layout_apply_failed", (error as Error).message);
  }
  return root;
}

export const layoutMethods = {
  "layout.export": method(target, (params, session) => ({
    type: "layout_export",
    layout: layoutTree(targetTab(session, params)),
  })),

  "layout.apply": method(
    { root: Plan, workspace_id: maybeText, tab_id: maybeText, tab_label: maybeText, focus: flag },
    ({ root: plan, workspace_id, tab_id, tab_label, focus }, session) => {
      const replaced = tab_id == null ? undefined : session.tab(tab_id);
      if (replaced && workspace_id != null) throw new Refusal("invalid_target", "tab_id excludes workspace_id");
      const workspace = replaced?.workspace ?? session.workspace(workspace_id);
      const recipes = leaves(plan);
      if (recipes.length > MOST_PANES) throw new Refusal("invalid_layout", `over ${MOST_PANES} panes`);
      if (recipes.some(({ command }) => command?.length === 0)) throw new Refusal("invalid_layout", "empty command");

      const number = ++workspace.issued.tabs;
      const cwd = recipes[0]?.cwd ?? (replaced ?? workspace.activeTab).focused.terminal.cwd;
      const root = build(session, workspace, workspace.tabId(number), plan, cwd);
      const tab = workspace.addTab(number, root, tab_label ?? replaced?.label);
      if (focus || (replaced && replaced === session.focusedTab)) session.focusTab(tab);
      if (replaced) {
        session.closeTab(replaced);
        tabClosed(session, replaced);
      }
      tabCreated(session, tab);
      return { type: "layout_apply", layout: layoutTree(tab) };
    },
  ),

  "layout.set_split_ratio": method({ ...target, path: v.array(v.boolean()), ratio: v.number() }, (params, session) => {
    const tab = targetTab(session, params);
    const split = splitAt(tab.root, params.path) ?? notFound("split", JSON.stringify(params.path));
    split.ratio = clampRatio(params.ratio);
    layoutUpdated(session, tab);
    return { type: "layout_split_ratio_set", layout: layoutTree(tab) };
  }),
};
