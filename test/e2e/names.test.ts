import { expect, test } from "bun:test";
import { hookedAgent } from "../support/hooked-agent.ts";
import { Laptop } from "../support/laptop.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

test("an agent of another machine has one name in a window, a banner, `ovvi agents` and `ovvi inbox`", async () => {
  await using laptop = new Laptop();
  const [host] = await Promise.all([viaHost(laptop), laptop.listen()]);
  await laptop.add("box", host.via);
  new Repository(host, "shop").commit({ "src/a.ts": "" });
  const agent = await hookedAgent(host, host.at("shop/src"), "Fix it");
  const { api, world } = await PairedWindow.open(laptop);
  const { id } = await until(() => world.agents.find(({ repository }) => repository === "shop"));
  await api.agents.rename({ id, title: "Retries" });
  await until(() => world.agents[0].title === "Retries");
  expect(host.list(".cache/ovvi/agents").filter((file) => file.endsWith(".name"))).toHaveLength(1);

  await agent.finishes("**All** done.");
  await until(() => laptop.read("notified"));
  expect(laptop.read("notified")).toBe('"Retries" finished|All done.|shop · main · claude on box\n');
  expect((await laptop.ovvi(["agents"])).stdout).toMatch(/ Retries +shop · main +claude on box +All done\.\n/);
  await agent.ovvi("--detach", "ask", "Ship?");
  await until(() => world.pending.length > 0);
  const { stdout } = await laptop.ovvi(["inbox"]);
  expect(stdout).toContain('shop · main · claude on box  "Retries" finished\n');
  expect(stdout).toContain("Retries · shop · main · claude on box asks:\n");
});
