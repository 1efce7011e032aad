// Shows in the editor what the compiler knows of a file: diagnostics with their fixes, the frame of each
// event, and what each name is.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { element } from "../dom.ts";
import type { Annotations } from "../protocol.ts";

const WARNING: lsp.DiagnosticSeverity = 2;

export function toOffset(text: Text, { line, character }: lsp.Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function toPosition(text: Text, offset: number): lsp.Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function toChanges(text: Text, edits: lsp.TextEdit[]): ChangeSpec {
  return edits.map(({ range, newText }) => ({
    from: toOffset(text, range.start),
    to: toOffset(text, range.end),
    insert: newText,
  }));
}

/** Shows a message, in which backticks mark code. */
export function formatMessage(message: string): HTMLElement {
  const parts = message
    .split("`")
    .map((part, index) => (index % 2 ? element("code", "", part) : part));
  return element("span", "message", ...parts);
}

class StampWidget extends WidgetType {
  constructor(private readonly label: string) {
    super();
  }

  override eq(other: StampWidget): boolean {
    return other.label === this.label;
  }

  toDOM(): HTMLElement {
    return element("span", "stamp", this.label);
  }
}

const setDecorations = StateEffect.define<DecorationSet>();

/** The stamps and the colours. They move with edits until the compiler has answered again. */
export const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, transaction) =>
    transaction.effects.find((effect) => effect.is(setDecorations))?.value ??
    old.map(transaction.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The annotations must be of the text that the editor has now. */
export function showAnnotations(view: EditorView, annotations: Annotations): void {
  const text = view.state.doc;
  const ranges = [...stamps(text, annotations), ...nameColours(text, annotations)];
  const diagnostics = annotations.diagnostics.map((each) =>
    toDiagnostic(text, each, annotations.fixes),
  );
  const isUnsorted = true;
  view.dispatch(setDiagnostics(view.state, diagnostics), {
    effects: setDecorations.of(Decoration.set(ranges, isUnsorted)),
  });
}

function stamps(text: Text, annotations: Annotations): Range<Decoration>[] {
  return annotations.stamps.map(({ label, position }) => {
    const widget = new StampWidget(label as string);
    return Decoration.widget({ widget, side: 1 }).range(toOffset(text, position));
  });
}

function nameColours(text: Text, { tokens, tokenTypes }: Annotations): Range<Decoration>[] {
  const marks = tokenTypes.map((type) => Decoration.mark({ class: `token-${type}` }));
  const ranges = [];
  const position = { line: 0, character: 0 };
  const data = tokens?.data ?? [];
  // Each token is five numbers, and starts relative to the one before.
  for (let index = 0; index < data.length; index += 5) {
    const [lineStep = 0, columnStep = 0, length = 0, type = 0] = data.slice(index, index + 4);
    position.line += lineStep;
    position.character = lineStep > 0 ? columnStep : position.character + columnStep;
    const from = toOffset(text, position);
    const to = Math.min(from + length, text.length);
    const mark = marks[type];
    if (mark && to > from) ranges.push(mark.range(from, to));
  }
  return ranges;
}

function toDiagnostic(text: Text, diagnostic: lsp.Diagnostic, fixes: lsp.CodeAction[]): Diagnostic {
  const key = JSON.stringify(diagnostic);
  const ownFixes = fixes.filter((fix) => JSON.stringify(fix.diagnostics?.[0]) === key);
  const message = diagnostic.message as string;
  return {
    from: toOffset(text, diagnostic.range.start),
    to: toOffset(text, diagnostic.range.end),
    severity: diagnostic.severity === WARNING ? "warning" : "error",
    source: String(diagnostic.code),
    message,
    renderMessage: () => formatMessage(message),
    actions: ownFixes.map((fix) => ({
      name: fix.title.replaceAll("`", ""),
      apply(view) {
        // A fix is for the text that it was made for. A new one follows each edit.
        if (view.state.doc !== text) return;
        view.dispatch({ changes: toChanges(text, Object.values(fix.edit?.changes ?? {}).flat()) });
      },
    })),
  };
}
