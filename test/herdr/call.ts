/** Sends one line and resolves to everything the server wrote before it closed. */
export function exchange(path: string, line: string): Promise<string> {
  return new Promise((resolve, reject) => {
    let unsent = Buffer.from(`${line}\n`);
    const chunks: Buffer[] = [];
    const send = (socket: Bun.Socket) => {
      if (unsent.length > 0) unsent = unsent.subarray(Math.max(0, socket.write(unsent)));
    };
    Bun.connect({
      unix: path,
      socket: {
        open: send,
        drain: send,
        data: (_, chunk) => void chunks.push(Buffer.from(chunk)),
        close: () => resolve(Buffer.concat(chunks).toString()),
        error: (_, error) => reject(error),
      },
    }).catch(reject);
  });
}

/** The whole reply, be it a result or an error. */
export async function request(path: string, id: string, method: string, params: object) {
  const reply = await exchange(path, JSON.stringify({ id, method, params }));
  if (!reply) throw Object.assign(new Error(`herdr closed without answering ${method}`), { code: "ECONNRESET" });
  return JSON.parse(reply);
}

export function answersPing(path: string): Promise<boolean> {
  return request(path, "ping", "ping", {}).then(
    (reply) => reply.result?.type === "pong",
    () => false,
  );
}
