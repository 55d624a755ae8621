import type { Config } from "../../config/schema.ts";
import type { ControlApi, Probe } from "../../listener/control/contract.ts";
import { directIfLoopback } from "../../machine/local/no-proxy.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { brief } from "../../protocol/text.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

/** Tailscale gets a name's certificate during the first request for it. */
const DEADLINE_MS = 15_000;
const CERTIFICATE_FAULT = /CERT|UNABLE_TO_VERIFY|SELF_SIGNED/;

/** Requests a path that only this listener knows, going through the proxy as a phone would. */
export async function checkOrigin({ origin, port }: Config["window"], control: ControlApi): Promise<Finding[]> {
  if (!origin) return [];
  const over = new AbortController();
  try {
    for await (const probe of control.window.probe({}, over.signal)) {
      if (port !== undefined && port !== probe.port) {
        const detail = `window.port is ${port}, but the window is still on port ${probe.port}`;
        return [fail("origin", detail, "run `ovvi window`, or restart the listener")];
      }
      const finding = await probeThroughProxy(origin, probe);
      if (finding.status !== "ok" || port !== undefined) return [finding];
      const fix = `add \`port = ${probe.port}\` under [window] in the config`;
      return [warn("origin", `${finding.detail}, but on a port that ovvi may change`, fix)];
    }
    throw new Error("the listener stopped");
  } catch (error) {
    return [
      fail("origin", `${origin} was not checked: ${messageOf(error)}`, "put that right, or restart the listener"),
    ];
  } finally {
    over.abort();
  }
}

async function probeThroughProxy(origin: string, probe: Probe, tls = { rejectUnauthorized: true }): Promise<Finding> {
  const { port, path, proof } = probe;
  const target = `http://127.0.0.1:${port}`;
  const signal = AbortSignal.timeout(DEADLINE_MS);
  let [status, body] = [0, ""];
  try {
    const response = await fetch(origin + path, { redirect: "manual", signal, tls, ...directIfLoopback(origin) });
    [status, body] = [response.status, await response.text()];
  } catch (error) {
    if (!tls.rejectUnauthorized || !CERTIFICATE_FAULT.test(codeOf(error) ?? "")) {
      const cause = signal.aborted ? "no answer in time" : (codeOf(error) ?? messageOf(error));
      return fail("origin", `${origin} cannot be reached (${cause})`, `start a proxy there that leads to ${target}`);
    }
    // The path is useless to an eavesdropper, so the other checks can run without a trusted certificate.
    const rest = await probeThroughProxy(origin, probe, { rejectUnauthorized: false });
    if (rest.status !== "ok") return rest;
    const fix = "renew it, or have each device trust its authority; NODE_EXTRA_CA_CERTS=<file> makes doctor trust one";
    return warn("origin", `${rest.detail}, but its certificate is not trusted (${codeOf(error)})`, fix);
  }
  if (!body.startsWith(`${proof} `)) {
    const detail = `${origin} answers with status ${status}, and not from this listener`;
    return fail("origin", detail, `make the proxy lead to ${target}, for every path`);
  }
  const host = body.slice(proof.length + 1);
  if (host !== new URL(origin).host) {
    return fail("origin", `the proxy changes Host to ${brief(host, 100)}`, "make it pass the Host header on unchanged");
  }
  if ((await firstMessage(origin, path, tls, signal)) !== proof) {
    const fix = "make the proxy pass WebSockets on, with their Origin header unchanged";
    return fail("origin", `${origin} leads to this listener, but a WebSocket does not get through`, fix);
  }
  return ok("origin", `${origin} leads to this listener, with WebSockets`);
}

function firstMessage(origin: string, path: string, tls: Bun.TLSOptions, signal: AbortSignal): Promise<unknown> {
  const socket = new WebSocket(origin.replace(/^http/, "ws") + path, { headers: { Origin: origin }, tls });
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => resolve(data);
    socket.onclose = socket.onerror = signal.onabort = () => resolve(undefined);
  }).finally(() => socket.terminate());
}
