import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { type Home, ROOT } from "./home.ts";
import { until } from "./wait.ts";

/** Runs what `bun run dev` does, in a copy of the checkout that may be edited. */
export async function startDevLoop(home: Home) {
  for (const name of ["src", "scripts", "test/support/release.ts", "package.json", "tsconfig.json"])
    cpSync(`${ROOT}/${name}`, home.at(`checkout/${name}`), { recursive: true });
  symlinkSync(`${ROOT}/node_modules`, home.at("checkout/node_modules"));
  const argv = [process.execPath, "--preload", "./test/support/release.ts", "scripts/dev/main.ts"];
  const loop = home.spawn(argv, { cwd: home.at("checkout") });
  const printed = () => /(http:\S+#code=\w+).*?(\/\S+)\/bin\/ovvi/s.exec(loop.stdout);
  const [, url, privateHome] = await until(printed, "the window's address", 60_000);
  const append = (file: string, line: string) => appendFileSync(home.at(`checkout/src/${file}`), `${line}\n`);
  return { loop, url, privateHome, append };
}
