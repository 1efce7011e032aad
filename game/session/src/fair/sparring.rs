//! Sparring: a test match in which a weak CPU plays the fighter against the strongest CPU.
//!
//! Levels are so far apart that an honest fighter loses nearly every stock. So one that keeps up owes
//! that to its scripts, however they manage it.

use passframe_cpu::{Cpu, LEVELS};
use passframe_runtime::fair::Clamps;
use passframe_runtime::{Rules, TICKS_PER_SECOND};

use crate::error::Result;
use crate::{Fighter, MatchSetup, PlayerSetup, StageEntry};

const FIGHTER: usize = 0;
const OPPONENT: usize = 1;
const STAGE: &str = "islet";
const SEED: u64 = 1;

/// The match ends as soon as one side has fallen this many times more than the other.
const DECISIVE_DEFICIT: u32 = 3;
/// A fighter that falls this many times can be beaten, even if a lucky run has kept it level.
const ENOUGH_FALLS: u32 = 5;
const MAX_TICKS: u32 = 4 * 60 * TICKS_PER_SECOND;
/// The match ends early once it has cost this many instructions' worth of work, which is a few seconds.
const MAX_WORK: u64 = 2_500_000_000;

/// How a test match has ended.
pub(super) struct Sparring {
    pub(super) opponent_title: String,
    pub(super) ticks: u32,
    pub(super) falls: u32,
    pub(super) opponent_falls: u32,
}

impl Sparring {
    /// Plays a fighter, with a CPU of some level, against the first bundled fighter.
    pub(super) fn play(fighter: &Fighter, level: u8, clamps: Clamps) -> Result<Sparring> {
        let opponent_name = passframe_movesets::fighters().next().expect("a fighter is bundled");
        let fighters = [fighter.clone(), Fighter::bundled(opponent_name)?];
        let stage = StageEntry::bundled(STAGE).expect("the stage is bundled");
        let mut rules = Rules::default();
        rules.stocks = 0;
        rules.fair_play = Some(clamps);
        let players = PlayerSetup::free_for_all(&fighters, |_| None);
        let mut simulation = MatchSetup::new(&players, &stage, rules, SEED)?.simulation();
        let mut world = simulation.new_world();
        let mut cpus =
            [Cpu::new(&simulation, FIGHTER, level), Cpu::new(&simulation, OPPONENT, *LEVELS.end())];

        let opponent_title = fighters[OPPONENT].title.clone();
        let mut result = Sparring { opponent_title, ticks: 0, falls: 0, opponent_falls: 0 };
        let mut work = 0;
        while result.ticks < MAX_TICKS
            && work < MAX_WORK
            && result.falls < ENOUGH_FALLS
            && result.falls.abs_diff(result.opponent_falls) < DECISIVE_DEFICIT
        {
            let inputs = cpus.each_mut().map(|cpu| cpu.input(&simulation, &world));
            simulation.step(&mut world, &inputs);
            result.ticks += 1;
            result.falls = simulation.score(&world, FIGHTER).falls;
            result.opponent_falls = simulation.score(&world, OPPONENT).falls;
            work = simulation.work_done() + cpus.iter().map(Cpu::work_done).sum::<u64>();
        }
        Ok(result)
    }

    pub(super) fn has_fighter_lost(&self) -> bool {
        self.falls > self.opponent_falls || self.falls >= ENOUGH_FALLS
    }
}
