// Colours source by its words alone, with the patterns of the VS Code extension. The manual uses only
// this, and the playground lays what the compiler knows over it.

import grammar from "../../../compiler/vscode/moves.tmLanguage.json";

export type TokenKind = "comment" | "string" | "number" | "keyword";

const KIND_BY_SCOPE: Record<string, TokenKind> = {
  comment: "comment",
  string: "string",
  constant: "number",
  keyword: "keyword",
  storage: "keyword",
};

const PATTERNS = grammar.patterns.map(({ name, match }) => ({
  kind: KIND_BY_SCOPE[name.split(".")[0] ?? ""],
  pattern: new RegExp(match, "y"),
}));

/** A whole name, or else any one character. */
const OTHER = /[\p{L}\p{N}_]+|[^]/uy;

/** Reads the token at an offset of a line. */
export function readToken(line: string, start: number): { end: number; kind?: TokenKind } {
  for (const { kind, pattern } of [...PATTERNS, { kind: undefined, pattern: OTHER }]) {
    pattern.lastIndex = start;
    if (pattern.test(line)) return { end: pattern.lastIndex, kind };
  }
  return { end: line.length };
}
