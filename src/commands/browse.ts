import { webAddress } from "../cards/browser/address.ts";
import { forBrowser } from "../forward/loopback.ts";
import { portsNamedBy } from "../forward/named-ports.ts";
import { sharesLoopback } from "../forward/shared-loopback.ts";
import { OvviError } from "../protocol/errors.ts";
import { textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

/** The person must be able to read all the ports before they click. */
const MAX_PORTS = 8;

export const browse = defineCommand({
  name: "browse",
  tool: { openWorld: true },
  summary: "Offer an address that the person's click opens in a tab of their browser",
  details:
    "For $BROWSER, and for logins. It waits 10 minutes for the click. The same click forwards, for 10 minutes, the ports of\nthis machine's localhost that the address names, also in a redirect_uri. To show a page beside you, use `open`.",
  args: { url: { ...textArgument("An http or https address"), placeholder: "URL" } },
  async run({ args, asker: { machine }, ports, askPerson }): Promise<{ url: string; opened: boolean }> {
    const url = forBrowser(webAddress(args.url, "an http:// or https:// address; `ovvi open` shows a file"));
    const inAddress = portsNamedBy(url);
    const loopback = inAddress.length > 0;
    const named = loopback && !(await sharesLoopback(machine)) ? inAddress : [];
    if (named.length > MAX_PORTS) throw new OvviError("bad_argument", `the address names over ${MAX_PORTS} ports`);
    await ports.check(machine, named);
    const offer = { site: url.origin, ports: named, ...(loopback && { loopback }) };
    const answer = await askPerson("browse", offer, { attachment: url.href });
    return { url: url.href, opened: answer === "opened" };
  },
  text: () => "",
});
