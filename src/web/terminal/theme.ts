import type { ITheme } from "@xterm/xterm";

const NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

const LIGHT = [
  "#24262b #c42b3a #1c7c3c #8a6400 #235fd0 #9140b8 #0f7685 #b9bcc4",
  "#686c76 #dc3d4b #22954a #a67a00 #3b78ee #ab57d4 #1590a3 #f2f3f5",
];
const DARK = [
  "#32343b #f2747f #6fcf8b #e6c06a #74a7ff #cc93ee #62c8d6 #c9ccd3",
  "#80848f #ff919a #8be3a4 #f5d488 #95bcff #deaefa #83dde9 #f5f6f8",
];

/** Returns the eight plain colours, and then the eight bright ones. */
export function terminalColours(dark: boolean): string[] {
  return (dark ? DARK : LIGHT).flatMap((row) => row.split(" "));
}

export function terminalTheme(dark: boolean): ITheme {
  const [plain = [], bright = []] = (dark ? DARK : LIGHT).map((row) => row.split(" "));
  const colours = NAMES.flatMap((name, at) => [
    [name, plain[at]],
    [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, bright[at]],
  ]);
  const [background, foreground] = dark ? ["#1b1c20", "#e4e5e9"] : ["#ffffff", "#1d1e22"];
  return {
    ...Object.fromEntries(colours),
    background,
    foreground,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: dark ? "#35507f" : "#c4d8ff",
  };
}
