import type { MachineApi } from "../../machine/contract.ts";
import { pathsOf } from "./names.ts";
import { runGit } from "./run.ts";

const MARKS = ["linguist-generated set", "linguist-generated true", "diff unset"];

/** Finds the paths that the repository's attributes mark as generated, and caches the answer until it may change. */
export class GeneratedFiles {
  private last = { question: "", answer: [] as string[] };

  constructor(
    private readonly machine: MachineApi,
    private readonly root: string,
  ) {}

  /** Returns the generated paths among the diffs, or an empty list if git fails. */
  async among(diffs: readonly Buffer[], signal: AbortSignal): Promise<string[]> {
    const paths = diffs.map((diff) => `${pathsOf(diff).path}\0`);
    const attributes = diffs.filter((_, at) => paths[at]?.endsWith(".gitattributes\0"));
    const question = paths.join("") + attributes.join("");
    if (question === this.last.question) return this.last.answer;
    const ask = ["check-attr", "-z", "--stdin", "linguist-generated", "diff"];
    const options = { stdin: Buffer.from(paths.join(""), "latin1"), signal, limit: 4 * 2 ** 20 };
    const ran = await runGit(this.machine, this.root, ask, options).catch(() => undefined);
    const fields = ran?.stdout.toString().split("\0") ?? [];
    const answer = fields.filter((_, at) => at % 3 === 0 && MARKS.includes(`${fields[at + 1]} ${fields[at + 2]}`));
    if (ran) this.last = { question, answer };
    return answer;
  }
}
