// How each real agent is pointed at a scripted model, with its first-run questions answered.
import type { Home } from "../../support/home.ts";
import { anthropicModel } from "../models/anthropic.ts";
import { serveCompletions } from "../models/completions.ts";
import { serveGemini } from "../models/gemini.ts";
import { serveResponses } from "../models/responses.ts";

export const SETUPS = {
  claude: {
    serve: (script = {}) => anthropicModel(script),
    configure(home: Home, origin: string) {
      const projects = { [home.at("project")]: { hasTrustDialogAccepted: true } };
      const customApiKeyResponses = { approved: ["dummy"], rejected: [] };
      home.write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true, projects, customApiKeyResponses }));
      home.write(
        ".claude/settings.json",
        JSON.stringify({ permissions: { allow: ["Bash"], disableAutoMode: "disable" } }),
      );
      home.env.ANTHROPIC_BASE_URL = origin;
      home.env.ANTHROPIC_API_KEY = "dummy";
      home.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1";
    },
  },
  codex: {
    serve: (script = {}) => serveResponses(script),
    configure(home: Home, origin: string) {
      home.write(
        ".codex/config.toml",
        `model = "gpt-6.2-sol"
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = "${origin}/v1", wire_api = "responses" }
projects."${home.at("project")}".trust_level = "trusted"
`,
      );
    },
  },
  pi: {
    serve: (script = {}) => anthropicModel(script),
    configure(home: Home, baseUrl: string) {
      const scripted = { baseUrl, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "scripted" }] };
      home.write(".pi/agent/models.json", JSON.stringify({ providers: { scripted } }));
      home.env.PI_OFFLINE = "1";
    },
  },
  opencode: {
    serve: (script = {}) => serveCompletions(script),
    configure(home: Home, origin: string) {
      const options = { baseURL: `${origin}/v1`, apiKey: "none" };
      const local = { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } };
      home.write(".config/opencode/opencode.json", JSON.stringify({ model: "local/scripted", provider: { local } }));
      home.env.OPENCODE_DISABLE_MODELS_FETCH = "1";
    },
  },
  gemini: {
    serve: (script = {}) => serveGemini(script),
    configure(home: Home, origin: string) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro" },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      };
      home.write(".gemini/settings.json", JSON.stringify(settings));
      home.write(".gemini/trustedFolders.json", JSON.stringify({ [home.at("project")]: "TRUST_FOLDER" }));
      home.env.GEMINI_API_KEY = "dummy";
      home.env.GOOGLE_GEMINI_BASE_URL = origin;
    },
  },
  copilot: {
    serve: (script = {}) => serveCompletions(script),
    configure(home: Home, origin: string) {
      home.write(".copilot/config.json", JSON.stringify({ trustedFolders: [home.at("project")] }));
      home.env.COPILOT_OFFLINE = "true";
      home.env.COPILOT_PROVIDER_BASE_URL = `${origin}/v1`;
      home.env.COPILOT_MODEL = "scripted";
    },
  },
};
