import { cardIn } from "../../src/cards/card-placer.ts";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { followCard } from "../../src/review/follow-card.ts";
import { refOf } from "../../src/session/ref.ts";
import { parseGitArg } from "../../src/text/git-arg.ts";
import type { InProcess } from "./in-process.ts";
import { until } from "./wait.ts";

/** An agent that asks for reviews in one repository, and the person who reads and answers them with no browser. */
export class Reviewer {
  constructor(
    private readonly home: InProcess,
    private readonly root: string,
  ) {}

  /** Gives the review's card, and what the agent will hear. */
  async ask(words: string[] = [], env: Record<string, string> = { OVVI_CALLER: "agent" }) {
    const title = crypto.randomUUID();
    const result = this.home.call(["review", ...words, "--title", title], { cwd: this.root.slice(0, -1), env });
    const refused = result.then(({ error }) => error && Promise.reject(new Error(error.message)));
    const found = until(
      () => this.home.services.pending.open().find(({ payload }) => payload.title === title),
      "the review",
    );
    const item = await Promise.race([found, refused]);
    return { ...this.cardAt(refOf(await this.home.services.reviews.cards.show(item))), item, result };
  }

  async open(...words: string[]) {
    const { pane, error } = await this.home.call(["open", "git", this.root, ...words]);
    if (error) throw new Error(error.message);
    return this.cardAt({ machine: "local", session: "desk", pane });
  }

  cardAt(at) {
    const { home, root } = this;
    const { reviews, sessionIndex, pending } = home.services;
    const label = () => cardIn(sessionIndex.find(at));
    const scope = () => reviews.scopes.of("local", label());
    let [shown, page] = [undefined, new AbortController()];
    home.defer(() => page.abort());
    return {
      at,
      label,
      scope,
      unsent: () => reviews.deliveries.unsent(scope()).map(({ text }) => text),
      standings: () => reviews.standings(scope(), label()),

      /** Draws the card once, as a page does that then falls behind. */
      async look(options: { since?: string; ignoreSpace?: boolean } = {}) {
        page.abort();
        page = new AbortController();
        const card = { machine: home.machine, label: label(), arg: parseGitArg(label().arg) };
        const [updates, texts] = [followCard(reviews, card, options, page.signal), new Map()];
        for (;;) {
          const { value } = await updates.next();
          if (value.fault) throw new Error(value.fault);
          for (const { key, text } of value.pieces ?? []) texts.set(key, (texts.get(key) ?? "") + text);
          if (!value.keys || value.partial) continue;
          shown = value.id;
          const patch = value.keys.map((key) => texts.get(key)).join("");
          const lines = (sign: RegExp) => Array.from(patch.matchAll(sign), ([, line]) => line);
          const names = lines(/^diff --git .* b\/(.*)/gm);
          return { ...value, patch, names, added: lines(/^\+(?!\+\+ )(.*)/gm), removed: lines(/^-(?!-- )(.*)/gm) };
        }
      },

      /** `text` is the version of the file that has the line. */
      comment(words: string, path: string, text = "", line = 0, more = {}) {
        const anchor = line ? anchorAt(splitLines(text), line, line) : undefined;
        reviews.put(scope(), { id: words, path: root + path, side: "new", anchor, text: words, ...more });
      },

      send(verdict?: "approved" | "changes", more = {}) {
        const item = pending.open().find(({ payload }) => payload.iid === label().iid);
        const lastSent = reviews.deliveries.outcome(scope())?.time;
        const answers = verdict && { item: item?.id, verdict };
        return reviews.send({
          scope: scope(),
          card: label(),
          shown,
          answers,
          note: "",
          lastSent,
          by: "Laptop",
          ...more,
        });
      },
    };
  }

  /** Reads what the agent asks about, and approves it. */
  async approve(words: string[] = [], options = {}) {
    const card = await this.ask(words);
    const seen = await card.look(options);
    await card.send("approved");
    await card.result;
    return seen;
  }

  async since(round = "last") {
    return (await this.open(":branch")).look({ since: round });
  }
}
