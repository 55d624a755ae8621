import { basename } from "node:path";
import type { Health, Program } from "../commands/health.ts";
import type { ConfigFile } from "../config/file.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { Environment } from "../protocol/paths.ts";

export function readHealth(config: ConfigFile, desktop: Desktop, env: Environment): Health {
  function program(job: "clipboard" | "notifier"): Program {
    const variant = desktop.variant(job);
    if (!variant) return null;
    const [path = ""] = variant.run;
    const PATH = variant.env?.PATH ?? env.PATH ?? "";
    return { name: basename(path), installed: Bun.which(path, { PATH, cwd: "/" }) !== null };
  }

  const { notifications, push, name, window } = config.current();
  return {
    config_fault: config.fault ?? null,
    clipboard: program("clipboard"),
    notifier: program("notifier"),
    notifications,
    push: push !== undefined,
    headless: !desktop.exists() && (name ?? window.origin ?? push) !== undefined,
  };
}
