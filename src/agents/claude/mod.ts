import { bellProgram } from "../../protocol/paths.ts";
import { type FileChange, ownFileChange } from "../../setup/change.ts";
import { SHIM } from "../../setup/portable.ts";
import { TAKE_MESSAGES } from "../../setup/take-messages.ts";

/**
 * Runs in Claude Code. A submit resolves only when the text enters the conversation, so nothing awaits it. No message is
 * taken behind a picker, which may lead to another conversation.
 */
const MOD = `
const STOPPED = "Claude was stopped. This follows the next prompt that is typed in its terminal.";

export function register(on) {
  on("session.start", async ($, event, next) => {
    const started = await next(event);
    if (event.isInteractive)
      void takeMessages({
        rings: () => $.process.spawn({ argv: BELL, cwd: "/" }),
        run: async (words) => (await $.process.run([...SHIM, ...words], { cwd: "/" })).stdout,
        sleep: (ms) => new Promise((resolve) => $.clock.after(ms, resolve)),
        isReady: async () => (await $.session.info()).state?.waitingFor !== "dialog open",
        sessions: async () => [await $.session.id()],
        offer({ text }, report) {
          $.prompt.submit({ text, asUser: true, wait: false }).then(
            ({ drop }) => {
              if (drop === undefined) report("delivered");
              else if (/was stopped|removed from the queue/.test(drop)) report("held", STOPPED);
              else report("returned", \`Claude refused it: \${drop}\`);
            },
            (error) => report("held", \`Claude's mod could not send it: \${error.message}\`),
          );
        },
      });
    return started;
  });
}
`;

/** Makes the skill's folder a plugin, which Claude Code loads with no flag and no dialog. */
export function modChanges(folder: string): FileChange[] {
  const description = `Gives Claude the messages that you send with ${SHIM}`;
  const json = (fields: object): string => `${JSON.stringify({ ...fields, description }, null, 2)}\n`;
  const inAnyHome = (program: string): string => JSON.stringify(["/bin/sh", "-c", `exec ${program} "$@"`, "sh"]);
  const isOurs = (text: string): boolean => text.includes("Gives Claude the messages that you send with");
  const script = `// ${description}. \`ovvi setup\` overwrites this file.
const SHIM = ${inAnyHome(SHIM)};
const BELL = ${inAnyHome(bellProgram("~"))};
${TAKE_MESSAGES}${MOD}`;
  // A Claude Code from before mods reports an error if `hooks` is missing.
  return [
    ownFileChange(`${folder}/hooks/register.js`, "the mod, which takes your messages", script, isOurs),
    ownFileChange(
      `${folder}/hooks/hooks.json`,
      "the mod's entry",
      json({ hooks: {}, modules: ["./register.js"] }),
      isOurs,
    ),
    ownFileChange(`${folder}/.claude-plugin/plugin.json`, "the mod's manifest", json({ name: "ovvi" }), isOurs),
  ];
}
