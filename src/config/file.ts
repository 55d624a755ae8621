import { readFileSync, statSync } from "node:fs";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { parseConfig } from "./parse.ts";
import type { Config } from "./schema.ts";

/** The config as it is on disk now, so that an edit needs no restart. */
export class ConfigFile {
  /** What is wrong with the file as last saved. The last valid config stays in force meanwhile. */
  fault?: string;
  private config: Config;
  private version: string;

  /** Throws when the file is bad from the start. */
  constructor(
    readonly path: string,
    private readonly warn: (message: string) => void,
  ) {
    this.version = this.readVersion();
    this.config = this.read();
  }

  current(): Config {
    const version = this.readVersion();
    if (version === this.version) return this.config;
    this.version = version;
    try {
      this.config = this.read();
      this.fault = undefined;
    } catch (error) {
      this.fault = messageOf(error);
      this.warn(`${this.fault} (keeping the settings from before)`);
    }
    return this.config;
  }

  private readVersion(): string {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : "";
    } catch (error) {
      return messageOf(error);
    }
  }

  private read(): Config {
    if (this.version === "") return parseConfig(new Uint8Array(), this.path);
    if (!statSync(this.path).isFile()) throw new OvviError("failed", `${this.path} is not a file`);
    return parseConfig(readFileSync(this.path), this.path);
  }
}
