// Compiles the project after each edit, and keeps the preview and the frame data in step with it.

import { byId, count, element } from "../dom.ts";
import { isFatal, messageOf } from "../engine.ts";
import type { Bytes, MoveEntry, Problem } from "../protocol.ts";
import type { Compiler } from "./compiler.ts";
import type { MovePlayer } from "./move_player.ts";
import { showBanner, showFrameData, showProblems } from "./panels.ts";

/** The preview plays in the page, so it is left out if the worker has needed this long for the moves. */
const MAX_LISTING_MILLISECONDS = 3000;

/** The last version that compiled and has a fighter. */
interface GoodBuild {
  package: Bytes;
  entity: string;
  moves: MoveEntry[];
  version: number;
}

export class Builder {
  private readonly entitySelect = byId<HTMLSelectElement>("entity");
  private readonly moveSelect = byId<HTMLSelectElement>("move");
  private good: GoodBuild | undefined;
  /** The move to show, or an action or a subaction of it. It is empty until one is chosen. */
  private wantedMove = "";
  /** The package of the latest version, if that has compiled. It need have no fighter. */
  package: Bytes | undefined;

  /** The fighter that is shown. */
  get entity(): string | undefined {
    return this.good?.entity;
  }

  constructor(
    private readonly compiler: Compiler,
    private readonly player: MovePlayer,
    private readonly goTo: (problem: Problem) => void,
  ) {
    this.entitySelect.onchange = () => void this.build();
    this.moveSelect.onchange = () => this.chooseMove(this.moveSelect.value);
    byId("boxes").onchange = () => this.showMove();
  }

  /** Whether the preview has the fighter as the source is now. */
  get isUpToDate(): boolean {
    return this.good?.version === this.compiler.version;
  }

  /** Forgets the last project. */
  reset(wantedMove: string): void {
    this.good = undefined;
    this.wantedMove = wantedMove;
    this.moveSelect.replaceChildren();
    this.player.clear();
    this.player.restart();
    showFrameData(null);
  }

  /** Switches to the move that has this name, or that runs this action or subaction, if there is one. */
  chooseMove(name: string): void {
    const entry = this.findMove(name);
    if (!entry || entry === this.findMove(this.wantedMove)) return;
    this.wantedMove = entry.id.name;
    this.player.restart();
    this.showMove();
    void this.measure();
  }

  async build(): Promise<void> {
    const { version } = this.compiler;
    const wantedEntity = this.entitySelect.value;
    try {
      const result = await this.compiler.ask(async (call) => {
        const summary = await call("build");
        const entity =
          summary.fighters.find((name) => name === wantedEntity) ?? summary.fighters[0];
        const start = performance.now();
        const moves = entity ? await call("moves", entity) : [];
        return {
          ...summary,
          entity,
          moves,
          isSlow: performance.now() - start > MAX_LISTING_MILLISECONDS,
        };
      });
      if (!result || version !== this.compiler.version) return;
      this.package = result.package;
      showProblems(result.problems, this.goTo);
      if (!result.package) {
        const errors = result.problems.filter(({ severity }) => severity === "error");
        this.explainStall(`${count(errors.length, "error")}.`);
      } else if (!result.entity) {
        this.explainStall("There is no fighter. Declare one with `entity Name: Fighter { }`.");
      } else if (result.isSlow) {
        this.explainStall("These moves run too much code to be shown here.");
      } else {
        this.listEntities(result.fighters, result.entity);
        this.good = {
          package: result.package,
          entity: result.entity,
          moves: result.moves,
          version,
        };
        this.listMoves(result.moves);
        this.showMove();
        performance.mark("edit shown");
      }
    } catch (error) {
      if (isFatal(error)) throw error;
      this.package = undefined;
      this.explainStall(`The compiler had to stop: ${messageOf(error)}.`);
    }
  }

  /** Measures the move that is showing, which takes longer than showing it. */
  async measure(): Promise<void> {
    const { good } = this;
    const entry = this.findMove(this.wantedMove);
    if (!good || !entry || !this.isUpToDate) return;
    try {
      const data = await this.compiler.ask((call) => call("frameData", good.entity, entry.id));
      if (data !== undefined && entry === this.findMove(this.wantedMove)) showFrameData(data);
    } catch (error) {
      showFrameData(null);
      showBanner(`Measuring the move failed: ${messageOf(error)}`);
    }
  }

  private explainStall(reason: string): void {
    byId("frame-data").classList.add("stale");
    showBanner(
      this.good
        ? `${reason} The last good version is playing.`
        : `${reason} A move will play here once that is fixed.`,
    );
  }

  private findMove(name: string): MoveEntry | undefined {
    const moves = this.good?.moves ?? [];
    return (
      moves.find(({ id }) => id.name === name) ??
      moves.find(({ members }) => members.includes(name))
    );
  }

  private showMove(): void {
    const moves = this.good?.moves ?? [];
    const entry = this.findMove(this.wantedMove) ?? moves.find(({ isOwn }) => isOwn) ?? moves[0];
    if (!this.good || !entry) return;
    this.wantedMove = entry.id.name;
    this.moveSelect.value = entry.id.name;
    const { fault } = this.player.show(this.good.package, this.good.entity, entry.id);
    if (this.isUpToDate) showBanner(fault ?? "");
  }

  private listEntities(names: string[], chosen: string): void {
    this.entitySelect.replaceChildren(...names.map((name) => new Option(name)));
    this.entitySelect.value = chosen;
    this.entitySelect.hidden = names.length < 2;
  }

  private listMoves(moves: MoveEntry[]): void {
    this.moveSelect.replaceChildren();
    for (const isOwn of [true, false]) {
      const options = moves
        .filter((move) => move.isOwn === isOwn)
        .map(({ id }) => new Option(id.name));
      const group = element("optgroup", "", ...options);
      group.label = isOwn ? "Your moves" : "Inherited moves";
      if (options.length > 0) this.moveSelect.append(group);
    }
  }
}
