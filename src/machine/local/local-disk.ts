import { statfs } from "node:fs/promises";

/** Linux's numbers for the file systems that only this computer writes. Any other may be a network's, FUSE's or a VM's. */
const LOCAL_TYPES = Object.values({
  bcachefs: 0xca451a4e,
  btrfs: 0x9123683e,
  ecryptfs: 0xf15f,
  exfat: 0x2011bab0,
  ext: 0xef53,
  f2fs: 0xf2f52010,
  fat: 0x4d44,
  overlay: 0x794c7630,
  tmpfs: 0x01021994,
  xfs: 0x58465342,
  zfs: 0x2fc12fc1,
});

/** Whether every write below the path goes through this computer's kernel, which is all that a watch can see. */
export async function isOnLocalDisk(path: string): Promise<boolean> {
  try {
    const { type } = await statfs(path);
    // macOS has no fixed numbers, but it starts from a local disk.
    return process.platform === "linux" ? LOCAL_TYPES.includes(type >>> 0) : type === (await statfs("/")).type;
  } catch {
    return false;
  }
}
