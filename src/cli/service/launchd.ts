import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { homeFolder } from "../../client/host.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { runSupervisor, type ServiceCommand, STOP_SECONDS, type Supervisor } from "./supervisor.ts";

const LABEL = "ovvi.listener";
const RETRY_MS = 250;

type PlistValue = string | number | boolean | readonly PlistValue[] | { readonly [key: string]: PlistValue };

export function launchd(env: Environment): Supervisor {
  const path = `${homeFolder(env)}/Library/LaunchAgents/${LABEL}.plist`;
  const log = `${homeFolder(env)}/Library/Logs/ovvi.log`;
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${LABEL}`;
  const launchctl = (...args: string[]): Promise<string> => runSupervisor(["launchctl", ...args], env);
  /** Returns undefined when the launch agent is not loaded. */
  const describe = (): Promise<string | undefined> => launchctl("print", target).catch(() => undefined);
  return {
    name: "launchd",
    path,
    logs: `tail ${shellWord(log)}`,
    lifetime: "It runs while you are logged in at the Mac's screen. A headless Mac needs automatic login.",
    define: (job) => propertyList(job, log),
    async check() {
      await launchctl("print", domain).catch((error: unknown) => {
        throw new OvviError("failed", `log in at the Mac's screen first (${messageOf(error)})`);
      });
    },
    async enable() {
      mkdirSync(dirname(log), { recursive: true });
      await launchctl("enable", target);
    },
    disable: async (remove) => remove(),
    async start() {
      // For some seconds after a bootout, launchd refuses the label with an I/O error.
      for (const deadline = Date.now() + STOP_SECONDS * 1000; ; await Bun.sleep(RETRY_MS)) {
        try {
          return void (await launchctl("bootstrap", domain, path));
        } catch (error) {
          if (!messageOf(error).includes("failed: 5:") || Date.now() > deadline) throw error;
        }
      }
    },
    async stop() {
      if ((await describe()) !== undefined) await launchctl("bootout", target);
    },
    pid: async () => Number(/^\s*pid = (\d+)$/m.exec((await describe()) ?? "")?.[1]) || undefined,
    // Reading each variable costs a process, and a Mac's clipboard and notifier need no variables.
    variables: async () => ({ SSH_AUTH_SOCK: (await launchctl("getenv", "SSH_AUTH_SOCK")).replace(/\n$/, "") }),
  };
}

function propertyList({ argv, variables }: ServiceCommand, log: string): string {
  const agent = {
    Label: LABEL,
    ProgramArguments: argv,
    EnvironmentVariables: variables,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    ExitTimeOut: STOP_SECONDS,
    // The clipboard's holder and the browser outlive the listener, which ends its other children itself.
    AbandonProcessGroup: true,
    // Otherwise macOS throttles the listener while an agent waits for its answer.
    ProcessType: "Interactive",
    StandardOutPath: log,
    StandardErrorPath: log,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
${xmlLines(agent).join("\n")}
</plist>
`;
}

function xmlLines(value: PlistValue): string[] {
  const nest = (tag: string, lines: string[]): string[] => [
    `<${tag}>`,
    ...lines.map((line) => `  ${line}`),
    `</${tag}>`,
  ];
  if (typeof value === "string") return [`<string>${Bun.escapeHTML(value)}</string>`];
  if (typeof value === "number") return [`<integer>${value}</integer>`];
  if (typeof value === "boolean") return [`<${value}/>`];
  if (Array.isArray(value)) return nest("array", value.flatMap(xmlLines));
  const entries = Object.entries(value).flatMap(([key, item]) => [`<key>${key}</key>`, ...xmlLines(item)]);
  return nest("dict", entries);
}
