import { Running } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";

/** Whether this process may give a host a loopback of its own. A forward to a host that shares ours carries nothing. */
export function hasOwnLoopbacks(): boolean {
  const programs = ["unshare", "nsenter", "ip"].every((program) => Bun.which(program, { PATH: systemPath() }));
  return programs && Bun.spawnSync(["unshare", "--net", "true"]).success;
}

function systemPath(): string {
  return `${process.env.PATH}:/usr/sbin:/sbin`;
}

/** Starts a host's server on a loopback of its own. `through` is the command that runs a program there. */
export async function startLoopback(name: string, ports: number[]): Promise<{ server: Running; through: string }> {
  const serve = [process.execPath, `${import.meta.dir}/echo-server.ts`, name, ...ports.map(String)];
  const server = new Running(["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...serve], {
    env: { PATH: systemPath() },
  });
  await until(() => server.stdout || server.child.exitCode !== null, `the server of ${name}`);
  if (!server.stdout) throw new Error(`the server of ${name} ended: ${(await server.done).stderr}`);
  return { server, through: `nsenter --net --target ${server.pid}` };
}
