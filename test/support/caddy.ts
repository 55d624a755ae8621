import type { Home } from "./home.ts";
import { testWith } from "./needs.ts";
import { freePort } from "./port.ts";
import { until } from "./wait.ts";

export const testWithCaddy = testWith("caddy");

/**
 * Real Caddy on loopback, with a certificate of its own authority, in front of the window's `port`. `settings` is the
 * `[window]` table for the listener's config. A browser needs `ignoreHTTPSErrors`; other clients can trust `ca`, or
 * the file `authority`. `directives` go inside `reverse_proxy`.
 */
export async function startCaddy(home: Home, { port = freePort(), directives = "" } = {}) {
  const httpsPort = freePort();
  const origin = `https://localhost:${httpsPort}`;
  const folder = `caddy-${httpsPort}`;
  const file = home.write(
    `${folder}/Caddyfile`,
    `{
  admin off
  skip_install_trust
  auto_https disable_redirects
  storage file_system ${home.at(folder)}
  servers {
    protocols h1 h2
  }
}
${origin} {
  bind 127.0.0.1
  tls internal
  reverse_proxy 127.0.0.1:${port} {
    ${directives}
  }
}
`,
  );
  const caddy = home.spawn(["caddy", "run", "--config", file, "--adapter", "caddyfile"]);
  home.defer(() => caddy.stop("SIGKILL"));
  await until(() => caddy.stderr.includes("certificate obtained") || caddy.child.exitCode !== null, "Caddy");
  if (caddy.child.exitCode !== null) throw new Error(`Caddy ended: ${(await caddy.done).stderr}`);
  const root = `${folder}/pki/authorities/local/root.crt`;
  const ca = home.read(root);
  await until(() => fetch(origin, { tls: { ca } }), "Caddy's certificate");
  const settings = `[window]\nport = ${port}\norigin = "${origin}"\n`;
  return { origin, port, httpsPort, settings, ca, authority: home.at(root), process: caddy };
}
