/** The palette's box is left out, since the person closes it with the keys that they type there. */
const TEXT_BOX = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], dialog input)";
const DROPPED =
  "What you were typing in went away, so your keys do nothing. Click, or press Escape, to use them again.";

/**
 * A text box or a terminal can vanish while the person types, and the browser then gives their keys to something else,
 * where letters are commands. This class drops those keys until the person clicks or moves the focus themselves.
 */
export class StrayKeys {
  /** The element that the person believes they are typing in. */
  private box?: HTMLElement;
  /** Whether the last key in the box was Enter, which may have sent the text or only begun a second line. */
  private entered = false;
  /** Whether a key has been dropped. If the box came back and took later keys, its text would have an unseen gap. */
  private broken = false;
  /** Whether Back or Forward came while the person was in the box. A swipe can do that by accident. */
  private stepped = false;

  constructor(private readonly tell: (text: string) => void) {
    addEventListener("keydown", (event: KeyboardEvent) => this.press(event), true);
    addEventListener("pointerdown", (event) => this.follow(event), true);
    addEventListener("focusin", (event) => {
      // The focus falls to a region's frame by itself, and a dialog that Back closes gives it to whatever had it before.
      if (this.stepped) return;
      if (event.target !== this.box && !(event.target as Element).matches?.("[data-region]")) this.follow(event);
    });
  }

  /** Records that the person has chosen to go elsewhere. */
  endTyping(): void {
    [this.box, this.entered, this.broken, this.stepped] = [undefined, false, false, false];
  }

  /** Records that Back or Forward is about to change the screen. */
  holdBox(): void {
    const focused = document.activeElement;
    if (!this.stepped && focused instanceof HTMLElement && focused.matches(`${TEXT_BOX}, dialog input`))
      [this.box, this.stepped] = [focused, true];
  }

  private follow(event: Event): void {
    this.endTyping();
    this.box = boxAt(event);
  }

  private press(event: KeyboardEvent): void {
    if (this.stepped && event.target !== this.box) this.broken = true;
    this.stepped = false;
    const { box, broken } = this;
    const typedIn = broken ? undefined : boxAt(event);
    const inTerminal = Boolean(typedIn?.closest(".xterm"));
    if (leavesBox(event, inTerminal, broken) || (!typedIn && this.entered && /^Arrow(Up|Down)$/.test(event.key))) {
      // This Escape is for the page, and would stop an agent if it reached a terminal.
      if (broken && event.key === "Escape") swallowEvent(event);
      this.endTyping();
    } else if (typedIn) [this.box, this.entered] = [typedIn, event.key === "Enter" && !inTerminal];
    else if (!broken && box?.checkVisibility() && !box.closest("[inert]")) {
      // A box that has only moved in the page loses the focus too, so it is refocused to get this key.
      if (document.activeElement === document.body) box.focus({ preventScroll: true });
    } else if (box && isText(event)) {
      this.broken = true;
      swallowEvent(event);
      this.tell(DROPPED);
    }
  }
}

function swallowEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function boxAt({ target }: Event): HTMLElement | undefined {
  return target instanceof HTMLElement && target.matches(TEXT_BOX) ? target : undefined;
}

/** Whether the person leaves a box with this key, or saves it. A terminal takes all but F6 and F8 as typing. */
function leavesBox({ key, ctrlKey, metaKey }: KeyboardEvent, inTerminal: boolean, broken: boolean): boolean {
  if (key === "F6" || key === "F8") return true;
  if (inTerminal || (broken && key !== "Escape")) return false;
  return key === "Escape" || key === "Tab" || (key === "Enter" && (ctrlKey || metaKey));
}

/** Whether the key writes or edits text. AltGr, which types a character, comes as Ctrl and Alt. */
function isText({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  // These are the browser's Back and Forward.
  if (altKey && /^Arrow(Left|Right)$/.test(key)) return false;
  return !metaKey && (altKey || !ctrlKey) && !/^(F\d+|Shift|Control|Alt|AltGraph|CapsLock)$/.test(key);
}
