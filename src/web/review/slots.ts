/** Elements that stand in a text which Preact does not draw, each for one comment to be drawn into. */
export class Slots {
  private readonly elements = new Map<string, HTMLElement>();

  for(key: string): HTMLElement {
    const element = this.elements.get(key) ?? document.createElement("div");
    element.dataset.inserted = "";
    this.elements.set(key, element);
    return element;
  }

  keepOnly(keys: readonly string[]): void {
    for (const key of new Set(this.elements.keys()).difference(new Set(keys))) {
      this.elements.get(key)?.remove();
      this.elements.delete(key);
    }
  }
}
