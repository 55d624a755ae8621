import { useLayoutEffect, useState } from "preact/hooks";
import { pause } from "../../async/abort.ts";
import type { Conversation } from "../../machine/conversations.ts";
import { messageOf } from "../../protocol/errors.ts";
import { useLink, useWorld } from "../state/parts.ts";

/** A search reads every transcript, so it waits until the person has stopped typing. */
const TYPING_MS = 250;
/** What has been found is drawn this often, and not for each conversation. */
const DRAW_MS = 100;

export type Found = Conversation & { machine: string };

interface Listing {
  /** The words that these conversations were found by. */
  find?: string;
  found: Found[];
  isWhole: boolean;
  /** A sentence for each machine whose conversations may be missing. */
  faults: string[];
}

/** Lists the newest `limit` conversations of each connected machine that have ended and hold the words. */
export function useEnded(find: string, limit: number): Listing {
  const link = useLink();
  const world = useWorld();
  const machines = world.machines.value;
  const connected = machines.filter(({ state }) => state === "connected");
  const [listing, setListing] = useState<Listing>({ found: [], isWhole: false, faults: [] });

  async function read(signal: AbortSignal): Promise<void> {
    if (find && listing.find !== undefined && !(await pause(TYPING_MS, signal))) return;
    const [found, faults]: [Found[], string[]] = [[], []];
    // A new list for the same words takes the old one's place only once it is whole, so that the person keeps their place.
    const isRepeat = listing.find === find;
    function draw(isWhole: boolean): void {
      if (signal.aborted || (isRepeat && !isWhole)) return;
      setListing({ find, found: found.toSorted((a, b) => b.time - a.time), isWhole, faults: [...faults] });
    }
    const timer = setInterval(draw, DRAW_MS, false);
    await Promise.all(
      connected.map(async ({ id: machine, name }) => {
        try {
          for await (const one of link.stream("ended.list", { machine, find, limit }, signal))
            found.push({ ...one, machine });
        } catch (error) {
          faults.push(`Conversations may be missing from ${name}: ${messageOf(error)}.`);
        }
      }),
    );
    clearInterval(timer);
    draw(true);
  }
  // A conversation joins the list when its agent quits, and leaves it when it is resumed.
  const ids = [...connected, ...world.agents.value].map(({ id }) => id).sort();
  useLayoutEffect(() => link.whileOpen(read), [find, limit, ids.join()]);

  const away = machines.flatMap(({ name, state }) =>
    state === "connected" ? [] : `${name} is not connected, so its conversations are missing.`,
  );
  return { ...listing, isWhole: listing.isWhole && listing.find === find, faults: [...away, ...listing.faults] };
}
