// `bun echo-server.ts <machine> <port>…` answers a connection with its machine and port, and then with all that it is sent.
import { once } from "node:events";
import { createServer } from "node:net";

const [machine, ...ports] = process.argv.slice(2);
for (const port of ports) {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {}).write(`${machine} ${port}\n`);
    socket.pipe(socket);
  });
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
}
console.log("listening");
