import { existsSync } from "node:fs";
import type { Variant, When } from "../config/schema.ts";
import type { Environment } from "../protocol/paths.ts";

export interface DesktopEnvironment {
  platform: string;
  env: Environment;
  exists?: (path: string) => boolean;
}

export function chooseVariant(variants: readonly Variant[], surroundings: DesktopEnvironment): Variant | undefined {
  return variants.find(({ when = {} }) => conditionHolds(when, surroundings));
}

function conditionHolds(when: When, { platform, env, exists = existsSync }: DesktopEnvironment): boolean {
  const any = (values: string[] | undefined, test: (value: string) => unknown): boolean => values?.some(test) ?? true;
  return (
    any(when.os, (os) => (os === "macos" ? "darwin" : os) === platform) &&
    any(when.env, (name) => env[name]) &&
    any(when.nenv, (name) => !env[name]) &&
    any(when.file, (path) => exists(path.replace(/^~(?=\/)/, () => env.HOME ?? "~"))) &&
    any(when.binary, (program) => Bun.which(program, { PATH: env.PATH ?? "" }))
  );
}

/** Fills placeholders in one pass, so a title that reads `{body}` stays as it is. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? "") : whole,
  );
}
