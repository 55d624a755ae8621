import { Home, OVVI } from "../../test/support/home.ts";
import { Laptop } from "../../test/support/laptop.ts";
import { pushServer } from "../../test/support/push-server.ts";
import { viaHost } from "../../test/support/ssh.ts";
import type { Report } from "./report.ts";

const ASKS = 8;

/** The slowest, in milliseconds from the start of `ovvi ask` to the push's arrival. */
async function slowestPush(home: Home, phone: ReturnType<typeof pushServer>): Promise<number> {
  const times: number[] = [];
  for (let count = 1; count <= ASKS; count++) {
    const start = performance.now();
    home.spawn([OVVI, "ask", `Question ${count}?`]);
    times.push((await phone.nth(count)).at - start);
  }
  return Math.max(...times);
}

export async function push(report: Report): Promise<void> {
  await using home = new Home();
  const phone = pushServer(home);
  home.config(phone.setting);
  await home.serve();
  report.atMost(`from ask to its push, slowest of ${ASKS}`, await slowestPush(home, phone), 1000, " ms");

  await using laptop = new Laptop();
  await laptop.listen();
  const box = await viaHost(laptop);
  const boxPhone = pushServer(box);
  box.config(`name = "box"\n${boxPhone.setting}`);
  await laptop.add("box", box.via);
  await box.serve();
  process.kill(laptop.listener.pid, "SIGSTOP");
  const ms = await slowestPush(box, boxPhone).finally(() => process.kill(laptop.listener.pid, "SIGCONT"));
  report.atMost("the same just after the laptop fell asleep", ms, 1000, " ms");
}
