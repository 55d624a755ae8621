/** The elements that hold a text box together with the buttons that send it. */
const FORMS = ".comment, .review-bar, .decision, form, .pending-item";
/** A phone has less height than this, in pixels, once its keyboard is up. */
const LOW = 560;

/**
 * Keeps the page, and the buttons of the box that is typed in, above an on-screen keyboard. Chrome shrinks the page by
 * itself. Safari only covers it, so the part that is left goes to the styles as `--visible-top` and `--visible-height`.
 */
export function avoidKeyboard(): void {
  const viewport = visualViewport;
  if (!viewport) return;
  const { style } = document.documentElement;

  const fit = (): void => {
    // A pinch makes the visible part smaller too, and must not change the layout.
    const covered = viewport.scale < 1.01 && viewport.height < document.documentElement.clientHeight - 1;
    style.setProperty("--visible-top", covered ? `${viewport.offsetTop}px` : null);
    style.setProperty("--visible-height", covered ? `${viewport.height}px` : null);
    document.documentElement.toggleAttribute("data-low", viewport.height * viewport.scale < LOW);
    style.setProperty("--safe-bottom", covered ? "0px" : null);
  };
  function reveal(): void {
    const box = document.activeElement;
    if (!(box instanceof HTMLTextAreaElement) || !matchMedia("(pointer: coarse)").matches) return;
    const form = box.closest(FORMS);
    if (!form) return;
    // The box is scrolled to last, so that it stays in view when there is no room for the buttons too.
    for (const part of [...form.querySelectorAll(".button"), box]) part.scrollIntoView({ block: "nearest" });
  }

  fit();
  viewport.addEventListener("scroll", fit);
  viewport.addEventListener("resize", () => {
    fit();
    if (viewport.scale < 1.01) reveal();
  });
  for (const type of ["focusin", "input"]) addEventListener(type, () => requestAnimationFrame(reveal));
}
