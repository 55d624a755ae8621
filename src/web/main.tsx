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
render(
  <PartsProvider value={parts}>
    <App />
  </PartsProvider>,
  document.getElementById("app") as HTMLElement,
);
