import { describe, expect, test } from "bun:test";
import { anchorAt, linesOf } from "../../src/comments/anchor.ts";
import { Home } from "../support/home.ts";
import { Laptop, relaysOf } from "../support/laptop.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { sshHost, testWithSsh } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

describe.concurrent("ovvi review", () => {
  test("stands past its timeout, and `answer` and `wait` finish it with no browser", async () => {
    await using home = new Home();
    home.fileDesktop();
    home.write("plan.md", "# Plan\n");
    await home.serve();
    const timedOut = await home.ovvi(["--timeout", "1", "review", "plan.md"]);
    expect(timedOut.code).toBe(4);
    const id = /`ovvi wait (\S+)`/.exec(timedOut.stderr)[1];
    expect((await home.ovvi(["answer", id, "changes: say why"])).code).toBe(0);
    expect(await home.ovvi(["wait", id])).toMatchObject({ code: 0, stdout: "Changes requested.\n\nsay why\n" });
  });

  testWithSsh("over ssh, a verdict that is sent as the link is cut arrives once, with its comment", async () => {
    await using laptop = new Laptop();
    const host = await sshHost(laptop, "box");
    await laptop.listen();
    await laptop.add("box");
    const path = host.write("plan.md", "one\ntwo\n");
    const window = await PairedWindow.open(laptop);
    const reviewed = host.ovvi(["review", "plan.md", "--json"]);
    const { id, payload } = await until(() => window.world.pending[0], "the review");
    const { scope } = payload;
    const anchor = anchorAt(linesOf("one\ntwo\n"), 2, 2);
    await window.api.review.put({ scope, comment: { id: "a", path, side: "new", anchor, text: "Why?" } });
    host.write("plan.md", "zero\none\ntwo\n");
    const send = () => window.api.review.send({ scope, answers: { item: id, verdict: "changes" }, note: "" });
    for (const relay of relaysOf(host)) process.kill(relay, "SIGKILL");
    await expect(send()).rejects.toThrow("nothing was sent");
    await until(() => send().then(() => true), "the link to come back");
    expect((await reviewed).json).toMatchObject({ verdict: "changes", comments: [{ line: 3, text: "Why?" }] });
  });
});
