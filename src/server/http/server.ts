import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { isElsewhere, LOOPBACK_ADDRESS, type WindowOrigin } from "../../forward/window-origin.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";
import { SEAL_BYTES } from "../../rpc/sealed.ts";
import { serveChannel } from "../../rpc/server.ts";
import type { Device } from "../../store/devices.ts";
import type { NewJournalEntry } from "../../store/journal.ts";
import { answerService } from "../answer/api.ts";
import { windowApi } from "../api/api.ts";
import { windowContract } from "../api/contract.ts";
import type { ServerContext } from "../context.ts";
import { type Admitted, admit, greetingOf } from "./admission.ts";
import { assetReply } from "./asset-reply.ts";
import { PackedAssets } from "./assets.ts";
import { DeviceSockets } from "./device-sockets.ts";
import { type Entrance, Entrances } from "./entrances.ts";
import { ForwardSite, openForwards } from "./forward-site.ts";
import { checkAddress, Refusal, refusalJournal } from "./guard.ts";
import { Handovers } from "./handover.ts";
import { answerOutdatedPage, isOutdatedPage, tellBuild } from "./outdated-page.ts";
import { pageHeaders } from "./page-headers.ts";
import type { Pairing } from "./pairing.ts";
import { Probes } from "./probes.ts";
import type { Site } from "./site.ts";
import { Strangers } from "./strangers.ts";

export interface WindowServer {
  origin: WindowOrigin;
  probes: Probes;
  handovers: Handovers;
  close(): void;
}

export async function serveWindow(
  origin: WindowOrigin,
  pairing: Pairing,
  context: ServerContext,
): Promise<WindowServer> {
  const assets = context.assets ?? (await PackedAssets.open());
  const forwards = openForwards(origin, context);
  const forwardSite = new ForwardSite(forwards, context.ports);
  const entrances = new Entrances(origin, () => context.config().window.origin);
  const probes = new Probes((request) => entrances.of(request).origin);
  const handovers = new Handovers(origin, pairing);
  const journal = refusalJournal(context.record);
  const strangers = new Strangers();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_LINE_BYTES + SEAL_BYTES });
  const deviceSockets = new DeviceSockets(context.store.devices);

  function siteOf(request: IncomingMessage, { grants, uploadGrants }: Entrance): Site | undefined {
    return [forwardSite, grants, uploadGrants, probes, handovers].find((site) => site.claims(request));
  }

  async function route(request: IncomingMessage, response: ServerResponse, { origin }: Entrance): Promise<void> {
    checkAddress(request, origin);
    const asset = await assetReply(assets, request, isElsewhere(origin));
    if (asset) response.writeHead(200, { ...pageHeaders(origin), ...asset.headers }).end(asset.body);
    else if (isOutdatedPage(request)) answerOutdatedPage(request, response);
    else throw new Refusal(404, "there is no such page");
  }

  function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, entrance: Entrance): void {
    checkAddress(request, entrance.origin);
    if (request.url !== "/rpc") throw new Refusal(404, "there is no such socket");
    const greeting = isOutdatedPage(request) ? undefined : greetingOf(request);
    sockets.handleUpgrade(request, socket, head, async (opened) => {
      if (!greeting) return tellBuild(opened, assets.build);
      const open = new AbortController();
      opened.on("close", () => open.abort());
      entrance.retired.addEventListener("abort", () => opened.terminate(), { signal: open.signal });
      try {
        const admitted = await admit(opened, greeting, entrance.origin, pairing);
        strangers.exempt(socket);
        await serveDevice(opened, admitted, entrance);
      } catch (error) {
        // The error for a bad frame quotes it, and a frame can hold what the person typed.
        const cause = codeOf(error) === "bad_frame" ? "it sent a malformed message" : messageOf(error);
        journal(request, `a window lost its socket: ${cause}`);
        opened.close();
      }
    });
  }

  function serveDevice(socket: WebSocket, admitted: Admitted, entrance: Entrance): Promise<void> {
    const { device, channel, hasPaired } = admitted;
    if (hasPaired && isElsewhere(entrance.origin)) context.record(pairingEntry(device));
    deviceSockets.add(socket, admitted);
    const served = { ...context, ...entrance, grants: entrance.grants.of(device), assets, forwards, pairing };
    const full = windowApi(served, assets.build, device);
    const { contract, api } =
      device.scope === "full" ? { contract: windowContract, api: full } : answerService(full, served, assets.build);
    return serveChannel(channel, contract, api);
  }

  function refusalOf(request: IncomingMessage, error: unknown): Refusal {
    const refusal = error instanceof Refusal ? error : new Refusal(500, messageOf(error));
    journal(request, refusal.message);
    return refusal;
  }

  // A missing Host is left to our own check, which journals it. There is no timeout, since an upload can be slow.
  const server = createServer({ requireHostHeader: false, requestTimeout: 0 }, async (request, response) => {
    // A request with no secret is answered at once, so only a forward or a grant stays exempt for long.
    const answered = strangers.exempt(request.socket);
    try {
      const entrance = entrances.of(request);
      const site = siteOf(request, entrance);
      await (site ? site.serve(request, response) : route(request, response, entrance));
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      const { status, message } = refusalOf(request, error);
      response.writeHead(status, { ...pageHeaders(origin), "Content-Type": "text/plain" }).end(`${message}\n`);
    } finally {
      answered();
    }
  });
  server.on("connection", (socket) => strangers.admit(socket));
  server.on("upgrade", async (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    try {
      const entrance = entrances.of(request);
      const site = siteOf(request, entrance);
      if (!site?.upgrade) return upgrade(request, socket, head, entrance);
      await site.upgrade(request, socket, head);
      strangers.exempt(socket);
    } catch (error) {
      const { status } = refusalOf(request, error);
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
    }
  });
  await once(server.listen(origin.port, LOOPBACK_ADDRESS), "listening");
  return {
    origin,
    probes,
    handovers,
    close() {
      for (const socket of sockets.clients) if (socket.readyState === socket.OPEN) socket.terminate();
      entrances.close();
      forwardSite.close();
      server.close();
      server.closeAllConnections();
    },
  };
}

function pairingEntry({ name, scope }: Device): NewJournalEntry {
  const message = `paired ${name} with the scope ${scope}`;
  return { id: null, machine: "window", session: "", pane: "", command: "pair", outcome: "ok", message, ms: 0 };
}
