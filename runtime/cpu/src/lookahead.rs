//! Lookahead: playing a plan in a copy of the world, with predicted inputs for the other players.
//!
//! A *horizon* is the tick of the copy at which a plan's scoring or playing stops. A *port* is a
//! player's index in the match.

use std::collections::VecDeque;

use glam::Vec2;
use passframe_runtime::{Button, EntityView, Event, EventKind, Input, Simulation, World};

use crate::evaluation::{self, Evaluation};
use crate::opponent_model::Prediction;
use crate::perception::{Footing, footing, has_floor_below, is_actionable, recovery_target};
use crate::plan::{Plan, toward};

/// The fewest ticks that a plan is scored for.
const MIN_HORIZON: u32 = 14;
/// The most ticks that a short plan is scored for.
const MAX_HORIZON: u32 = 64;
/// A longer plan, such as a charge, is scored for up to this many ticks after its last input.
const AFTERMATH_TICKS: u32 = 24;
/// The fewest ticks that an attack is scored for if it has a projectile out by
/// [`PROJECTILE_DEADLINE`], which gives the projectile time to arrive.
const PROJECTILE_HORIZON: u32 = 44;
const PROJECTILE_DEADLINE: u32 = 30;
/// The most ticks that are simulated to see whether a fighter gets back to the stage.
const RECOVERY_HORIZON: u32 = 260;
/// Ticks that an opponent is assumed to take to see an attack coming.
const OPPONENT_REACTION_TICKS: i32 = 12;
/// The tick from which an opponent shields under [`Prediction::Shields`].
const OPPONENT_SHIELD_TICK: i32 = OPPONENT_REACTION_TICKS / 2;
/// An opponent comes within this many pixels before it attacks under [`Prediction::Attacks`].
const OPPONENT_ATTACK_RANGE: f32 = 55.0;
/// The recovery of a fighter who is launched faster than this, in pixels a tick, is not simulated.
const MAX_RECOVERY_LAUNCH_SPEED: f32 = 2.0;
/// A fighter in the air is safe if it will still have a floor below after this many ticks.
const SAFE_DRIFT_TICKS: f32 = 16.0;

/// The work that a CPU may spend for each tick of the match, in script instructions, and the most that
/// it can save up. Ordinary fighters need far less. Against the heaviest scripts, a CPU plans less
/// often and less widely, and the match keeps its speed.
const WORK_PER_TICK: u64 = 800_000;
const MAX_SAVED_WORK: u64 = 40_000_000;
/// A CPU does not start to plan with less work than this saved up.
const LEAST_WORK_FOR_A_PLAN: u64 = 8_000_000;

/// A past world, with the input that the CPU gave for the tick after it.
pub(crate) struct Observation {
    pub(crate) world: World,
    pub(crate) input: Input,
}

/// A private copy of the match, in which one CPU tries its plans.
pub(crate) struct Lookahead {
    simulation: Simulation,
    /// The world that is stepped. Each trial overwrites it.
    world: World,
    /// The inputs for the next step, in order of port.
    inputs: Vec<Input>,
    port: usize,
    opponent_port: usize,
    /// The cost of ending a plan one pixel farther from the wanted spacing.
    spacing_cost: f32,
    /// The most that the simulation's total of work may be.
    work_limit: u64,
    /// Whether what a moveset's `cpu_hint` says counts toward a score.
    pub(crate) follows_hints: bool,
}

impl Lookahead {
    pub(crate) fn new(real_simulation: &Simulation, port: usize) -> Lookahead {
        let simulation = endless_copy(real_simulation);
        let inputs = vec![Input::default(); simulation.config().players.len()];
        Lookahead {
            world: simulation.new_world(),
            simulation,
            inputs,
            port,
            opponent_port: port,
            spacing_cost: 0.0,
            work_limit: MAX_SAVED_WORK,
            follows_hints: true,
        }
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Adds one tick's worth to the work that may be spent.
    pub(crate) fn earn_work(&mut self) {
        let most = self.simulation.work_done() + MAX_SAVED_WORK;
        self.work_limit = (self.work_limit + WORK_PER_TICK).min(most);
    }

    /// Returns the work that can go to something else, and still leave enough for a plan.
    pub(crate) fn spare_work(&self) -> u64 {
        self.work_limit.saturating_sub(self.simulation.work_done() + LEAST_WORK_FOR_A_PLAN)
    }

    /// Takes work that was done elsewhere out of what may be spent.
    pub(crate) fn pay(&mut self, work: u64) {
        self.work_limit = self.work_limit.saturating_sub(work);
    }

    pub(crate) fn can_afford_a_plan(&self) -> bool {
        self.simulation.work_done() + LEAST_WORK_FOR_A_PLAN <= self.work_limit
    }

    pub(crate) fn is_out_of_work(&self) -> bool {
        self.simulation.work_done() >= self.work_limit
    }

    /// Chooses the opponent that later predictions and scores are about.
    pub(crate) fn set_opponent(&mut self, port: usize, ticks_without_damage: u32) {
        self.opponent_port = port;
        self.spacing_cost = evaluation::spacing_cost(ticks_without_damage);
    }

    /// Predicts the present world by replaying the CPU's own inputs from the oldest observation.
    pub(crate) fn predict_present(
        &mut self,
        history: &VecDeque<Observation>,
        prediction: Prediction,
    ) -> World {
        self.world.clone_from(&history[0].world);
        // The newest observation is the present, which is tick 0 and has no input yet.
        let oldest_tick = 1 - history.len() as i32;
        let past_ticks = oldest_tick..0;
        for (tick, observation) in past_ticks.zip(history) {
            self.step(observation.input, prediction, tick);
        }
        self.world.clone()
    }

    /// Whether a plan gets the fighter to a floor or a ledge while the other players press nothing.
    /// A fighter who is still in the air at [`RECOVERY_HORIZON`] counts as recovered.
    pub(crate) fn recovers(&mut self, start: &World, mut plan: Plan) -> bool {
        self.world.clone_from(start);
        self.inputs.fill(Input::default());
        for _ in 0..RECOVERY_HORIZON {
            let Some(fighter) = self.simulation.fighter(&self.world, self.port) else {
                return false;
            };
            if footing(&self.simulation, &self.world, fighter) == Footing::Safe {
                return true;
            }
            self.inputs[self.port] = plan.next_input(&self.simulation, &self.world, fighter);
            let events = self.simulation.step(&mut self.world, &self.inputs);
            if events.iter().any(|event| is_knockout_of(event, self.port)) {
                return false;
            }
        }
        true
    }

    fn opponent_resistance_used(&self) -> f32 {
        self.simulation.passive_resistance_used(&self.world, self.opponent_port)
    }

    /// Plays a plan from `start`, and returns its score in percent of damage.
    ///
    /// Scoring stops at a horizon soon after the plan's last input. After that the simulation goes
    /// on only to see whether the fighter gets back to the stage.
    pub(crate) fn score(&mut self, start: &World, mut plan: Plan, prediction: Prediction) -> f32 {
        self.world.clone_from(start);
        let mut evaluation = Evaluation::new(self.simulation.score(start, self.port));
        let mut min_horizon = MIN_HORIZON;
        let max_horizon =
            (plan.ticks_left() + AFTERMATH_TICKS).clamp(MAX_HORIZON, RECOVERY_HORIZON - 1);
        for tick in 0..RECOVERY_HORIZON {
            let simulation = &self.simulation;
            let world = &self.world;
            let Some(fighter) = simulation.fighter(world, self.port) else { break };
            let Some(opponent) = simulation.fighter(world, self.opponent_port) else { break };

            if !evaluation.is_finished() {
                evaluation.add_state(fighter, opponent, tick);
                if plan.has_attack && tick < PROJECTILE_DEADLINE && self.has_projectile() {
                    min_horizon = PROJECTILE_HORIZON;
                }
                if tick >= max_horizon || (tick >= min_horizon && is_plan_over(&plan, fighter)) {
                    let position_score = evaluation::position_score(
                        simulation,
                        world,
                        fighter,
                        opponent,
                        self.spacing_cost,
                    );
                    evaluation.finish(position_score);
                }
            }
            if evaluation.is_finished() && !self.needs_recovery_check(fighter) {
                break;
            }

            let input = plan.next_input(simulation, world, fighter);
            let resistance_before = self.opponent_resistance_used();
            self.step(input, prediction, tick as i32);
            evaluation.add_resistance_used(self.opponent_resistance_used() - resistance_before);
            evaluation.add_hint(self.hinted_worth());
            let match_score = self.simulation.score(&self.world, self.port);
            if evaluation.has_lost_stock(match_score) {
                return evaluation.total_after_lost_stock();
            }
            evaluation.add_damage(match_score);
        }
        evaluation.total()
    }

    /// Adds up the `cpu_hint` calls of the CPU's own entities on the tick that was just played.
    fn hinted_worth(&self) -> f32 {
        let mut total = 0.0;
        for event in self.simulation.last_events() {
            let is_source =
                |entity: EntityView| entity.handle() == event.entity && entity.port() == self.port;
            if let EventKind::CpuHint { worth } = event.kind
                && self.follows_hints
                && self.simulation.entities(&self.world).any(is_source)
            {
                total += worth;
            }
        }
        total
    }

    /// Whether the CPU's player has any entity besides its fighter.
    fn has_projectile(&self) -> bool {
        let entities = self.simulation.entities(&self.world);
        entities.filter(|entity| entity.port() == self.port).count() > 1
    }

    /// Whether the fighter might fail to get back to the stage by itself. A strong launch does not
    /// count, since the position's score already allows for it.
    fn needs_recovery_check(&self, fighter: EntityView) -> bool {
        let is_launched = fighter.launch().length() > MAX_RECOVERY_LAUNCH_SPEED;
        !is_launched
            && footing(&self.simulation, &self.world, fighter) != Footing::Safe
            && !self.stays_above_floor(fighter)
    }

    /// Whether there is a floor below the fighter, and below where its speed is taking it.
    fn stays_above_floor(&self, fighter: EntityView) -> bool {
        let drift = Vec2::X * fighter.velocity().x * SAFE_DRIFT_TICKS;
        has_floor_below(&self.simulation, &self.world, fighter.position())
            && has_floor_below(&self.simulation, &self.world, fighter.position() + drift)
    }

    /// Steps the world with the CPU's input and predicted inputs for the others. The present is
    /// tick 0.
    fn step(&mut self, input: Input, prediction: Prediction, tick: i32) {
        for port in 0..self.inputs.len() {
            if port == self.port {
                self.inputs[port] = input;
            } else if let Some(other) = self.simulation.fighter(&self.world, port) {
                let predicted = self.predicted_input(other, port, prediction, tick);
                self.inputs[port] =
                    predicted.unwrap_or_else(|| self.passive_input(other, port, tick));
            }
        }
        self.simulation.step(&mut self.world, &self.inputs);
    }

    /// Returns the input that a prediction calls for from the fighter on `port`, if it calls for
    /// one.
    fn predicted_input(
        &self,
        other: EntityView,
        port: usize,
        prediction: Prediction,
        tick: i32,
    ) -> Option<Input> {
        if port != self.opponent_port {
            return None;
        }
        let target = self.simulation.fighter(&self.world, self.port)?;
        match prediction {
            Prediction::Attacks { attack, start_tick } if tick >= start_tick => {
                let offset = target.position().x - other.position().x;
                Some(attacking_input(attack, offset, tick))
            }
            Prediction::Shields if tick >= OPPONENT_SHIELD_TICK && other.on_ground() => {
                Some(Input::holding([Button::Shield]))
            }
            _ => None,
        }
    }

    /// Returns the input of a player who starts nothing new. Up to the present it holds what it
    /// held. After that it keeps its shield up but stops running, and in the air it heads for the
    /// stage.
    fn passive_input(&self, other: EntityView, port: usize, tick: i32) -> Input {
        let held = self.simulation.input(&self.world, port);
        if tick < 0 {
            return held;
        }
        if tick >= OPPONENT_REACTION_TICKS && !other.on_ground() {
            let target = recovery_target(&self.simulation, &self.world, other.position());
            return Input::holding([toward(target.inward)]);
        }
        let is_shielding = held.holds(Button::Shield);
        let buttons =
            if is_shielding { Input::holding([Button::Shield]) } else { Input::default() };
        if other.on_ground() { buttons } else { buttons.with_stick(held.stick()) }
    }
}

/// Copies a match with no limit on stocks or time, so that every fighter stays in it.
pub(crate) fn endless_copy(real_simulation: &Simulation) -> Simulation {
    let mut config = real_simulation.config().clone();
    config.rules.stocks = 0;
    config.rules.time_limit = 0;
    Simulation::new(real_simulation.program().clone(), config)
        .expect("the real match could be played")
}

/// Whether a plan has no inputs left, and its fighter can act again or has been hit.
fn is_plan_over(plan: &Plan, fighter: EntityView) -> bool {
    plan.ticks_left() == 0 && (is_actionable(fighter) || fighter.action() == Some("Hitstun"))
}

fn is_knockout_of(event: &Event, victim_port: usize) -> bool {
    matches!(event.kind, EventKind::Knockout { port, .. } if port == victim_port)
}

/// Returns the input of an opponent who goes for a target that is `offset` pixels away along `x`.
fn attacking_input(attack: Input, offset: f32, tick: i32) -> Input {
    // A special is often meant for use from a distance.
    if offset.abs() > OPPONENT_ATTACK_RANGE && !attack.holds(Button::Special) {
        return Input::holding([toward(offset)]);
    }
    // The buttons come up on every other tick, so that each press is a new one.
    if tick % 2 == 0 { aimed(attack, offset) } else { Input::default() }
}

/// Returns the same buttons, with any left or right turned to a direction along `x`.
fn aimed(input: Input, direction: f32) -> Input {
    Input::holding(input.buttons().map(|button| match button {
        Button::Left | Button::Right => toward(direction),
        other => other,
    }))
}
