import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { shortFolder } from "../../protocol/text.ts";
import { useWorld } from "../state/parts.ts";
import { isSamePlace, type Place, type RecentProject } from "./use-projects.ts";
import "./form.css";

const OTHER = "other";

interface Props {
  label: string;
  projects: readonly RecentProject[];
  /** It is absent while the projects are being read. */
  place?: Place;
  choose(place: Place): void;
  /** Keeps a typed path on the machine that `place` has. */
  staysOnMachine?: boolean;
}

/** Lets the person pick a recent project, or type a folder's path. */
export function ProjectChoice({ label, projects, place, choose, staysOnMachine }: Props): VNode {
  const machines = useWorld().machines.value;
  const box = useRef<HTMLInputElement>(null);
  const [isTyping, setTyping] = useState(false);
  const at = isTyping ? -1 : projects.findIndex((project) => isSamePlace(project, place));
  const typed = at < 0 ? place : undefined;
  useLayoutEffect(() => void (isTyping && box.current?.focus()), [isTyping]);

  function words({ name, machine: id, folder }: RecentProject): string {
    const { name: machine, remote, state } = machines.find((one) => one.id === id) ?? {};
    const away = state === "connected" ? "" : " (not connected)";
    return `${name}${remote ? ` on ${machine}` : ""} · ${shortFolder(folder)}${away}`;
  }
  function pick(value: string): void {
    const { machine = place?.machine ?? machines[0]?.id ?? "", folder = "" } = projects[Number(value)] ?? {};
    setTyping(value === OTHER);
    choose({ machine, folder });
  }
  function type(change: Partial<Place>): void {
    setTyping(true);
    if (typed) choose({ ...typed, ...change });
  }
  return (
    <>
      <label class="field wide">
        {label}
        <select
          value={typed ? OTHER : at < 0 ? "" : String(at)}
          onChange={({ currentTarget }) => pick(currentTarget.value)}
        >
          {!place && <option value="">Looking for your projects…</option>}
          {projects.map((project, index) => (
            <option key={`${project.machine} ${project.folder}`} value={index}>
              {words(project)}
            </option>
          ))}
          <option value={OTHER}>Another folder…</option>
        </select>
      </label>
      {typed && machines.length > 1 && !staysOnMachine && (
        <label class="field">
          Machine
          <select value={typed.machine} onChange={({ currentTarget }) => type({ machine: currentTarget.value })}>
            {machines.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {typed && (
        <label class="field wide">
          Folder
          <input
            ref={box}
            placeholder="~/code/shop"
            autocapitalize="off"
            spellcheck={false}
            value={typed.folder}
            onInput={({ currentTarget }) => type({ folder: currentTarget.value })}
          />
        </label>
      )}
    </>
  );
}
