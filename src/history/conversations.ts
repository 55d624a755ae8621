import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import * as v from "valibot";
import { adapterNamed } from "../agents/table.ts";
import { homeFolder } from "../client/host.ts";
import { Conversation, type ConversationQuery } from "../machine/conversations.ts";
import { readProjectFolder } from "../machine/local/agents/checkout.ts";
import { plainWords } from "../markdown/plain.ts";
import { MAX_NAME_LENGTH } from "../protocol/agent-name.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { type Environment, isWithin, removedWorktreesPath, worktreesFolder } from "../protocol/paths.ts";
import { brief } from "../protocol/text.ts";
import { storedInDatabase } from "./database.ts";
import { storedInFiles } from "./files.ts";
import { Search } from "./search.ts";

const TEXT_LENGTH = 240;

type Place = Pick<Conversation, "folderGone" | "project" | "repository" | "branch">;

/** Yields this machine's matching conversations, the newest first. It throws at the end if some could not be listed. */
export async function* findConversations(
  { find, only, limit }: ConversationQuery,
  env: Environment,
): AsyncGenerator<Conversation> {
  const home = homeFolder(env);
  const faults: string[] = [];
  const lists = AGENT_NAMES.filter((program) => program === (only?.program ?? program)).map(async (program) => {
    try {
      const { history } = (await adapterNamed(program)?.history()) ?? {};
      const stored = !history
        ? []
        : "glob" in history
          ? storedInFiles(history, home, env)
          : storedInDatabase(history, home, env);
      return stored.flatMap((one) => (one.id.startsWith(only?.id ?? "") ? { program, ...one } : []));
    } catch (error) {
      faults.push(`${program}'s conversations cannot be read (${messageOf(error)})`);
      return [];
    }
  });
  const search = find?.trim() ? new Search(find) : undefined;
  const places = new Map<string, Place>();
  const yielded = new Set<string>();
  for (const stored of (await Promise.all(lists)).flat().sort((a, b) => b.time - a.time)) {
    if (yielded.size >= limit) break;
    const { program, id, source, time } = stored;
    search?.begin();
    if (search) stored.search(search);
    // A conversation that was resumed in another folder can have two files.
    const summary = search?.isDone === false || yielded.has(id) ? undefined : stored.summary();
    if (!summary) continue;
    const { folder, title, lastAnswer } = summary;
    const place = places.get(folder) ?? (await placeOf(folder, home));
    places.set(folder, place);
    const branch = place.branch || summary.branch;
    const found = {
      ...{ program, id, source, time, folder, ...place, runs: stored.runs() },
      branch: branch && brief(branch, MAX_NAME_LENGTH),
      title: brief(title.slice(0, 4096), MAX_NAME_LENGTH),
      text: brief(search?.excerpt ?? plainWords(lastAnswer.slice(0, TEXT_LENGTH * 3)), TEXT_LENGTH),
    };
    if (!v.is(Conversation, found)) continue;
    yielded.add(id);
    yield found;
  }
  if (faults.length > 0) throw new OvviError("failed", faults.join("; "));
}

async function placeOf(folder: string, home: string): Promise<Place> {
  const place = await readProjectFolder(folder);
  if (place) return { folderGone: false, ...place };
  // A transcript may have only the branch on which the conversation began.
  const removed = (await readFile(removedWorktreesPath(home), "utf8").catch(() => "")).split("\n");
  const [, branch, main] =
    removed.map((line) => line.split("\t")).findLast(([top]) => top && isWithin(folder, top)) ?? [];
  // The path of a worktree that ovvi made still names its project.
  const [name = ""] = posix.relative(worktreesFolder(home), folder).split("/");
  const repository = /^\.*$/.test(name) ? undefined : brief(name, MAX_NAME_LENGTH);
  return { folderGone: true, repository, branch, project: main && (await readProjectFolder(main))?.project };
}
