import type { ComponentChildren, VNode } from "preact";
import type { Choices } from "../../../cards/git/choices.ts";
import type { DiffSnapshot } from "../../../cards/git/updates.ts";
import "./comparison.css";

interface Props extends Pick<DiffSnapshot, "branch" | "base"> {
  /** The branches that the person can choose from. It is undefined if the diff does not depend on the base. */
  bases?: Choices["bases"];
  /** With no `ref`, git's records decide again. */
  chooseBase(ref: string | undefined): void;
  ignoreSpace: boolean;
  setIgnoreSpace(ignored: boolean): void;
  children: ComponentChildren;
}

/** Names the branch and its base, and lets the person choose what is compared. */
export function Comparison({ branch, base, bases, chooseBase, ignoreSpace, setIgnoreSpace, children }: Props): VNode {
  const offered = base && !bases?.some(({ ref }) => ref === base.ref) ? [base, ...(bases ?? [])] : (bases ?? []);
  return (
    <div class="comparison">
      <p>
        <bdi class="branch">{branch ?? "No branch"}</bdi>
        {bases && (base || bases.length > 0) && <span>from</span>}
        {bases?.length === 0 && base && <bdi class="branch">{base.name}</bdi>}
        {bases && bases.length > 0 && (
          <select
            class="branch"
            aria-label="Base"
            value={base?.ref ?? ""}
            onChange={({ currentTarget }) => {
              chooseBase(currentTarget.value || undefined);
              currentTarget.value = base?.ref ?? "";
            }}
          >
            {(!base || base.isChosen) && <option value="">{base ? "Let git's records decide" : "no base"}</option>}
            {offered.map(({ ref, name }) => (
              <option key={ref} value={ref}>
                {name}
              </option>
            ))}
          </select>
        )}
      </p>
      <label>
        <input type="checkbox" checked={ignoreSpace} onChange={() => setIgnoreSpace(!ignoreSpace)} />
        Hide whitespace
      </label>
      {children}
    </div>
  );
}
