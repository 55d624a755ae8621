import { computed } from "@preact/signals";
import { onAbort } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { Banner } from "../../server/api/contract.ts";
import type { Sight } from "../../view/windows.ts";
import type { Page } from "./page.ts";

function sightOf({ surroundings, selection, screen }: Page): Sight {
  return {
    visible: surroundings.visible.value,
    active: surroundings.active.value,
    appearance: surroundings.dark.value ? "dark" : "light",
    notifies: surroundings.permission.value === "granted",
    session: selection.session.value,
    tab: selection.place.value?.tab.id,
    panes: screen.inView.value.map(({ at }) => at),
    troubles: [...screen.troubles.value.values()],
  };
}

/** Tells the listener what this window sees, and acts on its cues, for one connection. */
export async function attend(page: Page, signal: AbortSignal): Promise<void> {
  const changes = new Changes();
  // As text, so that only a real difference counts as a change.
  const told = computed(() => JSON.stringify(sightOf(page)));
  onAbort(
    signal,
    told.subscribe(() => changes.announce()),
  );
  async function* sights(): AsyncGenerator<Sight> {
    for await (const _ of changes.follow(signal)) yield sightOf(page);
  }
  for await (const cue of page.link.stream("window.attend", sightOf(page), signal, sights())) {
    if (cue.cue === "flash") page.screen.flash(cue.at);
    else if (cue.cue === "show") page.screen.show(cue.at);
    else post(page, cue);
  }
}

function post({ link, screen }: Page, { id, title, body, source, at, until }: Banner): void {
  if (Date.now() > until) return;
  try {
    const banner = new Notification(title, { body: body ? `${body}\n${source}` : source });
    banner.onshow = () => void link.call("window.posted", { banner: id }).catch(() => {});
    banner.onclick = () => {
      focus();
      if (at) screen.show(at);
    };
  } catch {
    // Some browsers allow notifications and cannot post them from a page. The desktop then does.
  }
}
