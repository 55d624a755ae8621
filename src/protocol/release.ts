import type { Platform } from "./platform.ts";

/** `scripts/build.ts` fills in these constants. */
declare const OVVI_VERSION: string;
declare const OVVI_REVISION: number;
declare const OVVI_PLATFORM: Platform;

export const VERSION: string = OVVI_VERSION;
export const REVISION: number = OVVI_REVISION;
export const PLATFORM: Platform = OVVI_PLATFORM;
