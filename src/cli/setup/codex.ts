import { type Change, type Setting, skillChange } from "./change.ts";

export function codex(setting: Setting): Change[] {
  return [skillChange(`${setting.home}/.codex/skills`, setting)];
}
