import { Duplex, PassThrough } from "node:stream";
import { connect } from "node:tls";
import { onAbort } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import type { LoopbackPort } from "../machine/ports.ts";

/** Connects to a machine's port until `signal` aborts. The stream takes bytes at once, which saves a round trip. */
export function tunnel(machine: Machine, address: LoopbackPort, signal: AbortSignal): Duplex {
  const input = new PassThrough();
  const output = machine.ports.connect(address, signal, input)[Symbol.asyncIterator]();
  const connection = new Duplex({
    write: (bytes, _encoding, done) => void input.write(bytes, done),
    final: (done) => void input.end(done),
    read() {
      output.next().then(
        ({ done, value }) => this.push(done ? null : value),
        (error: Error) => this.destroy(error),
      );
    },
    destroy(error, done) {
      input.destroy();
      // A generator that is paused at a `yield` would never see the signal.
      void output.return?.().catch(() => {});
      done(error);
    },
  });
  // A reader that is still attached gets the error. An error after that must not end the process.
  connection.on("error", () => {});
  onAbort(signal, () => connection.destroy());
  return connection;
}

/** No certificate is checked: a development server signs its own, and the bytes cross only loopback and the link. */
export function secured(socket: Duplex, hostname: string): Duplex {
  const servername = hostname.endsWith("localhost") ? hostname : undefined;
  const connection = connect({ socket, servername, rejectUnauthorized: false, ALPNProtocols: ["http/1.1"] });
  socket.on("error", (error) => connection.destroy(error));
  return connection.on("error", () => {});
}
