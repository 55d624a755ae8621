import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { At } from "../../session/ref-schemas.ts";
import { resolveAddress } from "../browser/address.ts";
import type { BrowserStatus } from "../browser/status.ts";
import { defineKind } from "../built-in-kind.ts";
import { OPENS_NOTHING } from "../kind.ts";

const Approval = v.object({
  at: At,
  origin: v.pipe(
    v.string(),
    v.check((text) => /^https?:/.test(text) && URL.parse(text)?.origin === text),
  ),
});

export const browser = defineKind({
  id: "browser",
  name: "Browser",
  icon: "globe",
  description: "A web page, a machine's localhost, or an HTML file",
  opens: { ...OPENS_NOTHING, urls: ["http://*", "https://*"], files: ["*.html", "*.htm"], priority: "option" },
  fallbackFor: "urls",
  localFilesOnly: true,
  resolve: resolveAddress,
  methods: {
    /** Keeps the card's forward open. With `framed`, the page is already showing and is not probed again. */
    watch: stream(v.object({ at: At, framed: v.boolean() }), typeOnly<BrowserStatus>()),
    approve: call(Approval, NoResult),
    withdraw: call(Approval, NoResult),
  },
  serve: (context) => ({
    async *watch({ at, framed }, signal) {
      const { arg, from } = context.cardAt(at);
      const url = new URL(await resolveAddress([arg], from));
      if (url.protocol === "file:")
        return yield { state: "file", path: fileURLToPath(url), suffix: url.search + url.hash };
      // The import is lazy, because most listeners never need an HTTP client in memory.
      const { watchPage } = await import("../browser/status.ts");
      yield* watchPage(context, from.machine.id, url, framed, signal);
    },
    approve: async ({ at, origin }) => context.store.approvals.add(context.machineAt(at).id, origin),
    withdraw: async ({ at, origin }) => context.store.approvals.remove(context.machineAt(at).id, origin),
  }),
});
