/** Filled in by `scripts/build.ts`. */
declare const OVVI_VERSION: string;
declare const OVVI_REVISION: number;

export const VERSION: string = OVVI_VERSION;
export const REVISION: number = OVVI_REVISION;
