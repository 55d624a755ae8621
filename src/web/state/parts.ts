import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Uploads } from "../upload/uploads.ts";
import type { AgentScreen } from "./agent-screen.ts";
import type { BrowserState } from "./browser-state.ts";
import type { CommentKeeper } from "./comment-keeper.ts";
import type { DraftKeeper } from "./draft-keeper.ts";
import type { HomeState } from "./home.ts";
import type { ListenerLink } from "./link.ts";
import type { Outgoing } from "./outgoing.ts";
import type { Router } from "./router.ts";
import type { Screen } from "./screen.ts";
import type { Selection } from "./selection.ts";
import type { Toasts } from "./toasts.ts";
import type { WorldState } from "./world.ts";

export interface StartProgress {
  isStarting?: boolean;
  fault?: string;
}

/** The parts of one window's state. A component takes each part that it uses with that part's hook. */
export interface Parts {
  link: ListenerLink;
  world: WorldState;
  browserState: BrowserState;
  router: Router;
  selection: Selection;
  screen: Screen;
  home: HomeState;
  agentScreen: AgentScreen;
  drafts: DraftKeeper;
  commentKeeper: CommentKeeper;
  outgoing: Outgoing;
  uploads: Uploads;
  toasts: Toasts;
  /** How the start of the new task stands, which goes on while the person looks at another screen. */
  newTask: Signal<StartProgress>;
}

const PartsContext = createContext<Parts | undefined>(undefined);
export const PartsProvider = PartsContext.Provider;

function hookFor<Name extends keyof Parts>(name: Name): () => Parts[Name] {
  return function usePart() {
    return (useContext(PartsContext) as Parts)[name];
  };
}

export const useLink = hookFor("link");
export const useWorld = hookFor("world");
export const useBrowserState = hookFor("browserState");
export const useRouter = hookFor("router");
export const useSelection = hookFor("selection");
export const useScreen = hookFor("screen");
export const useHome = hookFor("home");
export const useAgentScreen = hookFor("agentScreen");
export const useDrafts = hookFor("drafts");
export const useCommentKeeper = hookFor("commentKeeper");
export const useOutgoing = hookFor("outgoing");
export const useUploads = hookFor("uploads");
export const useToasts = hookFor("toasts");
export const useNewTask = hookFor("newTask");
