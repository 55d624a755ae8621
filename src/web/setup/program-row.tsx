import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SetupStatus } from "../../machine/setup.ts";
import type { MachineView } from "../../server/api/world.ts";
import { Button } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { Preview } from "./preview.tsx";
import { type StatusUpdates, useSetup } from "./use-setup.ts";

const STATE_WORDS: Record<SetupStatus["state"], string> = {
  set_up: "Set up",
  not_set_up: "Not set up",
  outdated: "Out of date",
  unreadable: "Cannot be set up",
};

export function ProgramRow(props: { machine: MachineView; status: SetupStatus; updates: StatusUpdates }): VNode {
  const { machine, status } = props;
  const { agent, found, state, cause } = status;
  const flow = useSetup(machine.id, status, props.updates);
  const { preview, steps, fault, waitsFor } = flow;
  const verb = cause ? "Show the changes" : state === "outdated" ? "Update" : "Set up";
  const isOffered = state === "not_set_up" || state === "outdated";
  const trouble = preview ? preview.obstacle : (fault ?? cause);
  const element = useRef<HTMLLIElement>(null);
  const hadPreview = useRef(false);
  // The buttons that had the focus go with the preview.
  useLayoutEffect(() => {
    if (hadPreview.current && !preview && document.activeElement === document.body) element.current?.focus();
    hadPreview.current = Boolean(preview);
  }, [preview]);

  return (
    <li data-state={state} tabIndex={-1} ref={element}>
      <header>
        <strong>{agent}</strong>
        <span class="standing">
          {state === "set_up" && <Icon name="check" />}
          {STATE_WORDS[state]}
          {!found && " · not on the login PATH"}
        </span>
        {isOffered && (
          <Button
            primary={!preview && !cause}
            aria-label={`${preview ? "Hide the changes" : verb}: ${agent} on ${machine.name}`}
            aria-expanded={Boolean(preview)}
            aria-disabled={waitsFor !== undefined}
            disabled={machine.state !== "connected" && !preview}
            onClick={preview ? flow.close : flow.open}
          >
            {preview ? "Hide" : `${verb}…`}
          </Button>
        )}
      </header>
      {trouble && (
        <p class="trouble" role={fault ? "alert" : undefined}>
          <Sentence text={trouble} />
        </p>
      )}
      {/* A new preview gets a new button, which must stand still again before it takes a click. */}
      {preview && <Preview key={preview.digest} machine={machine} agent={agent} preview={preview} flow={flow} />}
      <div role="status">
        {steps && (
          <ol class="steps-left" aria-label="What is left to do">
            {steps.map((step) => (
              <li key={step}>
                <Sentence text={step} />
              </li>
            ))}
          </ol>
        )}
      </div>
    </li>
  );
}
