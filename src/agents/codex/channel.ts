import type { OwnChannel } from "../own-channel.ts";

/** Linux refuses a longer argument. */
const MAX_BYTES = 120 * 1024;

export const channel: OwnChannel = {
  kind: "queue",
  advice: (hooked) =>
    hooked
      ? "ovvi cannot tell whether a terminal still shows this conversation. It can if you start Codex with --no-daemon."
      : "It gets its queue with a conversation's first prompt, if it was started after `ovvi setup codex --write`.",
  refuses: (text) => (Buffer.byteLength(text) > MAX_BYTES ? "Codex's queue takes at most 120 KiB." : undefined),
  feed: async (machine, agent) => (await import("./feed.ts")).feedQueue(machine, agent),
  stalled: "Codex was stopped, and its queue stands still. This follows the next prompt that is typed in its terminal.",
  leavesSilently: true,
};
