import { expect } from "bun:test";
import { appendFileSync, symlinkSync } from "node:fs";
import { appearsInFrame, Chromium, testWithChromium } from "../support/browser.ts";
import { Home, OVVI, ROOT } from "../support/home.ts";

const browser = Chromium.forFile();

testWithChromium("docs/plugins.md leads from nothing to a working plugin", async () => {
  await using home = new Home();
  home.write(".local/bin/.keep", "");
  symlinkSync(OVVI, home.at(".local/bin/ovvi"));
  await home.serve();
  const page = await browser.window(home);

  const [, guide] = (await Bun.file(`${ROOT}/docs/plugins.md`).text()).split(/^## /m);
  const steps = [...guide.matchAll(/(?:`([\w/.]+)`)?:\n\n```(\w+)\n(.*?)```/gs)].map(([, file, language, text]) =>
    language === "sh" ? text : `cat > ${file} <<'END'\n${text}END\n`,
  );
  expect(steps).toHaveLength(4);
  const followed = await home.run(["sh", "-ec", steps.join("")]);
  expect([followed.code, followed.stderr]).toEqual([0, ""]);

  const shown = page.frameLocator("iframe").locator("pre");
  await shown.getByText("[ ] write the tests").waitFor();
  appendFileSync(home.at("today.todo"), "[ ] ship\n");
  await shown.getByText("[ ] ship").waitFor();
  expect(await shown.textContent()).toBe("[ ] write the tests\n[ ] ship");
});

testWithChromium("the template shows its folder, and passes the type checker", async () => {
  await using home = await Home.serving();
  const page = await browser.window(home);
  home.write("project/<b>notes.txt", "");
  const { folder } = (await home.ovvi(["plugins", "new", "My List", "--json"])).json;
  expect((await home.ovvi(["open", "my-list", "project"])).code).toBe(0);
  await appearsInFrame(page.frameLocator("iframe").getByRole("button", { name: "<b>notes.txt" }));

  const checked = await home.run([process.execPath, `${ROOT}/node_modules/.bin/tsc`, "-p", folder]);
  expect([checked.code, checked.stdout]).toEqual([0, ""]);
});
