/** The limit for a comment's text, and for the replacement that it suggests. */
export const MAX_COMMENT_LENGTH = 20_000;
