import type { Database } from "bun:sqlite";

const STATES_PER_PLUGIN = 500;

export interface TrustedPlugin {
  folder: string;
  /** What it was installed from, or its folder. */
  source: string;
}

/** The plugins that the person trusts, and what their cards keep. */
export class PluginRecords {
  constructor(private readonly database: Database) {}

  trusted(): TrustedPlugin[] {
    return this.database.query<TrustedPlugin, []>("SELECT folder, source FROM plugins ORDER BY rowid").all();
  }

  trust({ folder, source }: TrustedPlugin): void {
    this.database.run("INSERT OR REPLACE INTO plugins (folder, source) VALUES (?, ?)", [folder, source]);
  }

  forget(folder: string): void {
    this.database.run("DELETE FROM plugins WHERE folder = ?", [folder]);
  }

  /** JSON. */
  state(plugin: string, card: string): string | undefined {
    return this.database
      .query<{ value: string }, [string, string]>("SELECT value FROM plugin_states WHERE plugin = ? AND card = ?")
      .get(plugin, card)?.value;
  }

  /** Nothing tells when a card has gone for good, so the states that were written longest ago make way. */
  keepState(plugin: string, card: string, value: string): void {
    this.database.run("INSERT OR REPLACE INTO plugin_states (plugin, card, value) VALUES (?, ?, ?)", [
      plugin,
      card,
      value,
    ]);
    this.database.run(
      `DELETE FROM plugin_states WHERE rowid IN
         (SELECT rowid FROM plugin_states WHERE plugin = ? ORDER BY rowid DESC LIMIT -1 OFFSET ${STATES_PER_PLUGIN})`,
      [plugin],
    );
  }

  forgetStates(plugin: string): void {
    this.database.run("DELETE FROM plugin_states WHERE plugin = ?", [plugin]);
  }
}
