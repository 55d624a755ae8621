import { useEffect, useState } from "preact/hooks";

const STORE_KEY = "ovvi.git.viewed";
/** Beyond this many marks, the oldest are dropped. */
const MAX_MARKS = 10_000;

const read = (): Set<string> => new Set(JSON.parse(localStorage.getItem(STORE_KEY) ?? "[]") as string[]);

/** The keys of the diffs that the person has viewed. A key is a hash of a file's diff, so a change loses the mark. */
export function useViewed(): [ReadonlySet<string>, (key: string, viewed: boolean) => void] {
  const [keys, setKeys] = useState(read);
  useEffect(() => {
    const reread = ({ key }: StorageEvent): void => void (key === STORE_KEY && setKeys(read()));
    addEventListener("storage", reread);
    return () => removeEventListener("storage", reread);
  }, []);

  function mark(key: string, viewed: boolean): void {
    const marked = read();
    if (viewed) marked.add(key);
    else marked.delete(key);
    localStorage.setItem(STORE_KEY, JSON.stringify([...marked].slice(-MAX_MARKS)));
    setKeys(marked);
  }
  return [keys, mark];
}
