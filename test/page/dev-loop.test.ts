import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { Chromium, testWithChromium } from "../support/browser.ts";
import { startDevLoop } from "../support/dev-loop.ts";
import { Home } from "../support/home.ts";
import { descendantsOf, isAlive } from "../support/process.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();

testWithChromium(
  "`bun run dev` shows its made-up items and each edit, and leaves nothing when it is killed",
  async () => {
    await using home = new Home();
    const { loop, url, privateHome, append } = await startDevLoop(home);
    const page = await browser.page(home);
    await page.goto(url);
    await page.getByText("Home", { exact: true }).first().click();
    for (const text of ["Add a dark mode", "npm run migrate", "follow the system?", "Please review"])
      await page.getByText(text).first().waitFor();
    expect(await page.locator(".home-row").count()).toBe(3);
    const reason = page.getByPlaceholder("Why you deny it");
    await reason.fill("Not yet");

    append("web/chat/chat.tsx", 'import "./new.css";');
    await page.getByText('Could not resolve: "./new.css"').waitFor();
    append("web/chat/new.css", "body { --new: 1 }");
    await until(() => page.evaluate('getComputedStyle(document.body).getPropertyValue("--new")'));
    append("web/shell/app.tsx", 'document.body.classList.add("edited");');
    await page.locator(".edited .app").waitFor();
    await until(async () => (await reason.inputValue()) === "Not yet");
    append("web/shell/app.tsx", "misspelt();");
    await page.getByText("misspelt is not defined").waitFor();
    append("wiring/listener.ts", 'import "./later.ts";');
    await until(() => loop.stderr.includes("./later.ts"));
    await page.getByText("its error is in the terminal").waitFor();
    append("wiring/later.ts", 'console.log("a new listener");');
    await until(() => /a new listener.*is listening/s.test(loop.stdout));

    const started = descendantsOf(loop.pid);
    await loop.stop("SIGKILL");
    await until(() => !started.some(({ pid }) => isAlive(pid)), "its processes to end");
    expect(existsSync(privateHome)).toBe(false);
    expect([...home.list(".cache"), ...home.list(".local"), ...home.list(".config")]).toEqual([]);
  },
  120_000,
);
