// What differs between the two systems that the tests run on.
export const ON_MAC = process.platform === "darwin";

/** What a listener calls its own computer. */
export const THIS_MACHINE = ON_MAC ? "This Mac" : "This machine";

/** Not every macOS has C.UTF-8, and not every Linux has en_US.UTF-8. */
export const LANG = ON_MAC ? "en_US.UTF-8" : "C.UTF-8";

/** The program that does nothing. macOS has no /bin/true. */
export const TRUE = Bun.which("true");
