import { useRef, useState } from "preact/hooks";
import { Changes } from "../../../async/changes.ts";
import type { Grant } from "../../../server/api/explorer.ts";
import type { OnDisk } from "../../../server/api/files.ts";
import type { Purpose } from "../../../server/grants/file-grant.ts";
import { watch } from "../../state/disk.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";

interface GrantState {
  grant?: Grant;
  /** How many times each file has changed since it was requested through the grant. */
  changes: ReadonlyMap<string, number>;
  /** The paths that were requested and refused, relative to the grant's root. */
  refused: readonly string[];
  fault?: string;
}

/** Holds a grant even while the card is hidden, since a new address would reload a frame. Only the watches pause. */
export function useGrant({ machine, path }: OnDisk, purpose: Purpose, visible: boolean, script?: string): GrantState {
  const link = useLink();
  const [grant, setGrant] = useState<Grant>();
  const [changes, setChanges] = useState<ReadonlyMap<string, number>>(new Map());
  const [refused, setRefused] = useState<readonly string[]>([]);
  const [tries, setTries] = useState(0);
  const { versions, wanted } = useRef({
    versions: new Map<string, string | undefined>(),
    wanted: new Changes(),
  }).current;

  async function hold(signal: AbortSignal): Promise<void> {
    for await (const item of link.stream("grants.hold", { machine, path, purpose, script }, signal)) {
      if ("base" in item) setGrant(item);
      else if ("refused" in item) setRefused((before) => [...before, item.refused]);
      else if (!versions.has(item.wanted)) versions.set(item.wanted, undefined);
      wanted.announce();
    }
  }
  const fault = useWhileConnected(machine, true, hold, [path, tries]);

  async function follow(file: string, signal: AbortSignal): Promise<void> {
    for await (const version of watch(link, { machine, path: file }, signal)) {
      const known = versions.get(file) ?? version;
      versions.set(file, version);
      if (known !== version) setChanges((before) => new Map(before).set(file, (before.get(file) ?? 0) + 1));
    }
  }
  async function followAll(signal: AbortSignal): Promise<void> {
    const followed = new Set<string>();
    for await (const _ of wanted.follow(signal)) {
      for (const file of new Set(versions.keys()).difference(followed)) {
        followed.add(file);
        // A watch fails when the link drops, and `followAll` starts it again when the link returns.
        follow(file, signal).catch(() => {});
      }
    }
  }
  useWhileConnected(machine, visible, followAll, []);

  async function retryOnChange(signal: AbortSignal): Promise<void> {
    let first: string | undefined;
    for await (const version of watch(link, { machine, path }, signal)) {
      first ??= version;
      if (version !== first) setTries((count) => count + 1);
    }
  }
  useWhileConnected(machine, visible && fault !== undefined, retryOnChange, [path]);

  return { grant, changes, refused, fault };
}

export function grantAddress({ base, entry }: Grant, below = entry): string {
  return base + below.split("/").map(encodeURIComponent).join("/");
}
