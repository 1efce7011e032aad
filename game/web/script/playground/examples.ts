// The movesets that the playground comes with. The build takes all but the first from the manual.

import starter from "./starter.moves";

export interface Example {
  id: string;
  group: string;
  title: string;
  /** The address of the text that explains the example. */
  page: string;
  /** Each file's text by its name. The first is the one to show. */
  files: Record<string, string>;
  /** The action or the subaction to play first. */
  move: string;
}

declare const MANUAL_EXAMPLES: Example[];

export const STARTER: Example = {
  id: "start",
  group: "Start here",
  title: "A first move",
  page: "manual/playground.html",
  files: { "fighter.moves": starter },
  move: "ForwardTilt",
};

export const EXAMPLES = [STARTER, ...MANUAL_EXAMPLES];
