import { computed, type ReadonlySignal } from "@preact/signals";
import type { WorldState } from "./world.ts";

/** Whether the listener serves another build than this page, which may have come from the browser's cache. */
export function watchBuild(world: WorldState): ReadonlySignal<boolean> {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const named = document.querySelector<HTMLMetaElement>("meta[name=ovvi-build]")?.content;
  // A reloaded page counts as current, so a proxy that caches an old page cannot make it reload for ever.
  let own = navigation?.type === "reload" ? undefined : named;
  return computed(() => {
    const served = world.build.value;
    own ??= served;
    return served !== undefined && served !== own;
  });
}
