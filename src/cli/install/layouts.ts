import type { Layout } from "../../machine/local/own-files.ts";
import { REVIEWS_LAYOUT } from "../../machine/local/reviews.ts";
import { PLATFORMS } from "../../protocol/platform.ts";

const BINARY = { name: new RegExp(`^(ovvi-(${PLATFORMS.join("|")})|SHA256SUMS)((\\.\\w+)?\\.tmp)?$`) };

/** All that ovvi writes in `$XDG_DATA_HOME/ovvi`. */
export const DATA_LAYOUT: Layout = [
  {
    name: /^binaries$/,
    holds: [BINARY, { name: /^downloads$/, holds: [{ name: /^\d+\.\d+\.\d+/, holds: [BINARY] }] }],
  },
];

/** All that ovvi writes in `$XDG_STATE_HOME/ovvi`. If the config is there too, `plugins` is also the person's. */
export const STATE_LAYOUT: Layout = [
  { name: /^ovvi\.sqlite(\.format-\d+(\.tmp)?)?(-wal|-shm|-journal|\.checked)?$/ },
  { name: /^(listener\.lock(-journal)?|control\.sock|window\.html(\.\w+\.tmp)?)$/ },
  { name: /^reviews$/, holds: REVIEWS_LAYOUT },
  { name: /^hashes$/, holds: [{ name: /^[0-9a-f]{1,16}$/ }] },
  {
    name: /^plugins$/,
    holds: [
      { name: /^builds$/, holds: [{ name: /^[0-9a-f]{16}$/ }] },
      { name: /^bin$/, holds: [{ name: /^bunx?(\.\w+\.tmp)?$/ }] },
      { name: /^[a-z0-9-]+\.log(\.old)?$/ },
    ],
  },
];
