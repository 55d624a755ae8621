import type { Home } from "./home.ts";
import { until } from "./wait.ts";

export interface Push {
  title: string;
  body: string;
  priority?: string;
  click?: string;
  /** By `performance.now()`. */
  at: number;
}

/**
 * Takes ntfy's POSTs, until `home` is disposed of. While `status` is not 200, it refuses them and counts them. With a
 * daily `limit` it answers as ntfy 2.21 does. Without one it is a plain web hook, which takes any request for a push.
 */
export function pushServer(home: Home, limit?: number) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (limit && new URL(request.url).pathname === "/v1/account") {
        const account = { limits: { messages: limit }, stats: { messages_remaining: limit - phone.used } };
        return phone.tells ? Response.json(account) : new Response("", { status: 404 });
      }
      const { title, priority, click } = request.headers.toJSON();
      const push = { title, priority, click, at: performance.now(), body: await request.text() };
      phone.sequences.push(request.headers.get("X-Sequence-ID"));
      const isUsedUp = limit && phone.used >= limit;
      if (isUsedUp || phone.status !== 200) {
        phone.refused++;
        return isUsedUp ? Response.json({ code: 42908 }, { status: 429 }) : new Response("", { status: phone.status });
      }
      phone.pushes.push(push);
      phone.used++;
      return limit ? Response.json({ event: "message", topic: "topic" }) : new Response("");
    },
  });
  home.defer(() => server.stop(true));
  const url = `${server.url}topic`;
  const phone = {
    url,
    setting: `push.url = "${url}"\n`,
    status: 200,
    refused: 0,
    /** The day's count. */
    used: 0,
    /** Whether the count can be read. */
    tells: true,
    pushes: [] as Push[],
    /** The id of each push, taken or not. */
    sequences: [] as string[],
    /** Counted from 1. */
    nth: (count: number) => until(() => phone.pushes[count - 1], `push ${count}`),
  };
  return phone;
}
