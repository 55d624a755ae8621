import { existsSync } from "node:fs";
import type { Checkup, Program } from "../../commands/health.ts";
import { ConfigFile } from "../../config/file.ts";
import { configPath } from "../../config/folders.ts";
import type { MachineEntry } from "../../listener/control/contract.ts";
import { leaseFolder } from "../../machine/relay/leases.ts";
import { messageOf, type OvviError } from "../../protocol/errors.ts";
import { CHANNEL_WORDS } from "../../protocol/message-state.ts";
import type { Environment } from "../../protocol/paths.ts";
import { VERSION } from "../../protocol/release.ts";
import { type Finding, fail, ok, skip, warn } from "./finding.ts";

const SERVE = "run `ovvi serve --desk` or `ovvi service install` on your computer";

/** Explains why no listener answered. `running` says whether a listener has its control socket here. */
export function explainSilence(error: OvviError, running: boolean, home: string, env: Environment): Finding[] {
  if (error.code !== "no_ovvi" && error.code !== "no_herdr") {
    return [fail("listener", error.message, "see `ovvi log` on your computer, and restart the listener")];
  }
  if (running) {
    const fix = `restart it, with HOME=${home}`;
    return [fail("listener", "a listener runs here, but takes no request from this mailbox", fix)];
  }
  if (existsSync(leaseFolder(home))) {
    const fix = "run `ovvi doctor` on your computer, which tells whether its listener runs and why the link is down";
    return [fail("link", "this machine was added to a listener, but none takes its requests now", fix)];
  }
  const fix = `${SERVE}; if this is another machine, also \`ovvi machine add\` it from there`;
  const silence = fail("listener", "no listener took the request", fix);
  try {
    new ConfigFile(configPath(env), () => {});
    return [silence];
  } catch (fault) {
    return [silence, fail("config", messageOf(fault), "correct it; a listener does not start with it")];
  }
}

export function judgeLink({ name, state, reason, version, rtt_ms }: MachineEntry): Finding {
  if (state === "connected") return ok("link", `${name} is connected (ovvi ${version}, ${rtt_ms} ms)`);
  const retry = `\`ovvi machine retry ${name}\``;
  const fixes = {
    connecting: `it is redialled by itself; ${retry} dials now`,
    needs_login: `make ssh log in there with no prompt, then run ${retry}; if it does already, \`ovvi service install\` gives the service this shell's key agent`,
    incompatible: `put that right, then run ${retry}`,
  };
  return fail("link", `${name} is not connected: ${reason ?? "it is being dialled"}`, fixes[state]);
}

export function judgeCheckup(checkup: Checkup, inHerdr: boolean): Finding[] {
  const { version, config_fault, clipboard, headless } = checkup;
  return [
    version === VERSION
      ? ok("versions", `ovvi ${VERSION} here and in the listener`)
      : warn(
          "versions",
          `ovvi ${VERSION} here, ${version} in the listener`,
          "update the older, and restart the listener",
        ),
    config_fault === null
      ? ok("config", "the listener's config is sound")
      : fail("config", config_fault, "correct it; until then the listener keeps its earlier settings"),
    clipboard
      ? judgeProgram("clipboard", clipboard)
      : headless
        ? skip("clipboard", "this listener has no desktop, so `ovvi copy` offers its text in the window")
        : fail("clipboard", "the listener finds none", provide("wl-copy, xclip or xsel", "clipboard")),
    judgeNotifier(checkup, inHerdr),
    ...checkup.channels.map(judgeChannel),
  ];
}

function judgeChannel({ agent, kind, advice }: Checkup["channels"][number]): Finding {
  const detail = `${agent} ${CHANNEL_WORDS[kind]}`;
  return advice ? warn("messages", detail, advice) : ok("messages", detail);
}

function judgeNotifier({ notifier, notifications, push, headless }: Checkup, inHerdr: boolean): Finding {
  if (!notifications) {
    return warn("notifier", "notifications go only to the inbox", "remove `notifications = false` from the config");
  }
  if (notifier) return judgeProgram("notifier", notifier);
  if (headless && push) return ok("notifier", "this listener has no desktop, so notifications go by push");
  const fix = provide("notify-send", "notifier");
  if (!push && !inHerdr) return fail("notifier", "the listener finds none, so notifications reach only the inbox", fix);
  return warn("notifier", `the listener finds none, so notifications go by ${push ? "push" : "herdr"}`, fix);
}

function judgeProgram(job: "clipboard" | "notifier", { name, installed }: NonNullable<Program>): Finding {
  if (installed) return ok(job, `the listener uses ${name}`);
  const fix = `install it on the listener's computer, or give its full path in the config's [[${job}]]`;
  return fail(job, `the listener would use ${name}, which is not on its PATH`, fix);
}

function provide(programs: string, job: string): string {
  return `install ${programs} on the listener's computer and start the listener in your desktop session, or add a [[${job}]] to its config`;
}
