import { withName } from "../agents/naming.ts";
import { type Notification, sentBy } from "../attention/notification.ts";
import { reached, type Via } from "../attention/notifier.ts";
import { OvviError } from "../protocol/errors.ts";
import { option, optional, paneArgument, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

interface NotifyResult {
  notified: boolean;
  pane: string;
  via: Via[];
  warning?: string;
}

export const notify = defineCommand({
  name: "notify",
  tool: { core: true, preAllowed: true },
  summary: "Send the person a notification",
  details:
    "It names the machine and the agent, and is always kept in the inbox. `via` lists what took it, and `notified` is\nfalse when only the inbox did. A pane may send one every 10 s.",
  args: {
    title: textArgument("What happened, in a few words"),
    body: optional(textArgument("More about it")),
    pane: option(paneArgument("Where a click leads, if not to the asking pane")),
  },
  async run({ args: { title, body = "", pane }, asker, request, agents, notifier, stepAside }): Promise<NotifyResult> {
    if (title.trim() === "") throw new OvviError("bad_argument", "the title is empty");
    const { id, time, late, detached } = request;
    // The notification may have to wait for room in the store.
    if (detached) stepAside();
    const target = pane ?? asker;
    const notification: Notification = {
      reason: "message",
      ...sentBy(asker, target),
      title,
      body,
      time,
      late,
      request: detached ? id : undefined,
    };
    let warning: string | undefined;
    const via = await notifier.send(await withName(notification, agents), (fault) => {
      warning = fault;
    });
    return { notified: reached(via), pane: target.pane.id, via, warning };
  },
});
