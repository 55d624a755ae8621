/** Elements that are inserted into a text that Preact does not draw. A portal draws one comment into each. */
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
