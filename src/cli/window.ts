import { userInfo } from "node:os";
import { hostName } from "../client/host.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { ConfigFile } from "../config/file.ts";
import { configPath, stateFolder } from "../config/folders.ts";
import { Desktop } from "../desktop/desktop.ts";
import type { Invitation } from "../listener/control/contract.ts";
import { connectControl } from "../listener/control/socket.ts";
import { replaceFile } from "../machine/local/replace.ts";
import { jsonLine } from "../protocol/answer.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { checkDeviceName, SCOPES, type Scope } from "../store/devices.ts";
import { Store } from "../store/store.ts";
import { adviceIfRemote, pointToListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

const PAIRING_DEADLINE_MS = 10_000;
const PAIRING_POLL_MS = 100;

export const window = defineVerb({
  name: "window",
  summary: "Open the window, where you see your agents and what they offer",
  args: {
    print: { type: "boolean", description: "Only print its address, and the ssh line for a host with no display" },
    device: { type: "string", valueHint: "name", description: "Print an address and a QR code that pair a phone" },
    scope: { type: "string", valueHint: "answer|full", description: "What that device may do. The default is answer" },
    forget: { type: "boolean", description: "Unpair every browser, and close the port" },
    json: JSON_FLAG,
  },
  async run({ print: onlyPrint, device, scope, forget, json }, env) {
    if (onlyPrint && forget) throw new OvviError("usage", "give --print or --forget, not both");
    if (device !== undefined && forget)
      throw new OvviError("usage", "give --device or --forget, not both; `ovvi device revoke` unpairs one device");
    const terms = deviceOptions(device, scope);
    const control = await connectControl(stateFolder(env));
    if (forget) {
      pointToListener("window --forget", env);
      if (control) await control.window.forget({});
      else Store.open(stateFolder(env)).devices.clear();
      print(STDOUT, json ? jsonLine({ forgotten: true }) : "Every browser is unpaired.\n");
      return 0;
    }
    if (!control) {
      throw new OvviError(
        "no_ovvi",
        adviceIfRemote("window", env) ?? "no listener is running; start one with `ovvi serve --desk --window`",
      );
    }
    // This throws on a bad config file, which the listener would ignore, making an address from its earlier settings.
    const config = new ConfigFile(configPath(env), () => {});
    if (terms) {
      await (await import("./device-invitation.ts")).inviteDevice(control, terms.name, terms.scope, json);
      return 0;
    }
    const invitation = await control.window.invite({});
    const desktop = new Desktop(() => config.current(), { platform: process.platform, env });
    const failure = onlyPrint ? "" : await openWindow(invitation, desktop, env);
    const opened = failure === undefined;
    const { url, port } = invitation;
    if (json) print(STDOUT, jsonLine(opened ? { opened, port } : { opened, url, port }));
    else if (opened) {
      print(STDOUT, "The window is opening in your browser.\n");
      const silence = await awaitPairing(() => control.window.isUnused({ url }));
      if (silence !== undefined) print(STDOUT, addressText(invitation, silence));
    } else print(STDOUT, addressText(invitation, failure));
    return 0;
  },
});

function deviceOptions(device?: string, scopeWord?: string): { name: string; scope: Scope } | undefined {
  if (device === undefined && scopeWord === undefined) return undefined;
  if (device === undefined) throw new OvviError("usage", "--scope needs --device <name>");
  if (device.startsWith("--")) throw new OvviError("usage", "--device needs a name");
  const scope = SCOPES.find((each) => each === (scopeWord ?? "answer"));
  if (!scope) throw new OvviError("usage", `--scope is ${SCOPES.join(" or ")}`);
  return { name: checkDeviceName(device), scope };
}

/** Returns the reason if no browser starts. The pairing code stays off the command line, which any user can read. */
export async function openWindow(
  { url, handover }: Invitation,
  desktop: Desktop,
  env: Environment,
): Promise<string | undefined> {
  const file = `${stateFolder(env)}/window.html`;
  replaceFile(file, `<!doctype html><title>ovvi</title><meta http-equiv="refresh" content="0;url=${url}">\n`);
  return desktop.browse({ file, url: handover ?? Bun.pathToFileURL(file).href }).then(
    (found) => (found ? undefined : "There is no browser here."),
    (error: unknown) => `The browser did not start: ${messageOf(error)}`,
  );
}

/** Returns a message if no browser pairs in time. A browser that has started may still not show the window. */
export async function awaitPairing(
  isUnused: () => Promise<boolean>,
  deadlineMs = PAIRING_DEADLINE_MS,
): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(deadlineMs);
  while (await isUnused()) {
    if (deadline.aborted)
      return "No browser has opened the window yet. If yours does not, paste the address above into it.";
    await Bun.sleep(PAIRING_POLL_MS);
  }
  return undefined;
}

export function addressText({ url, port }: Invitation, failure: string): string {
  return `${url}

${failure && `${failure}\n`}This address pairs one browser, within 5 minutes. From another computer, first run:
  ssh -N -L ${port}:127.0.0.1:${port} ${userInfo().username}@${hostName()}
`;
}
