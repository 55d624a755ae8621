import type { OwnChannel } from "../own-channel.ts";

export const channel: OwnChannel = {
  kind: "extension",
  advice: (hooked) =>
    `To reach it at any time${hooked ? "" : " after its first prompt"}, run \`ovvi setup opencode --write\` on its machine, and restart it.`,
};
