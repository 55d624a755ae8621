import { describe, expect } from "bun:test";
import { mkdirSync } from "node:fs";
import { Home } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { until } from "../support/wait.ts";
import { fromProc, fromPrograms } from "./terminal/process-readers.ts";

const READERS = { "ps and lsof": fromPrograms, ...(process.platform === "linux" && { "/proc": fromProc }) };

describe.each(Object.entries(READERS))("the stand-in's reading of %s", (_, reader) => {
  testWith("lsof")("finds a shell's job in the foreground of its session, with its words and its folder", async () => {
    await using home = new Home();
    const cwd = home.at("a b é");
    mkdirSync(cwd);
    const shell = Bun.spawn(["sh", "-ic", "sleep 600; exit"], { cwd, env: home.env, terminal: {} });
    home.defer(() => shell.terminal.close());
    const job = await until(() => {
      const group = reader.foreground(shell.pid);
      return reader.command(group)?.name === "sleep" && group;
    }, "the job");
    const members = () => reader.all().filter(({ session }) => session === shell.pid);
    try {
      expect([reader.command(job).argv, reader.cwd(job)]).toEqual([["sleep", "600"], cwd]);
      expect(new Set(members().map(({ pid, group }) => `${pid} ${group}`))).toEqual(
        new Set([shell.pid, job].map((pid) => `${pid} ${pid}`)),
      );
    } finally {
      process.kill(job, "SIGKILL");
    }
    await shell.exited;
    expect([members(), reader.foreground(job), reader.command(job), reader.cwd(job)]).toEqual([
      [],
      undefined,
      undefined,
      undefined,
    ]);
  });
});
