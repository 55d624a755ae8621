import * as v from "valibot";
import type { NotificationText } from "../../desktop/push.ts";
import { type Api, call, NoParams, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At, InSession, Name } from "../../session/ref-schemas.ts";
import {
  HistoryRequest,
  TerminalFrame,
  type TerminalHistory,
  TerminalInput,
  TerminalRequest,
} from "../../session/terminal.ts";
import type { WindowEvent, WindowState } from "../../view/windows.ts";
import { cardKindsContract } from "./card-kinds.ts";
import { cardsContract } from "./cards.ts";
import { chatContract } from "./chat.ts";
import { devicesContract } from "./devices.ts";
import { diffContract } from "./diff.ts";
import { draftsContract } from "./drafts.ts";
import { editContract } from "./edit.ts";
import { explorerContract } from "./explorer.ts";
import { messagesContract } from "./messages.ts";
import { pendingContract } from "./pending.ts";
import { pluginCardContract } from "./plugin-card.ts";
import { pluginManagerContract } from "./plugin-manager.ts";
import { windowPortsContract } from "./ports.ts";
import { reviewContract } from "./review.ts";
import { windowSetupContract } from "./setup.ts";
import { tasksContract } from "./tasks.ts";
import { terminalCopiesContract } from "./terminal-copies.ts";
import { windowUploadsContract } from "./uploads.ts";
import type { Update } from "./world-updates.ts";

const MAX_PANES = 1000;

const WindowStateSchema: v.GenericSchema<unknown, WindowState> = v.object({
  visible: v.boolean(),
  active: v.boolean(),
  appearance: v.picklist(["light", "dark"]),
  notifies: v.boolean(),
  session: v.optional(InSession),
  tab: v.optional(Name),
  agent: v.optional(Name),
  focused: v.optional(At),
  panes: v.pipe(v.array(At), v.maxLength(MAX_PANES)),
  problems: v.pipe(
    v.array(v.object({ at: At, dirty: v.boolean(), error: v.optional(v.pipe(v.string(), v.maxLength(4000))) })),
    v.maxLength(MAX_PANES),
  ),
});

/** The page posts this notification unless `until` (ms since 1970) has passed: by then the desktop has posted it. */
export type NotificationEvent = NotificationText & {
  type: "notification";
  id: number;
  at?: PaneRef;
  agentId?: string;
  until: number;
};

/** The methods that a paired page can call. Whatever a stream holds is released when the stream or its socket ends. */
export const windowContract = {
  ...cardsContract,
  ...pendingContract,
  ...draftsContract,
  ...devicesContract,
  ...editContract,
  ...windowPortsContract,
  ...reviewContract,
  ...diffContract,
  ...chatContract,
  ...messagesContract,
  ...windowUploadsContract,
  ...pluginManagerContract,
  ...pluginCardContract,
  ...explorerContract,
  ...cardKindsContract,
  ...windowSetupContract,
  ...tasksContract,
  window: {
    /** The window counts as connected while this stream lasts. The page sends each change of its state as input. */
    connect: stream(WindowStateSchema, typeOnly<WindowEvent | NotificationEvent>(), WindowStateSchema),
    ping: call(NoParams, NoResult),
    posted: call(v.object({ id: v.number() }), NoResult),
    /** Yields the whole world, and then each change to it. */
    world: stream(NoParams, typeOnly<Update>()),
  },
  terminal: {
    open: stream(v.object({ ...TerminalRequest.entries, ...InSession.entries }), TerminalFrame, TerminalInput),
    /** A history comes in parts, since all of it may be more than one message can hold. */
    history: stream(v.object({ ...HistoryRequest.entries, ...InSession.entries }), typeOnly<TerminalHistory>()),
    copies: terminalCopiesContract,
    /** Switches the person's own multiplexer to the pane. */
    focus: call(v.object({ at: At }), NoResult),
  },
  floats: {
    raise: call(v.object({ at: At }), NoResult),
    drop: call(v.object({ at: At }), NoResult),
  },
  notices: {
    /** With `look`, the person went to look at the notices, so their inbox entries count as read. */
    dismiss: call(v.object({ ids: v.array(v.number()), look: v.optional(v.boolean()) }), NoResult),
  },
  inbox: {
    /** Both methods apply to the entry `id` and to all earlier entries. */
    markRead: call(v.object({ id: v.number() }), NoResult),
    clear: call(v.object({ id: v.number() }), NoResult),
  },
  pushes: {
    test: call(NoParams, NoResult),
  },
  machines: {
    retry: call(v.object({ machine: Name }), NoResult),
  },
};

export type WindowApi = Api<typeof windowContract>;
