import DOMPurify from "dompurify";
import { isFileLine } from "../../text/file-line.ts";
import { TAGS } from "./tags.ts";

const ATTRIBUTES = `align alt colspan data-alert data-footnote data-language data-literal data-maths data-task dir height
  href id name open rowspan src start title value width`;

/** Whether relative paths can be resolved, for images and for links. */
export interface ResolvablePaths {
  images: boolean;
  links: boolean;
}

/**
 * The page's origin holds its credential, so only inert markup passes. Nothing in the result loads by itself or has an
 * id: an anchor becomes `data-anchor`, and a path that can be resolved becomes `data-path`.
 */
export function sanitise(html: string, paths: ResolvablePaths): DocumentFragment {
  // The fragment belongs to a document that loads nothing, until it is put into the page.
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: ATTRIBUTES.split(/\s+/),
    // A formula is not an address, though it may have a colon.
    ADD_URI_SAFE_ATTR: ["data-maths"],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return new DocumentFragment();
  for (const element of fragment.querySelectorAll<HTMLElement>("[id], [name]")) {
    element.dataset.anchor = element.id || (element.getAttribute("name") ?? "");
    for (const name of ["id", "name"]) element.removeAttribute(name);
  }
  for (const image of fragment.querySelectorAll("img")) tameImage(image, paths.images);
  for (const link of fragment.querySelectorAll<HTMLAnchorElement>("a[href]")) tameLink(link, paths.links);
  for (const code of paths.links ? fragment.querySelectorAll("code:not(pre *, a *)") : []) linkIfLine(code);
  for (const task of fragment.querySelectorAll<HTMLElement>("span[data-task]")) {
    Object.assign(task, { role: "checkbox", ariaChecked: String(task.dataset.task === "done"), ariaDisabled: "true" });
  }
  return fragment;
}

function linkIfLine(code: Element): void {
  if (!isFileLine(code.textContent)) return;
  const link = code.ownerDocument.createElement("a");
  link.href = "#";
  link.dataset.path = code.textContent;
  code.replaceWith(link);
  link.append(code);
}

function isPath(address: string): boolean {
  return address !== "" && !URL.canParse(address) && !address.startsWith("//");
}

function tameImage(image: HTMLImageElement, hasFile: boolean): void {
  const source = image.getAttribute("src") ?? "";
  if (source.startsWith("data:image/")) return;
  image.removeAttribute("src");
  if (hasFile && isPath(source)) {
    image.dataset.path = source;
    // The browser shows the alt text if it cannot load the image.
    image.alt ||= source;
    return;
  }
  // Fetching the image would tell its server who reads this text, and when.
  const standIn = image.ownerDocument.createElement(image.closest("a") ? "span" : "a");
  standIn.setAttribute("href", source);
  Object.assign(standIn, { className: "unfetched", title: source, textContent: image.alt || source });
  image.replaceWith(standIn);
}

function tameLink(link: HTMLAnchorElement, hasFile: boolean): void {
  const address = link.getAttribute("href") ?? "";
  const url = URL.parse(address.replace(/^\/\//, "https://"));
  if (url && ["http:", "https:", "mailto:"].includes(url.protocol)) {
    Object.assign(link, { href: url.href, target: "_blank", rel: "noreferrer" });
  } else if (address.startsWith("#") || (hasFile && isPath(address))) {
    link.dataset.path = address;
    link.href = "#";
  } else {
    link.removeAttribute("href");
    if (!link.textContent.includes(address)) link.after(` (${address})`);
  }
}
