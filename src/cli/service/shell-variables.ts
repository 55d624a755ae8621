import { resolve } from "node:path";
import type { Environment } from "../../protocol/paths.ts";

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
const CERTIFICATE_FILES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];
const CERTIFICATE_SETTINGS = ["SSL_CERT_DIR", "NODE_USE_SYSTEM_CA"];

/** Picks the shell's variables that a service needs. `session` has the ones that the supervisor sets anyway. */
export function shellVariables(env: Environment, session: Environment): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const name of [...PROXIES, ...CERTIFICATE_SETTINGS]) if (env[name]) variables[name] = env[name];
  for (const name of CERTIFICATE_FILES) if (env[name]) variables[name] = resolve(env[name]);
  const agent = env.SSH_AUTH_SOCK;
  // The socket is saved under another name, so that the session's key agent is still known when the shell's is gone.
  if (agent && agent !== session.SSH_AUTH_SOCK && !agent.includes("/com.apple.launchd."))
    variables.OVVI_SSH_AUTH_SOCK = resolve(agent);
  return variables;
}

/** Whether a proxy's address contains a password. */
export function holdsPassword(env: Environment): boolean {
  return PROXIES.some((name) => env[name]?.includes("@"));
}

/** Hides each proxy's user name along with its password, because a token can stand in either place. */
export function withoutPasswords(env: Environment): Environment {
  const hidden = PROXIES.map((name) => [name, env[name]?.replace(/^(\w+:\/\/)?.*@/s, "$1***@")]);
  return { ...env, ...Object.fromEntries(hidden) };
}
