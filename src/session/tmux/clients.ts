import { OvviError } from "../../protocol/errors.ts";
import { Format } from "./format.ts";
import type { Run } from "./script.ts";

/** tmux counts a client's activity in whole seconds. */
const ATTENDED_S = 5;

const FIELDS = ["client_name", "client_control_mode", "client_activity", "client_flags", "pane_id"] as const;

interface Client {
  name: string;
  /** The pane that takes this client's keys. */
  pane: string;
  /** This is false only when the client's terminal has said that it lost the focus. */
  focused: boolean;
  idleSeconds: number;
}

/** Lists the person's own clients, most recently used first. Idle times are by the clock of tmux's machine. */
async function listClients(run: Run): Promise<Client[]> {
  const format = new Format(FIELDS);
  const { records, rest: now } = format.read(
    await run(["list-clients", "-F", format.text], ["display-message", "-p", "%s"]),
  );
  return records
    .filter((client) => client.client_control_mode !== "1")
    .map((client) => ({
      name: client.client_name,
      pane: client.pane_id,
      focused: client.client_flags.split(",").includes("focused"),
      idleSeconds: Number(now) - Number(client.client_activity),
    }))
    .sort((a, b) => a.idleSeconds - b.idleSeconds);
}

export async function isAttended(run: Run, pane: string): Promise<boolean> {
  const clients = await listClients(run);
  return clients.some((client) => client.pane === pane && client.focused && client.idleSeconds <= ATTENDED_S);
}

export async function switchClient(run: Run, pane: string): Promise<void> {
  const [client] = await listClients(run);
  if (!client) throw new OvviError("failed", "No terminal is attached to this tmux; run `tmux attach` in one.");
  await run(["switch-client", "-c", client.name, "-t", pane]);
}
