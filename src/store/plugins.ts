import type { Database } from "bun:sqlite";

const STATES_PER_PLUGIN = 500;

export interface TrustedPlugin {
  folder: string;
  /** The source that the plugin was installed from, or else its folder. */
  source: string;
}

/** The plugins that the person trusts, and the states that their cards store. */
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

  /** Returns the card's stored state as JSON. */
  state(plugin: string, card: string): string | undefined {
    return this.database
      .query<{ value: string }, [string, string]>("SELECT value FROM plugin_states WHERE plugin = ? AND card = ?")
      .get(plugin, card)?.value;
  }

  /** Nothing reports that a card has gone for good, so a plugin's oldest states are dropped at the limit. */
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
