import { describe, expect, test } from "bun:test";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { Home } from "../support/home.ts";
import { Laptop, relaysOf } from "../support/laptop.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { sshHost, testWithSsh } from "../support/ssh.ts";
import { verdictOn } from "../support/verdict.ts";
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
    expect(await home.ovvi(["wait", id])).toMatchObject({
      code: 0,
      stdout: "Changes requested.\nThis verdict was given on the command line.\n\nsay why\n",
    });
  });

  test("an agent can neither answer nor dismiss with `answer`, and a verdict says which device gave it", async () => {
    await using home = new Home();
    home.write("plan.md", "# Plan\n");
    await home.serve();
    const phone = await PairedWindow.open(home, {}, { device: "phone" });
    const agent = { env: { CLAUDECODE: "1" } };
    const detach = async (...words: string[]) => (await home.ovvi(["--detach", ...words, "--json"], agent)).json.id;
    const [review, question] = [await detach("review", "plan.md"), await detach("ask", "Ship it?")];
    await until(() => phone.world.pending.length === 2);
    for (const [variable, ...words] of [
      ["CLAUDECODE", review, "approve"],
      ["CODEX_THREAD_ID", review, "--dismiss"],
      ["AI_AGENT", question, "yes"],
    ]) {
      const refused = await home.ovvi(["answer", ...words], { env: { [variable]: "1" } });
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`${variable} shows that an agent`) });
    }
    const forged = { verdict: "approved", note: "", comments: [], by: "laptop" };
    await expect(phone.api.pending.answer({ id: review, answer: forged })).rejects.toThrow("only on its card");

    await home.ovvi(["device", "rename", "phone", "Red phone"]);
    const item = phone.world.pending.find(({ id }) => id === review);
    await phone.api.review.send({ ...verdictOn(item, "approved"), note: "" });
    expect((await home.ovvi(["wait", review])).json).toMatchObject({ verdict: "approved", by: "Red phone" });
  });

  testWithSsh("over ssh, a verdict that is sent as the link is cut arrives once, with its comment", async () => {
    await using laptop = new Laptop();
    const host = await sshHost(laptop, "box");
    await laptop.listen();
    await laptop.add("box");
    const path = host.write("plan.md", "one\ntwo\n");
    const window = await PairedWindow.open(laptop);
    const reviewed = host.ovvi(["review", "plan.md", "--json"]);
    const item = await until(() => window.world.pending[0], "the review");
    const { scope } = item.payload;
    const anchor = anchorAt(splitLines("one\ntwo\n"), 2, 2);
    await window.api.review.put({ scope, comment: { id: "a", path, side: "new", anchor, text: "Why?" } });
    host.write("plan.md", "zero\none\ntwo\n");
    const send = () => window.api.review.send({ ...verdictOn(item, "changes"), note: "" });
    for (const relay of relaysOf(host)) process.kill(relay, "SIGKILL");
    await expect(send()).rejects.toThrow("nothing was sent");
    await until(() => send().then(() => true), "the link to come back");
    expect((await reviewed).json).toMatchObject({ verdict: "changes", comments: [{ line: 3, text: "Why?" }] });
  });
});
