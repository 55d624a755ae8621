/**
 * The loop that every mod and extension runs to get the person's messages. It never throws. A mod has no Node, so the
 * `host` gives all that the loop needs: `rings` runs the bell, `run` runs ovvi, and `offer` gives the agent a message.
 */
export const TAKE_MESSAGES = `
async function takeMessages(host) {
  const reportOn = ({ id }) => {
    let last = Promise.resolve();
    return (...words) => (last = last.then(() => host.run(["outbox", "report", id, ...words])).catch(() => {}));
  };
  while (!host.ended) {
    try {
      for await (const _ of host.rings()) {
        while (!host.ended && !(await host.isReady())) await host.sleep(250);
        if (host.ended) return;
        const taken = await host.run(["outbox", "take", ...(await host.sessions())]);
        for (const message of JSON.parse(taken)) await host.offer(message, reportOn(message));
      }
    } catch {}
    // The bell has ended, as when ovvi's cache is cleared or ovvi is gone.
    await host.sleep(5000).catch(() => (host.ended = true));
  }
}
`;
