import type { VNode } from "preact";
import "./segments.css";

interface Props<Value extends string> {
  label: string;
  /** The word for each value. */
  choices: Record<Value, string>;
  value: Value;
  choose(value: Value): void;
}

/** A row of buttons for choosing one of a few values. */
export function Segments<Value extends string>({ label, choices, value, choose }: Props<Value>): VNode {
  return (
    <div class="segments" role="toolbar" aria-label={label}>
      {(Object.keys(choices) as Value[]).map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => choose(choice)}>
          {choices[choice]}
        </button>
      ))}
    </div>
  );
}
