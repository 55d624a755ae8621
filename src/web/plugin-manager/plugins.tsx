import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import type { KindRow } from "../../server/api/plugin-manager.ts";
import { KindIcon } from "../shell/kind-icon.tsx";
import { isClosure } from "../state/link.ts";
import { useLink } from "../state/parts.ts";
import { Drawer } from "../ui/drawer.tsx";
import { Actions } from "./actions.tsx";
import "./plugins.css";

export function PluginsPage(): VNode {
  const link = useLink();
  const [rows, setRows] = useState<KindRow[]>([]);
  const [failure, setFailure] = useState("");
  useEffect(
    () =>
      link.whileOpen(async (signal) => {
        setFailure("");
        try {
          for await (const listed of link.stream("plugins.list", {}, signal)) setRows(listed);
        } catch (error) {
          if (!isClosure(error)) setFailure(messageOf(error));
        }
      }),
    [link],
  );

  return (
    <Drawer title="Plugins" closeLabel="Close the Plugins page">
      <ul class="kinds">
        {rows.map((row) => (
          <PluginRow key={row.folder?.path ?? row.id} row={row} />
        ))}
      </ul>
      <footer aria-live="polite">
        {failure || (
          <>
            Add one with <code>ovvi plugins new &lt;name&gt;</code> or <code>ovvi plugins install &lt;source&gt;</code>.
          </>
        )}
      </footer>
    </Drawer>
  );
}

function PluginRow({ row }: { row: KindRow }): VNode {
  const { id, name, version, description, source, state, error, folder } = row;
  return (
    <li aria-label={name} data-state={state}>
      <KindIcon kind={folder ? "plugin" : id} />
      <div>
        <header>
          <h3>{name}</h3>
          <span class="source">{version}</span>
          <span class="status">{state}</span>
        </header>
        {description && <p>{description}</p>}
        {folder && (
          <p class="source">
            {id} · {source}
          </p>
        )}
        {error && <pre>{error}</pre>}
        {folder && <Actions row={row} folder={folder} />}
      </div>
    </li>
  );
}
