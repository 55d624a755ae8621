import { agent } from "./agent.ts";
import { agentEvent } from "./agent-event.ts";
import { ask } from "./ask.ts";
import { balance } from "./balance.ts";
import { browse } from "./browse.ts";
import { card } from "./card.ts";
import { chat } from "./chat.ts";
import { checkup } from "./checkup.ts";
import { close } from "./close.ts";
import type { Command } from "./command.ts";
import { copy } from "./copy.ts";
import { edit } from "./edit.ts";
import { float } from "./float.ts";
import { forward } from "./forward.ts";
import { help } from "./help.ts";
import { info } from "./info.ts";
import { notify } from "./notify.ts";
import { open } from "./open.ts";
import { plugins } from "./plugins.ts";
import { pluginsInstall } from "./plugins-install.ts";
import { pluginsNew } from "./plugins-new.ts";
import { pluginsReload } from "./plugins-reload.ts";
import { reveal } from "./reveal.ts";
import { review } from "./review.ts";
import { shown } from "./shown.ts";
import { status } from "./status.ts";
import { unfloat } from "./unfloat.ts";
import { view } from "./view.ts";

/** The commands, in the order that help lists them. */
export const COMMANDS: readonly Command[] = [
  open,
  notify,
  ask,
  review,
  edit,
  copy,
  browse,
  forward,
  reveal,
  float,
  unfloat,
  card,
  close,
  shown,
  balance,
  agent,
  chat,
  view,
  plugins,
  pluginsNew,
  pluginsReload,
  pluginsInstall,
  status,
  info,
  help,
  checkup,
  agentEvent,
];
