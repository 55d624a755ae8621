/** A spreadsheet's cells and a document's words come with a picture of themselves, and are meant as text. */
export function pastedFiles({ clipboardData: data }: ClipboardEvent): File[] {
  const isRichText = data?.types.includes("text/html") && data.getData("text/plain") !== "";
  return data && !isRichText ? [...data.files] : [];
}

/** Reads the clipboard's images for Ctrl+Shift+V, whose event has only text. The browser may ask the person first. */
export async function clipboardImages(): Promise<File[]> {
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes("image/png"));
  return Promise.all(items.map(async (item) => new File([await item.getType("image/png")], "image.png")));
}

export function dragsFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** A browser lists a dropped folder as a file, which then cannot be read. */
export function dropped(event: DragEvent): { files: File[]; hasFolder: boolean } {
  const items = [...(event.dataTransfer?.items ?? [])];
  const others = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
  return { files: others.flatMap((item) => item.getAsFile() ?? []), hasFolder: others.length < items.length };
}

export function pickFiles(picked: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => picked([...(input.files ?? [])]));
  for (const event of ["change", "cancel"]) input.addEventListener(event, () => input.remove());
  // Safari on a phone fires no events on an input that is not in the page.
  document.body.append(input);
  input.click();
}

/** A browser leaves the page for a file that is dropped where nothing takes it. */
export function refuseStrayDrop(event: DragEvent): void {
  if (event.defaultPrevented || !event.dataTransfer || !dragsFiles(event)) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
}
