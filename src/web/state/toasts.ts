import { signal } from "@preact/signals";
import { messageOf } from "../../protocol/errors.ts";

const TOAST_MS = 5000;

/** The line that the window shows for a few seconds. */
export class Toasts {
  readonly text = signal("");
  private timer?: ReturnType<typeof setTimeout>;

  readonly toast = (text: string): void => {
    this.text.value = text;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.text.value = "";
    }, TOAST_MS);
  };

  /** Shows a toast if an action that the person asked for fails. */
  readonly attempt = (action: Promise<unknown>): void =>
    void action.catch((error: unknown) => this.toast(messageOf(error)));
}
