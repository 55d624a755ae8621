import { OvviError } from "../../protocol/errors.ts";
import type { Device } from "../../store/devices.ts";
import type { OpenServerContext } from "../context.ts";
import { cardKindsApi } from "./card-kinds.ts";
import { cardsApi, targetAt } from "./cards.ts";
import { chatApi } from "./chat.ts";
import type { WindowApi } from "./contract.ts";
import { devicesApi } from "./devices.ts";
import { diffApi } from "./diff.ts";
import { draftsApi } from "./drafts.ts";
import { editApi } from "./edit.ts";
import { explorerApi } from "./explorer.ts";
import { messagesApi } from "./messages.ts";
import { pendingApi } from "./pending.ts";
import { pluginCardApi } from "./plugin-card.ts";
import { pluginManagerApi } from "./plugin-manager.ts";
import { portsApi } from "./ports.ts";
import { reviewApi } from "./review.ts";
import { setupApi } from "./setup.ts";
import { tasksApi } from "./tasks.ts";
import { terminalCopies } from "./terminal-copies.ts";
import { uploadsApi } from "./uploads.ts";
import { windowStateApi } from "./window.ts";
import { watchWorld } from "./world.ts";
import { worldUpdates } from "./world-updates.ts";

/** Each terminal is a process on the pane's machine. */
const TERMINALS_PER_WINDOW = 64;
const HISTORY_ROWS_AT_ONCE = 100;

/** Makes the API that is served on one page's socket. */
export function windowApi(context: OpenServerContext, build: string, device: Device): WindowApi {
  const { view, remotes, store } = context;
  let terminals = 0;
  return {
    ...cardsApi(context),
    ...pendingApi(context),
    ...draftsApi(context),
    ...devicesApi(context, device),
    ...editApi(context),
    ...portsApi(context),
    ...reviewApi(context, device),
    ...diffApi(context),
    ...chatApi(context),
    ...messagesApi(context, device),
    ...uploadsApi(context),
    ...pluginManagerApi(context),
    ...pluginCardApi(context),
    ...explorerApi(context),
    ...cardKindsApi(context),
    ...setupApi(context),
    ...tasksApi(context),
    window: {
      ...windowStateApi(view.windows),
      ping: async () => {},
      world: (_params, signal) => worldUpdates(watchWorld(context, build, signal)),
    },
    terminal: {
      async *open(request, signal, input) {
        const { session } = targetAt(context, request);
        if (!session.terminal) throw new OvviError("failed", `the ${session.kind} has no terminals`);
        if (terminals >= TERMINALS_PER_WINDOW) {
          throw new OvviError("failed", `a window shows at most ${TERMINALS_PER_WINDOW} terminals at once`);
        }
        terminals++;
        try {
          yield* session.terminal(request, signal, input);
        } finally {
          terminals--;
        }
      },
      async *history(request) {
        const { session } = targetAt(context, request);
        if (!session.history) throw new OvviError("failed", `the ${session.kind} has no terminals`);
        const { width, rows } = await session.history(request.pane, request.rows);
        while (rows.length > 0) yield { width, rows: rows.splice(0, HISTORY_ROWS_AT_ONCE) };
      },
      copies: ({ at }, signal, closings) => terminalCopies(targetAt(context, at).session, at.pane, signal, closings),
      focus: async ({ at }) => targetAt(context, at).session.focus?.(at.pane),
    },
    floats: {
      raise: async ({ at }) => view.floats.raise(at, view.floats.get(at)?.onTop ?? false),
      drop: async ({ at }) => void view.floats.delete(at),
    },
    notices: {
      async dismiss({ ids, look }) {
        for (const { id, entry } of context.notices.all())
          if (look && entry && ids.includes(id)) store.inbox.markRead(entry, entry);
        context.notices.deleteWhere(({ id }) => ids.includes(id));
      },
    },
    inbox: {
      markRead: async ({ id }) => store.inbox.markRead(0, id),
      clear: async ({ id }) => store.inbox.clear(id),
    },
    pushes: {
      test: () => context.pusher.sendTest(),
    },
    machines: {
      retry: async ({ machine }) => remotes.keeper(machine)?.retry(),
    },
  };
}
