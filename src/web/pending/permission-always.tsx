import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSteady } from "../ui/use-steady.ts";
import { KeyedButton } from "./keyed-button.tsx";
import { Revealed } from "./revealed.tsx";

interface Props {
  rules: { label: string }[];
  disabled: boolean;
  accept(index: number): void;
}

/** The rules that "Always…" unfolds. None is accepted until they have been in view for a moment. */
export function AlwaysRules({ rules, disabled, accept }: Props): VNode {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.scrollIntoView({ block: "nearest" }), []);
  const { steady, checkSteady } = useSteady(list);
  return (
    <ul class="always" ref={list} aria-label="Rules that the agent suggests">
      {rules.map(({ label }, at) => (
        <li key={at}>
          <span>
            <Revealed text={label} />
          </span>
          <KeyedButton
            press={String(at + 1)}
            label={`Allow always: ${label}`}
            disabled={disabled || !steady}
            onClick={() => checkSteady() && accept(at)}
          >
            Allow always
          </KeyedButton>
        </li>
      ))}
    </ul>
  );
}
