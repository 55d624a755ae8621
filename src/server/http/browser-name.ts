type Marks = readonly (readonly [mark: RegExp, name: string])[];

/** Each browser also claims to be those below it, and each system likewise. */
const BROWSERS: Marks = [
  [/Edg\w*\//, "Edge"],
  [/Firefox\/|FxiOS\//, "Firefox"],
  [/Chrome\/|CriOS\//, "Chrome"],
  [/Safari\//, "Safari"],
];
const SYSTEMS: Marks = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/Macintosh/, "macOS"],
  [/Windows/, "Windows"],
  [/Linux/, "Linux"],
];

/** A name for a device that the person did not name, such as "Firefox on Linux". */
export function browserName(userAgent = ""): string {
  const [browser = "Browser", system] = [BROWSERS, SYSTEMS].map(
    (marks) => marks.find(([mark]) => mark.test(userAgent))?.[1],
  );
  return system ? `${browser} on ${system}` : browser;
}
