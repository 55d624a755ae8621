import { onAbort } from "../async/abort.ts";
import type { Keeper } from "../machine/remote/link-keeper.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Station } from "./context.ts";
import { Follower } from "./follower.ts";
import type { Attendant } from "./remote-machines.ts";
import { Requests } from "./requests.ts";

/** A machine is not trusted with the size of our log. */
const WARNINGS_PER_LINK = 20;

/** Serves one remote machine over each of its links in turn. Its requests outlast them, so an answer can wait. */
export function attendRemote(keeper: Keeper, station: Station, signal: AbortSignal): Attendant {
  const { machine } = keeper;
  const requests = new Requests(machine, station);
  tellOfStates(keeper, station, signal);
  return (link, ended) => {
    let warnings = 0;
    link.shell.complained = (line) => warnings++ < WARNINGS_PER_LINK && station.warn(`${machine.name}: ${line}`);
    const follower = new Follower(machine, requests, station);
    onAbort(ended, () => follower.drop());
    return { ready: follower.start((error) => void link.close(messageOf(error))), leave: () => follower.leave() };
  };
}

/** Once for each change, however often the keeper tries. */
function tellOfStates(keeper: Keeper, station: Station, signal: AbortSignal): void {
  let told = "";
  keeper.changes.listen(() => {
    const { state, reason, record, machine } = keeper;
    const news = state === "connected" ? "connected" : reason;
    if (news === undefined || news === told) return;
    told = news;
    if (state === "connected") station.tell(`${record.name}: connected`);
    else station.warn(`${record.name}: not connected: ${reason}`);
    // While it is being added, the person is reading the cause already.
    if (state === "connected" || state === "connecting" || !station.isSaved(record.id)) return;
    const title = state === "needs_login" ? `${record.name} needs a login` : `${record.name} cannot be served`;
    const body = `${reason}\nOnce that is put right, run: ovvi machine retry ${record.name}`;
    station.services.notifier.alert(machine, title, body).catch((error: unknown) => station.warn(messageOf(error)));
  }, signal);
}
