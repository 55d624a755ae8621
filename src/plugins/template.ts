/** The files of a new plugin, by path. */
export function templateFiles(id: string, name: string): Record<string, string> {
  const ovvi = {
    id,
    name,
    icon: "puzzlepiece",
    api: 1,
    entry: "dist/index.js",
    opens: { folders: true, priority: "option" },
  };
  return {
    "package.json": `${JSON.stringify({ name: `ovvi-${id}`, version: "0.1.0", type: "module", ovvi }, null, 2)}\n`,
    "src/index.ts": "export default function start(): void {}\n",
  };
}
