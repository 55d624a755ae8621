import type { VNode } from "preact";
import type { MachineView } from "../../server/api/world.ts";
import { useHome, useNewTask, useRouter, useSelection, useWorld } from "../state/parts.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { stepByArrow } from "../ui/keys.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { SidebarNotices } from "./notices.tsx";
import { LINK_WORDS, Retry } from "./outage.tsx";
import { Projects } from "./projects.tsx";
import { Terminals } from "./terminals.tsx";
import "./sidebar.css";

// A device that can only answer has no sidebar, and so never fetches this.
const PortList = onDemand(async () => (await import("./ports.tsx")).PortList);

export function Sidebar(): VNode {
  const home = useHome();
  const selection = useSelection();
  const router = useRouter();
  const remotes = useWorld().machines.value.filter(({ remote }) => remote);
  const { isStarting } = useNewTask().value;
  const waiting = home.count.value;
  return (
    <>
      {router.panel.value === "sidebar" && (
        <button type="button" class="scrim" aria-label="Close the sidebar" onClick={() => router.closePanel()} />
      )}
      <div class="sidebar">
        <nav
          aria-label="Projects and terminals"
          data-region
          tabIndex={-1}
          onKeyDown={stepByArrow(":not(.changes-button)", "ArrowUp", "ArrowDown")}
        >
          <button
            type="button"
            class="row"
            aria-label={waiting > 0 ? `Home, ${waiting} waiting` : "Home"}
            aria-current={selection.home.value ? "page" : undefined}
            onClick={() => home.show()}
          >
            <Icon name="home" />
            <span class="name">Home</span> {waiting > 0 && <span class="count">{waiting}</span>}
          </button>
          <ScreenLink name="new" icon="add" label={isStarting ? "Starting a task…" : "New task"} />
          <Projects />
          <ScreenLink name="ended" icon="archive" label="Ended" />
          <Terminals />
          {remotes.length > 0 && <h2>Machines</h2>}
          {remotes.map((machine) => (
            <RemoteMachine key={machine.id} machine={machine} />
          ))}
        </nav>
        <SidebarNotices />
      </div>
    </>
  );
}

function ScreenLink({ name, icon, label }: { name: "new" | "ended"; icon: IconName; label: string }): VNode {
  const router = useRouter();
  const at = router.at.value?.name;
  const isCurrent = (at === "conversation" ? "ended" : at) === name;
  function go(): void {
    // A second click has taken the focus from the screen's box.
    if (at === name)
      document.querySelector<HTMLElement>(".task-screen [data-main-focus], .stage > [data-main-focus]")?.focus();
    router.go(at === name ? (router.at.value ?? { name }) : { name });
  }
  return (
    <button type="button" class={`row to-${name}`} aria-current={isCurrent ? "page" : undefined} onClick={go}>
      <Icon name={icon} />
      <span class="name">{label}</span>
    </button>
  );
}

function RemoteMachine({ machine }: { machine: MachineView }): VNode {
  const { id, name, state, reason } = machine;
  const hasPorts = useWorld().ports.value.some((port) => port.machine === id);
  return (
    <section class="machine" aria-label={name}>
      <h3>
        <Icon name="server" />
        <span class="name">{name}</span>
        <span class={`link ${state}`}>{LINK_WORDS[state]}</span>
      </h3>
      {state !== "connected" && reason && (
        <div class="reason">
          <p title={reason}>{reason}</p>
          <Retry machine={machine} />
        </div>
      )}
      {hasPorts && <PortList machine={id} />}
    </section>
  );
}
