import { onAbort } from "../async/abort.ts";
import type { LinkKeeper } from "../machine/remote/link-keeper.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ListenerContext } from "./context.ts";
import { Follower } from "./follower.ts";
import type { LinkUser } from "./remote-machines.ts";
import { Requests } from "./requests.ts";

/** Warnings are limited, so that an untrusted machine cannot flood the listener's log. */
const WARNINGS_PER_LINK = 20;

/** Serves a remote machine over each of its links in turn. Requests outlast a link, so an answer can await the next. */
export function serveRemote(keeper: LinkKeeper, listener: ListenerContext, signal: AbortSignal): LinkUser {
  const { machine } = keeper;
  const requests = new Requests(machine, listener);
  tellOfStates(keeper, listener, signal);
  onAbort(signal, () => {
    if (listener.isSaved(machine.id)) return;
    const { pending, ports, agents, messages } = listener.services;
    pending.removeWhere(({ machineId }) => machineId === machine.id);
    for (const { port } of ports.of(machine.id)) ports.withdraw(machine.id, port);
    for (const { record } of agents.hookedOn(machine.id)) agents.forget(record);
    for (const { id, text } of messages.outboxes.forget(machine.id))
      listener.services.drafts.keep({ key: `message ${id}`, title: `Message for an agent on ${machine.name}` }, text);
  });
  return (link, ended) => {
    let warnings = 0;
    link.shell.complained = (line) => warnings++ < WARNINGS_PER_LINK && listener.warn(`${machine.name}: ${line}`);
    void listener.services.ports.reconsider(machine, listener.warn);
    const follower = new Follower(machine, requests, listener);
    onAbort(ended, () => follower.drop());
    return { ready: follower.start((error) => void link.close(messageOf(error))), leave: () => follower.leave() };
  };
}

/** Reports each change in the link's state once, however often the keeper redials. */
function tellOfStates(keeper: LinkKeeper, listener: ListenerContext, signal: AbortSignal): void {
  let told = "";
  keeper.changes.listen(() => {
    const { state, reason, record } = keeper;
    const news = state === "connected" ? "connected" : reason;
    if (news === undefined || news === told) return;
    told = news;
    if (state === "connected") listener.tell(`${record.name}: connected`);
    else listener.warn(`${record.name}: not connected: ${reason}`);
    // A machine that is still being added gets no notification, because the person is already reading the cause.
    if (state === "connected" || state === "connecting" || !listener.isSaved(record.id)) return;
    const title = state === "needs_login" ? `${record.name} needs a login` : `${record.name} cannot be served`;
    const body = `${reason}\nOnce that is put right, run: ovvi machine retry ${record.name}`;
    const sender = {
      machineId: record.id,
      machine: record.name,
      session: "",
      pane: "",
      agent: null,
      confined: false,
      source: "ovvi",
    };
    listener.services.notifier
      .send({ reason: "fault", sender, key: record.id, title, body })
      .catch((error: unknown) => listener.warn(messageOf(error)));
  }, signal);
}
