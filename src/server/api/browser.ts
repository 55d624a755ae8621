import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { browser } from "../../cards/kinds/browser.ts";
import { ECHO_PATH } from "../../forward/forwards.ts";
import { loadsUnasked } from "../../forward/loopback.ts";
import { type ProbeResult, probe } from "../../forward/probe.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { cardFolder, targetAt } from "./cards.ts";

const RECHECK_MS = 500;

const Approval = v.object({
  at: At,
  origin: v.pipe(
    v.string(),
    v.check((text) => /^https?:/.test(text) && URL.parse(text)?.origin === text),
  ),
});

export type WebStatus = ProbeResult & {
  /** The card's address, checked. */
  address: string;
  /** What a frame or a tab loads. Absent until the address is approved. */
  source?: string;
  /** For a forwarded page: an address that answers in any browser that finds its name. */
  echo?: string;
  /** The card's own origin, if it loads because the person approved it. */
  approved?: string;
};

/** What a browser card shows now. */
export type BrowserStatus = WebStatus | { state: "file"; path: string; suffix: string };

export const browserContract = {
  browser: {
    /** Holds the card's forward. With `framed`, the page is on show already and is not probed again. */
    watch: stream(v.object({ at: At, framed: v.boolean() }), typeOnly<BrowserStatus>()),
    approve: call(Approval, NoResult),
    withdraw: call(Approval, NoResult),
  },
};

export function browserApi(context: OpenServerContext): Api<typeof browserContract> {
  const { approvals } = context.store;
  const machineAt = (at: PaneRef): string => targetAt(context, at).session.machine.id;
  return {
    browser: {
      async *watch({ at, framed }, signal) {
        const url = await addressAt(context, at);
        if (url.protocol === "file:") yield { state: "file", path: fileURLToPath(url), suffix: url.search + url.hash };
        else yield* watchPage(context, machineAt(at), url, framed, signal);
      },
      approve: async ({ at, origin }) => approvals.add(machineAt(at), origin),
      withdraw: async ({ at, origin }) => approvals.remove(machineAt(at), origin),
    },
  };
}

/** Any process on the machine can write a label, so it passes the checks of `open` here. */
async function addressAt(context: OpenServerContext, at: PaneRef): Promise<URL> {
  const target = targetAt(context, at);
  const { kind, arg } = cardIn(target);
  if (kind !== browser.id) throw new OvviError("bad_argument", `pane ${at.pane} is not a browser card`);
  return new URL(await browser.resolve([arg], { machine: target.session.machine, cwd: cardFolder(target) }));
}

async function* watchPage(
  { store: { approvals }, forwards }: OpenServerContext,
  machine: string,
  url: URL,
  framed: boolean,
  signal: AbortSignal,
): AsyncGenerator<WebStatus> {
  const forward = forwards.hold(machine, url, signal);
  const permits = (url: URL): boolean => loadsUnasked(url) || approvals.has(machine, url.origin);
  let probed: ProbeResult | undefined = framed ? { state: "framed" } : undefined;
  let misses = forward?.misses;
  let told = "";
  for await (const _ of approvals.changes.follow(signal, forward && RECHECK_MS)) {
    const permitted = permits(url);
    const settled =
      probed?.state === "unapproved" ? !approvals.has(machine, probed.origin) : probed?.state !== "silent";
    if (!probed || !settled || !permitted || misses !== forward?.misses) {
      misses = forward?.misses;
      probed = await probe(url, { forward, permits, window: forwards.origin }, signal);
    }
    const status: WebStatus = {
      ...probed,
      ...(probed.state === "framed" && forward?.setsCookies && { cookies: true }),
      address: url.href,
      ...(permitted && {
        source: forward?.outerAddress(url) ?? url.href,
        echo: forward && forward.route.outer + ECHO_PATH,
        approved: loadsUnasked(url) ? undefined : url.origin,
      }),
    };
    if (told !== JSON.stringify(status)) yield status;
    told = JSON.stringify(status);
  }
}
