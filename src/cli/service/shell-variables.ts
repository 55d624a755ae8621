import { resolve } from "node:path";
import type { Environment } from "../../protocol/paths.ts";

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
const CERTIFICATE_FILES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];
const CERTIFICATE_SETTINGS = ["SSL_CERT_DIR", "NODE_USE_SYSTEM_CA"];

/** What a shell's profile sets and a service needs. `session` has the variables that the supervisor gives anyway. */
export function shellVariables(env: Environment, session: Environment): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const name of [...PROXIES, ...CERTIFICATE_SETTINGS]) if (env[name]) variables[name] = env[name];
  for (const name of CERTIFICATE_FILES) if (env[name]) variables[name] = resolve(env[name]);
  const agent = env.SSH_AUTH_SOCK;
  // Under another name, so that the session's own agent is still known when this one is gone.
  if (agent && agent !== session.SSH_AUTH_SOCK && !agent.includes("/com.apple.launchd."))
    variables.OVVI_SSH_AUTH_SOCK = resolve(agent);
  return variables;
}

/** A proxy's address can hold one. */
export function holdsPassword(env: Environment): boolean {
  return PROXIES.some((name) => env[name]?.includes("@"));
}
