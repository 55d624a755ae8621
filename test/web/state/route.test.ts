import { expect, test } from "bun:test";
import { parseRoute, type Route, routeAddress } from "../../../src/web/state/route.ts";

const session = { machine: "box", session: "tmux:a&b=c d+é#%" };

test.each<[string, Route]>([
  ["", {}],
  ["#home", { at: { name: "home" } }],
  ["#item=a%2Fb", { at: { name: "home", item: "a/b" } }],
  [
    "#agent=k&view=changes&panel=inbox&edit=e",
    { at: { name: "agent", agent: "k", view: "changes" }, panel: "inbox", edit: "e" },
  ],
  [
    "#machine=box&session=tmux%3Aa%26b%3Dc%20d%2B%C3%A9%23%25&tab=%401&pane=%251",
    { at: { name: "tab", session, tab: "@1", pane: "%1" } },
  ],
])("the address %j and its route give each other", (address, route) => {
  expect([parseRoute(address), routeAddress(route)]).toEqual([route, address]);
});

test.each(["#", "#code=abc", "#panel=nothing", "#item=", "#machine=box", "#%E0%A4%A", "#heading"])(
  "the address %j names nothing",
  (address) => expect(parseRoute(address)).toEqual({}),
);
