use glam::vec2;
use passframe_runtime::Button::{self, *};
use passframe_runtime::Rules;

use super::*;
use crate::{Fighter, PlayerSetup, StageEntry};

/// Two Mallets within a jab's reach, the player on the left.
fn training(drill: DummySettings) -> (TrainingSession, MatchSetup) {
    let (mallet, mut arena, mut rules) = (
        Fighter::bundled("mallet").unwrap(),
        StageEntry::bundled("islet").unwrap(),
        Rules::default(),
    );
    (arena.stage.spawn_points[0].position, arena.stage.spawn_points[1].position, rules.stocks) =
        (vec2(-12.0, 0.0), vec2(12.0, 0.0), 0);
    let lineup = MatchSetup::new(
        &PlayerSetup::free_for_all(&[mallet.clone(), mallet], |_| None),
        &arena,
        rules,
        0,
    )
    .unwrap();
    let mut training = TrainingSession { dummy_settings: drill, ..TrainingSession::new(&lineup) };
    training.reset();
    (training, lineup)
}

impl TrainingSession {
    /// Presses for one tick, and lets go for the rest.
    fn tap(&mut self, buttons: &[Button], ticks: u32) {
        (0..ticks).for_each(|tick| {
            self.step(
                Input::holding(buttons.iter().copied().filter(|_| tick == 0)),
                Input::default(),
            )
        });
    }

    fn hash(&self) -> u64 {
        self.view().simulation.hash(self.view().world)
    }
}

#[test]
fn the_meter_agrees_with_the_frame_data() {
    let (mut training, lineup) =
        training(DummySettings { behaviour: DummyBehaviour::Shield, ..DummySettings::default() });
    let data =
        passframe_frames::measure(lineup.program(), lineup.config().players[0].fighter).unwrap();
    for (name, buttons) in
        [("Jab1", &[Attack][..]), ("DownTilt", &[Down, Attack]), ("ForwardTilt", &[Right, Attack])]
    {
        training.reset();
        training.tap(&[], 6);
        training.tap(buttons, 80);
        let (meter, known) =
            (&training.hud.meter, data.moves.iter().find(|each| each.name == name).unwrap());
        assert_eq!(
            (meter.startup, Some(meter.total_frames + 1), meter.advantage),
            (known.startup, known.first_actionable, known.on_shield.map(i64::from)),
            "{name}"
        );
        assert!(meter.cells.contains(&[FramePhase::Active, FramePhase::Stun]));
    }
}

#[test]
fn only_hits_that_leave_no_time_to_act_add_to_the_combo() {
    let (mut training, _) = training(DummySettings::default());
    (0..8).for_each(|_| training.tap(&[Attack], 2));
    training.tap(&[], 60);
    assert_eq!(training.hud.combo, (3, training.rehearsal.fighter(DUMMY).percent()));
    training.tap(&[Special], 60);
    assert_eq!(training.hud.combo.0, 1);
}

#[test]
fn rewinding_takes_back_the_match_and_its_displays_and_a_reset_keeps_the_drill() {
    let (mut training, _) = training(DummySettings {
        percent: 70,
        behaviour: DummyBehaviour::Jump,
        ..DummySettings::default()
    });
    let start = training.hash();
    training.tap(&[Attack], 30);
    let first = training.hash();
    assert!(training.rehearsal.fighter(DUMMY).percent() > 70.0);
    (0..40).for_each(|_| training.rewind());
    assert_eq!(
        (training.hash(), training.hud.combo.0, training.hud.input_history.len()),
        (start, 0, 0)
    );
    training.tap(&[Attack], 30);
    assert_eq!(
        (training.hash(), &training.hud.input_history),
        (first, &[(Input::default(), 29), (Input::holding([Attack]), 1)].into())
    );
    training.reset();
    assert_eq!((training.hash(), training.rehearsal.fighter(DUMMY).percent()), (start, 70.0));
    training.tap(&[], 20);
    assert!(training.rehearsal.fighter(DUMMY).position().y > 30.0);
}

#[test]
fn influence_steers_a_launch_in_or_away() {
    let [inward, plain, away] = [DiMode::In, DiMode::None, DiMode::Away].map(|influence| {
        let (mut training, _) =
            training(DummySettings { percent: 60, di: influence, ..DummySettings::default() });
        training.tap(&[Strong], 50);
        training.rehearsal.fighter(DUMMY).position().x
    });
    assert!(inward + 10.0 < plain && plain + 10.0 < away, "{inward} {plain} {away}");
}

#[test]
fn the_dummy_repeats_a_recording_toward_the_player_from_either_side() {
    let (mut training, _) = training(DummySettings::default());
    training.start_recording();
    training.tap(&[], 9);
    training.tap(&[Left, Attack], 70);
    training.stop_recording();
    for side in [-12.0, 36.0] {
        training.reset();
        training.rehearsal.set_position(PLAYER, vec2(side, 0.0));
        training.tap(&[], 30);
        assert!(training.rehearsal.fighter(PLAYER).percent() > 5.0, "{side}");
    }
}
