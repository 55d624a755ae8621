import { Chromium, hasChromium } from "../support/browser.ts";
import { Laptop } from "../support/laptop.ts";
import { SYSTEM_PATH, testIf } from "../support/needs.ts";
import { hasTmux } from "../support/tmux.ts";
import { Day } from "./day/day.ts";
import { reviewTwoRoundsAcrossRebase } from "./day/review.ts";
import { reinstallWithEverythingOpen, uninstallEverywhere, upgradeRecordedHome } from "./day/upgrade.ts";
import {
  allowCommand,
  answerFromPhoneWhileFrozen,
  archiveAndResume,
  replyToAgentInBareTerminal,
  startThreeTasks,
} from "./day/work.ts";

const hasSsh = ["ssh", "sshd", "ssh-keygen"].every((program) => Bun.which(program, { PATH: SYSTEM_PATH }));
const test = testIf(hasSsh && hasTmux && hasChromium, "ssh, sshd, tmux and chromium");
const browser = Chromium.forFile();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, unused: true };

test("a day with stand-in agents over SSH: install, work, reinstall, upgrade a recorded 0.2.0 home, uninstall", async () => {
  await using laptop = new Laptop();
  const [day, phone] = await Promise.all([Day.install(laptop), browser.page(laptop, PHONE)]);
  await startThreeTasks(day);
  await allowCommand(day);
  await replyToAgentInBareTerminal(day);
  await answerFromPhoneWhileFrozen(day, phone);
  await reviewTwoRoundsAcrossRebase(day);
  await archiveAndResume(day);
  await reinstallWithEverythingOpen(day);
  await upgradeRecordedHome();
  await uninstallEverywhere(day);
}, 120_000);
