import { binFolder, mailboxFolder } from "../protocol/paths.ts";

// People carry their settings from one home to another, so no entry names a home. A shell or the agent expands `~`.

export const SHIM = `${binFolder("~")}/ovvi`;
/** The one folder that a sandbox must let the agent write. */
export const GRANT = mailboxFolder("~", "sandbox");

export const MCP_ARGS = ["mcp", "--core"];
/** An agent starts an MCP server with no shell. */
export const MCP_SERVER = { command: "/bin/sh", args: ["-c", `exec ${SHIM} ${MCP_ARGS.join(" ")}`] };

/** Matches a command that runs the hook of the shim in any home, however that path is quoted. */
const HOOK = /^(?:\[ ! -x \S+ \] \|\| exec )?((?:[^\s'"]|\\'|'[^']*'|"[^"]*")+) hook (\w+)( .*)?$/;

/** Returns a shell's command that runs the hook, and does nothing in a home that has no ovvi. */
export function hookCommand(agent: string, options = ""): string {
  return `[ ! -x ${SHIM} ] || exec ${SHIM} hook ${agent}${options}`;
}

/** Returns what follows the agent's name in a command that runs its hook, or undefined for any other command. */
export function hookOptions(command: unknown, agent: string): string | undefined {
  const [, program = "", name, options = ""] = HOOK.exec(String(command)) ?? [];
  return name === agent && program.replace(/['"]/g, "").endsWith(SHIM.slice(1)) ? options : undefined;
}

/** Whether a text names the shim, under any home. */
export function namesShim(text: string): boolean {
  return text.includes(SHIM.slice(1));
}

/** Whether a text has a command that runs the agent's hook. */
export function namesHook(text: string, agent: string): boolean {
  return text.replace(/['"\\]/g, "").includes(`${SHIM.slice(1)} hook ${agent}`);
}

/** Whether a path is the grant of one home alone, as 0.2.0 wrote it. */
export function isHomesGrant(path: unknown): boolean {
  return typeof path === "string" && path.startsWith("/") && path.endsWith(GRANT.slice(1));
}
