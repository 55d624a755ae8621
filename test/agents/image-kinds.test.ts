import { expect, test } from "bun:test";
import { unreadImageNote } from "../../src/agents/image-kinds.ts";
import { loadAgent } from "../../src/agents/table.ts";

test("an image is named if that agent cannot read its kind, and no other file is", async () => {
  const files = ["IMG_1.HEIC", "a.gif", "scan.tif", "a.JPG", "a.svg", "heic", "heic.txt"];
  const unread = async (name?: string) => {
    const agent = await loadAgent(name);
    return files.filter((file) => unreadImageNote(file, agent));
  };
  expect(await Promise.all(["claude", "gemini", undefined].map(unread))).toEqual([
    ["IMG_1.HEIC", "scan.tif"],
    ["a.gif", "scan.tif"],
    ["IMG_1.HEIC", "scan.tif"],
  ]);
});
