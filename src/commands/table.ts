import { balance } from "./balance.ts";
import { checkup } from "./checkup.ts";
import type { Command } from "./command.ts";
import { copy } from "./copy.ts";
import { help } from "./help.ts";
import { info } from "./info.ts";
import { notify } from "./notify.ts";
import { status } from "./status.ts";

/** In the order that help lists them. */
export const COMMANDS: readonly Command[] = [notify, copy, balance, status, info, help, checkup];
