import { expect } from "bun:test";
import { Laptop } from "../support/laptop.ts";
import { testWith } from "../support/needs.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { sshHost } from "../support/ssh.ts";
import { startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const test = testWith("ssh", "sshd", "ssh-keygen", "tmux");

test("a tmux over SSH is listed, typed in, switched to and named", async () => {
  await using laptop = new Laptop();
  const host = await sshHost(laptop, "devbox");
  const tmux = await startTmux(host);
  await tmux.run("new-window", "-d", "-t", "work:3", "-n", "retries", "sh");
  await tmux.attach();
  await laptop.listen();
  await laptop.add("devbox");
  await laptop.connected("devbox", 1);
  await host.ovvi(["notify", "Done"], { env: { ...tmux.inPane("%1"), CLAUDECODE: "1" } });
  expect(laptop.read("notified")).toBe("Done||claude on devbox · work:3 retries\n");

  const window = await PairedWindow.open(laptop);
  const [local, devbox] = window.world.machines;
  expect(local.sessions).toEqual(["desk"]);
  const at = { machine: devbox.id, session: devbox.sessions[0], pane: "%1" };
  expect(window.panes(at)[1]).toMatchObject({ id: "%1", keepsSize: true, focusIn: "tmux" });
  const isShown = async (pane: string) =>
    (await host.ovvi(["status", "--json"], { env: tmux.inPane(pane) })).json.shown;
  await window.see({ panes: [at] });
  await until(() => isShown("%1"), "status to say that the pane is shown");
  expect(await isShown("%0")).toBe(false);
  const terminal = window.terminal(at, { control: true });
  terminal.send({ text: "echo é$((6 * 7))\r" });
  await until(() => terminal.output.includes("é42"), "the echo");
  await window.api.terminal.focus({ at });
  await window.close();
  const clients = () => tmux.run("list-clients", "-F", "#{client_control_mode} #{pane_id}");
  await until(async () => (await clients()) === "0 %1", "only the person's client, at that pane");
});
