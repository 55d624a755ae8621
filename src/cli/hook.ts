import { defineVerb } from "./verb.ts";

export const hook = defineVerb({ name: "hook", summary: "", args: {}, run: async () => 1 });
