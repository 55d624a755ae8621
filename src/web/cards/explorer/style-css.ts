import type { Colour, Style } from "../../../text/ansi.ts";

export function cssOf(style: Style, palette: readonly string[]): string {
  const [own, behind] = [colourOf(style.colour, palette), colourOf(style.background, palette)];
  const [colour, background] = style.reverse ? [behind ?? "var(--card)", own ?? "var(--text)"] : [own, behind];
  // White was meant for a dark terminal, and black for a light one. Here either could be the card's own colour.
  const fades = !background && typeof style.colour === "number" && [0, 7, 15].includes(style.colour);
  const rules = [
    colour && !fades && `color:${colour}`,
    background && `background:${background}`,
    style.bold && "font-weight:bold",
    style.dim && "opacity:.7",
    style.italic && "font-style:italic",
    (style.underline || style.strike) && `text-decoration:${style.strike ? "line-through" : "underline"}`,
  ];
  return rules.filter(Boolean).join(";");
}

/** After the theme's 16 colours come a cube of 6 by 6 by 6, and 24 greys. */
function colourOf(colour: Colour | undefined, palette: readonly string[]): string | undefined {
  if (typeof colour !== "number") return colour && `rgb(${colour.join()})`;
  if (colour < 16) return palette[colour];
  const steps = [36, 6, 1].map((unit) => Math.floor((colour - 16) / unit) % 6);
  return `rgb(${steps.map((step) => (colour >= 232 ? 8 + (colour - 232) * 10 : step && 55 + step * 40)).join()})`;
}
