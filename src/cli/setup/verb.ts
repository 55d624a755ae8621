import { defineVerb } from "../verb.ts";

export const setup = defineVerb({ name: "setup", summary: "", args: {}, run: async () => 1 });
