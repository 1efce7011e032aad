//! Every bundled level can be finished with controller inputs alone.
//!
//! The strongest CPU player plays each level afresh, so these tests hold no recorded inputs that a
//! change to movement would put out of step. They fail only if a level becomes too hard for that CPU.

use passframe_runtime::{Rules, TICKS_PER_SECOND};
use passframe_session::{Fighter, MatchSession, MatchSetup, PlayerSetup, StageEntry, winner};

const CPU_LEVEL: u8 = 9;

/// A run takes under three minutes of play. One that takes this long is stuck.
const MAX_TICKS: u32 = 8 * 60 * TICKS_PER_SECOND;

/// One run may be unlucky, so a level counts as unfinishable only when this many seeds have failed.
const ATTEMPTS: u64 = 3;

/// The levels take turns with these fighters: a light one, a heavy one, and one in between.
const FIGHTERS: [&str; 3] = ["thistle", "cairn", "mallet"];

fn play(level: &StageEntry, fighter: &Fighter, seed: u64) -> MatchSession {
    let players = PlayerSetup::free_for_all(std::slice::from_ref(fighter), |_| Some(CPU_LEVEL));
    let setup = MatchSetup::new(&players, level, Rules::default(), seed).unwrap();
    let mut session = MatchSession::new(setup);
    session.run_to_end(MAX_TICKS, |_| {});
    assert_eq!(session.fault_count, 0, "a script of {} has faulted", level.name);
    session
}

fn assert_can_be_finished(level_name: &str, fighter_name: &str) {
    let level = StageEntry::bundled(level_name).unwrap();
    let fighter = Fighter::bundled(fighter_name).unwrap();

    let mut runs = (0..ATTEMPTS).map(|seed| play(&level, &fighter, seed));
    let Some(finished) = runs.find(|run| winner(run.view().world).is_some()) else {
        panic!("{fighter_name} cannot finish {level_name}");
    };

    // The run must have gone through the level's brawls, which are rooms that lock until their
    // enemies are beaten. A boss's room is still locked when its defeat ends the level, so one
    // brawl may be missing.
    let view = finished.view();
    let brawls = level.stage.level.as_ref().unwrap().brawls.len();
    let brawls_won = view.world.progress().brawls_won.count_ones() as usize;
    assert!(brawls_won + 1 >= brawls, "{level_name}: {brawls_won} of {brawls} brawls");
    let port = 0;
    assert!(view.simulation.score(view.world, port).kos > 10, "{level_name}");
}

#[test]
fn a_cpu_player_finishes_each_level() {
    std::thread::scope(|scope| {
        for (level, fighter) in passframe_stages::levels().zip(FIGHTERS.into_iter().cycle()) {
            scope.spawn(move || assert_can_be_finished(level, fighter));
        }
    });
}
