import type { Variant, When } from "../config/schema.ts";

export type DesktopVariant = Variant & { runForText?: string[] };

/** A Mac's programs need no display variable, so a test or a trial has to say that it wants none of them. */
const MACOS: When = { os: ["macos"], nenv: ["OVVI_NO_DESKTOP"] };
/** A systemd service gets neither variable, and needs neither, as WSL then finds its own socket under /run/WSL. */
const WSL_SIGNS: When[] = [{ env: ["WSL_DISTRO_NAME", "WSL_INTEROP"] }, { file: ["/run/WSL"] }];
const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];

function onWsl(program: string, variant: Variant): Variant[] {
  return WSL_SIGNS.map((sign) => ({ ...variant, when: { ...sign, os: ["linux"], binary: [program] } }));
}

const CLIPBOARDS: DesktopVariant[] = [
  // launchd sets no locale, and pbcopy then reads its input as Mac Roman.
  { when: MACOS, run: ["pbcopy"], env: { LC_ALL: "en_US.UTF-8" } },
  // clip.exe would read UTF-8 in the console's code page.
  ...onWsl("powershell.exe", {
    run: [
      ...POWERSHELL,
      "[Console]::InputEncoding = [Text.Encoding]::UTF8; Set-Clipboard -Value ([Console]::In.ReadToEnd())",
    ],
  }),
  {
    when: { binary: ["wl-copy"], env: ["WAYLAND_DISPLAY"] },
    run: ["wl-copy"],
    // Without a type, wl-copy takes some text for an image or for binary data, which then pastes as nothing.
    runForText: ["wl-copy", "--type", "text/plain;charset=utf-8"],
  },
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
  ...onWsl("powershell.exe", {
    run: [...POWERSHELL, WINDOWS_TOAST],
    env: {
      OVVI_TITLE: "{title}",
      OVVI_BODY: "{body}",
      OVVI_SOURCE: "{source}",
      WSLENV: "OVVI_TITLE:OVVI_BODY:OVVI_SOURCE",
    },
  }),
  {
    when: { binary: ["notify-send"], env: ["DBUS_SESSION_BUS_ADDRESS", "WAYLAND_DISPLAY", "DISPLAY"] },
    run: [...NOTIFY_SEND, ...NOTIFY_SEND_TEXT],
    // notify-send 0.8.1 keeps the id in its output buffer until the notification closes.
    clickable: ["stdbuf", "-oL", ...NOTIFY_SEND, "--print-id", "--action=default=Show", ...NOTIFY_SEND_TEXT],
    // With no locale, notify-send refuses text outside ASCII.
    env: { CHARSET: "UTF-8" },
  },
];

/** Each program prints the word "dark" when the desktop's theme is dark. */
const APPEARANCES: Variant[] = [
  { when: MACOS, run: ["defaults", "read", "-g", "AppleInterfaceStyle"] },
  {
    when: { binary: ["gsettings"], env: ["WAYLAND_DISPLAY", "DISPLAY"] },
    run: ["gsettings", "get", "org.gnome.desktop.interface", "color-scheme"],
  },
];

/** Each opens the window by the private HTML file `{file}` or the address `{url}`. Neither holds the pairing code. */
const BROWSERS: Variant[] = [
  // `open` would start whatever edits HTML files. This hands the address in the file to the default browser.
  { when: MACOS, run: ["sh", "-c", `sed 's/.*;url=\\(.*\\)">$/open location "\\1"/' "$0" | osascript`, "{file}"] },
  // A browser on Windows does not run as this Linux user, so the listener would refuse it at `{url}`.
  ...onWsl("explorer.exe", { run: ["sh", "-c", 'explorer.exe "$(wslpath -w "$0")" || true', "{file}"] }),
  ...onWsl("wslview", { run: ["wslview", "{file}"] }),
  // A snap cannot read a file in a hidden folder.
  { when: { binary: ["xdg-open"], env: ["WAYLAND_DISPLAY", "DISPLAY"] }, run: ["xdg-open", "{url}"] },
];

export const BUILT_IN = { browser: BROWSERS, clipboard: CLIPBOARDS, notifier: NOTIFIERS, appearance: APPEARANCES };
export type DesktopJob = keyof typeof BUILT_IN;

/** Escapes a body for notify-send, which undoes backslash escapes and hands the rest to a daemon that reads markup. */
export function notifySendMarkup(text: string): string {
  return text.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
