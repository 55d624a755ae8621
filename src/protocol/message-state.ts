/** What the person is told of a message. */
export const MESSAGE_STATES = ["waiting", "handed_over", "delivered", "held", "unsure", "returned"] as const;
export type MessageState = (typeof MESSAGE_STATES)[number];

export const MESSAGE_WORDS: Record<MessageState, string> = {
  waiting: "Waiting",
  handed_over: "Handed over",
  delivered: "Delivered",
  held: "Held",
  unsure: "May not have arrived",
  returned: "Not delivered",
};

/** How messages reach an agent. Its channel is `unknown` until its machine is read. */
export const CHANNELS = ["mod", "extension", "queue", "hook", "keys", "none", "unknown"] as const;
export type ChannelKind = (typeof CHANNELS)[number];

export const CHANNEL_WORDS: Record<ChannelKind, string> = {
  mod: "takes messages through its mod, also while it works",
  extension: "takes messages through its extension, also while it works",
  queue: "takes messages through its queue, when its turn ends",
  hook: "takes messages through its hook, when its turn ends",
  keys: "takes messages as keys in its terminal, once it is idle",
  none: "cannot take messages",
  unknown: "gets messages once its machine is connected",
};

export interface Channel {
  kind: ChannelKind;
  /** A sentence that says how to get a better channel, or why there is none. */
  advice?: string;
}
