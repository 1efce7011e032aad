// The text editor, which is CodeMirror with the compiler behind it.

import * as completion from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import * as language from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import * as view from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type * as lsp from "vscode-languageserver-types";
import { element } from "../dom.ts";
import { readToken } from "../syntax.ts";
import {
  decorations,
  formatMessage,
  showAnnotations,
  toChanges,
  toOffset,
  toPosition,
} from "./annotations.ts";
import type { Compiler } from "./compiler.ts";

const INDENT = "    ";

/** The icon for each of the protocol's kinds of completion that is not a plain variable. */
const COMPLETION_TYPES: Partial<Record<lsp.CompletionItemKind, string>> = {
  2: "method",
  3: "function",
  5: "property",
  7: "class",
  13: "enum",
  14: "keyword",
  20: "enum",
  21: "constant",
};

const movesLanguage = language.StreamLanguage.define<{ depth: number }>({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    const { end, kind } = readToken(stream.string, stream.pos);
    stream.pos = end;
    if (/^[{([]$/.test(stream.current())) state.depth += 1;
    if (/^[})\]]$/.test(stream.current())) state.depth = Math.max(state.depth - 1, 0);
    return kind ?? null;
  },
  indent: ({ depth }, textAfter, { unit }) =>
    (/^[})\]]/.test(textAfter) ? depth - 1 : depth) * unit,
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[})\]]$/ },
});

const wordColours = language.HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.keyword, class: "token-keyword" },
]);

interface EditorEvents {
  onEdit(file: string, text: string): void;
  /** The author has moved the cursor into an action or a subaction. */
  onEnterMember(name: string): void;
}

export class Editor {
  private readonly view: view.EditorView;
  /** The state of each file that has been shown, so that each keeps its cursor and its undo history. */
  private readonly states = new Map<string, EditorState>();
  private symbols: lsp.DocumentSymbol[] = [];
  file = "";

  constructor(
    parent: HTMLElement,
    private readonly compiler: Compiler,
    private readonly events: EditorEvents,
  ) {
    this.view = new view.EditorView({ parent });
  }

  /** Forgets every file, before another project is shown. */
  reset(): void {
    this.states.clear();
    this.file = "";
  }

  forget(file: string): void {
    this.states.delete(file);
    if (file === this.file) this.file = "";
  }

  show(file: string, text: string): void {
    if (this.file) this.states.set(this.file, this.view.state);
    this.file = file;
    this.symbols = [];
    this.view.setState(
      this.states.get(file) ?? EditorState.create({ doc: text, extensions: this.extensions() }),
    );
  }

  /** Moves the cursor. Lines and columns count from 1. */
  goTo(line: number, column: number): void {
    const anchor = toOffset(this.view.state.doc, { line: line - 1, character: column - 1 });
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  async annotate(): Promise<void> {
    const { file } = this;
    const text = this.view.state.doc;
    const annotations = await this.compiler.ask((call) => call("annotate", file));
    if (!annotations || this.view.state.doc !== text) return;
    this.symbols = annotations.symbols;
    showAnnotations(this.view, annotations);
  }

  async format(): Promise<boolean> {
    const { file } = this;
    const text = this.view.state.doc;
    const edits = await this.compiler.ask((call) => call("format", file));
    if (!edits || this.view.state.doc !== text) return false;
    this.view.dispatch({ changes: toChanges(text, edits) });
    return true;
  }

  private extensions(): Extension {
    return [
      view.lineNumbers(),
      lintGutter(),
      history(),
      view.EditorView.lineWrapping,
      view.drawSelection(),
      view.highlightActiveLine(),
      view.highlightSpecialChars(),
      highlightSelectionMatches(),
      movesLanguage,
      language.syntaxHighlighting(wordColours),
      language.indentUnit.of(INDENT),
      language.indentOnInput(),
      language.bracketMatching(),
      completion.closeBrackets(),
      completion.autocompletion({ override: [(context) => this.complete(context)] }),
      view.hoverTooltip((_, offset) => this.hover(offset)),
      // A tooltip would otherwise be cut off at the edge of the editor.
      view.tooltips({ parent: document.body }),
      decorations,
      view.keymap.of([
        { key: "Tab", run: completion.acceptCompletion },
        ...completion.closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      view.EditorView.theme({}, { dark: true }),
      view.EditorView.contentAttributes.of({ "aria-label": "Source code" }),
      view.EditorView.updateListener.of((update) => this.onUpdate(update)),
    ];
  }

  private onUpdate(update: view.ViewUpdate): void {
    if (update.docChanged) this.events.onEdit(this.file, update.state.doc.toString());
    else if (update.selectionSet) this.reportMemberAtCursor();
  }

  private reportMemberAtCursor(): void {
    const { line } = toPosition(this.view.state.doc, this.view.state.selection.main.head);
    const members = this.symbols.flatMap((entity) => [entity, ...(entity.children ?? [])]);
    const member = members.findLast(({ range }) => range.start.line <= line);
    if (member) this.events.onEnterMember(member.name);
  }

  private async complete(
    context: completion.CompletionContext,
  ): Promise<completion.CompletionResult | null> {
    // A number needs no completing, and Enter after one must make a new line.
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u)?.text ?? "";
    const isAfterTrigger = context.matchBefore(/([^\d]\.|["(])$/) !== null;
    if (!context.explicit && !(word ? /^\D/.test(word) : isAfterTrigger)) return null;

    const { file } = this;
    const text = context.state.doc;
    const position = toPosition(text, context.pos);
    const items = await this.compiler
      .ask((call) => call("complete", file, position))
      .catch(() => null);
    const first = items?.[0]?.textEdit as lsp.TextEdit | undefined;
    if (!items || !first) return null;
    const options = items.map((item, rank) => ({
      label: item.label,
      apply: item.textEdit?.newText,
      type: (item.kind && COMPLETION_TYPES[item.kind]) ?? "variable",
      // The compiler lists the likeliest first.
      boost: -99 * (rank / items.length),
      info: () =>
        describe(item.detail ?? "", (item.documentation as lsp.MarkupContent | undefined)?.value),
    }));
    return { from: toOffset(text, first.range.start), options, validFor: /^[\p{L}\p{N}_]*$/u };
  }

  private async hover(offset: number): Promise<view.Tooltip | null> {
    const { file } = this;
    const text = this.view.state.doc;
    const position = toPosition(text, offset);
    const hover = await this.compiler
      .ask((call) => call("hover", file, position))
      .catch(() => null);
    if (!hover?.range) return null;
    // The answer is a fenced signature, and then its documentation.
    const [, fenced = "", ...rest] = (hover.contents as lsp.MarkupContent).value.split("```");
    return {
      pos: toOffset(text, hover.range.start),
      end: toOffset(text, hover.range.end),
      create: () => ({ dom: describe(fenced.replace(/^.*\n/, ""), rest.join("")) }),
    };
  }
}

function describe(signature: string, documentation = ""): HTMLElement {
  return element(
    "div",
    "description",
    element("pre", "", signature.trim()),
    formatMessage(toPlainText(documentation)),
  );
}

/** Drops the marks of emphasis and the addresses of links from Markdown. */
function toPlainText(markdown: string): string {
  return markdown
    .trim()
    .replace(/^\*([^*\n]+)\*/gm, "$1")
    .replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
}
