// How the server reads and cuts an error. The page does the same, and may load only this folder.
export { codeOf, messageOf } from "../protocol/errors.ts";
export { printable, shorten } from "../protocol/text.ts";
