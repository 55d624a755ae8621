import * as v from "valibot";

/** This file stands beside a conversation's transcript, and holds its name. */
export const WORKSPACE = "workspace.yaml";

const Workspace = v.object({ name: v.string() });

export function nameIn(workspace: string): string | undefined {
  try {
    // biome-ignore lint/style/noRestrictedGlobals: parsing reaches no file and no process
    return v.parse(Workspace, Bun.YAML.parse(workspace)).name;
  } catch {
    // A conversation has no name before its first prompt.
    return undefined;
  }
}
