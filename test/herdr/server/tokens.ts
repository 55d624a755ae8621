import * as v from "valibot";
import { count } from "./method.ts";
import { Refusal } from "./refusal.ts";

const PER_REPORT = 16;
const PER_OWNER = 32;
const VALUE_LENGTH = 80;
const LONGEST_TTL_MS = 86_400_000;

export const TokenReport = v.object({
  source: v.string(),
  tokens: v.optional(v.record(v.string(), v.nullable(v.string())), {}),
  ttl_ms: v.nullish(count),
  seq: v.nullish(count),
});
type TokenReport = v.InferOutput<typeof TokenReport>;

function check({ source, tokens, ttl_ms }: TokenReport) {
  const names = Object.keys(tokens);
  const badName = names.find((name) => !/^[\w-]{1,32}$/.test(name));
  if (!/^[\w:.-]{1,80}$/.test(source.trim())) throw new Refusal("invalid_metadata_source", `bad source: ${source}`);
  if (names.length > PER_REPORT) throw new Refusal("invalid_metadata_token", `over ${PER_REPORT} tokens in one call`);
  if (badName !== undefined) throw new Refusal("invalid_metadata_token", `bad token name: ${badName}`);
  if (ttl_ms === 0 || (ttl_ms ?? 0) > LONGEST_TTL_MS) throw new Refusal("invalid_metadata_ttl", `bad TTL: ${ttl_ms}`);
  if (names.length === 0) throw new Refusal("invalid_metadata_request", "nothing to set or clear");
}

function tidy(value: string | null): string {
  return [...(value ?? "").trim().replace(/\p{Cc}/gu, "")].slice(0, VALUE_LENGTH).join("").trim();
}

/** The tokens of one pane or workspace. Names are shared between sources; only `seq` is kept per source. */
export class Tokens {
  private readonly held = new Map<string, { value: string; expiry?: Timer }>();
  private readonly seqs = new Map<string, number>();

  constructor(private readonly changed: () => void) {}

  get values() {
    if (this.held.size === 0) return undefined;
    return Object.fromEntries([...this.held].map(([name, { value }]) => [name, value]));
  }

  report(report: TokenReport) {
    check(report);
    const { source, seq, ttl_ms } = report;
    if (seq != null && seq <= (this.seqs.get(source) ?? -1)) return;
    const patch = new Map(Object.entries(report.tokens).map(([name, value]) => [name, tidy(value)]));
    const after = [...new Set([...this.held.keys(), ...patch.keys()])].filter((name) => patch.get(name) !== "");
    if (after.length > PER_OWNER) throw new Refusal("metadata_token_limit", `over ${PER_OWNER} tokens in all`);
    if (seq != null) this.seqs.set(source, seq);

    const expiry = ttl_ms ? setTimeout(() => this.expire(expiry), ttl_ms) : undefined;
    let changed = false;
    for (const [name, value] of patch) {
      const old = this.held.get(name);
      changed ||= value ? old?.value !== value || old.expiry !== expiry : old !== undefined;
      if (value) this.held.set(name, { value, expiry });
      else this.held.delete(name);
    }
    if (changed) this.changed();
  }

  /** Drops them all without an event, for an owner that is closing. */
  forget() {
    this.held.clear();
  }

  private expire(expiry: Timer | undefined) {
    const due = [...this.held].filter(([, token]) => token.expiry === expiry);
    for (const [name] of due) this.held.delete(name);
    if (due.length > 0) this.changed();
  }
}
