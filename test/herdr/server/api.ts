import type { Socket } from "node:net";
import * as v from "valibot";
import { agentMethods } from "../methods/agent.ts";
import { layoutMethods } from "../methods/layout.ts";
import { moveMethods } from "../methods/move.ts";
import { paneMethods } from "../methods/pane.ts";
import { reportMethods } from "../methods/reports.ts";
import { serverMethods } from "../methods/server.ts";
import { tabMethods } from "../methods/tab.ts";
import { workspaceMethods } from "../methods/workspace.ts";
import { Refusal } from "./refusal.ts";
import type { Session } from "./session.ts";
import { SubscribeParams, subscribe } from "./subscription.ts";

const SILENCE_MS = 5000;
const LONGEST_REQUEST = 1024 * 1024;

const Request = v.object({ id: v.string(), method: v.string(), params: v.looseObject({}) });
const methods = new Map(
  [
    serverMethods,
    workspaceMethods,
    tabMethods,
    paneMethods,
    moveMethods,
    layoutMethods,
    agentMethods,
    reportMethods,
  ].flatMap((group) => Object.entries(group)),
);

/** One line in, one line out. */
export function acceptRequest(session: Session, socket: Socket) {
  let received = Buffer.alloc(0);
  const drop = () => socket.destroy();
  const silence = setTimeout(drop, SILENCE_MS);
  const collect = (chunk: Buffer) => {
    received = Buffer.concat([received, chunk]);
    const end = received.indexOf("\n");
    if ((end < 0 ? received.length : end) > LONGEST_REQUEST) return drop();
    if (end < 0) return;
    clearTimeout(silence);
    socket.off("data", collect).off("end", drop).resume();
    answer(session, socket, received.toString("utf8", 0, end));
  };
  socket.on("data", collect).on("end", drop).on("error", drop);
  socket.on("close", () => clearTimeout(silence));
}

function wellFormed(_: string, value: unknown) {
  if (typeof value === "string" && !value.isWellFormed()) throw new SyntaxError("half a surrogate pair");
  return value;
}

async function answer(session: Session, socket: Socket, line: string) {
  const reply = (message: object) => socket.end(`${JSON.stringify(message)}\n`, () => socket.destroy());
  let id = "";
  try {
    const request = v.parse(Request, JSON.parse(line, wellFormed));
    if (request.method === "events.subscribe") {
      return subscribe(session, socket, request.id, v.parse(SubscribeParams, request.params).subscriptions);
    }
    const method = methods.get(request.method);
    if (!method) throw new SyntaxError(`the stand-in has no method ${request.method}`);
    const params = v.parse(method.params, request.params);
    // Only now: herdr echoes the id of no request that it could not parse in full.
    id = request.id;
    reply({ id, result: await method.run(params, session) });
    session.settle();
  } catch (error) {
    const malformed = error instanceof SyntaxError || v.isValiError(error);
    const code = error instanceof Refusal ? error.code : malformed ? "invalid_request" : "stand_in_failed";
    const message = v.isValiError(error) ? v.summarize(error.issues) : (error as Error).message;
    reply({ id, error: { code, message } });
  }
}
