/** How many characters two texts have in common at their start, and how many more at their end. */
export function sharedEnds(one: string, other: string): { head: number; tail: number } {
  const shorter = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shorter && one[head] === other[head]) head++;
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return { head, tail };
}
