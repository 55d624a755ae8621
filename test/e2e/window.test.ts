import { describe } from "bun:test";
import { copy } from "./window/copy.ts";
import { machines } from "./window/machines.ts";
import { notify } from "./window/notify.ts";
import { panes } from "./window/panes.ts";
import { presence } from "./window/presence.ts";
import { uploads } from "./window/uploads.ts";

describe("commands about panes", panes);
describe("notify with a window", notify);
describe("copy with no clipboard", copy);
describe("what a window shows", presence);
describe("a remote machine in the window", machines);
describe("files for the agent", uploads);
