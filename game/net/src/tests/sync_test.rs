//! GGRS's SyncTest, which rolls back and resimulates every tick and compares the checksums.

use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use passframe_runtime::{Input, Rules};
use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};

use super::harness::{compile_fighter, random_input};
use crate::rollback::prediction::{GgrsConfig, Prediction};

const SEED: u64 = 5;
/// How many ticks each rollback goes back.
const ROLLBACK_TICKS: usize = 5;

/// Plays an endless match for 900 ticks. `tamper` may change the first player's input each time that
/// a tick is simulated.
fn run_sync_test(
    fighters: &[Fighter],
    stage_name: &str,
    mut tamper: impl FnMut(&mut Input),
) -> Result<(), GgrsError> {
    let players = PlayerSetup::free_for_all(fighters, |_| None);
    let stage = StageEntry::bundled(stage_name).unwrap();
    let mut rules = Rules::default();
    rules.stocks = 0;
    let setup = MatchSetup::new(&players, &stage, rules, SEED).unwrap();
    let mut session = SessionBuilder::<GgrsConfig>::new()
        .with_num_players(fighters.len())?
        .with_check_distance(ROLLBACK_TICKS)
        .start_synctest_session()?;
    let mut prediction = Prediction::new(setup.simulation());
    for tick in 0..900 {
        for port in 0..fighters.len() {
            session.add_local_input(port, random_input(tick, port))?;
        }
        for mut request in session.advance_frame()? {
            if let GgrsRequest::AdvanceFrame { inputs } = &mut request {
                let (first_input, _status) = &mut inputs[0];
                tamper(first_input);
            }
            prediction.handle_request(request, &mut |_| {});
        }
    }
    // Nearly every tick must have been rolled back, or the test has shown little.
    assert!(prediction.rollback_count > 800);
    Ok(())
}

/// Whether the test fails when a fighter's input differs each time that a tick is simulated.
fn detects_unstable_input(fighter: Fighter) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    let randomize = |input: &mut Input| *input = random_input(random.u32(..), 0);
    let result = run_sync_test(&[fighter.clone(), fighter], "islet", randomize);
    matches!(result, Err(GgrsError::MismatchedChecksum { .. }))
}

#[test]
fn sync_test_passes_with_every_fighter_on_every_stage() {
    let fighters: Vec<_> =
        passframe_movesets::fighters().map(|name| Fighter::bundled(name).unwrap()).collect();
    for stage_name in passframe_stages::names() {
        run_sync_test(&fighters[..4], stage_name, |_| {}).unwrap();
        run_sync_test(&fighters[3..], stage_name, |_| {}).unwrap();
    }
    // The two groups are chosen to cover five fighters, with two to four in each match.
    assert_eq!(fighters.len(), 5);
}

#[test]
fn sync_test_fails_if_a_tick_plays_differently_the_second_time() {
    assert!(detects_unstable_input(compile_fighter("Plain", "")));
}

#[test]
fn sync_test_fails_if_only_a_script_variable_differs() {
    let members = "start = Count; var ticks_held = 0; \
                   action Count { step { if held(attack) { ticks_held += 1 } } }";
    assert!(detects_unstable_input(compile_fighter("Counter", members)));
}
