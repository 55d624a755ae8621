import type { OwnChannel } from "../own-channel.ts";

export const channel: OwnChannel = {
  kind: "extension",
  advice: (hooked) =>
    hooked
      ? "To reach it at any time, run `ovvi setup opencode --write` on its machine, and restart it."
      : "Its extension takes over with a conversation's first prompt, if it was started after `ovvi setup opencode --write`.",
};
