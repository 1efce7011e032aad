//! CPU players, who need no help from a moveset's author.
//!
//! A [`Cpu`] sees the match with a reaction delay, and predicts the present from that. It lists a
//! few short plans that its frame data says could work (`candidates`), plays each in a copy of the
//! world (`lookahead`) against what its opponent might do (`opponent_model`), and follows the one
//! that scores best (`evaluation`). In an adventure level, `navigation` plays instead. All that a
//! CPU gives the match is an [`Input`].
//!
//! `plan` defines a plan, `combos` adds those that follow up a hit, and `recovery` is how one gets
//! back to the stage. `reflexes` take over
//! while a fighter is grabbed or stunned. `perception` reads the fighters and the stage,
//! `difficulty` has the parameters of each level, `impatience` breaks stalemates, and `sampling`
//! makes random picks.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod candidates;
mod combos;
mod difficulty;
mod evaluation;
mod impatience;
mod lookahead;
mod navigation;
mod opponent_model;
mod perception;
mod plan;
mod recovery;
mod reflexes;
mod sampling;

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use passframe_frames::{MoveSummary, Preparation, form_summaries};
use passframe_runtime::{EntityView, Input, Kind, Simulation, World};

use combos::ComboPlanner;
use difficulty::Difficulty;
use impatience::Impatience;
use lookahead::{Lookahead, Observation, endless_copy};
use navigation::Navigator;
use opponent_model::{OpponentModel, Prediction};
use perception::{Footing, footing};
use plan::Plan;

pub use difficulty::LEVELS;

/// The CPU does not plan while its fighter is more than this many pixels from where it predicted.
const MAX_PREDICTION_ERROR: f32 = 12.0;
/// Ticks that the CPU waits before it tries to plan again after a wrong prediction.
const RETRY_TICKS: u32 = 2;

/// A computer-controlled player for one port of a match. A port is a player's index.
pub struct Cpu {
    port: usize,
    difficulty: Difficulty,
    random: Rng,
    moves: BTreeMap<Kind, Vec<MoveSummary>>,
    /// What the fighter can do ahead of a fight and has a hint for, such as storing a charge.
    preparations: Vec<Preparation>,
    /// The latest worlds, oldest first. The CPU sees other fighters only in the oldest, which is
    /// what delays its reactions.
    history: VecDeque<Observation>,
    /// A model of each player, in order of port.
    opponent_models: Vec<OpponentModel>,
    lookahead: Lookahead,
    /// The search for follow-ups, which the lower levels do without.
    combo_planner: Option<ComboPlanner>,
    plan: Plan,
    ticks_until_replan: u32,
    /// The damage that this player has dealt and taken, added together.
    total_damage: f32,
    /// Ticks since `total_damage` last changed.
    ticks_without_damage: u32,
    /// Whether the fighter could start a move on the previous tick.
    was_actionable: bool,
    /// The planner that chooses every input in an adventure level. Other matches have none.
    navigator: Option<Navigator>,
}

/// A candidate plan with its score.
struct ScoredPlan {
    plan: Plan,
    /// The score against an opponent who carries on as it is.
    base_score: f32,
    /// Random noise, plus the expected gain or loss if the opponent does something else.
    adjustment: f32,
}

impl ScoredPlan {
    fn total(&self) -> f32 {
        self.base_score + self.adjustment
    }
}

impl Cpu {
    /// Creates a CPU at a difficulty `level` from 1 to 9. The same level and the same match always
    /// give the same play.
    pub fn new(simulation: &Simulation, port: usize, level: u8) -> Cpu {
        let config = simulation.config();
        let player = &config.players[port];
        // A player's spawn point selects its random streams, so two CPUs in a match choose
        // differently.
        let seed = config.seed.wrapping_mul(31).wrapping_add(player.spawn_point as u64);
        let adventure_level = config.stage.level.as_ref();
        let difficulty = Difficulty::for_level(level);
        let summaries = form_summaries(simulation.program(), player.fighter);
        let is_hinted = |preparation: &&Preparation| {
            let mut moves = summaries.moves.values().flatten();
            moves.any(|summary| summary.name == preparation.name && summary.has_cpu_hint)
        };
        let preparations = summaries.preparations.iter().filter(is_hinted).cloned().collect();
        let plans_combos = difficulty.plans_combos && adventure_level.is_none();
        Cpu {
            port,
            difficulty,
            combo_planner: plans_combos
                .then(|| ComboPlanner::new(endless_copy(simulation), port, &summaries)),
            random: Rng::with_seed(seed),
            moves: summaries.moves,
            preparations,
            history: VecDeque::new(),
            opponent_models: vec![OpponentModel::default(); config.players.len()],
            lookahead: Lookahead::new(simulation, port),
            plan: Plan::default(),
            ticks_until_replan: 0,
            total_damage: 0.0,
            ticks_without_damage: 0,
            was_actionable: false,
            navigator: adventure_level.map(|level| Navigator::new(simulation, level, port)),
        }
    }

    /// Makes the CPU ignore `cpu_hint`, for when the moveset's author must have no say in its play.
    #[doc(hidden)]
    pub fn ignoring_hints(mut self) -> Cpu {
        self.lookahead.follows_hints = false;
        self.preparations.clear();
        for summary in self.moves.values_mut().flatten() {
            summary.has_cpu_hint = false;
        }
        self
    }

    /// Chooses the input for the tick after `world`. Call this once for each tick.
    pub fn input(&mut self, simulation: &Simulation, world: &World) -> Input {
        if let Some(navigator) = &mut self.navigator {
            let random = &mut self.random;
            let form = simulation.fighter(world, self.port).map(|fighter| fighter.kind());
            let moves = form.and_then(|form| self.moves.get(&form)).map_or(&[][..], Vec::as_slice);
            return navigator.input(simulation, world, moves, &self.difficulty, random);
        }
        self.lookahead.earn_work();
        self.record(world);
        self.observe(simulation);
        if world.tick() < simulation.config().rules.countdown {
            return Input::default();
        }
        let Some(fighter) = simulation.fighter(world, self.port) else { return Input::default() };
        let input = self.choose_input(simulation, world, fighter);
        if let Some(latest) = self.history.back_mut() {
            latest.input = input;
        }
        input
    }

    /// Returns the work that the CPU's lookahead has cost so far, in script instructions.
    #[doc(hidden)]
    pub fn work_done(&self) -> u64 {
        let combo_work = self.combo_planner.as_ref().map_or(0, ComboPlanner::work_done);
        self.lookahead.simulation().work_done() + combo_work
    }

    /// Adds a world to the history, and drops the oldest once it is older than the reaction delay.
    fn record(&mut self, world: &World) {
        let was_reset_or_rewound =
            self.history.back().is_some_and(|latest| latest.world.tick() + 1 != world.tick());
        if was_reset_or_rewound {
            self.history.clear();
            self.plan = Plan::default();
        }
        let copy = if self.history.len() > self.difficulty.reaction_ticks
            && let Some(mut oldest) = self.history.pop_front()
        {
            // Reusing the oldest world's memory saves allocating on every tick.
            oldest.world.clone_from(world);
            oldest.world
        } else {
            world.clone()
        };
        self.history.push_back(Observation { world: copy, input: Input::default() });
    }

    /// Updates the opponent models and the damage timer from the delayed world.
    fn observe(&mut self, simulation: &Simulation) {
        let delayed_world = &self.history[0].world;
        for (port, model) in self.opponent_models.iter_mut().enumerate() {
            model.observe(simulation, delayed_world, port);
        }
        let score = simulation.score(delayed_world, self.port);
        let total_damage = score.damage_dealt + score.damage_taken;
        if total_damage == self.total_damage {
            self.ticks_without_damage += 1;
        } else {
            self.ticks_without_damage = 0;
        }
        self.total_damage = total_damage;
    }

    /// Returns a reflex if one applies, and otherwise the plan's next input, replanning when it is
    /// due.
    fn choose_input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
    ) -> Input {
        let reflex =
            reflexes::input(simulation, world, fighter, &self.difficulty, &mut self.random);
        if let Some(input) = reflex {
            self.plan = Plan::default();
            self.was_actionable = false;
            return input;
        }

        self.ticks_until_replan = self.ticks_until_replan.saturating_sub(1);
        let is_actionable = perception::is_actionable(fighter);
        if is_actionable && !self.was_actionable {
            self.ticks_until_replan = self.ticks_until_replan.min(self.difficulty.hesitation_ticks);
        }
        self.was_actionable = is_actionable;

        // A plan that is due waits for the end of hitlag, the freeze when a hit lands.
        if self.ticks_until_replan == 0
            && fighter.hitlag() == 0
            && self.lookahead.can_afford_a_plan()
        {
            let interval = self.difficulty.replan_ticks;
            self.ticks_until_replan = interval + self.random.u32(..=interval / 2);
            self.replan(simulation, world, fighter);
        }
        self.plan.next_input(simulation, world, fighter)
    }

    /// Chooses between fighting the nearest opponent and recovering, and makes a plan for that.
    fn replan(&mut self, simulation: &Simulation, world: &World, fighter: EntityView) {
        let delayed_world = &self.history[0].world;
        let opponent_port =
            perception::nearest_opponent(simulation, delayed_world, self.port, fighter.position());
        // A recovery depends on nobody else, so it is planned from the real world, with no delay.
        let is_offstage = footing(simulation, world, fighter) == Footing::Offstage;
        if let Some(opponent_port) = opponent_port
            && (!is_offstage || self.can_keep_edgeguarding(world))
        {
            self.plan_fight(fighter, opponent_port);
        } else if is_offstage {
            self.plan_recovery(world);
        }
    }

    /// Whether the fighter left the stage on purpose, as it does to attack an opponent who is
    /// coming back, and the default recovery would still work.
    fn can_keep_edgeguarding(&mut self, world: &World) -> bool {
        self.lookahead.recovers(world, Plan::default()) && self.plan.is_proactive()
    }

    /// Takes the first plan that gets back to the stage, trying the current one first.
    fn plan_recovery(&mut self, world: &World) {
        let plans = std::iter::once(self.plan).chain(recovery::plans());
        for plan in plans.take(self.difficulty.max_recovery_plans) {
            if self.lookahead.recovers(world, plan) {
                self.plan = plan;
                return;
            }
            if self.lookahead.is_out_of_work() {
                return;
            }
        }
    }

    /// Scores the candidate plans against one opponent, and takes the best.
    fn plan_fight(&mut self, real_fighter: EntityView, opponent_port: usize) {
        let model = self.opponent_models[opponent_port];
        self.lookahead.set_opponent(opponent_port, self.ticks_without_damage);
        let present = self.lookahead.predict_present(&self.history, Prediction::Continues);
        let simulation = self.lookahead.simulation();
        let Some(fighter) = simulation.fighter(&present, self.port) else { return };
        let Some(opponent) = simulation.fighter(&present, opponent_port) else { return };

        // A mismatch means that something has happened to the fighter which the CPU has not seen
        // yet.
        let error = fighter.position().distance(real_fighter.position());
        if error > MAX_PREDICTION_ERROR || fighter.action() != real_fighter.action() {
            self.ticks_until_replan = RETRY_TICKS;
            return;
        }

        let random = &mut self.random;
        let mut plans = candidates::generate(
            fighter,
            opponent,
            self.moves.get(&fighter.kind()).map_or(&[], Vec::as_slice),
            self.plan,
            &self.difficulty,
            random,
        );
        let is_close = fighter.position().distance(opponent.position()) < perception::THREAT_RANGE;
        let is_threatened = is_close && perception::can_respond(opponent);
        let mut impatience = Impatience::after(self.ticks_without_damage);
        if !is_close {
            // Two fighters whose shots cancel each other would otherwise shoot for ever.
            if impatience.gives_up_shooting(random) {
                plans.retain(|plan| !plan.has_attack || !perception::is_actionable(fighter));
            }
            plans.extend(candidates::preparation(fighter, &self.preparations, random));
            // From this far away, random plans would only slow the approach.
            impatience = Impatience::NONE;
        }

        if let Some(planner) = &mut self.combo_planner {
            let work_before = planner.work_done();
            let max_work = self.lookahead.spare_work();
            plans.extend(planner.plans(&present, fighter, opponent, max_work));
            self.lookahead.pay(planner.work_done() - work_before);
        }

        let mut scored = self.score_plans(&present, plans, impatience);
        if is_threatened && self.difficulty.counterplay_plans > 0 {
            self.weigh_counterplay(&mut scored, model, impatience);
        }
        if let Some(best) = scored.iter().max_by(|a, b| a.total().total_cmp(&b.total())) {
            self.plan = best.plan;
        }
    }

    /// Scores plans against an opponent who carries on as it is, and sorts them with the best
    /// first.
    fn score_plans(
        &mut self,
        present: &World,
        plans: Vec<Plan>,
        impatience: Impatience,
    ) -> Vec<ScoredPlan> {
        let noise_width = self.difficulty.score_noise + impatience.score_noise();
        let mut scored = Vec::with_capacity(plans.len());
        for plan in plans {
            let base_score = self.lookahead.score(present, plan, Prediction::Continues);
            // The noise is centred on 0.
            let noise = (self.random.f32() - 0.5) * noise_width;
            scored.push(ScoredPlan { plan, base_score, adjustment: noise });
            if self.lookahead.is_out_of_work() {
                break;
            }
        }
        scored.sort_by(|a, b| b.total().total_cmp(&a.total()));
        scored
    }

    /// Keeps only the best few plans and the defensive ones, and adjusts their scores by how they
    /// fare if the opponent attacks or shields. `scored` must be sorted with the best first.
    fn weigh_counterplay(
        &mut self,
        scored: &mut Vec<ScoredPlan>,
        model: OpponentModel,
        impatience: Impatience,
    ) {
        let mut rank = 0;
        scored.retain(|candidate| {
            rank += 1;
            rank <= self.difficulty.counterplay_plans || candidate.plan.is_defensive()
        });
        let predictions = model.predictions(self.difficulty.reaction_ticks, &mut self.random);
        for (prediction, probability) in predictions {
            if self.lookahead.is_out_of_work() {
                break;
            }
            let present = self.lookahead.predict_present(&self.history, prediction);
            let weight = probability * impatience.caution();
            for candidate in scored.iter_mut() {
                let score = self.lookahead.score(&present, candidate.plan, prediction);
                candidate.adjustment += weight * (score - candidate.base_score);
            }
        }
    }
}
