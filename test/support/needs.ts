import { test } from "bun:test";

export const SYSTEM_PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

/** `test` when `met`. Otherwise its tests skip with the reason, or fail under OVVI_TEST_STRICT=1. */
export function testIf(met: boolean, need: string) {
  return (name: string, body: () => unknown, timeout?: number) => {
    if (met) return test(name, async () => void (await body()), timeout);
    if (process.env.OVVI_TEST_STRICT !== "1") return test.skip(`${name} (needs ${need})`, () => {});
    test(name, () => {
      throw new Error(`this test needs ${need}`);
    });
  };
}

/** `test`, for tests that need system programs. */
export function testWith(...programs: string[]) {
  const absent = programs.filter((program) => !Bun.which(program, { PATH: SYSTEM_PATH }));
  return testIf(absent.length === 0, absent.join(", "));
}
