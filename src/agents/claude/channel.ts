import type { OwnChannel } from "../own-channel.ts";

export const channel: OwnChannel = {
  kind: "mod",
  advice: (hooked) =>
    `To reach it at any time, run \`ovvi setup claude --write\` on its machine, and ${hooked ? "/reload-plugins in its terminal" : "restart it"}. That needs Claude Code 2.1.287 or later.`,
  refuses: (text) => (/^\s*\//.test(text) ? "Claude's mod takes no message that begins with a slash." : undefined),
  typingChanges: (text) =>
    text.includes("\t") ? "Claude would turn its tabs into spaces if it were typed." : undefined,
};
