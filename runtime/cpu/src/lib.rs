//! CPU players, who need no help from a moveset's author.
//!
//! A [`Cpu`] sees the match as it was a moment ago, and guesses the rest. It lists a few short plans
//! (`options`) that its frame data says could work, plays each in a copy of the world against what its
//! rival might do (`foresight`), and follows the best. All that it gives the match is an [`Input`].

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod foresight;
mod habits;
mod journey;
mod options;
mod plan;
mod recovery;
mod reflexes;
mod senses;
mod skill;

use std::collections::VecDeque;

use fastrand::Rng;
use passframe_frames::{MoveSummary, move_summaries};
use passframe_runtime::{EntityView, Input, Simulation, World};

use foresight::{Foresight, Guess};
use habits::Habits;
use journey::Journey;
use plan::Plan;
use senses::{Footing, footing};
use skill::Skill;

pub use skill::LEVELS;

pub struct Cpu {
    port: usize,
    skill: Skill,
    random: Rng,
    moves: Vec<MoveSummary>,
    /// The latest worlds, oldest first, each with what this player pressed next.
    memory: VecDeque<(World, Input)>,
    /// Of each port.
    habits: Vec<Habits>,
    foresight: Foresight,
    plan: Plan,
    /// Ticks until it thinks again, and since its percent or its rival's last changed.
    patience: u32,
    quiet: (f32, u32),
    was_free: bool,
    /// In a level, this does all the playing.
    journey: Option<Journey>,
}

impl Cpu {
    /// The same `level`, from 1 to 9, and the same match give the same play.
    pub fn new(simulation: &Simulation, port: usize, level: u8) -> Cpu {
        let config = simulation.config();
        Cpu {
            port,
            skill: Skill::of(level),
            random: Rng::with_seed(
                config.seed.wrapping_mul(31).wrapping_add(config.players[port].spawn_point as u64),
            ),
            moves: move_summaries(simulation.program(), config.players[port].fighter),
            memory: VecDeque::new(),
            habits: vec![Habits::default(); config.players.len()],
            foresight: Foresight::new(simulation, port),
            plan: Plan::default(),
            patience: 0,
            quiet: (0.0, 0),
            was_free: false,
            journey: config.stage.level.as_ref().map(|plan| Journey::new(simulation, plan, port)),
        }
    }

    /// What to press on the tick after this world. Call it once for each tick.
    pub fn input(&mut self, simulation: &Simulation, world: &World) -> Input {
        if let Some(journey) = &mut self.journey {
            return journey.input(simulation, world, &self.moves, &self.skill, &mut self.random);
        }
        self.remember(simulation, world);
        let Some(me) = simulation
            .fighter(world, self.port)
            .filter(|_| world.tick() >= simulation.config().rules.countdown)
        else {
            return Input::default();
        };
        let input = match reflexes::reflex(simulation, world, me, &self.skill, &mut self.random) {
            Some(input) => {
                (self.plan, self.was_free) = (Plan::default(), false);
                input
            }
            None => {
                let is_free = senses::is_free(me);
                let has_come_free = !std::mem::replace(&mut self.was_free, is_free) && is_free;
                self.patience = self.patience.saturating_sub(1);
                if has_come_free {
                    self.patience = self.patience.min(self.skill.hesitation);
                }
                if self.patience == 0 && me.hitlag() == 0 {
                    self.patience = self.skill.pace + self.random.u32(..=self.skill.pace / 2);
                    self.think(simulation, world, me);
                }
                self.plan.next(simulation, world, me)
            }
        };
        self.memory.back_mut().into_iter().for_each(|now| now.1 = input);
        input
    }

    fn remember(&mut self, simulation: &Simulation, world: &World) {
        // The match has been reset or rewound.
        if self.memory.back().is_some_and(|last| last.0.tick() + 1 != world.tick()) {
            self.memory.clear();
            self.plan = Plan::default();
        }
        let is_full = self.memory.len() > self.skill.reaction;
        let mut latest =
            self.memory.pop_front_if(|_| is_full).map_or_else(|| world.clone(), |old| old.0);
        latest.clone_from(world);
        self.memory.push_back((latest, Input::default()));

        let seen = &self.memory[0].0;
        for (port, habits) in self.habits.iter_mut().enumerate() {
            habits.watch(simulation, seen, port);
        }
        let score = simulation.score(seen, self.port);
        let damage = score.damage_dealt + score.damage_taken;
        self.quiet = (damage, if damage == self.quiet.0 { self.quiet.1 + 1 } else { 0 });
    }

    fn think(&mut self, simulation: &Simulation, world: &World, me: EntityView) {
        let rival = senses::nearest_rival(simulation, &self.memory[0].0, self.port, me.position());
        // The way home depends on nobody else, so it is worked out from where the fighter really is.
        let is_adrift = footing(simulation, world, me) == Footing::Adrift;
        let Some(rival) = rival.filter(|_| {
            !is_adrift || self.foresight.gets_home(world, Plan::default()) && self.plan.is_sortie()
        }) else {
            if is_adrift {
                let mut ways =
                    [self.plan].into_iter().chain(recovery::ways()).take(self.skill.ways_home);
                self.plan =
                    ways.find(|&way| self.foresight.gets_home(world, way)).unwrap_or(self.plan);
            }
            return;
        };

        let habits = self.habits[rival];
        self.foresight.aim(rival, habits.last_attack, self.quiet.1);
        let believed = self.foresight.imagine(&self.memory, Guess::CarriesOn);
        let (simulation, believed) = (self.foresight.simulation(), &believed);
        let Some((mine, theirs)) =
            simulation.fighter(believed, self.port).zip(simulation.fighter(believed, rival))
        else {
            return;
        };
        // Something has happened to it that it has not yet taken in.
        if mine.position().distance(me.position()) > 12.0 || mine.action() != me.action() {
            self.patience = 2;
            return;
        }
        let options =
            options::list(mine, theirs, &self.moves, self.plan, &self.skill, &mut self.random);
        let is_near =
            mine.position().distance(theirs.position()) < 130.0 && senses::can_answer(theirs);

        let mut noise = || (self.random.f32() - 0.5) * self.skill.noise;
        let mut rated: Vec<_> = options
            .into_iter()
            .map(|plan| (plan, self.foresight.rate(believed, plan, Guess::CarriesOn), noise()))
            .collect();
        rated.sort_by(|a, b| (b.1 + b.2).total_cmp(&(a.1 + a.2)));
        if is_near && self.skill.wariness > 0 {
            let mut place = 0;
            rated.retain(|(plan, ..)| {
                place += 1;
                place <= self.skill.wariness || plan.is_defence()
            });
            for (guess, likelihood) in habits.guesses(self.skill.reaction, &mut self.random) {
                let believed = self.foresight.imagine(&self.memory, guess);
                for (plan, first, extra) in &mut rated {
                    *extra += likelihood * (self.foresight.rate(&believed, *plan, guess) - *first);
                }
            }
        }
        let best = rated.into_iter().max_by(|a, b| (a.1 + a.2).total_cmp(&(b.1 + b.2)));
        self.plan = best.map_or(self.plan, |best| best.0);
    }
}
