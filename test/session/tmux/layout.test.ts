import { expect, test } from "bun:test";
import { paneRects } from "../../../src/session/tmux/layout.ts";

const SPLIT = {
  "%0": { x: 0, y: 0, width: 3 / 4, height: 1 },
  "%1": { x: 3 / 4, y: 0, width: 1 / 4, height: 2 / 3 },
  "%2": { x: 3 / 4, y: 2 / 3, width: 1 / 4, height: 1 / 3 },
};

test("a split is read alike from a layout's text and from its JSON", () => {
  const text = "2ccb,79x23,0,0{59x23,0,0,0,19x23,60,0[19x15,60,0,1,19x7,60,16,2]}";
  const json = `{"V":2,"L":{"t":"h","w":79,"h":23,"x":0,"y":0,"c":[
    {"t":"p","w":59,"h":23,"x":0,"y":0,"l":1,"i":0,"I":"%0"},
    {"t":"v","w":19,"h":23,"x":60,"y":0,"c":[
      {"t":"p","w":19,"h":15,"x":60,"y":0,"l":0,"i":1,"I":"%1"},
      {"t":"p","w":19,"h":7,"x":60,"y":16,"a":true,"i":2,"I":"%2"}]}]}}`;
  expect([text, json].map((layout) => Object.fromEntries(paneRects(layout)))).toEqual([SPLIT, SPLIT]);
});

test("a floating pane that hangs over an edge is moved inside", () => {
  const rects = paneRects("c0ee,79x23,0,0[79x23,0,0,0,19x5,70,-2,3]<19x5,70,-2,3>");
  expect(rects.get("%3")).toEqual({ x: 3 / 4, y: 0, width: 1 / 4, height: 1 / 4 });
});
