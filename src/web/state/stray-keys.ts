/** The palette's box is left out, since only the person closes it. */
const TEXT_BOX = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], dialog input)";
const DROPPED = "What you were typing in has gone, so your keys do nothing. Click, or press Escape, to use them again.";

/**
 * A text box or a terminal can go from under the person's fingers, and the browser then gives their keys to something
 * else, where letters are commands. This drops those keys until the person clicks or moves the focus themselves.
 */
export class StrayKeys {
  /** What the person is typing in, as far as they know. */
  private box?: HTMLElement;

  constructor(private readonly tell: (text: string) => void) {
    addEventListener("keydown", (event: KeyboardEvent) => this.press(event), true);
    // This hears a key last, and so knows whether a box took Enter as the order to send what is in it.
    addEventListener("keydown", (event: KeyboardEvent) => {
      const isPlainBox = boxAt(event)?.matches(":is(textarea, input):not(.xterm *)");
      if (event.key === "Enter" && event.defaultPrevented && isPlainBox) this.endTyping();
    });
    addEventListener("pointerdown", (event) => this.follow(event), true);
    addEventListener("focusin", (event) => {
      // A region's frame is where the focus falls by itself.
      if (!(event.target as Element).matches?.("[data-region]")) this.follow(event);
    });
  }

  /** Says that the person has chosen to go elsewhere. */
  endTyping(): void {
    this.box = undefined;
  }

  private follow(event: Event): void {
    this.box = boxAt(event);
  }

  private press(event: KeyboardEvent): void {
    const [typedIn, box] = [boxAt(event), this.box];
    if (leavesBox(event, Boolean(typedIn?.closest(".xterm")))) this.endTyping();
    else if (typedIn) this.box = typedIn;
    else if (box?.checkVisibility() && !box.closest("[inert]")) {
      // A box that has only moved loses the focus too, and it gets this key.
      if (document.activeElement === document.body) box.focus({ preventScroll: true });
    } else if (box && isText(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      this.tell(DROPPED);
    }
  }
}

function boxAt({ target }: Event): HTMLElement | undefined {
  return target instanceof HTMLElement && target.matches(TEXT_BOX) ? target : undefined;
}

/** Whether the person leaves a box with this key, or saves it. A terminal takes all but F6 and F8 as typing. */
function leavesBox({ key, ctrlKey, metaKey }: KeyboardEvent, inTerminal: boolean): boolean {
  if (key === "F6" || key === "F8") return true;
  return !inTerminal && (key === "Escape" || key === "Tab" || (key === "Enter" && (ctrlKey || metaKey)));
}

/** Whether the key writes or edits text. AltGr, which types a character, comes as Ctrl and Alt. */
function isText({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return !metaKey && (altKey || !ctrlKey) && !/^(F\d+|Shift|Control|Alt|AltGraph|CapsLock)$/.test(key);
}
