import { renderUnicodeCompact } from "uqr";
import { print, STDOUT } from "../client/stdio.ts";
import type { Control } from "../listener/control/socket.ts";
import { jsonLine } from "../protocol/answer.ts";
import type { Scope } from "../store/devices.ts";

/** The width, in modules, of the light margin that the QR standard requires. */
const QUIET_ZONE = 4;
/** No theme changes the colour cube, so these colours keep the QR code dark on light in every terminal. */
const [WHITE_ON_BLACK, RESET] = ["\x1b[38;5;231;48;5;16m", "\x1b[0m"];

const POWERS: Record<Scope, string> = {
  answer: "It can read and answer what waits for you, and so allow an agent's commands.",
  full: "It can do all that your own window can, and so type into every terminal.",
};

const NO_ORIGIN = `A phone cannot reach this address, because window.origin is not set. Put an https proxy, such as
Tailscale Serve or Caddy, in front of the window's port, name its address in the config, and run this again:`;

function qrCode(url: string): string {
  const lines = renderUnicodeCompact(url, { border: QUIET_ZONE }).split("\n");
  return lines.map((line) => (process.stdout.isTTY ? WHITE_ON_BLACK + line + RESET : line)).join("\n");
}

export async function inviteDevice(control: Control, name: string, scope: Scope, json?: boolean): Promise<void> {
  const { url, port } = await control.window.invite({ device: { name, scope } });
  if (json) return void print(STDOUT, jsonLine({ opened: false, url, port, device: name, scope }));
  const terms = `This address pairs one browser as ${name}, within 5 minutes.\n${POWERS[scope]}\n`;
  const settings = `  [window]\n  port = ${port}\n  origin = "https://devbox.example.ts.net"\n`;
  if (url.startsWith("https:")) print(STDOUT, `${qrCode(url)}\n${url}\n\n${terms}`);
  else print(STDOUT, `${url}\n\n${terms}\n${NO_ORIGIN}\n${settings}`);
}
