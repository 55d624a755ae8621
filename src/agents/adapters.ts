// Each name in protocol/agents.ts needs a line here, or table.ts does not compile.
export { adapter as claude } from "./claude/adapter.ts";
export { adapter as codex } from "./codex/adapter.ts";
export { adapter as copilot } from "./copilot/adapter.ts";
export { adapter as gemini } from "./gemini/adapter.ts";
export { adapter as opencode } from "./opencode/adapter.ts";
export { adapter as pi } from "./pi/adapter.ts";
