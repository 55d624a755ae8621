import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DeviceView } from "../../server/api/devices.ts";
import type { Scope } from "../../store/devices.ts";
import { remainingAccess } from "../../text/remaining-access.ts";
import { useLink, useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import "./device-row.css";

export const SCOPE_WORDS: Record<Scope, string> = { answer: "Answer only", full: "Full access" };

function lastUse({ own, last_used }: DeviceView): string {
  if (own) return "this browser";
  if (!last_used) return "last use unknown";
  return `last used ${new Date(last_used).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
}

function nameOf({ own, name }: DeviceView): string {
  return own ? "this browser" : name;
}

function joinNames(names: string[]): string {
  return new Intl.ListFormat("en").format(names);
}

export function DeviceRow({ device, devices }: { device: DeviceView; devices: DeviceView[] }): VNode {
  const link = useLink();
  const { attempt, toast } = useToasts();
  const { id, name, scope, own } = device;
  const dependants = devices.filter((other) => device.dependants.includes(other.id));
  const staying = devices.filter((other) => other !== device && !dependants.includes(other));
  const [step, setStep] = useState<"rename" | "revoke">();
  const [newName, setNewName] = useState(name);
  const form = useRef<HTMLFormElement>(null);
  const warning = useId();
  const hasBegun = useRef(false);
  useLayoutEffect(() => {
    hasBegun.current ||= step !== undefined;
    if (hasBegun.current) form.current?.querySelector<HTMLElement>("input, button[type=button]")?.focus();
    form.current?.querySelector("input")?.select();
  }, [step]);

  async function revoke(): Promise<void> {
    // This row is about to go, and the focus would go with it.
    form.current?.closest<HTMLElement>("[tabindex]")?.focus();
    const others = await link.call("devices.revoke", { id });
    toast(`Revoked ${joinNames([device, ...others].map((each) => each.name))}.`);
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (step === "revoke") attempt(revoke());
    else attempt(link.call("devices.rename", { id, name: newName }).then(() => setStep(undefined)));
  }

  const described = step === "revoke" ? warning : undefined;
  return (
    <li>
      <form ref={form} aria-label={name} onSubmit={submit}>
        {step === "rename" ? (
          <input
            aria-label="New name"
            required
            value={newName}
            onInput={(event) => setNewName(event.currentTarget.value)}
          />
        ) : (
          <div>
            <strong>{name}</strong>
            <p>
              {SCOPE_WORDS[scope]} · {lastUse(device)}
            </p>
          </div>
        )}
        {step === "revoke" && (
          <p class="warning" id={warning}>
            {own ? "This window" : "Its page"} will be cleared, until you pair it again.
            {dependants.length > 0 &&
              ` What was paired through it is revoked too: ${joinNames(dependants.map(nameOf))}.`}
            {` ${remainingAccess(staying.map(nameOf)).join(" ")}`}
          </p>
        )}
        {step ? (
          <div key="confirm" class="actions">
            <Button type="submit" primary aria-describedby={described}>
              {step === "rename" ? "Save" : "Revoke now"}
            </Button>
            <Button aria-describedby={described} onClick={() => setStep(undefined)}>
              Cancel
            </Button>
          </div>
        ) : (
          <div key="choose" class="actions">
            <Button
              aria-label={`Rename ${name}`}
              onClick={() => {
                setNewName(name);
                setStep("rename");
              }}
            >
              Rename
            </Button>
            <Button aria-label={`Revoke ${name}`} onClick={() => setStep("revoke")}>
              Revoke
            </Button>
          </div>
        )}
      </form>
    </li>
  );
}
