import type { Variant, When } from "../config/schema.ts";

const MACOS: When = { os: ["macos"] };
const WSL: When = { os: ["linux"], env: ["WSL_DISTRO_NAME", "WSL_INTEROP"], binary: ["powershell.exe"] };
const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];

const CLIPBOARDS: Variant[] = [
  // launchd sets no locale, and pbcopy then reads its input as Mac Roman.
  { when: MACOS, run: ["pbcopy"], env: { LC_ALL: "en_US.UTF-8" } },
  // clip.exe would read UTF-8 in the console's code page.
  {
    when: WSL,
    run: [
      ...POWERSHELL,
      "[Console]::InputEncoding = [Text.Encoding]::UTF8; Set-Clipboard -Value ([Console]::In.ReadToEnd())",
    ],
  },
  { when: { binary: ["wl-copy"], env: ["WAYLAND_DISPLAY"] }, run: ["wl-copy"] },
  { when: { binary: ["xclip"], env: ["DISPLAY"] }, run: ["xclip", "-selection", "clipboard", "-in"] },
  { when: { binary: ["xsel"], env: ["DISPLAY"] }, run: ["xsel", "--clipboard", "--input"] },
];

/** The text comes in through the environment, so PowerShell never parses it. */
const WINDOWS_TOAST = [
  "$ErrorActionPreference = 'Stop'",
  "$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$x = $m::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText04)",
  "$t = $x.GetElementsByTagName('text')",
  "$t.Item(0).InnerText = $env:OVVI_TITLE",
  "$t.Item(1).InnerText = [string]$env:OVVI_BODY",
  "$t.Item(2).InnerText = $env:OVVI_SOURCE",
  "$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  "$m::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($x))",
].join("; ");

const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv) subtitle (item 3 of argv)",
  "end run",
];

const NOTIFY_SEND = ["notify-send", "--app-name=ovvi"];
const NOTIFY_SEND_TEXT = ["--", "{title}", "{markup}"];

const NOTIFIERS: Variant[] = [
  {
    when: MACOS,
    run: ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", "{title}", "{body}", "{source}"],
  },
  {
    when: WSL,
    run: [...POWERSHELL, WINDOWS_TOAST],
    env: {
      OVVI_TITLE: "{title}",
      OVVI_BODY: "{body}",
      OVVI_SOURCE: "{source}",
      WSLENV: "OVVI_TITLE:OVVI_BODY:OVVI_SOURCE",
    },
  },
  {
    when: { binary: ["notify-send"], env: ["DBUS_SESSION_BUS_ADDRESS", "WAYLAND_DISPLAY", "DISPLAY"] },
    run: [...NOTIFY_SEND, ...NOTIFY_SEND_TEXT],
    // notify-send 0.8.1 keeps the id in its output buffer until the notification closes.
    clickable: ["stdbuf", "-oL", ...NOTIFY_SEND, "--print-id", "--action=default=Show", ...NOTIFY_SEND_TEXT],
    // With no locale it refuses text outside ASCII.
    env: { CHARSET: "UTF-8" },
  },
];

/** Each prints the word "dark" when the desktop is. */
const APPEARANCES: Variant[] = [
  { when: MACOS, run: ["defaults", "read", "-g", "AppleInterfaceStyle"] },
  {
    when: { binary: ["gsettings"], env: ["WAYLAND_DISPLAY", "DISPLAY"] },
    run: ["gsettings", "get", "org.gnome.desktop.interface", "color-scheme"],
  },
];

/** Each opens a local HTML file. */
const BROWSERS: Variant[] = [
  { when: MACOS, run: ["open", "{file}"] },
  {
    when: { ...WSL, binary: ["explorer.exe"] },
    run: ["sh", "-c", 'explorer.exe "$(wslpath -w "$0")" || true', "{file}"],
  },
  { when: { binary: ["xdg-open"], env: ["WAYLAND_DISPLAY", "DISPLAY"] }, run: ["xdg-open", "{file}"] },
];

export const BUILT_IN = { browser: BROWSERS, clipboard: CLIPBOARDS, notifier: NOTIFIERS, appearance: APPEARANCES };
export type DesktopJob = keyof typeof BUILT_IN;

/** A body for notify-send, which undoes backslash escapes and hands the rest to a daemon that reads markup. */
export function notifySendMarkup(text: string): string {
  return text.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
