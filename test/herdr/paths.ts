export type Env = Record<string, string | undefined>;

export const release = { version: "0.8.2", protocol: 20 };

export type Paths = ReturnType<typeof pathsFor>;

/** Where a session lives. `flag` is the value of `--session`, which outranks the environment. */
export function pathsFor(env: Env, flag?: string) {
  const base = env.XDG_CONFIG_HOME ?? `${env.HOME}/.config`;
  const root = base ? `${base}/herdr` : "herdr";
  const chosen = flag ?? env.HERDR_SESSION;
  const session = chosen && chosen !== "default" ? chosen : undefined;
  const folder = session ? `${root}/sessions/${session}` : root;
  const socket = (flag === undefined && env.HERDR_SOCKET_PATH) || `${folder}/herdr.sock`;
  return {
    root,
    session,
    folder,
    socket,
    streamSocket: `${socket.replace(/\.[^./]*$/, "")}-client.sock`,
    config: env.HERDR_CONFIG_PATH ?? `${root}/config.toml`,
  };
}
