//! Navigating an adventure level. Whenever its last plan is over, the CPU tries a number of others
//! in a copy of the world, and follows the one that gets nearest to the goal.
//!
//! The CPU sees exactly what the level will do, as no person could. So it shows that a level can be
//! finished, and not that it is fair. Every score is in pixels of progress toward the goal.
//!
//! A *brawl* is a fight in a room that is locked until its enemies are beaten, and a *rollout* is
//! one simulated plan. `candidates` lists the plans, and `distance_field` measures the way to the
//! goal.

mod candidates;
mod distance_field;

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::Vec2;
use passframe_frames::MoveSummary;
use passframe_runtime::modes::adventure::Level;
use passframe_runtime::{EntityView, EventKind, Handle, Input, Simulation, World};

use crate::difficulty::Difficulty;
use crate::perception::is_actionable;
use crate::plan::Plan;
use distance_field::DistanceField;

/// The value of each percent of damage that is dealt, and the cost of each that is taken.
const DAMAGE_DEALT_VALUE: f32 = 14.0;
const DAMAGE_TAKEN_COST: f32 = 40.0;
/// The cost of each tick that a plan takes.
const TICK_COST: f32 = 1.5;
/// The cost of a plan in which the fighter goes down.
const DEFEAT_COST: f32 = 5000.0;
/// The value of a plan in which the match is decided while the fighter is still there.
const FINISH_VALUE: f32 = 5000.0;
/// The cost of a plan that ends with the fighter in the air or unable to act.
const UNSETTLED_COST: f32 = 300.0;
/// The value of a hit on a block that is at least [`BLOCK_MIN_PROGRESS`] pixels nearer to the goal.
const BLOCK_HIT_VALUE: f32 = 45.0;
const BLOCK_MIN_PROGRESS: f32 = 8.0;
/// The distance to the goal from a place that has no way there.
const UNREACHABLE_DISTANCE: f32 = 1e6;

/// The cost that a place gains each time that a plan starts from it, so that the CPU never stays
/// stuck.
const VISIT_COST: f32 = 10.0;
/// The side of the squares in which visits are counted, in pixels.
const VISIT_CELL_SIZE: f32 = 24.0;
/// How much the cost of visits counts in a brawl.
const BRAWL_VISIT_WEIGHT: f32 = 0.125;

/// The fewest and the most ticks that a plan is simulated for.
const MIN_HORIZON: u32 = 4;
const MAX_HORIZON: u32 = 170;
/// The most ticks that a plan is followed for if it ends in defeat.
const MAX_DOOMED_TICKS: u32 = 8;

/// Outside a brawl, the CPU fights an enemy that is within this many pixels.
const ENGAGE_RANGE: f32 = 110.0;
/// The distance in pixels that the CPU wants to be from an enemy in a brawl.
const BRAWL_SPACING: f32 = 25.0;
/// An enemy counts as part of a brawl up to this many pixels outside its area.
const BRAWL_MARGIN: f32 = 40.0;
/// Distances to enemies are measured from this many pixels above the fighter's feet.
const CHEST_HEIGHT: f32 = 20.0;
/// In a level with no `Goal`, the goal is this many pixels above the bottom of the last brawl's
/// area.
const BRAWL_GOAL_HEIGHT: f32 = 24.0;

/// The planner that plays an adventure level for one port, which is a player's index.
pub(crate) struct Navigator {
    port: usize,
    distance_field: DistanceField,
    /// A private copy of the match, and the world in which it tries plans.
    simulation: Simulation,
    world: World,
    plan: Plan,
    ticks_until_replan: u32,
    /// The percent that the lookahead left the fighter with. Any more damage calls for a new plan.
    expected_percent: f32,
    /// The cost that each place has gained from visits, by [`visit_cell`].
    visit_costs: BTreeMap<[i32; 2], f32>,
}

/// The result of simulating a plan.
struct Rollout {
    score: f32,
    /// How many ticks to follow the plan for.
    ticks: u32,
    /// The fighter's percent at the end, or at the start if that is higher.
    percent: f32,
}

/// What the end of a rollout is compared with.
struct Baseline {
    is_brawl: bool,
    remaining_distance: f32,
    percent: f32,
    damage_dealt: f32,
}

#[derive(Clone, Copy)]
struct Enemy<'w> {
    entity: EntityView<'w>,
    /// Pixels from the fighter's chest to the enemy's nearest hurtbox.
    distance: f32,
}

impl Navigator {
    pub(crate) fn new(real_simulation: &Simulation, level: &Level, port: usize) -> Navigator {
        let config = real_simulation.config();
        // With nothing to aim for, the CPU heads for the top right corner.
        let goal = find_goal(level).unwrap_or(config.stage.blast_zone.max);
        let springs: Vec<Vec2> = positions_of(level, "Spring").collect();
        let simulation = Simulation::new(real_simulation.program().clone(), config.clone())
            .expect("the real match could be played");
        Navigator {
            port,
            distance_field: DistanceField::new(&config.stage, goal, &springs),
            world: simulation.new_world(),
            simulation,
            plan: Plan::default(),
            ticks_until_replan: 0,
            expected_percent: 0.0,
            visit_costs: BTreeMap::new(),
        }
    }

    /// Chooses the input for the tick after `world`.
    pub(crate) fn input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        moves: &[MoveSummary],
        difficulty: &Difficulty,
        random: &mut Rng,
    ) -> Input {
        let Some(fighter) = simulation.fighter(world, self.port) else { return Input::default() };
        if self.ticks_until_replan == 0 || fighter.percent() > self.expected_percent {
            self.replan(simulation, world, fighter, moves, difficulty, random);
        }
        self.ticks_until_replan = self.ticks_until_replan.saturating_sub(1);
        self.plan.next_input_without_recovery(fighter)
    }

    /// Simulates the candidate plans, and takes the best.
    fn replan(
        &mut self,
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
        moves: &[MoveSummary],
        difficulty: &Difficulty,
        random: &mut Rng,
    ) {
        let is_brawl = world.progress().brawl.is_some();
        let target = nearest_enemy(simulation, world, fighter.position())
            .filter(|enemy| is_brawl || enemy.distance < ENGAGE_RANGE);
        let mut plans = candidates::generate(fighter, is_brawl, random);
        if let Some(Enemy { entity, .. }) = target {
            let current = Plan::default();
            plans.extend(crate::candidates::generate(
                fighter, entity, moves, current, difficulty, random,
            ));
        }
        *self.visit_costs.entry(visit_cell(fighter.position())).or_default() += VISIT_COST;

        let mut best_score = f32::MIN;
        self.follow(Plan::default(), &Rollout::NONE);
        for (index, plan) in plans.into_iter().enumerate() {
            let rollout = self.simulate(world, plan);
            let score = rollout.score + random.f32() * difficulty.score_noise;
            if score > best_score {
                best_score = score;
                self.follow(plan, &rollout);
            }
            // Nothing beats a plain run that makes good progress, so the rest need not be tried.
            let is_run = index < candidates::RUN_PLANS;
            if is_run && target.is_none() && score > rollout.ticks as f32 * TICK_COST {
                break;
            }
        }
    }

    fn follow(&mut self, plan: Plan, rollout: &Rollout) {
        self.plan = plan;
        self.ticks_until_replan = rollout.ticks;
        self.expected_percent = rollout.percent;
    }

    /// Plays a plan from `start` until it is over and the fighter has settled.
    fn simulate(&mut self, start: &World, mut plan: Plan) -> Rollout {
        self.world.clone_from(start);
        let Some(baseline) = self.baseline() else { return Rollout::defeat(0) };
        let mut inputs = vec![Input::default(); self.port + 1];
        let mut block_score = 0.0;
        let mut tick = 0;
        while let Some(fighter) = self.simulation.fighter(&self.world, self.port) {
            let is_plan_over = tick >= MIN_HORIZON && plan.ticks_left() == 0 && is_settled(fighter);
            if is_plan_over || tick == MAX_HORIZON || self.world.outcome().is_some() {
                let score = block_score + self.progress_score(fighter, &baseline, tick);
                return Rollout {
                    score: score + self.ending_score(fighter),
                    ticks: tick.max(1),
                    percent: fighter.percent().max(baseline.percent),
                };
            }
            inputs[self.port] = plan.next_input_without_recovery(fighter);
            block_score += self.step(&inputs, fighter.handle(), &baseline);
            tick += 1;
        }
        Rollout::defeat(tick)
    }

    /// Measures the fighter at the start of a rollout, unless it is down already.
    fn baseline(&self) -> Option<Baseline> {
        let fighter = self.simulation.fighter(&self.world, self.port)?;
        let is_brawl = self.world.progress().brawl.is_some();
        Some(Baseline {
            is_brawl,
            remaining_distance: self.remaining_distance(fighter, is_brawl),
            percent: fighter.percent(),
            damage_dealt: self.simulation.score(&self.world, self.port).damage_dealt,
        })
    }

    /// Steps the world, and returns the score for hitting a block on the way to the goal in that
    /// tick.
    fn step(&mut self, inputs: &[Input], fighter: Handle, baseline: &Baseline) -> f32 {
        let events = self.simulation.step(&mut self.world, inputs);
        if baseline.is_brawl {
            return 0.0;
        }
        for event in events.iter().filter(|event| event.entity == fighter) {
            if let EventKind::BlockHit { bounds, .. } = event.kind
                && let Some(distance) =
                    self.distance_field.distance(bounds.centre().with_y(bounds.min.y))
                && distance + BLOCK_MIN_PROGRESS < baseline.remaining_distance
            {
                return BLOCK_HIT_VALUE;
            }
        }
        0.0
    }

    /// Scores the damage, the time and the distance of a rollout that took `ticks`.
    fn progress_score(&self, fighter: EntityView, baseline: &Baseline, ticks: u32) -> f32 {
        let dealt =
            self.simulation.score(&self.world, self.port).damage_dealt - baseline.damage_dealt;
        let taken = fighter.percent() - baseline.percent;
        let combat_score = DAMAGE_DEALT_VALUE * dealt - DAMAGE_TAKEN_COST * taken;
        combat_score - TICK_COST * ticks as f32 + baseline.remaining_distance
            - self.remaining_distance(fighter, baseline.is_brawl)
    }

    /// Scores the state in which a rollout ends.
    fn ending_score(&self, fighter: EntityView) -> f32 {
        if self.world.outcome().is_some() {
            FINISH_VALUE
        } else if is_settled(fighter) {
            0.0
        } else {
            -UNSETTLED_COST
        }
    }

    /// Returns how far the fighter is from the goal, or in a brawl from being beside an enemy, plus
    /// the cost of earlier visits to its place.
    fn remaining_distance(&self, fighter: EntityView, is_brawl: bool) -> f32 {
        let position = fighter.position();
        let visit_cost = self.visit_costs.get(&visit_cell(position)).copied().unwrap_or(0.0);
        if is_brawl {
            let enemy = nearest_enemy(&self.simulation, &self.world, position);
            let distance = enemy.map_or(0.0, |enemy| (enemy.distance - BRAWL_SPACING).abs());
            distance + visit_cost * BRAWL_VISIT_WEIGHT
        } else {
            self.distance_field.distance(position).unwrap_or(UNREACHABLE_DISTANCE) + visit_cost
        }
    }
}

impl Rollout {
    /// Stands in until a plan has been scored, and calls for a new plan on the next tick.
    const NONE: Rollout = Rollout { score: f32::MIN, ticks: 1, percent: 0.0 };

    /// Makes the result of a plan in which the fighter goes down on `tick`. Later is better.
    fn defeat(tick: u32) -> Rollout {
        let ticks = tick.clamp(1, MAX_DOOMED_TICKS);
        // No damage can exceed this percent, so damage does not cut the plan short.
        Rollout { score: tick as f32 - DEFEAT_COST, ticks, percent: f32::MAX }
    }
}

/// Returns the position of the entity called `Goal`, or else of the brawl that is farthest right.
fn find_goal(level: &Level) -> Option<Vec2> {
    if let Some(goal) = positions_of(level, "Goal").next() {
        return Some(goal);
    }
    let last_brawl = level.brawls.iter().max_by(|a, b| a.max.x.total_cmp(&b.max.x))?;
    Some(last_brawl.centre().with_y(last_brawl.min.y + BRAWL_GOAL_HEIGHT))
}

/// Lists where a level places the entities of one name.
fn positions_of(level: &Level, name: &str) -> impl Iterator<Item = Vec2> {
    let placements = level.placements.iter().filter(move |placement| placement.entity == name);
    placements.map(|placement| placement.position)
}

fn visit_cell(position: Vec2) -> [i32; 2] {
    (position / VISIT_CELL_SIZE).floor().as_ivec2().to_array()
}

/// Whether the fighter can act, and is on a floor or a ledge.
fn is_settled(fighter: EntityView) -> bool {
    is_actionable(fighter) && (fighter.on_ground() || fighter.action() == Some("Hang"))
}

/// Finds the nearest enemy that has a hurtbox. During a brawl, only the enemies in its area count.
fn nearest_enemy<'w>(
    simulation: &'w Simulation,
    world: &'w World,
    feet: Vec2,
) -> Option<Enemy<'w>> {
    let program = simulation.program();
    let level = simulation.config().stage.level.as_ref()?;
    let enemy_kind = program.library_kind("Enemy")?;
    let brawl = world.progress().brawl;
    let area = brawl.map(|brawl| level.brawls[usize::from(brawl.index)].expanded(BRAWL_MARGIN));
    let chest = feet + Vec2::Y * CHEST_HEIGHT;
    simulation
        .entities(world)
        .filter(|entity| entity.player().is_none() && program.is_a(entity.kind(), enemy_kind))
        .filter(|entity| area.is_none_or(|area| area.contains(entity.position())))
        .filter_map(|entity| Some(Enemy { entity, distance: hurtbox_distance(entity, chest)? }))
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// Returns the distance from a point to an entity's nearest hurtbox, taking each as its first
/// circle.
fn hurtbox_distance(entity: EntityView, point: Vec2) -> Option<f32> {
    entity.hurtboxes().map(|hurtbox| hurtbox.from.distance(point) - hurtbox.radius).reduce(f32::min)
}
