import type { Failure, Ran } from "../../../plugins/api.ts";
import { messageOf } from "../../../protocol/errors.ts";
import { inPieces } from "../../../rpc/flow.ts";
import { RpcError } from "../../../rpc/frames.ts";
import type { OnDisk } from "../../../server/api/files.ts";
import type { PluginPane } from "../../../server/api/plugin-card.ts";
import { decode, exactText } from "../../../text/decode.ts";
import { list, readBytes, write } from "../../state/disk.ts";
import type { ListenerLink } from "../../state/link.ts";
import type { PluginRequest } from "./messages.ts";

const MAX_BYTES = 16 * 1024 * 1024;

const CODES = new Map<string, Failure["code"]>([
  ["ENOENT", "notFound"],
  ["not_text", "notText"],
  ["too_large", "tooLarge"],
  ["changed", "changed"],
  ["timeout", "timeout"],
  ["closed", "closed"],
  ["pane_not_found", "closed"],
]);

/** The one card that a bridge acts for. */
export interface RequestContext {
  link: ListenerLink;
  pluginPane: PluginPane;
  cwd: string;
}

export function failureOf(error: unknown): Pick<Failure, "code" | "message"> {
  return { code: CODES.get(error instanceof RpcError ? error.code : "") ?? "failed", message: messageOf(error) };
}

export function onDisk({ pluginPane, cwd }: RequestContext, path: string): OnDisk {
  return { machine: pluginPane.at.machine, path: path.startsWith("/") ? path : `${cwd.replace(/\/$/, "")}/${path}` };
}

export async function perform(request: PluginRequest, context: RequestContext, signal: AbortSignal): Promise<unknown> {
  const { link, pluginPane } = context;
  switch (request.ask) {
    case "readBytes":
      return readBytes(link, { ...onDisk(context, request.path), limit: MAX_BYTES }, signal);
    case "read": {
      const { bytes, ...rest } = await readBytes(link, { ...onDisk(context, request.path), limit: MAX_BYTES }, signal);
      return { ...rest, text: fileText(bytes, request.path) };
    }
    case "list":
      return (await list(link, onDisk(context, request.path), signal)).entries;
    case "write": {
      const file = { ...onDisk(context, request.path), over: request.over };
      return { hash: await write(link, file, bytesOf(request.data), signal) };
    }
    case "run":
      return run(request, context, signal);
    case "open": {
      const { arg, plugin, how = "right" } = request;
      const words = plugin === undefined ? [arg] : arg ? [plugin, arg] : [plugin];
      return void (await link.call("cards.open", { at: pluginPane.at, words, how }, signal));
    }
    case "go":
      return void (await link.call("pluginCard.go", { ...pluginPane, arg: request.arg }, signal));
    case "state":
      return JSON.parse(await link.call("pluginCard.state", pluginPane, signal));
    case "keep":
      return void (await link.call("pluginCard.keep", { ...pluginPane, json: request.json }, signal));
    case "copy":
      return navigator.clipboard.writeText(request.text);
  }
}

async function run(
  { argv, cwd, timeout, stdin = "" }: Extract<PluginRequest, { ask: "run" }>,
  { link, pluginPane }: RequestContext,
  signal: AbortSignal,
): Promise<Ran> {
  const printed = { stdout: "", stderr: "" };
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const params = { ...pluginPane, argv, cwd, timeout };
  for await (const item of link.stream("pluginCard.run", params, signal, inPieces(bytesOf(stdin)))) {
    if ("code" in item) return { ...item, ...printed };
    printed[item.name] += decoders[item.name].decode(Uint8Array.fromBase64(item.base64), { stream: true });
  }
  throw new RpcError("closed", "the run was cancelled");
}

function bytesOf(data: string | Uint8Array): Uint8Array {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  if (bytes.length > MAX_BYTES) throw new RpcError("too_large", "the data is larger than 16 MiB");
  return bytes;
}

/** The text keeps its byte order mark and line endings, so that writing it back changes nothing. */
function fileText(bytes: Uint8Array, path: string): string {
  const text = decode(bytes) && exactText(bytes);
  if (text === undefined) throw new RpcError("not_text", `${path} is not UTF-8 text`);
  return text;
}
