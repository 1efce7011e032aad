//! Playing a level. Whenever its last plan is over, it tries a number of others in a copy of the world.
//!
//! It sees exactly what the level will do, as no person could. So it shows that a level can be finished,
//! and not that it is fair. Worth is in pixels of the way to the end.

mod compass;
mod steps;

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::Vec2;
use passframe_frames::MoveSummary;
use passframe_runtime::modes::adventure::Level;
use passframe_runtime::{EntityView, EventKind, Input, Simulation, World};

use crate::options;
use crate::plan::Plan;
use crate::senses::is_free;
use crate::skill::Skill;
use compass::Compass;

/// What each point of damage is worth, dealt and taken, and each tick, and going down.
const DEALT: f32 = 14.0;
const TAKEN: f32 = 40.0;
const TICK: f32 = 1.5;
const FALL: f32 = 5000.0;
/// What a blow on a block that is in the way is worth.
const DIGGING: f32 = 45.0;
/// What a place loses each time that a plan starts from it, so that it never stays stuck.
const BOREDOM: f32 = 10.0;
/// Ticks that a plan is followed for, at most.
const LONGEST: u32 = 170;
/// It fights an enemy that is this near, in pixels.
const NEAR: f32 = 110.0;

pub(crate) struct Journey {
    port: usize,
    compass: Compass,
    simulation: Simulation,
    world: World,
    plan: Plan,
    /// Ticks until the plan is over, and the damage that it is to have then.
    expected: (u32, f32),
    /// By squares of 24 pixels.
    visits: BTreeMap<[i32; 2], f32>,
}

fn square(place: Vec2) -> [i32; 2] {
    (place / 24.0).floor().as_ivec2().to_array()
}

impl Journey {
    /// It makes for the entity called `Goal`, or else for the last brawl.
    pub(crate) fn new(real: &Simulation, level: &Level, port: usize) -> Journey {
        let named = |name| {
            level.placements.iter().filter(move |it| it.entity == name).map(|it| it.position)
        };
        let last_room = level
            .brawls
            .iter()
            .max_by(|a, b| a.max.x.total_cmp(&b.max.x))
            .map(|room| room.centre().with_y(room.min.y + 24.0));
        let goal = named("Goal").next().or(last_room).unwrap_or(real.config().stage.blast_zone.max);
        let compass =
            Compass::new(&real.config().stage, goal, &named("Spring").collect::<Vec<_>>());
        let simulation = Simulation::new(real.program().clone(), real.config().clone())
            .expect("the real match could be played");
        Journey {
            port,
            compass,
            world: simulation.new_world(),
            simulation,
            plan: Plan::default(),
            expected: (0, 0.0),
            visits: BTreeMap::new(),
        }
    }

    pub(crate) fn input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        moves: &[MoveSummary],
        skill: &Skill,
        random: &mut Rng,
    ) -> Input {
        let Some(me) = simulation.fighter(world, self.port) else { return Input::default() };
        if self.expected.0 == 0 || me.percent() > self.expected.1 {
            let foe = self.nearest_foe(simulation, world, me.position());
            let is_fighting = foe.filter(|foe| world.progress().brawl.is_some() || foe.1 < NEAR);
            let mut plans = steps::travel(me, world.progress().brawl.is_some(), random);
            plans.extend(is_fighting.into_iter().flat_map(|(foe, _)| {
                options::list(me, foe, moves, Plan::default(), skill, random)
            }));
            *self.visits.entry(square(me.position())).or_default() += BOREDOM;
            let mut best = (f32::MIN, Plan::default(), (1, 0.0));
            for (index, plan) in plans.into_iter().enumerate() {
                let (worth, ticks, percent) = self.rate(world, plan);
                let worth = worth + random.f32() * skill.noise;
                best = if worth > best.0 { (worth, plan, (ticks, percent)) } else { best };
                // Running on is the first to be tried, and on an open road nothing beats it.
                if index < 2 && is_fighting.is_none() && worth > ticks as f32 * TICK {
                    break;
                }
            }
            (_, self.plan, self.expected) = best;
        }
        self.expected.0 = self.expected.0.saturating_sub(1);
        self.plan.next_as_planned(me)
    }

    /// With the distance to its nearest hurtbox.
    fn nearest_foe<'w>(
        &self,
        simulation: &'w Simulation,
        world: &'w World,
        feet: Vec2,
    ) -> Option<(EntityView<'w>, f32)> {
        let (program, level) = (simulation.program(), simulation.config().stage.level.as_ref()?);
        let room = world
            .progress()
            .brawl
            .map(|brawl| level.brawls[usize::from(brawl.index)].expanded(40.0));
        let enemy = program.library_kind("Enemy")?;
        let foes = simulation.entities(world).filter(|it| {
            it.player().is_none()
                && program.is_a(it.kind(), enemy)
                && room.is_none_or(|room| room.contains(it.position()))
        });
        let gap = |foe: EntityView| {
            foe.hurtboxes()
                .map(|hurtbox| hurtbox.from.distance(feet + Vec2::Y * 20.0) - hurtbox.radius)
                .reduce(f32::min)
        };
        foes.filter_map(|foe| Some((foe, gap(foe)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How far it is from where it wants to be. In a brawl, that is beside an enemy.
    fn remoteness(&self, me: EntityView, is_brawl: bool) -> f32 {
        let boredom = self.visits.get(&square(me.position())).copied().unwrap_or(0.0);
        match is_brawl {
            true => {
                self.nearest_foe(&self.simulation, &self.world, me.position())
                    .map_or(0.0, |foe| (foe.1 - 25.0).abs())
                    + boredom / 8.0
            }
            false => self.compass.distance(me.position()).unwrap_or(1e6) + boredom,
        }
    }

    /// A plan's worth, its length in ticks, and the fighter's damage after it.
    fn rate(&mut self, world: &World, mut plan: Plan) -> (f32, u32, f32) {
        self.world.clone_from(world);
        let (start, is_brawl) =
            (self.simulation.score(world, self.port), world.progress().brawl.is_some());
        let (mut inputs, mut worth, mut before) =
            (vec![Input::default(); self.port + 1], 0.0, None);
        for tick in 0..=LONGEST {
            let Some(me) = self.simulation.fighter(&self.world, self.port) else {
                return (tick as f32 - FALL, tick.clamp(1, 8), f32::MAX);
            };
            let (remoteness, percent) =
                *before.get_or_insert_with(|| (self.remoteness(me, is_brawl), me.percent()));
            let is_settled = is_free(me) && (me.on_ground() || me.action() == Some("Hang"));
            if tick == LONGEST
                || tick >= 4 && plan.ticks_left() == 0 && is_settled
                || self.world.outcome().is_some()
            {
                let dealt =
                    self.simulation.score(&self.world, self.port).damage_dealt - start.damage_dealt;
                worth += DEALT * dealt - TAKEN * (me.percent() - percent) - TICK * tick as f32
                    + remoteness
                    - self.remoteness(me, is_brawl);
                let bonus = if self.world.outcome().is_some() {
                    FALL
                } else {
                    -300.0 * f32::from(!is_settled)
                };
                return (worth + bonus, tick.max(1), me.percent().max(percent));
            }
            inputs[self.port] = plan.next_as_planned(me);
            let is_in_the_way = |place: Vec2| {
                !is_brawl
                    && self.compass.distance(place).is_some_and(|there| there + 8.0 < remoteness)
            };
            let (fighter, mut has_dug) = (me.handle(), false);
            for event in self
                .simulation
                .step(&mut self.world, &inputs)
                .iter()
                .filter(|event| event.entity == fighter)
            {
                has_dug |= matches!(event.kind, EventKind::BlockHit { bounds, .. } if is_in_the_way(bounds.centre().with_y(bounds.min.y)));
            }
            worth += DIGGING * f32::from(has_dug);
        }
        (f32::MIN, 1, 0.0)
    }
}
