import { defineVerb } from "../verb.ts";

export const mcp = defineVerb({ name: "mcp", summary: "", args: {}, run: async () => 1 });
