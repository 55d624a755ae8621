import { hostname } from "node:os";
import { resolveAddress } from "../../cards/browser/address.ts";
import type { PathContext } from "../../cards/kind.ts";
import { loopbackOf } from "../../forward/loopback.ts";
import { type Drawing, drawError, drawLink, drawRemark, SEE_WINDOW, stacked } from "../drawing.ts";

export async function* followPage(arg: string, from: PathContext): AsyncGenerator<Drawing> {
  yield await drawPage(arg, from).catch(drawError);
}

async function drawPage(arg: string, from: PathContext): Promise<Drawing> {
  const url = new URL(await resolveAddress([arg], from));
  if (url.protocol === "file:") return drawRemark(`This is an HTML file. ${SEE_WINDOW}\n\n${url.href}`);
  // A click opens the address on the computer that shows this terminal, which may not be this computer.
  const local = loopbackOf(url) !== undefined;
  return stacked(drawLink(url), drawRemark(local ? `This address is on ${hostname()}. ${SEE_WINDOW}` : SEE_WINDOW));
}
