import { mkdirSync, rmSync, statfsSync } from "node:fs";
import { $ } from "bun";

const SIZE = "96m";

/** The words that run a program with mounts of its own, which nothing else sees. Undefined where the system refuses. */
export function privateMounts(): string[] | undefined {
  if (!Bun.which("unshare")) return undefined;
  const words = ["unshare", "--mount", ...(process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"])];
  return Bun.spawnSync([...words, "mount", "-t", "tmpfs", "storm", "/tmp"]).success ? words : undefined;
}

/** Puts a small disk at that folder, and gives the way to take it away. */
export async function mountDisk(folder: string): Promise<() => unknown> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await $`mount -t tmpfs -o size=${SIZE},mode=700 storm ${folder}`.quiet();
  return () => $`umount --lazy ${folder}`.quiet();
}

/** Room that others free meanwhile is taken again, so writes fail for most of the time but not all of it. */
export async function fillDisk(folder: string, ms: number): Promise<void> {
  const ballast = `${folder}/ballast`;
  mkdirSync(ballast);
  try {
    for (let part = 0, end = performance.now() + ms; part === 0 || performance.now() < end; part++) {
      const { bavail, bsize } = statfsSync(folder);
      if (bavail > 0) await $`fallocate -l ${bavail * bsize} ${ballast}/${part}`.quiet().nothrow();
      await Bun.sleep(50);
    }
  } finally {
    rmSync(ballast, { recursive: true });
  }
}
