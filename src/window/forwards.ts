import type { IncomingMessage } from "node:http";
import { Refusal } from "./guard.ts";
import type { Site } from "./site.ts";

/** Serves a machine's `localhost:<n>` as `<random>.localhost:<port>`. */
export class Forwards implements Site {
  constructor(private readonly port: number) {}

  claims({ headers }: IncomingMessage): boolean {
    return headers.host?.endsWith(`.localhost:${this.port}`) ?? false;
  }

  async serve(): Promise<void> {
    throw new Refusal(403, "nothing is forwarded under that name");
  }
}
