// How the server reads and cuts an error, and quotes a word. The page does the same, and may load only this folder.
export { codeOf, messageOf } from "../protocol/errors.ts";
export { printable, shellWord, shorten } from "../protocol/text.ts";
