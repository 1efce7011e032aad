// The lists round the editor and the preview: problems, frame data, test results and combos.

import { button, byId, count, element } from "../dom.ts";
import type { ComboReport, FrameData, FrameRange, Problem, TestResult } from "../protocol.ts";
import { formatMessage } from "./annotations.ts";

export function showProblems(problems: Problem[], goTo: (problem: Problem) => void): void {
  const rows = problems.map((problem) => {
    const place = button(`${problem.file}, line ${problem.line}`, () => goTo(problem));
    const text = problem.hint ? `${problem.message}: ${problem.hint}` : problem.message;
    const explanation = element("a", "", problem.code);
    explanation.href = `manual/diagnostics.html#${problem.code}`;
    explanation.target = "_blank";
    return element("li", problem.severity, place, formatMessage(text), explanation);
  });
  byId("problems").replaceChildren(...rows);
}

/** Shows a line over the preview, or hides it if the line is empty. */
export function showBanner(message: string): void {
  byId("banner").replaceChildren(formatMessage(message));
  byId("banner").hidden = message === "";
}

function formatRanges(ranges: FrameRange[]): string | null {
  const parts = ranges.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`));
  return parts.join(", ") || null;
}

function formatPercent(percent: number | null): string | null {
  return percent === null ? null : `${Math.round(percent * 100) / 100}%`;
}

function formatAdvantage(frames: number | null): string | number | null {
  return frames !== null && frames > 0 ? `+${frames}` : frames;
}

export function showFrameData(data: FrameData | null): void {
  const list = byId("frame-data");
  list.classList.remove("stale");
  byId("move-input").textContent = data ? `Input: ${data.input}` : "";
  if (!data) return list.replaceChildren();
  const metrics: [string, string | number | null, string][] = [
    ["Startup", data.startup, "The first frame with a hitbox"],
    ["Active", formatRanges(data.active), "The frames with a hitbox"],
    ["Total", data.total, "The length of the move, in frames"],
    ["Can act", data.first_actionable, "The first frame on which the player can do something else"],
    ["Damage", formatPercent(data.damage), "The most damage that one use does"],
    ["Charged", formatPercent(data.charged?.damage ?? null), "The damage if you hold the button"],
    [
      "On hit",
      formatAdvantage(data.on_hit),
      "How many frames sooner you can act than a victim at 0%",
    ],
    [
      "On shield",
      formatAdvantage(data.on_shield),
      "How many frames sooner you can act than someone who has blocked it",
    ],
    [
      "KOs at",
      formatPercent(data.ko_percent),
      "The damage from which it knocks out, at centre stage",
    ],
    ["Reach", data.reach, "How far the hitboxes reach, in pixels"],
    ["Counter", formatRanges(data.counter), "The frames on which being hit makes you strike back"],
    ["Landing lag", data.landing_lag, "The frames of lag from landing during the move"],
    ["Intangible", formatRanges(data.intangible), "The frames on which nothing can hit you"],
    ["Armor", formatRanges(data.armored), "The frames on which a hit does not interrupt you"],
  ];
  list.replaceChildren();
  for (const [label, value, explanation] of metrics) {
    if (value === null) continue;
    const cell = element("div", "", element("dt", "", label), element("dd", "", String(value)));
    cell.title = explanation;
    list.append(cell);
  }
}

export function showTestMessage(message: string): void {
  byId("tests").replaceChildren(element("p", "", formatMessage(message)));
}

export function showTestResults(results: TestResult[]): void {
  if (results.length === 0) {
    showTestMessage("This moveset has no `test` blocks yet.");
    const help = element("a", "", "How to write one");
    help.href = "manual/testing.html";
    help.target = "_blank";
    byId("tests").append(help);
    return;
  }
  const failedCount = results.filter(({ failure }) => failure !== null).length;
  const summary = `${count(results.length - failedCount, "test")} passed, ${failedCount} failed`;
  const rows = results.map(({ title, failure, logs }) => {
    const row = element("li", failure ? "failed" : "passed", title);
    const details = [failure ?? "", ...logs].join("\n").trim();
    if (details) row.append(element("pre", "", details));
    return row;
  });
  byId("tests").replaceChildren(element("h2", "", summary), element("ul", "", ...rows));
  byId("tests").scrollIntoView({ block: "nearest" });
}

/** Shows a search's results. They are stale if the source has changed since it began. */
export function showCombos(report: ComboReport, isStale: boolean): void {
  const rows = report.findings.map(({ heading, details, isFault }) =>
    element("li", isFault ? "failed" : "", heading, element("p", "details", details)),
  );
  const counts = `${count(report.loopCount, "loop")} and ${count(report.comboCount, "combo")}`;
  const summary = isStale ? `${counts}, from before your latest edit` : counts;
  const extent = element("p", "details", report.extent);
  byId("tests").replaceChildren(element("h2", "", summary), element("ul", "", ...rows), extent);
  byId("tests").scrollIntoView({ block: "nearest" });
}
