import API from "./api.ts" with { type: "text" };
import { PLUGIN_API } from "./manifest.ts";

const SOURCE = `import "./index.css";
import type { Ovvi } from "./ovvi.ts";

/** Lists the card's folder, on whichever machine the card is, and follows it. */
export default async function start({ card, files, open, toast }: Ovvi): Promise<void> {
  const heading = document.body.appendChild(document.createElement("h1"));
  const list = document.body.appendChild(document.createElement("ul"));
  heading.textContent = \`\${card.cwd} on \${card.machine}\`;

  function row(name: string): HTMLElement {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    // Never innerHTML: a name is somebody else's text, and this page can run programs.
    button.textContent = name;
    button.onclick = () => open(\`./\${name}\`).catch((error: Error) => toast(error.message));
    return item;
  }

  async function draw(): Promise<void> {
    const entries = await files.list(card.cwd);
    const names = entries.filter((entry) => !entry.ignored).map((entry) => entry.name + (entry.folder ? "/" : ""));
    list.replaceChildren(...names.sort().map(row));
  }

  files.watch(card.cwd, draw);
  await draw();
  card.ready();
}
`;

const STYLE = `body {
  margin: 16px;
}

h1 {
  color: var(--dim);
  font-size: 13px;
}

ul {
  padding: 0;
  list-style: none;
}

button {
  padding: 3px 0;
  border: 0;
  background: none;
  color: var(--accent);
  font: inherit;
}
`;

const COMPILER_OPTIONS = {
  target: "ESNext",
  module: "Preserve",
  lib: ["ESNext", "DOM"],
  allowImportingTsExtensions: true,
  noUncheckedSideEffectImports: false,
  noEmit: true,
  strict: true,
};

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The files of a new plugin, by path. */
export function templateFiles(id: string, name: string): Record<string, string> {
  const opens = { folders: true, priority: "option" };
  const ovvi = { id, name, icon: "puzzlepiece", api: PLUGIN_API, entry: "dist/index.js", opens };
  return {
    ".gitignore": "dist/\nnode_modules/\n",
    "package.json": json({ name: `ovvi-${id}`, version: "0.1.0", type: "module", ovvi }),
    "tsconfig.json": json({ compilerOptions: COMPILER_OPTIONS, include: ["src"] }),
    "src/index.ts": SOURCE,
    "src/index.css": STYLE,
    "src/ovvi.ts": API,
  };
}
