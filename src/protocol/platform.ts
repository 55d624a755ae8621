/** The platforms that ovvi is built for, by Bun's names. */
export const PLATFORMS = [
  "linux-x64",
  "linux-arm64",
  "linux-x64-musl",
  "linux-arm64-musl",
  "darwin-x64",
  "darwin-arm64",
] as const;
export type Platform = (typeof PLATFORMS)[number];

export function binaryName(platform: Platform): string {
  return `ovvi-${platform}`;
}

/** Accepts the words of `uname -sm`, or Bun's own names. Returns undefined for a platform that is not listed. */
export function platformOf(system: string, processor: string, musl: boolean): Platform | undefined {
  const arch = processor.replace(/^(x86_64|amd64)$/, "x64").replace(/^aarch64$/, "arm64");
  const name = `${system.toLowerCase()}-${arch}${musl ? "-musl" : ""}`;
  return PLATFORMS.find((platform) => platform === name);
}

/** Finds a file's hash in the text of a `SHA256SUMS` file. */
export function sumOf(sums: string, fileName: string): string | undefined {
  for (const [, sum, name] of sums.matchAll(/([0-9a-f]{64}) [ *]?(?:\.\/)?(\S+)/gi)) {
    if (name === fileName) return sum?.toLowerCase();
  }
  return undefined;
}
