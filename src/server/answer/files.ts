import type { WindowApi } from "../api/contract.ts";
import { explorerApi } from "../api/explorer.ts";
import { machineById } from "../api/files.ts";
import type { OpenServerContext } from "../context.ts";
import { namedFiles } from "./named-files.ts";
import { notShown, type Shown } from "./shown.ts";

/** A listing and a grant each reach past the path that a rule has checked, so they are narrowed to what is shown. */
export function answerFiles(context: OpenServerContext, shown: Shown): Pick<WindowApi, "files" | "grants"> {
  const { files, grants } = explorerApi(context, (machine) =>
    namedFiles(machineById(context, machine), async (path) => (await shown.file({ machine, path })) !== undefined),
  );
  return {
    grants,
    files: {
      ...files,
      async list(onDisk) {
        const found = await shown.folderOf(onDisk);
        if (!found) throw notShown();
        return found.folder.list(onDisk.path);
      },
    },
  };
}
