// Finds the movesets in the tutorial and the cookbook, for the playground to open.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Example } from "../script/playground/examples.ts";
import { ROOT } from "./paths.ts";

export const CODE_BLOCK = /^```(.*)\n([^]*?)^```$/gm;

/** An example, with the page and the code block that its link goes after. */
export interface PlacedExample {
  example: Example;
  pageFile: string;
  block: string;
}

interface Section {
  heading: string;
  blocks: { whole: string; info: string; body: string }[];
}

/** Returns the id that mdBook gives a heading. */
function slug(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

function readSections(pageFile: string): Section[] {
  const sections = readFileSync(join(ROOT, "docs", pageFile), "utf8")
    .split(/^## /m)
    .slice(1);
  return sections.map((text) => ({
    heading: text.slice(0, text.indexOf("\n")),
    blocks: [...text.matchAll(CODE_BLOCK)].map(([whole, info = "", body = ""]) => ({
      whole,
      info,
      body,
    })),
  }));
}

/** Returns the first move that some source overrides or names. */
function firstMove(source: string): string {
  const overridden = /override (?:sub)?action (\w+)/.exec(source);
  return (overridden ?? /current_subaction == (\w+)/.exec(source))?.[1] ?? "";
}

/** Applies a diff in which each line starts with `+`, `-` or a space. */
function applyDiff(text: string, diff: string): string {
  const lines = diff.split(/(?<=\n)/);
  const without = (marker: string): string =>
    lines
      .filter((line) => !line.startsWith(marker))
      .map((line) => line.slice(1))
      .join("");
  if (!text.includes(without("+"))) throw new Error(`the tutorial's diff does not apply:\n${diff}`);
  return text.replace(without("+"), () => without("-"));
}

/** Each step that writes code opens as it is after its first block, which leaves the rest to do. */
function tutorialSteps(): PlacedExample[] {
  const pageFile = "tutorial.md";
  const template = join(ROOT, "game/session/template");
  const files: Record<string, string> = {};
  for (const name of readdirSync(template)) {
    // The subfolder is the template of the other tutorial.
    if (name === "sprites") continue;
    files[name] = readFileSync(join(template, name), "utf8").replaceAll("Rookie", "Rook");
  }

  const steps: PlacedExample[] = [];
  const addStep = (heading: string, block: string, shownFile: string): void => {
    const example = {
      id: `tutorial-${steps.length + 1}`,
      group: "Tutorial",
      title: heading,
      page: `manual/tutorial.html#${slug(heading)}`,
      files: { [shownFile]: "", ...files },
      move: steps.length === 0 ? "Jab1" : "ForwardSpecial",
    };
    steps.push({ example, pageFile, block });
  };
  for (const { heading, blocks } of readSections(pageFile)) {
    const stepCount = steps.length;
    for (const { whole, info, body } of blocks) {
      const [kind, path = "fighter.moves"] = info.split(" ");
      const file = basename(path);
      if (kind === "moves") files[file] = body;
      else if (kind === "diff") files[file] = applyDiff(files[file] ?? "", body);
      else if (!body.startsWith("passframe new")) continue;
      if (steps.length === stepCount) addStep(heading, whole, file);
    }
  }
  return steps;
}

function recipes(): PlacedExample[] {
  const pageFile = "cookbook.md";
  return readSections(pageFile).flatMap(({ heading, blocks }) => {
    const block = blocks.find(({ info }) => info === "moves");
    if (!block) return [];
    const example = {
      id: slug(heading),
      group: "Cookbook",
      title: heading,
      page: `manual/cookbook.html#${slug(heading)}`,
      files: { "fighter.moves": block.body },
      move: firstMove(block.body),
    };
    return [{ example, pageFile, block: block.whole }];
  });
}

export function findExamples(): PlacedExample[] {
  return [...tutorialSteps(), ...recipes()];
}
