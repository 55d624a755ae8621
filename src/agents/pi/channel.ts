import type { OwnChannel } from "../own-channel.ts";

export const channel: OwnChannel = {
  kind: "extension",
  advice: () => "To reach it at any time, run `ovvi setup pi --write` on its machine, and /reload in its terminal.",
};
