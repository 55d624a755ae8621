import { messageOf } from "../../protocol/errors.ts";
import "./figures.css";

/** A figure's source is limited because drawing cannot be interrupted. */
const MAX_SOURCE = 20_000;

export const FIGURES = '[data-maths], pre[data-language="math"], pre[data-language="mermaid"]';

/** Draws a formula or a diagram in place of its source. If it cannot, the source stays, with the reason. */
export async function drawFigure(element: HTMLElement): Promise<void> {
  const { maths, language } = element.dataset;
  const source = maths ?? element.textContent;
  try {
    if (source.length > MAX_SOURCE) throw new Error(`it has over ${MAX_SOURCE.toLocaleString("en")} characters`);
    element.replaceChildren(
      language === "mermaid" ? await diagram(source) : await formula(source, maths === undefined),
    );
    element.classList.add("figure");
  } catch (error) {
    const textContent = `This ${language === "mermaid" ? "diagram" : "formula"} cannot be drawn: ${messageOf(error)}`;
    element.append(Object.assign(document.createElement("span"), { className: "figure-error", textContent }));
  }
}

async function formula(source: string, displayMode: boolean): Promise<HTMLElement> {
  const { default: temml } = await import("temml");
  const holder = Object.assign(document.createElement("span"), { title: source });
  temml.render(source, holder, { displayMode, throwOnError: true, trust: false, maxSize: [20, 300] });
  // `\label` would let a text choose an id in the page.
  for (const labelled of holder.querySelectorAll("[id]")) labelled.removeAttribute("id");
  return holder;
}

/** Draws a diagram as an image, in which nothing can run, load or style the page. The browser picks light or dark. */
async function diagram(source: string): Promise<HTMLElement> {
  const { render } = await import("mermaid");
  const drawn = async (theme: "default" | "dark"): Promise<string> =>
    (await render("diagram", source, { config: { theme } })).svg;
  const address = (svg: string): string => `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const [light, dark] = [await drawn("default"), await drawn("dark")];
  const image = Object.assign(new Image(), { alt: source, src: address(light) });
  // The image gets an explicit width, because the SVG itself asks for all the width that there is.
  const width = /viewBox="\S+ \S+ ([\d.]+)/.exec(light)?.[1];
  if (width) image.width = Math.ceil(Number(width));
  const picture = document.createElement("picture");
  const media = "(prefers-color-scheme: dark)";
  picture.append(Object.assign(document.createElement("source"), { media, srcset: address(dark) }), image);
  return picture;
}
