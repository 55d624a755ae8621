export const MAX_REQUEST_BYTES = 64 * 1024;
export const MAX_REQUEST_FIELDS = 64;
export const MAX_INPUT_BYTES = 1024 * 1024;
/** The limit on standard input that the client saves as a file, which is as much as a card shows. */
export const MAX_SAVED_INPUT_BYTES = 32 * 1024 * 1024;
export const SAVED_INPUT_LIFETIME_MS = 7 * 24 * 3_600_000;
export const MAX_RING_BYTES = 8 * 1024;
export const MAX_ANSWER_BYTES = 2 * 1024 * 1024;
export const MAX_PRESENCE_BYTES = 256 * 1024;

/** How long a client waits for a listener to take its request. */
export const TAKE_DEADLINE_MS = 3000;
export const DEFAULT_TIMEOUT_S = 10;
export const MAX_TIMEOUT_S = 999_999;
export const ASK_TIMEOUT_S = 120;
/** How long a detached request, and its answer, are kept. */
export const DETACHED_LIFETIME_MS = 24 * 3_600_000;
/** How many questions may wait in one mailbox for a listener, and how many notifications. */
export const MAX_QUEUED = 200;
/** Unless it is queued, a request older than this is not run, because its client has given up or died. */
export const REQUEST_LIFETIME_MS = 10_000;
export const SWEEP_AGE_MS = 3_600_000;

/** How long a listener holds back so that a better-placed one can take first. */
export const YIELD_MS = 500;
export const PRESENCE_INTERVAL_MS = 10_000;
export const PRESENCE_LIFETIME_MS = 30_000;
export const NOTIFY_INTERVAL_MS = 10_000;

/** A larger image is not shown. */
export const MAX_IMAGE_BYTES = 10 * 1024 * 1024;

/** A list has at most this many ended conversations. A search reaches the older ones. */
export const MAX_CONVERSATIONS = 2000;
export const MAX_SEARCH_LENGTH = 200;
