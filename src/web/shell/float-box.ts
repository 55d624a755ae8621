export const [LEAST_WIDTH, LEAST_HEIGHT] = [240, 140];
const CASCADE = 28;
const [TOP, GAP] = [84, 8];
/** The cascade has as many steps as the listener allows floats. */
const STEPS = 16;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
type Size = Pick<Box, "width" | "height">;

/** Returns where a float opens, clear of all the boxes in `waiting`, or undefined if they leave no room. */
export function firstBox(step: number, view: Size, waiting: readonly Box[]): Box | undefined {
  const [width, height] = [Math.min(640, view.width * 0.92), Math.min(440, view.height * 0.5)];
  // A short window gets shorter steps, or its edge would push the last floats onto one spot.
  const offset = step * Math.min(CASCADE, (view.height - height - TOP) / STEPS);
  const usual = { x: view.width - width - 32 - offset, y: TOP + offset, width, height };
  if (!waiting.some((box) => overlap(box, usual))) return usual;

  const area = ({ width, height }: Size): number => width * height;
  return roomAround(waiting, view)
    .map((room) => fitInto(room, usual, offset))
    .filter(({ width, height }) => width >= LEAST_WIDTH && height >= LEAST_HEIGHT)
    .sort((a, b) => area(b) - area(a))[0];
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Returns the strips of the window below, above and to the right of the boxes. The sidebar is on their left. */
function roomAround(boxes: readonly Box[], view: Size): Box[] {
  const left = Math.min(...boxes.map(({ x }) => x));
  const top = Math.min(...boxes.map(({ y }) => y)) - GAP;
  const right = Math.max(...boxes.map(({ x, width }) => x + width)) + GAP;
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height)) + GAP;
  const [endX, endY] = [view.width - GAP, view.height - GAP];
  return [
    { x: left, y: bottom, width: endX - left, height: endY - bottom },
    { x: left, y: TOP, width: endX - left, height: top - TOP },
    { x: right, y: TOP, width: endX - right, height: endY - TOP },
  ];
}

function fitInto(room: Box, wanted: Size, offset: number): Box {
  const [width, height] = [Math.min(wanted.width, room.width - offset), Math.min(wanted.height, room.height - offset)];
  return { x: room.x + room.width - width - offset, y: room.y + offset, width, height };
}
