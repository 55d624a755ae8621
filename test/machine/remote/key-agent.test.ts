import { expect } from "bun:test";
import { SilenceFault } from "../../../src/machine/remote/fault.ts";
import { blameKeyAgent } from "../../../src/machine/remote/key-agent.ts";
import { Home } from "../../support/home.ts";
import { testWith } from "../../support/needs.ts";

testWith("ssh")("a slow login names the key agent, and stops the redials only if that hangs", async () => {
  await using home = new Home();
  const unix = home.at("agent");
  home.write("config", `Host box\nIdentityAgent ${unix}\n`);
  const ssh = home.program("ssh", `exec ${Bun.which("ssh")} -F "$HOME/config" "$@"`);
  const env = { HOME: home.path, PATH: `${ssh.replace(/\/ssh$/, "")}:/usr/bin:/bin` };
  let onAsked = (_socket) => {};
  using _agent = Bun.listen({ unix, socket: { data: (socket) => onAsked(socket) } });
  const fault = (login, answerMs) =>
    blameKeyAgent(login, "box", env, { slowLoginMs: 0, answerMs }).catch((error) => error);
  const message = expect.stringContaining(`key agent at ${unix}`);
  expect(await fault(new Promise(() => {}), 20)).toMatchObject({ code: "needs_login", message });

  const login = Promise.withResolvers();
  onAsked = (socket) => {
    socket.write(new Uint8Array([0, 0, 0, 5, 12, 0, 0, 0, 0]));
    login.reject(new SilenceFault(40_000));
  };
  expect(await fault(login.promise, 10_000)).toMatchObject({ code: "connecting", message });
});
