//! Tests of the dummy's defence. Both fighters are the standard one, and the player is on the left.

use std::collections::BTreeSet;

use glam::vec2;
use passframe_runtime::Button::{Attack, Down, Strong};

use super::super::defence::{DefenceSettings, GetUp, Ledge, OutOfShield, Pick, Sdi, Tech};
use super::{DUMMY, DummyBehaviour, DummySettings, TrainingSession, mirror_setup, start};

fn start_with(defence: DefenceSettings) -> TrainingSession {
    start(&mirror_setup("std"), DummySettings { defence, percent: 30, ..Default::default() })
}

impl TrainingSession {
    /// Plays until the dummy is in one of some actions, and returns its subaction.
    fn dummy_move_in(&mut self, actions: &[&str]) -> String {
        for _ in 0..300 {
            self.wait(1);
            let dummy = self.sandbox.fighter(DUMMY);
            if dummy.action().is_some_and(|action| actions.contains(&action)) {
                return dummy.subaction().unwrap().into();
            }
        }
        panic!("the dummy never got to {actions:?}");
    }

    /// Knocks the dummy over, and returns how it gets up.
    fn get_up_after_down_smash(&mut self) -> String {
        self.reset();
        self.tap(&[Down, Strong], 1);
        self.dummy_move_in(&["GetUp"])
    }
}

#[test]
fn sdi_moves_the_dummy_in_hitlag() {
    let x_after_hit = |sdi| {
        let mut training =
            start_with(DefenceSettings { sdi: Pick::Fixed(sdi), ..Default::default() });
        training.tap(&[Strong], 25);
        training.sandbox.fighter(DUMMY).position().x
    };
    // The hitlag has room for two taps of 6 pixels. Moving in, the dummy is pushed back a little.
    assert_eq!((x_after_hit(Sdi::Away) - x_after_hit(Sdi::None)).round(), 12.0);
    assert!(x_after_hit(Sdi::In) < x_after_hit(Sdi::None) - 10.0);
}

#[test]
fn the_dummy_techs_or_gets_up_as_it_is_told() {
    for (tech, get_up, expected) in [
        (Tech::InPlace, GetUp::Stand, "Tech"),
        (Tech::In, GetUp::Stand, "TechForward"),
        (Tech::Away, GetUp::Stand, "TechBack"),
        (Tech::Miss, GetUp::Stand, "GetUp"),
        (Tech::Miss, GetUp::Attack, "GetUpAttack"),
        (Tech::Miss, GetUp::In, "GetUpForward"),
        (Tech::Miss, GetUp::Away, "GetUpBack"),
    ] {
        let tech = Pick::Fixed(tech);
        let get_up = Pick::Fixed(get_up);
        let mut training = start_with(DefenceSettings { tech, get_up, ..Default::default() });
        assert_eq!(training.get_up_after_down_smash(), expected);
    }
}

#[test]
fn a_random_choice_varies_from_try_to_try_and_repeats_after_a_rewind() {
    let mut training = start_with(DefenceSettings { tech: Pick::Random, ..Default::default() });
    let mut seen = BTreeSet::new();
    for _ in 0..16 {
        let first = training.get_up_after_down_smash();
        while training.snapshots.len() > 1 {
            training.rewind();
        }
        assert_eq!(training.dummy_move_in(&["GetUp"]), first);
        seen.insert(first);
    }
    assert_eq!(Vec::from_iter(seen), ["GetUp", "Tech", "TechBack", "TechForward"]);
}

#[test]
fn the_dummy_leaves_a_ledge_as_it_is_told() {
    for (ledge, expected) in [
        (Ledge::Climb, "LedgeStand"),
        (Ledge::Attack, "LedgeAttack"),
        (Ledge::Roll, "LedgeRoll"),
        (Ledge::Jump, "Jump"),
    ] {
        let ledge = Pick::Fixed(ledge);
        let mut training = start_with(DefenceSettings { ledge, ..Default::default() });
        training.sandbox.set_position(DUMMY, vec2(216.0, -10.0));
        assert_eq!(training.dummy_move_in(&["GetUp", "Rise"]), expected);
    }
}

#[test]
fn the_dummy_acts_out_of_shield_only_after_a_block() {
    for (option, expected) in [
        (OutOfShield::Grab, "Grab"),
        (OutOfShield::NeutralAir, "NeutralAir"),
        (OutOfShield::UpSmash, "UpSmash"),
        (OutOfShield::UpSpecial, "UpSpecial"),
        (OutOfShield::SpotDodge, "SpotDodge"),
        (OutOfShield::RollAway, "RollBack"),
    ] {
        let out_of_shield = Pick::Fixed(option);
        let mut training = start_with(DefenceSettings { out_of_shield, ..Default::default() });
        training.dummy_settings.behaviour = DummyBehaviour::Shield;
        training.wait(20);
        assert_eq!(training.sandbox.fighter(DUMMY).action(), Some("Shield"));
        training.tap(&[Attack], 1);
        let actions = ["Grab", "Aerial", "Attack", "UpSpecial", "Dodge"];
        assert_eq!(training.dummy_move_in(&actions), expected);
    }
}
