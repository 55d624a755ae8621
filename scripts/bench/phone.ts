import "../../test/support/release.ts";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { startCaddy } from "../../test/support/caddy.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { pair } from "../../test/support/paired-window.ts";
import { until } from "../../test/support/wait.ts";
import { drawn } from "./paint.ts";
import type { Report } from "./report.ts";
import { slowProxy } from "./slow-proxy.ts";

/** Long beside the browser's own work, so that requests which do not wait for each other travel together. */
const ROUND_TRIP_MS = 600;
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const PERMISSION = { hook_event_name: "PermissionRequest", session_id: "one" };
const tool = (tool_name: string, tool_input: object) => ({ ...PERMISSION, tool_name, tool_input });
const PLAN = "# Plan\n\n1. Add the **column**.\n2. Fill it.\n";
/** Each kind of item, and what is on the page once it is drawn in full. */
const ITEMS = [
  { name: "a question", args: ["ask", "Ship **it**?"], mark: ".item-text strong" },
  { name: "a command", event: tool("Bash", { command: "npm test" }), mark: ".decision" },
  { name: "a plan", event: tool("ExitPlanMode", { plan: PLAN }), mark: "li strong" },
  {
    name: "an edit",
    event: tool("Edit", { file_path: "/shop/cart.ts", old_string: "let sum = 1;", new_string: "let sum = 2;" }),
    mark: ".word",
  },
];

export async function phone(report: Report): Promise<void> {
  if (!hasChromium || !Bun.which("caddy")) return report.tell("a phone", "measured only with Chromium and Caddy");
  await using home = new Home();
  const caddy = await startCaddy(home);
  home.config(caddy.settings);
  await home.serve();
  const { credential } = await pair(home, { device: "phone", scope: "answer" });
  using proxy = await slowProxy(caddy.httpsPort, ROUND_TRIP_MS);
  // Chromium caches nothing from a certificate whose fault it only overlooks.
  const issuer = new X509Certificate(readFileSync(caddy.authority.replace(/root\.crt$/, "intermediate.crt")));
  const key = Bun.SHA256.hash(issuer.publicKey.export({ type: "spki", format: "der" }), "base64");
  await using browser = new Chromium([`--ignore-certificate-errors-spki-list=${key}`]);
  const origins = [{ origin: caddy.origin, localStorage: [{ name: "ovvi.credential", value: credential }] }];
  const options = { ...PHONE, proxy: { server: proxy.address }, storageState: { cookies: [], origins } };
  const open = async (): Promise<{ id: string }[]> => (await home.ovvi(["inbox", "--json"])).json.pending;

  for (const { name, args = ["hook", "claude"], event, mark } of ITEMS) {
    const stdin = Buffer.from(JSON.stringify({ cwd: home.path, ...event }));
    await using asker = Bun.spawn([OVVI, ...args], { env: home.env, cwd: home.path, stdin, stderr: "ignore" });
    const { id } = await until(async () => (await open())[0], name);
    const context = (await browser.page(home, options)).context();

    async function visit(): Promise<{ trips: number; drawnKb: number }> {
      const page = await context.newPage();
      proxy.cut();
      await page.goto(`${caddy.origin}/#item=${id}`, { waitUntil: "commit" });
      const { trips, bytes } = proxy.by(
        await page.evaluate(drawn(`document.querySelector('[data-item="${id}"] ${mark}')`)),
      );
      await page.locator(`[data-item="${id}"][aria-disabled="false"]`).waitFor();
      await page.close();
      return { trips, drawnKb: bytes / 1000 };
    }
    const [cold, warm] = [await visit(), await visit()];
    const rest = `${cold.trips} round trips`;
    report.atMost(`${name}, on the wire with a cold cache`, cold.drawnKb, 150, " KB", rest);
    report.atMost(`${name}, round trips with a warm cache`, warm.trips, 5, "");
    await context.close();
    // A question whose caller is killed stays in Home as missed, and would be on the next item's page.
    if (event) asker.kill();
    else await home.ovvi(["answer", id, "yes"]);
    await asker.exited;
    await until(async () => (await open()).length === 0, "no open item");
  }
}
