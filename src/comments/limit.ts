/** Of a comment's words, and of the text that it suggests for its lines. */
export const MAX_COMMENT_LENGTH = 20_000;
