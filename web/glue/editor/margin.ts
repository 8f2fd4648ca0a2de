// What a plan changes: a sign in the margin, which leads to the change, and a label after the line.
import { type Extension, type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker } from "@codemirror/view";

import { Label, layer } from "./marks";

export interface MarginMark {
  /** From 1. */
  line: number;
  /** The action, such as `replace`. */
  kind: string;
  sign: string;
  address: string;
  label?: string;
}

class Sign extends GutterMarker {
  constructor(readonly mark: MarginMark) {
    super();
  }

  override eq({ mark }: Sign): boolean {
    return mark.kind === this.mark.kind && mark.address === this.mark.address;
  }

  override toDOM(): HTMLElement {
    const sign = document.createElement("span");
    sign.className = `sign action-${this.mark.kind}`;
    sign.textContent = this.mark.sign;
    sign.title = `Show the change to ${this.mark.address}`;
    return sign;
  }
}

const setSigns = StateEffect.define<RangeSet<Sign>>();
const signs = StateField.define<RangeSet<Sign>>({
  create: () => RangeSet.empty as RangeSet<Sign>,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setSigns))?.value ?? old.map(changes),
});
const labels = layer(EditorView.outerDecorations);

export function margin(goToChange: (address: string) => void): Extension {
  const column = gutter({
    class: "margin",
    markers: (view) => view.state.field(signs),
    domEventHandlers: {
      click(view, line) {
        view.state.field(signs).between(line.from, line.to, (_, __, sign) => goToChange(sign.mark.address));
        return false;
      },
    },
  });
  return [signs, labels.field, column];
}

export function marginEffects(text: Text, marks: MarginMark[]): StateEffect<unknown>[] {
  const placed: Range<Sign>[] = [];
  const labelled: Range<Decoration>[] = [];
  for (const mark of marks.filter(({ line }) => line <= text.lines)) {
    const { from, to } = text.line(mark.line);
    placed.push(new Sign(mark).range(from));
    if (mark.label) {
      const widget = new Label(`change-label action-${mark.kind}`, mark.label);
      labelled.push(Decoration.line({ class: "labelled" }).range(from), Decoration.widget({ widget, side: 2 }).range(to));
    }
  }
  return [setSigns.of(RangeSet.of(placed, true)), labels.set.of(Decoration.set(labelled, true))];
}
