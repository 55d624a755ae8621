import type { Home } from "../../test/support/home.ts";
import { until } from "../../test/support/wait.ts";
import { WebDriver } from "./webdriver.ts";

interface Browser {
  /** The programs that it needs on the PATH, each by any of its names. */
  needs: string[][];
  /** Takes the paths of those programs. */
  launch(home: Home, programs: string[]): Promise<WebDriver>;
}

/** No updates, telemetry or other connections of Firefox's own. */
const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.safebrowsing.update.enabled": false,
  "browser.search.update": false,
  "browser.topsites.contile.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
};

function freePort(): number {
  using server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return server.port;
}

export const BROWSERS: Record<string, Browser> = {
  firefox: {
    needs: [["geckodriver"], ["firefox-esr", "firefox"]],
    launch(home, [driver = "", binary]) {
      const port = freePort();
      // Without the first, a released Firefox ignores the setting of its settings server.
      const env = { MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1", TMPDIR: home.path };
      home.spawn([driver, "--host=127.0.0.1", `--port=${port}`, "--websocket-port=0"], { env });
      return WebDriver.connect(port, { "moz:firefoxOptions": { binary, args: ["-headless"], prefs: QUIET_FIREFOX } });
    },
  },
  webkit: {
    needs: [["WebKitWebDriver"], ["Xvfb"]],
    async launch(home, [driver = "", xvfb = ""]) {
      const screen = home.spawn([xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]);
      const display = await until(() => screen.stdout.trim(), "Xvfb");
      const port = freePort();
      home.spawn([driver, "--host=127.0.0.1", `--port=${port}`], { env: { DISPLAY: `:${display}` } });
      // The driver starts the MiniBrowser that it was built with.
      return WebDriver.connect(port, {});
    },
  },
};
