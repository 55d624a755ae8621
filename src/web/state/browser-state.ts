import { type ReadonlySignal, signal } from "@preact/signals";

/** The protocol counts a person as away after this long with no input. */
const AWAY_MS = 60_000;
const SCREEN_READER_KEY = "ovvi.screen-reader";

function mediaQuerySignal(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const value = signal(list.matches);
  list.addEventListener("change", () => {
    value.value = list.matches;
  });
  return value;
}

/** What the browser knows of the person and their screen. */
export class BrowserState {
  readonly dark = mediaQuerySignal("(prefers-color-scheme: dark)");
  /** Matches a window with no room for the sidebar, which includes a phone on its side. */
  readonly narrow = mediaQuerySignal("(max-width: 700px) or ((pointer: coarse) and (max-height: 500px))");
  /** Changes when a phone is turned, and not when its keyboard opens. */
  readonly upright = mediaQuerySignal("(max-width: 500px)");
  readonly touchScreen = mediaQuerySignal("(pointer: coarse)");
  /** Matches a phone that is held upright or on its side. */
  readonly phone = mediaQuerySignal("(pointer: coarse) and ((max-width: 700px) or (max-height: 500px))");
  readonly visible = signal(!document.hidden);
  readonly active = signal(false);
  /** The key of the pane that has the keyboard. */
  readonly focusedPane = signal<string | undefined>(undefined);
  /** Whether the focus is in a text box that holds text. */
  readonly writing = signal(false);
  readonly permission = signal<NotificationPermission>("denied");
  readonly screenReader = signal(localStorage.getItem(SCREEN_READER_KEY) === "true");
  private touchedAt = 0;
  private awayTimer?: ReturnType<typeof setTimeout>;

  constructor() {
    const look = (): void => {
      // A phone stops the timers of a hidden page, so the away timer may not have fired.
      if (Date.now() - this.touchedAt >= AWAY_MS) this.active.value = false;
      this.visible.value = !document.hidden;
      if ("Notification" in window) this.permission.value = Notification.permission;
    };
    // Reading the permission blocks on the browser's own process, so it waits until the page has started.
    setTimeout(look);
    document.addEventListener("visibilitychange", look);
    addEventListener("focus", look);
    for (const type of ["focusin", "focusout"]) {
      addEventListener(type, ({ target }) => {
        const pane = type === "focusin" ? (target as Element).closest<HTMLElement>("[data-pane-key]") : undefined;
        this.focusedPane.value = pane?.dataset.paneKey;
      });
    }
    for (const type of ["focusin", "focusout", "input", "keyup"]) {
      addEventListener(type, () =>
        // The timeout lets a box that is only being moved get the focus back first.
        setTimeout(() => {
          const box = document.activeElement;
          this.writing.value = box instanceof HTMLTextAreaElement && box.value !== "" && !box.closest(".xterm");
        }),
      );
    }
    for (const event of ["keydown", "pointerdown", "wheel"]) {
      addEventListener(event, () => this.touch(), { capture: true, passive: true });
    }
  }

  /** Records that the person has just pressed a key, clicked or scrolled. */
  touch(): void {
    this.active.value = true;
    this.touchedAt = Date.now();
    clearTimeout(this.awayTimer);
    this.awayTimer = setTimeout(() => {
      this.active.value = false;
    }, AWAY_MS);
  }

  setScreenReader(on: boolean): void {
    this.screenReader.value = on;
    localStorage.setItem(SCREEN_READER_KEY, String(on));
  }

  async askPermission(): Promise<void> {
    this.permission.value = await Notification.requestPermission();
  }
}
