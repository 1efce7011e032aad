//! Tests of the frame meter, the combo counter, rewinding and the dummy.
//!
//! The number that `wait` and `tap` take is how many ticks to play.

mod defence;

use glam::vec2;
use passframe_runtime::Button::{self, Attack, Down, Left, Right, Special, Strong};
use passframe_runtime::{Input, Rules};

use super::defence::{Di, Pick};
use super::{DUMMY, DummyBehaviour, DummySettings, FramePhase, PLAYER, TrainingSession};
use crate::{Fighter, MatchSetup, PlayerSetup, StageEntry};

/// Sets up two Mallets within a jab's reach of each other, with the player on the left.
fn mallet_setup() -> MatchSetup {
    mirror_setup("mallet")
}

fn mirror_setup(name: &str) -> MatchSetup {
    let fighter = Fighter::bundled(name).unwrap();
    let fighters = [fighter.clone(), fighter];
    let mut stage_entry = StageEntry::bundled("islet").unwrap();
    stage_entry.stage.spawn_points[PLAYER].position = vec2(-12.0, 0.0);
    stage_entry.stage.spawn_points[DUMMY].position = vec2(12.0, 0.0);
    let mut rules = Rules::default();
    rules.stocks = 0;
    let players = PlayerSetup::free_for_all(&fighters, |_| None);
    let seed = 0;
    MatchSetup::new(&players, &stage_entry, rules, seed).unwrap()
}

fn start(setup: &MatchSetup, dummy_settings: DummySettings) -> TrainingSession {
    let mut training = TrainingSession::new(setup);
    training.dummy_settings = dummy_settings;
    training.reset();
    training
}

impl TrainingSession {
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step(Input::default(), Input::default());
        }
    }

    /// Plays `ticks` ticks, with the buttons held only on the first.
    fn tap(&mut self, buttons: &[Button], ticks: u32) {
        self.step(Input::holding(buttons.iter().copied()), Input::default());
        self.wait(ticks - 1);
    }

    fn hash(&self) -> u64 {
        let view = self.view();
        view.simulation.hash(view.world)
    }

    fn combo_hits(&self) -> u32 {
        let (hits, _) = self.hud.combo;
        hits
    }

    fn percent(&self, port: usize) -> f32 {
        self.sandbox.fighter(port).percent()
    }
}

#[test]
fn the_meter_agrees_with_the_frame_data() {
    let setup = mallet_setup();
    let settings = DummySettings { behaviour: DummyBehaviour::Shield, ..DummySettings::default() };
    let mut training = start(&setup, settings);
    let fighter = setup.config().players[PLAYER].fighter;
    let frame_data = passframe_frames::measure(setup.program(), fighter).unwrap();

    let moves: [(&str, &[Button]); 3] =
        [("Jab1", &[Attack]), ("DownTilt", &[Down, Attack]), ("ForwardTilt", &[Right, Attack])];
    for (name, buttons) in moves {
        training.reset();
        // The dummy needs a moment to raise its shield.
        training.wait(6);
        training.tap(buttons, 80);

        let meter = &training.hud.meter;
        let expected = frame_data.moves.iter().find(|move_data| move_data.name == name).unwrap();
        assert_eq!(meter.startup, expected.startup, "{name}");
        assert_eq!(Some(meter.total_frames + 1), expected.first_actionable, "{name}");
        assert_eq!(meter.advantage, expected.on_shield.map(i64::from), "{name}");
        assert!(meter.cells.contains(&[FramePhase::Active, FramePhase::Stun]));
    }
}

#[test]
fn only_hits_that_leave_no_time_to_act_add_to_the_combo() {
    let mut training = start(&mallet_setup(), DummySettings::default());
    for _ in 0..8 {
        training.tap(&[Attack], 2);
    }
    training.wait(60);
    assert_eq!(training.hud.combo, (3, training.percent(DUMMY)));
    training.tap(&[Special], 60);
    assert_eq!(training.combo_hits(), 1);
}

#[test]
fn rewinding_restores_the_match_and_the_hud_and_a_reset_keeps_the_dummy_settings() {
    let settings =
        DummySettings { behaviour: DummyBehaviour::Jump, percent: 70, ..Default::default() };
    let mut training = start(&mallet_setup(), settings);
    let hash_at_start = training.hash();
    training.tap(&[Attack], 30);
    let hash_after_jab = training.hash();
    assert!(training.percent(DUMMY) > 70.0);

    // This is more ticks than were played, so rewinding stops at the start.
    for _ in 0..40 {
        training.rewind();
    }
    assert_eq!(training.hash(), hash_at_start);
    assert_eq!(training.combo_hits(), 0);
    assert!(training.hud.input_history.is_empty());

    training.tap(&[Attack], 30);
    assert_eq!(training.hash(), hash_after_jab);
    assert_eq!(training.hud.input_history, [(Input::default(), 29), (Input::holding([Attack]), 1)]);

    training.reset();
    assert_eq!(training.hash(), hash_at_start);
    assert_eq!(training.percent(DUMMY), 70.0);
    training.wait(20);
    assert!(training.sandbox.fighter(DUMMY).position().y > 30.0);
}

#[test]
fn di_steers_a_launch_in_or_away() {
    let setup = mallet_setup();
    let x_after_launch = |di| {
        let mut training = start(&setup, DummySettings { percent: 60, ..Default::default() });
        training.dummy_settings.defence.di = Pick::Fixed(di);
        training.tap(&[Strong], 50);
        training.sandbox.fighter(DUMMY).position().x
    };
    let inward = x_after_launch(Di::In);
    let unsteered = x_after_launch(Di::None);
    let away = x_after_launch(Di::Away);
    assert!(inward + 10.0 < unsteered, "{inward} {unsteered}");
    assert!(unsteered + 10.0 < away, "{unsteered} {away}");
}

#[test]
fn the_dummy_repeats_a_recording_toward_the_player_from_either_side() {
    let mut training = start(&mallet_setup(), DummySettings::default());
    training.start_recording();
    // The recording leaves out the ticks before the first press.
    training.wait(9);
    training.tap(&[Left, Attack], 70);
    training.stop_recording();
    // The dummy stands at 12, so these are equally far to its left and to its right.
    for player_x in [-12.0, 36.0] {
        training.reset();
        training.sandbox.set_position(PLAYER, vec2(player_x, 0.0));
        training.wait(30);
        assert!(training.percent(PLAYER) > 4.0, "{player_x}");
    }
}

#[test]
fn rewinding_shows_the_hitboxes_of_the_tick_that_it_goes_back_to() {
    let mut training = start(&mallet_setup(), DummySettings::default());
    let hitboxes = |training: &TrainingSession| -> Vec<_> {
        training.view().simulation.tested_hitboxes().map(|hitbox| hitbox.to).collect()
    };
    training.tap(&[Attack], 1);
    let mut history = Vec::new();
    for _ in 0..20 {
        history.push(hitboxes(&training));
        training.wait(1);
    }
    assert!(history.iter().any(|hitboxes| !hitboxes.is_empty()));
    while let Some(expected) = history.pop() {
        training.rewind();
        assert_eq!(hitboxes(&training), expected);
    }
}

#[test]
fn a_reset_returns_to_a_saved_position_even_after_a_reload() {
    let setup = mallet_setup();
    let mut training = start(&setup, DummySettings::default());
    let hash_at_start = training.hash();
    training.tap(&[Strong], 30);
    training.save_position();
    let saved_hash = training.hash();
    assert!(training.percent(DUMMY) > 0.0 && !training.sandbox.fighter(DUMMY).on_ground());
    training.wait(100);

    let mut reloaded = TrainingSession::new(&setup);
    reloaded.replay_from(&training, |_, _, _| {});
    assert_eq!(reloaded.hash(), training.hash());
    for mut session in [training, reloaded] {
        session.reset();
        assert_eq!(session.hash(), saved_hash);
        session.dummy_settings.percent = 50;
        session.reset();
        assert_eq!(session.percent(DUMMY), 50.0);

        session.dummy_settings.percent = 0;
        session.position_slot = None;
        session.reset();
        assert_eq!(session.hash(), hash_at_start);
    }
}
