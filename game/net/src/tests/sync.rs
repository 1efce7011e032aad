//! GGRS's own test, which plays every tick several times and compares checksums.

use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use passframe_session::{MatchSetup, PlayerSetup};

use super::*;
use crate::guess::{Brawl, Guess};

/// `disturb` may change the inputs of any playing of a tick.
fn sync_test(
    fighters: &[Fighter],
    stage: &str,
    mut disturb: impl FnMut(&mut Input),
) -> Result<(), GgrsError> {
    let (arena, mut rules) =
        (StageEntry::bundled(stage).unwrap(), passframe_runtime::Rules::default());
    rules.stocks = 0;
    let lineup =
        MatchSetup::new(&PlayerSetup::free_for_all(fighters, |_| None), &arena, rules, 5).unwrap();
    let builder =
        SessionBuilder::<Brawl>::new().with_num_players(fighters.len())?.with_check_distance(5);
    let (mut session, mut guess) =
        (builder.start_synctest_session()?, Guess::new(lineup.simulation()));
    for tick in 0..900 {
        (0..fighters.len()).try_for_each(|port| session.add_local_input(port, mash(tick, port)))?;
        for mut request in session.advance_frame()? {
            if let GgrsRequest::AdvanceFrame { inputs } = &mut request {
                disturb(&mut inputs[0].0);
            }
            guess.obey(request, &mut |_| {});
        }
    }
    assert!(guess.rollbacks > 800);
    Ok(())
}

#[test]
fn sync_test_passes_with_every_fighter_on_every_stage() {
    let fighters: Vec<_> =
        passframe_movesets::fighters().map(|name| Fighter::bundled(name).unwrap()).collect();
    for stage in passframe_stages::names() {
        for some in [&fighters[..4], &fighters[3..]] {
            sync_test(some, stage, |_| {}).unwrap();
        }
    }
    assert_eq!(fighters.len(), 5);
}

#[test]
fn sync_test_fails_if_a_tick_plays_differently_the_second_time() {
    let (plain, mut random) = (fighter("Plain", ""), fastrand::Rng::with_seed(1));
    let failed =
        sync_test(&[plain.clone(), plain], "islet", |input| *input = mash(random.u32(..), 0));
    assert!(matches!(failed, Err(GgrsError::MismatchedChecksum { .. })));
}

#[test]
fn sync_test_fails_if_only_a_script_variable_differs() {
    let counter = fighter(
        "Counter",
        "start = Count; var ticks_held = 0; action Count { step { if held(attack) { ticks_held += 1 } } }",
    );
    let mut random = fastrand::Rng::with_seed(1);
    let failed =
        sync_test(&[counter.clone(), counter], "islet", |input| *input = mash(random.u32(..), 0));
    assert!(matches!(failed, Err(GgrsError::MismatchedChecksum { .. })));
}
