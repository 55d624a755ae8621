import { ECHO_PATH } from "../../forward/forwards.ts";
import { forwardHost, isElsewhere, type WindowOrigin } from "../../forward/window-origin.ts";

export function pageHeaders(origin: WindowOrigin): Record<string, string> {
  const echo = isElsewhere(origin) ? "" : ` http://${forwardHost(origin, "*")}${ECHO_PATH}`;
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    // xterm.js writes its colours into a style element.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "media-src 'self'",
    "manifest-src 'self'",
    "font-src 'self'",
    "frame-src http: https: blob:",
    `connect-src 'self' ${origin.url.origin.replace(/^http/, "ws")}${echo}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "Content-Security-Policy": policy.join("; "),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
  };
}
