// Draws what the page worked out: colours, highlights, their labels and version pickers.
import { type Range, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

export interface Highlight {
  from: number;
  to: number;
  /** The end of its class names, such as `fails` or `spreads`. */
  kind: string;
  label?: string;
}

export interface Picker {
  at: number;
  module: string;
  version: string;
  releases: string[];
}

/** Decorations that follow edits until the next analysis replaces them. */
export function layer(facet: typeof EditorView.decorations) {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, transaction) =>
      transaction.effects.find((effect) => effect.is(set))?.value ?? marks.map(transaction.changes),
    provide: (self) => facet.from(self),
  });
  return { set, field };
}

export const colourLayer = layer(EditorView.decorations);
export const highlightLayer = layer(EditorView.outerDecorations);

/** `runs` holds triples: from, to, and an index into `classes`. */
export function colourMarks(runs: Uint32Array, classes: string[]): DecorationSet {
  const marks = classes.map((name) => Decoration.mark({ class: name }));
  const builder = new RangeSetBuilder<Decoration>();
  for (let i = 0; i < runs.length; i += 3) {
    const mark = marks[runs[i + 2] ?? 0];
    if (mark) builder.add(runs[i] ?? 0, runs[i + 1] ?? 0, mark);
  }
  return builder.finish();
}

export class Label extends WidgetType {
  constructor(
    readonly classes: string,
    readonly text: string,
  ) {
    super();
  }

  override eq({ classes, text }: Label): boolean {
    return classes === this.classes && text === this.text;
  }

  toDOM(): HTMLElement {
    const label = document.createElement("span");
    label.className = `line-label ${this.classes}`;
    label.textContent = this.text;
    return label;
  }
}

type Pick = (module: string, version: string) => void;

class VersionSelect extends WidgetType {
  constructor(
    readonly picker: Picker,
    readonly pick: Pick,
  ) {
    super();
  }

  override eq({ picker }: VersionSelect): boolean {
    return JSON.stringify({ ...picker, at: 0 }) === JSON.stringify({ ...this.picker, at: 0 });
  }

  toDOM(): HTMLElement {
    const { module, version, releases } = this.picker;
    const select = document.createElement("select");
    select.className = "line-picker";
    select.ariaLabel = `Release of ${module}`;
    select.append(...releases.map((release) => new Option(release, release)));
    select.value = version;
    select.onchange = () => this.pick(module, select.value);
    return select;
  }
}

export function highlightMarks(
  text: Text,
  highlights: Highlight[],
  pickers: Picker[],
  pick: Pick,
): DecorationSet {
  const marks: Range<Decoration>[] = [];
  const boxes = new Set<string>();
  const atLineEnd = (offset: number, widget: WidgetType) =>
    marks.push(Decoration.widget({ widget, side: 1 }).range(text.lineAt(offset).to));
  for (const highlight of highlights) {
    const { from, kind, label } = highlight;
    const line = text.lineAt(from);
    // Only the first line: a box around many would drown their colours.
    const to = Math.min(highlight.to, line.to);
    // A place has one box: that of its first highlight, which is the one of most concern.
    const box = `${from}-${to} ${kind === "chosen"}`;
    if (from < to && !boxes.has(box)) marks.push(Decoration.mark({ class: `highlight ${kind}` }).range(from, to));
    boxes.add(box);
    if (label) {
      marks.push(Decoration.line({ class: `labelled line-${kind}` }).range(line.from));
      atLineEnd(from, new Label(kind, label));
    }
  }
  for (const picker of pickers) atLineEnd(picker.at, new VersionSelect(picker, pick));
  return Decoration.set(marks, true);
}
