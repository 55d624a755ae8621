import { render } from "preact";
import { App } from "./shell/app.tsx";
import { createPage, PageContext } from "./state/page.ts";
import { checkScripts } from "./state/scripts.ts";
import { avoidKeyboard } from "./ui/on-screen-keyboard.ts";
import { dropStrayClicks } from "./ui/steady-clicks.ts";

dropStrayClicks();
avoidKeyboard();
const page = createPage();
checkScripts(page.link);
render(
  <PageContext.Provider value={page}>
    <App />
  </PageContext.Provider>,
  document.getElementById("app") as HTMLElement,
);
