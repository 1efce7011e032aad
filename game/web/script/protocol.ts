// The JSON that the Rust side gives the scripts.

import type * as lsp from "vscode-languageserver-types";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Files by their paths, which have `/` between folders. */
export type Files = Map<string, Bytes>;

/** A diagnostic, as `passframe check --json` prints it. Lines and columns count from 1. */
export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint: string | null;
  file: string;
  line: number;
  column: number;
}

export interface BuildSummary {
  problems: Problem[];
  /** The entities that can be played. */
  fighters: string[];
}

export interface MoveId {
  name: string;
  hasInput: boolean;
}

export interface MoveEntry {
  id: MoveId;
  /** The action and the subactions that the move runs. */
  members: string[];
  isOwn: boolean;
}

export interface PlayedMove {
  /** Whether a hitbox is out, for each frame. */
  isActive: boolean[];
  fault: string | null;
}

export interface FrameRange {
  first: number;
  last: number;
}

/** A move, as `passframe frames --json` prints it. */
export interface FrameData {
  input: string;
  startup: number | null;
  active: FrameRange[];
  total: number | null;
  first_actionable: number | null;
  damage: number | null;
  landing_lag: number | null;
  on_shield: number | null;
  ko_percent: number | null;
  intangible: FrameRange[];
  armored: FrameRange[];
  on_hit: number | null;
  reach: number | null;
  counter: FrameRange[];
  charged: { damage: number | null } | null;
}

/** What a quick search for combos and loops has found, in words. */
export interface ComboReport {
  /** The loops, and then the combos. A fault is a loop that cannot be escaped. */
  findings: { heading: string; details: string; isFault: boolean }[];
  comboCount: number;
  loopCount: number;
  /** How far the search went. */
  extent: string;
}

export interface TestResult {
  title: string;
  failure: string | null;
  logs: string[];
}

/** All that the editor shows on one file. */
export interface Annotations {
  diagnostics: lsp.Diagnostic[];
  fixes: lsp.CodeAction[];
  stamps: lsp.InlayHint[];
  tokens: lsp.SemanticTokens | null;
  tokenTypes: string[];
  symbols: lsp.DocumentSymbol[];
}
