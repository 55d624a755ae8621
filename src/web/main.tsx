import { render } from "preact";
import { App } from "./shell/app.tsx";
import { createParts } from "./state/create-parts.ts";
import { PartsProvider } from "./state/parts.ts";
import { checkScripts } from "./state/scripts.ts";
import { avoidKeyboard } from "./ui/on-screen-keyboard.ts";
import { dropStrayClicks } from "./ui/steady-clicks.ts";

dropStrayClicks();
avoidKeyboard();
const parts = createParts();
checkScripts(parts.link);
// At a desk, xterm.js costs nothing to fetch, and the browser compiles it while the page is drawn.
if (location.protocol === "http:" && !parts.browserState.phone.peek())
  import("./terminal/live-terminal.tsx").catch(() => {});
// The socket is asked for first, so that it opens while the page is drawn.
setTimeout(() =>
  render(
    <PartsProvider value={parts}>
      <App />
    </PartsProvider>,
    document.getElementById("app") as HTMLElement,
  ),
);
