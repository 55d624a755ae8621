/** Matches a comment, a processing instruction, or the root's name. The first two may mention `<svg`. */
const UP_TO_ROOT = /<!--[\s\S]*?(?:-->|$)|<\?[\s\S]*?(?:\?>|$)|(<svg)(?=[\s/>])/g;
const ATTRIBUTE = /\s+([^\s=<>]+)\s*=\s*(?:"[^"]*"|'[^']*')/gy;
const NAMESPACES = { xmlns: "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink" };

/** Declares the namespaces that an image needs. Kernels leave them out, because SVG inside HTML needs none. */
export function standaloneSvg(written: string): string {
  // XML allows nothing before its declaration, not even a line break.
  const svg = written.trimStart();
  for (const { 1: root, index } of svg.matchAll(UP_TO_ROOT)) {
    if (!root) continue;
    const [head, rest] = [svg.slice(0, index + root.length), svg.slice(index + root.length)];
    const declared = new Set(Array.from(rest.matchAll(ATTRIBUTE), ([, name]) => name));
    const missing = Object.entries(NAMESPACES).filter(([name]) => !declared.has(name));
    return head + missing.map(([name, address]) => ` ${name}="${address}"`).join("") + rest;
  }
  return svg;
}
