import { reader } from "./process-readers.ts";

export function foregroundGroup(pid: number): number {
  const group = reader.foreground(pid) ?? 0;
  return group > 0 ? group : pid;
}

export function describeGroup(group: number) {
  const members = reader.all().filter((process) => process.group === group);
  return members.flatMap(({ pid }) => {
    const command = reader.command(pid);
    return command ? { pid, ...command, cmdline: command.argv.join(" "), cwd: reader.cwd(pid) } : [];
  });
}

/** What runs in a pane. A pane is asked about far more often than it changes, so a costly answer is kept a while. */
export class PaneProcesses {
  private readonly answers = new Map<string, unknown>();
  private keptUntil = 0;

  constructor(private readonly pid: number) {}

  /** For when the pane prints, as a shell and an agent do whenever they get the terminal. */
  forget() {
    this.keptUntil = 0;
  }

  get leader() {
    const pid = this.group;
    const command = this.kept(`command ${pid}`, () => reader.command(pid));
    return command && { pid, ...command };
  }

  get cwd() {
    return this.cwdOf(this.pid);
  }

  get foregroundCwd() {
    return this.cwdOf(this.group);
  }

  private get group() {
    return this.kept("group", () => foregroundGroup(this.pid));
  }

  private cwdOf(pid: number) {
    return this.kept(`cwd ${pid}`, () => reader.cwd(pid));
  }

  private kept<Answer>(question: string, read: () => Answer) {
    if (performance.now() >= this.keptUntil) {
      this.answers.clear();
      this.keptUntil = performance.now() + reader.keepMs;
    }
    if (!this.answers.has(question)) this.answers.set(question, read());
    return this.answers.get(question) as Answer;
  }
}
