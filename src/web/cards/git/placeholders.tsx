import type { VNode } from "preact";
import type { FileDiff } from "../../diff/file.ts";
import "./placeholders.css";

/** Stand-ins for files far from the viewport. There can be thousands, so they are cached and Preact skips them. */
export class Placeholders {
  private readonly made = new WeakMap<FileDiff, { open: boolean; element: VNode }>();

  of(file: FileDiff, open: boolean): VNode {
    const known = this.made.get(file);
    if (known?.open === open) return known.element;
    const { path, rows } = file;
    const element = <section key={path} class="undrawn" aria-label={path} style={`--rows: ${open ? rows : 0}`} />;
    this.made.set(file, { open, element });
    return element;
  }
}
