import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import { Digest, Program, type SetupOutcome, type SetupPreview, type SetupStatus } from "../../machine/setup.ts";
import { codeOf, messageOf, OvviError } from "../../protocol/errors.ts";
import { brief } from "../../protocol/text.ts";
import { type Api, call, typeOnly } from "../../rpc/contract.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";

/** This is less than the page's own deadline for a call, so that the page is told which machine was silent. */
const DEADLINE_MS = 25_000;

export const windowSetupContract = {
  setup: {
    list: call(v.object({ machine: Name }), typeOnly<SetupStatus[]>()),
    preview: call(v.object({ machine: Name, agent: Program }), typeOnly<SetupPreview>()),
    /** The person's click counts as consent to the preview that has this digest, and to no other. */
    apply: call(v.object({ machine: Name, agent: Program, digest: Digest }), typeOnly<SetupOutcome>()),
  },
};

export function setupApi({ local, remotes }: OpenServerContext): Api<typeof windowSetupContract> {
  function connected(id: string): Machine {
    if (id === local.id) return local;
    const keeper = remotes.keeper(id);
    if (!keeper) throw new OvviError("bad_argument", "that machine has been removed");
    if (!keeper.link) throw new OvviError("failed", `${keeper.machine.name} is not connected, so nothing is changed`);
    return keeper.machine;
  }

  /** `unknown` says what cannot be known if the machine gives no answer. */
  async function ask<Result>(
    id: string,
    step: (setup: Machine["setup"], signal: AbortSignal) => Promise<Result>,
    signal: AbortSignal | undefined,
    unknown = "",
  ): Promise<Result> {
    const machine = connected(id);
    const deadline = AbortSignal.timeout(DEADLINE_MS);
    try {
      return await step(machine.setup, signal ? AbortSignal.any([signal, deadline]) : deadline);
    } catch (error) {
      if (deadline.aborted) throw new OvviError("failed", `${machine.name} did not answer in time${unknown}`);
      if (codeOf(error) === "closed") throw new OvviError("failed", `the link to ${machine.name} was cut${unknown}`);
      throw new OvviError("failed", brief(messageOf(error), 2000));
    }
  }

  return {
    setup: {
      list: ({ machine }, signal) => ask(machine, (setup, signal) => setup.list({}, signal), signal),
      preview: ({ machine, agent }, signal) =>
        ask(machine, (setup, signal) => setup.preview({ agent }, signal), signal),
      apply: ({ machine, ...consent }, signal) =>
        ask(
          machine,
          (setup, signal) => setup.apply(consent, signal),
          signal,
          `, so it is not known whether ${consent.agent} was set up`,
        ),
    },
  };
}
