import { render } from "preact";
import { App } from "./shell/app.tsx";
import { createPage, PageContext } from "./state/page.ts";
import { avoidKeyboard } from "./ui/on-screen-keyboard.ts";
import { dropStrayClicks } from "./ui/steady-clicks.ts";

dropStrayClicks();
avoidKeyboard();
render(
  <PageContext.Provider value={createPage()}>
    <App />
  </PageContext.Provider>,
  document.getElementById("app") as HTMLElement,
);
