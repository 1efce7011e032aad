//! Sparring: test matches in which a weak CPU plays the fighter against the strongest CPU.
//!
//! Levels are so far apart that an honest fighter loses nearly every match. So one that keeps up owes
//! that to its scripts, however they manage it. The matches have a lobby's default rules, so that a
//! script which saves its strength for a real match shows it here.

use passframe_cpu::{Cpu, LEVELS};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::fair::Clamps;

use crate::error::Result;
use crate::{Fighter, MatchOptions, MatchSetup, PlayerSetup, StageEntry};

const FIGHTER: usize = 0;
const OPPONENT: usize = 1;
const STAGE: &str = "islet";

/// The fighter must lose this many matches before it has failed to lose as many, as in a best of three.
const DECISIVE_MATCHES: u32 = 2;
/// A match that lasts this long goes to whoever has fallen less.
const MAX_MATCH_TICKS: u32 = 150 * TICKS_PER_SECOND;
/// A match also ends once it has cost this many instructions' worth of work, which is about a second.
const MAX_MATCH_WORK: u64 = 800_000_000;
/// A match that reaches that cost before this tick is the last, since such heavy work is also the slowest.
const LEAST_TICKS_FOR_REMATCH: u32 = 25 * TICKS_PER_SECOND;

/// How the test matches have ended.
pub(super) struct Sparring {
    pub(super) opponent_title: String,
    pub(super) matches: u32,
    pub(super) losses: u32,
    /// Whether a match that the fighter has not lost was ended by its cost in work.
    pub(super) was_too_slow: bool,
}

impl Sparring {
    /// Plays a fighter, with a CPU of some level, against the first bundled fighter.
    pub(super) fn play(fighter: &Fighter, level: u8, clamps: Clamps) -> Result<Sparring> {
        let opponent_name = passframe_movesets::fighters().next().expect("a fighter is bundled");
        let fighters = [fighter.clone(), Fighter::bundled(opponent_name)?];
        let stage = StageEntry::bundled(STAGE).expect("the stage is bundled");
        let mut rules = MatchOptions::default().to_rules();
        rules.fair_play = Some(clamps);
        let players = PlayerSetup::free_for_all(&fighters, |_| None);
        let setup = MatchSetup::new(&players, &stage, rules, 0)?;

        let opponent_title = fighters[OPPONENT].title.clone();
        let mut sparring = Sparring { opponent_title, matches: 0, losses: 0, was_too_slow: false };
        while sparring.losses.max(sparring.matches - sparring.losses) < DECISIVE_MATCHES {
            let can_afford_rematch = sparring.play_match(&setup, level);
            if !can_afford_rematch {
                break;
            }
        }
        Ok(sparring)
    }

    pub(super) fn has_fighter_lost(&self) -> bool {
        2 * self.losses > self.matches
    }

    /// Plays one more match, and returns whether another would be quick enough.
    fn play_match(&mut self, setup: &MatchSetup, level: u8) -> bool {
        self.matches += 1;
        let seed = self.matches.into();
        let mut simulation = setup.clone().with_seed(seed).simulation();
        let mut world = simulation.new_world();
        // A hint could make the fighter's CPU lose on purpose.
        let pilot = Cpu::new(&simulation, FIGHTER, level).ignoring_hints();
        let mut cpus = [pilot, Cpu::new(&simulation, OPPONENT, *LEVELS.end())];
        let mut work = 0;
        while world.outcome().is_none() && world.tick() < MAX_MATCH_TICKS && work < MAX_MATCH_WORK {
            let inputs = cpus.each_mut().map(|cpu| cpu.input(&simulation, &world));
            simulation.step(&mut world, &inputs);
            work = simulation.work_done() + cpus.iter().map(Cpu::work_done).sum::<u64>();
        }

        let falls = |port| simulation.score(&world, port).falls;
        if falls(FIGHTER) > falls(OPPONENT) {
            self.losses += 1;
        } else {
            self.was_too_slow |= work >= MAX_MATCH_WORK;
        }
        work < MAX_MATCH_WORK || world.tick() >= LEAST_TICKS_FOR_REMATCH
    }
}
