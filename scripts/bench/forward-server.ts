// Sends as many megabytes as a connection's first line asks for, or with 0, echoes: `bun forward-server.ts <port>`.
import { createServer } from "node:net";
import { Readable } from "node:stream";

const megabyte = crypto.getRandomValues(Buffer.alloc(1_000_000));

createServer((socket) => {
  socket.setNoDelay().on("error", () => {});
  socket.once("data", (line) => {
    const count = Number(line.toString());
    if (count > 0) Readable.from(Array.from({ length: count }, () => megabyte)).pipe(socket);
    else socket.pipe(socket).write(line);
  });
}).listen(Number(process.argv[2]), "127.0.0.1", () => console.log("listening"));
