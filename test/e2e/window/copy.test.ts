import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { MAX_INPUT_BYTES } from "../../../src/protocol/limits.ts";
import { Home, OVVI } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { Slot } from "../../support/slot.ts";
import { until } from "../../support/wait.ts";

describe("copy with no clipboard", () => {
  let home: Home;
  let viewer: PairedWindow;
  beforeEach(async () => {
    home = new Home();
    await home.serve();
    viewer = await PairedWindow.open(home);
  });
  afterEach(() => home[Symbol.asyncDispose]());

  const withdrawn = () => until(() => viewer.world.pending.length === 0, "the prompt to go");

  async function offer(stdin: string, ...options: string[]) {
    const caller = home.spawn([OVVI, ...options, "copy", "--json"], { stdin });
    return { caller, prompt: await until(() => viewer.world.pending[0], "the prompt") };
  }

  test("the window gets the whole text, and the click is the answer", async () => {
    const text = `\uFEFFa${"😀".repeat(MAX_INPUT_BYTES / 4 - 2)}\r\n\0\x1b`;
    const { caller, prompt } = await offer(text);
    expect(prompt).toMatchObject({ kind: "copy", payload: {} });
    const pieces = await Array.fromAsync(viewer.api.pending.attachment(prompt, new AbortController().signal));
    expect(pieces.join("") === text).toBe(true);
    expect(caller.child.exitCode).toBeNull();

    await viewer.api.pending.answer({ id: prompt.id, answer: true });
    expect((await caller.done).json).toEqual({ bytes: MAX_INPUT_BYTES });
  });

  test("Cancel declines it", async () => {
    const { caller, prompt } = await offer("text");
    await viewer.api.pending.answer({ id: prompt.id, answer: null });
    expect(await caller.done).toMatchObject({ code: 1, json: { error: { code: "declined" } } });
  });

  test("the prompt goes at the caller's timeout", async () => {
    const { caller } = await offer("text", "--timeout", "1");
    expect((await caller.done).code).toBe(4);
    await withdrawn();
  });

  test("the prompt goes with a caller that is interrupted, and no file stays", async () => {
    const { caller } = await offer("text", "--timeout", "600");
    const running = await until(() => home.mail().find((name) => name.endsWith(".run")));
    const slot = new Slot(home, "rpc", running.replace(".run", ""));
    await caller.stop("SIGINT");
    await withdrawn();
    await until(async () => (await home.journal()).some(({ id }) => id === slot.id));
    expect(slot.endings()).toEqual([]);
  });

  test("bytes that are not text fail", async () => {
    const result = await home.ovvi(["copy"], { stdin: new Uint8Array([0xff]) });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("only UTF-8 text") });
  });
});
