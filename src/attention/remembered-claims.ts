import type { Machine } from "../machine/machine.ts";
import type { FinishedClaims } from "../store/claims.ts";

/** Returns a machine's claims, such that neither a dropped link nor a cleared cache has anything announced twice. */
export function rememberedClaims({ id, claims }: Machine, finished: FinishedClaims): Machine["claims"] {
  return {
    giveUp: (claim) => claims.giveUp(claim),
    finish(claim) {
      finished.add(id, claim.key);
      return claims.finish(claim);
    },
    async take(claim) {
      const wasFinished = finished.has(id, claim.key);
      const holder = await claims.take(claim);
      if (holder === "finished" && !wasFinished) finished.add(id, claim.key);
      if (holder !== "finished" && wasFinished) await claims.finish(claim).catch(() => {});
      return wasFinished ? "finished" : holder;
    },
  };
}
