import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Semaphore } from "../async/semaphore.ts";
import { runGit } from "../cards/git/run.ts";
import type { Machine } from "../machine/machine.ts";
import { MAX_NAME_LENGTH as NAME_LENGTH } from "../protocol/agent-name.ts";
import { brief } from "../protocol/text.ts";
import { loadAgent } from "./table.ts";
import type { AgentView } from "./view.ts";

const READ_MS = 10_000;
const AT_ONCE = 3;
/** How long the details of an agent stand while its state does not change. */
const [WORKING_MS, RESTING_MS] = [15_000, 120_000];

type Details = Pick<AgentView, "repository" | "branch" | "title">;
type Checkout = Omit<Details, "title">;

/** Each agent's repository, branch and title. They are read only for someone who looks. */
export class AgentDetails {
  private readonly known = new Map<string, { details: Details; stamp: string; at: number }>();
  private readonly turns = new WeakMap<Machine, Semaphore>();

  constructor(private readonly changed: () => void) {}

  of(id: string): Details | undefined {
    return this.known.get(id)?.details;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    for (const id of this.known.keys()) if (!ids.has(id)) this.known.delete(id);
  }

  /** Reads them again for each agent whose state has changed, and now and then for the rest. */
  read(
    machine: Machine,
    agents: readonly AgentView[],
    conversationOf: (agent: AgentView) => Promise<string | undefined>,
  ): Promise<void> {
    const turns = this.turns.get(machine) ?? new Semaphore(1);
    this.turns.set(machine, turns);
    return turns.run(async () => {
      const checkouts = new Map<string, Promise<Checkout>>();
      const few = new Semaphore(AT_ONCE);
      const one = async (agent: AgentView): Promise<void> => {
        const { id, program, folder, state, since } = agent;
        const [stamp, before] = [JSON.stringify([folder, state, since]), this.known.get(id)];
        if (before?.stamp === stamp && Date.now() - before.at < (state === "working" ? WORKING_MS : RESTING_MS)) return;
        const checkout = checkouts.get(folder) ?? readCheckout(machine, folder);
        checkouts.set(folder, checkout);
        const named = conversationOf(agent).then((conversation) => readTitle(machine, program, conversation));
        const [where, title] = await Promise.all([checkout.catch(() => ({})), named.catch(() => undefined)]);
        const details = { ...where, ...(title && { title }) };
        this.known.set(id, { details, stamp, at: Date.now() });
        if (!isDeepStrictEqual(details, before?.details ?? {})) this.changed();
      };
      await Promise.all(agents.map((agent) => few.run(() => one(agent))));
    });
  }
}

/** Names the repository that a folder is in, which all its worktrees share, and the branch that the folder is on. */
async function readCheckout(machine: Machine, folder: string): Promise<Checkout> {
  if (!folder.startsWith("/")) return {};
  const git = async (...args: string[]): Promise<string | undefined> => {
    const { code, stdout } = await runGit(machine, folder, args, { signal: AbortSignal.timeout(READ_MS) });
    return code === 0 ? stdout.toString().trim() : undefined;
  };
  const common = await git("rev-parse", "--git-common-dir");
  if (!common) return {};
  const path = posix.resolve(folder, common);
  // A checkout keeps its repository in a hidden folder. A bare one is named for the project.
  const name = posix.basename(posix.basename(path).startsWith(".") ? posix.dirname(path) : path, ".git");
  const branch = await git("symbolic-ref", "--quiet", "--short", "HEAD");
  return { repository: brief(name, NAME_LENGTH), branch: branch && brief(branch, NAME_LENGTH) };
}

async function readTitle(machine: Machine, program: string, conversation?: string): Promise<string | undefined> {
  const agent = await loadAgent(program);
  return titleFrom(
    conversation && (await agent?.transcript(machine, conversation).title(AbortSignal.timeout(READ_MS))),
  );
}

export function titleFrom(text: string | undefined): string | undefined {
  return (text && brief(text, NAME_LENGTH)) || undefined;
}
