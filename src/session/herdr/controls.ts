import type { Controls } from "../controls.ts";
import type { HerdrWire } from "./wire.ts";

/** `hasAgent` says whether herdr knows an agent in the pane. If so, herdr refuses the keys once that has gone. */
export function herdrControls(wire: HerdrWire, hasAgent: (pane: string) => boolean): Controls {
  return {
    type: async (pane_id, text) => void (await wire.call("pane.send_input", { pane_id, text, keys: ["enter"] })),
    paste: async (pane_id, text) => void (await wire.call("pane.send_input", { pane_id, text, keys: [] })),
    async press(target, keys) {
      if (hasAgent(target)) await wire.call("agent.send_keys", { target, keys });
      else await wire.call("pane.send_input", { pane_id: target, text: "", keys });
    },
    screen: async (pane_id) => (await wire.call("pane.read", { pane_id, source: "detection" })).read.text,
    styledScreen: async (pane_id) =>
      (await wire.call("pane.read", { pane_id, source: "visible", format: "ansi" })).read.text,
    async foreground(pane_id) {
      const { process_info: info } = await wire.call("pane.process_info", { pane_id });
      const processes = info.foreground_processes.map(({ pid, argv }) => ({ pid, argv: argv ?? [] }));
      return { group: info.foreground_process_group_id ?? undefined, processes };
    },
  };
}
