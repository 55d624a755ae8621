import { tmpdir } from "node:os";
import { messageOf } from "../../src/protocol/errors.ts";
import { Home } from "../../test/support/home.ts";
import { BROWSERS } from "./launch.ts";
import { tour } from "./tour.ts";

async function runIn(name: string): Promise<void> {
  const chosen = BROWSERS[name];
  if (!chosen) throw new Error(`no such browser; choose from ${Object.keys(BROWSERS).join(", ")}`);
  const programs = chosen.needs.map((names) => names.map((program) => Bun.which(program)).find(Boolean) ?? "");
  const missing = chosen.needs.filter((_, at) => !programs[at]).map((names) => names.join(" or "));
  if (missing.length > 0) throw new Error(`not on the PATH: ${missing.join(", ")}`);

  await using home = new Home();
  const browser = await chosen.launch(home, programs);
  home.defer(() => browser.quit());
  for (const [step, run] of Object.entries(await tour(home, browser))) {
    try {
      await run();
      console.log(`ok     ${name} ${step}`);
    } catch (error) {
      const picture = `${tmpdir()}/ovvi-${name}.png`;
      await Bun.write(picture, await browser.screenshot());
      throw new Error(`${step}: ${messageOf(error)} (see ${picture})`);
    }
  }
}

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(BROWSERS)) {
  await runIn(name).catch((error: unknown) => {
    console.error(`FAILED ${name}: ${messageOf(error)}`);
    process.exitCode = 1;
  });
}
