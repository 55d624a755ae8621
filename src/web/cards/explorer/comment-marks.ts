import { type EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  type BlockInfo,
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
  showTooltip,
  type Tooltip,
  WidgetType,
} from "@codemirror/view";
import type { LineSpan } from "../../../comments/anchor.ts";

export interface LineMark {
  slot: HTMLElement;
  span: LineSpan;
  earlier?: boolean;
}

export const setMarks = StateEffect.define<readonly LineMark[]>();

class SlotWidget extends WidgetType {
  constructor(private readonly slot: HTMLElement) {
    super();
  }

  override eq(other: SlotWidget): boolean {
    return other.slot === this.slot;
  }

  override get estimatedHeight(): number {
    return 70;
  }

  toDOM(): HTMLElement {
    return this.slot;
  }
}

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, newDoc }) {
    const given = effects.findLast((effect) => effect.is(setMarks));
    return given ? decorate(newDoc, given.value) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function decorate(doc: Text, given: readonly LineMark[]): DecorationSet {
  const lineAt = (line: number): { from: number; to: number } => doc.line(Math.min(line, doc.lines));
  const tint = Decoration.line({ class: "commented" });
  const ranges = given.flatMap(({ slot, span: { line, endLine }, earlier }) => [
    ...Array.from({ length: earlier ? 0 : endLine - line + 1 }, (_, step) => tint.range(lineAt(line + step).from)),
    Decoration.widget({ widget: new SlotWidget(slot), block: true, side: 1 }).range(lineAt(endLine).to),
  ]);
  return Decoration.set(ranges, true);
}

/** Adds line numbers and comments between the lines. A click on a number, a button or Mod-Enter calls `start`. */
export function commentMarks(start: (span: LineSpan, options: { extend: boolean }) => void): Extension {
  function onSelection(view: EditorView): boolean {
    const { doc, selection } = view.state;
    const { from, to, empty, head } = selection.main;
    view.dispatch({ selection: { anchor: head } });
    // A selection that ends at the start of a line does not include that line.
    start({ line: doc.lineAt(from).number, endLine: doc.lineAt(empty ? to : to - 1).number }, { extend: false });
    return true;
  }
  function onNumber(view: EditorView, block: BlockInfo, event: Event): boolean {
    const line = view.state.doc.lineAt(block.from).number;
    start({ line, endLine: line }, { extend: (event as MouseEvent).shiftKey });
    return true;
  }
  function create(view: EditorView): { dom: HTMLElement } {
    const dom = Object.assign(document.createElement("button"), {
      className: "button primary",
      textContent: "Comment",
    });
    dom.title = "Comment on these lines (Ctrl+Enter or ⌘Enter)";
    dom.onmousedown = (event) => event.preventDefault();
    dom.onclick = () => onSelection(view);
    return { dom };
  }
  const button = ({ selection: { main } }: EditorState): Tooltip | null =>
    main.empty ? null : { pos: main.head, above: main.head < main.anchor, create };
  return [
    marks,
    lineNumbers({ domEventHandlers: { click: onNumber } }),
    showTooltip.compute(["selection"], button),
    keymap.of([{ key: "Mod-Enter", run: onSelection }]),
  ];
}
