import { statSync } from "node:fs";
import { withoutSpinner } from "../terminal/detection.ts";
import type { Size } from "../terminal/screen.ts";
import { Terminal } from "../terminal/terminal.ts";
import { Agent } from "./agent.ts";
import { layoutUpdated, paneUpdated } from "./describe.ts";
import type { Session } from "./session.ts";
import { Tokens } from "./tokens.ts";
import type { Tab, Workspace } from "./workspace.ts";

export type PaneRecipe = {
  cwd?: string | null;
  label?: string | null;
  command?: string[] | null;
  env?: Record<string, string>;
};
type Birthplace = { id: string; workspace: Workspace; tabId: string; size: Size };

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export class Pane {
  readonly type = "pane" as const;
  readonly agent = new Agent();
  readonly terminal: Terminal;
  readonly tokens: Tokens;
  readonly command: string[] | undefined;
  /** Ids it had in other workspaces. */
  readonly aliases: string[] = [];
  id: string;
  tab!: Tab;
  label: string | undefined;
  revision = 0;

  constructor(session: Session, { id, workspace, tabId, size }: Birthplace, recipe: PaneRecipe) {
    this.id = id;
    this.label = recipe.label?.trim() || undefined;
    this.command = recipe.command ?? undefined;
    const cwd = recipe.cwd && isFolder(recipe.cwd) ? recipe.cwd : (session.env.HOME ?? "/");
    const env = {
      ...session.paneEnv,
      ...recipe.env,
      PWD: cwd,
      HERDR_PANE_ID: id,
      HERDR_TAB_ID: tabId,
      HERDR_WORKSPACE_ID: workspace.id,
    };
    const argv = this.command ?? [session.shell];
    this.terminal = new Terminal(session.nextTerminalId(), { argv, cwd, env, size });

    const revise = () => {
      this.revision++;
      paneUpdated(session, this);
    };
    this.tokens = new Tokens(revise);

    let plainTitle: string | undefined;
    this.terminal.on("title", () => {
      const before = plainTitle;
      plainTitle = withoutSpinner(this.terminal.title);
      if (plainTitle !== before && session.findPane(this.id) === this) revise();
    });
    this.terminal.on("exit", () => {
      session.events.emit("pane_exited", { pane_id: this.id, workspace_id: this.tab.workspace.id });
      if (session.closePane(this)) layoutUpdated(session, this.tab);
      session.settle();
    });
  }
}
