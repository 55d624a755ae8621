type NamePatterns = readonly (readonly [mark: RegExp, name: string])[];

/** A browser's user agent also names the browsers below it here, so the first match wins. So it is with systems. */
const BROWSERS: NamePatterns = [
  [/Edg\w*\//, "Edge"],
  [/Firefox\/|FxiOS\//, "Firefox"],
  [/Chrome\/|CriOS\//, "Chrome"],
  [/Safari\//, "Safari"],
];
const SYSTEMS: NamePatterns = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/Macintosh/, "macOS"],
  [/Windows/, "Windows"],
  [/Linux/, "Linux"],
];

/** Returns a name for a device that the person did not name, such as "Firefox on Linux". */
export function browserName(userAgent = ""): string {
  const [browser = "Browser", system] = [BROWSERS, SYSTEMS].map(
    (marks) => marks.find(([mark]) => mark.test(userAgent))?.[1],
  );
  return system ? `${browser} on ${system}` : browser;
}
