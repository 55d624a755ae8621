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

/** Takes ntfy's POSTs, until `home` is disposed of. While `status` is not 200, it refuses them and counts them. */
export function pushServer(home: Home) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { title, priority, click } = request.headers.toJSON();
      const push = { title, priority, click, at: performance.now(), body: await request.text() };
      if (phone.status === 200) phone.pushes.push(push);
      else phone.refused++;
      return new Response("", { status: phone.status });
    },
  });
  home.defer(() => server.stop(true));
  const url = `${server.url}topic`;
  const phone = {
    url,
    setting: `push.url = "${url}"\n`,
    status: 200,
    refused: 0,
    pushes: [] as Push[],
    /** Counted from 1. */
    nth: (count: number) => until(() => phone.pushes[count - 1], `push ${count}`),
  };
  return phone;
}
