//! Tests of named players' controls, of rumble, and of the training menu's dummy.

use passframe_window::KeyCode::{D, Enter, Escape, F5, F9, J, S, W};

use super::harness::TestGame;
use crate::input::Device;
use crate::input::GamepadAxis::LeftX;
use crate::input::GamepadButton::{Down, East, Right, South, Start, Up};
use crate::input::GamepadEvent::{AxisMoved, Connected};

#[test]
fn a_named_players_controls_follow_them_to_another_gamepad() {
    let mut game = TestGame::with_files(&[]);
    game.send_gamepad(0, Connected([1; 16])).send_gamepad(1, Connected([2; 16]));
    game.tap_buttons(0, &[Up, Up, South, South]).assert_shows("Device Gamepad 1 Player Guest");
    game.tap_buttons(0, &[Down, Down, South]).type_text("Sam").tap_keys(&[Enter]);
    // The rows wrap round, and the seventh from the end is the right stick's.
    game.tap_buttons(0, &[Up; 9]).tap_buttons(0, &[Right]).assert_shows("Right stick Tilt");
    assert!(game.read_file("settings.toml").contains("[players.Sam.gamepad]"));

    game.tap_buttons(0, &[East, East, Down, Down]).tap_buttons(1, &[South]);
    game.assert_shows("Gamepad 2").assert_shows("Guest");
    game.tap_buttons(1, &[Up, Right]).assert_shows("Sam");
    let settings = &game.app.context.settings;
    assert_eq!(settings.layout(Device::Gamepad(1)), settings.layout(Device::Gamepad(0)));
    assert_ne!(settings.layout(Device::Gamepad(1)), settings.layout(Device::Gamepad(2)));
}

#[test]
fn a_player_is_deleted_only_by_selecting_twice() {
    let settings = "last_player.keyboard_1 = 'Sam'\n[players.Sam.keyboard_1]\ntap_jump = true";
    let mut game = TestGame::with_files(&[("settings.toml", settings)]);
    game.tap_keys(&[W, W, J, J, W, J]).assert_shows("Select again to delete Sam");
    game.tap_keys(&[W, S]).assert_shows("Delete Sam");
    game.tap_keys(&[J, J]).assert_shows("Player Guest");
    assert!(!game.read_file("settings.toml").contains("Sam"));
}

#[test]
fn a_gamepad_rumbles_when_its_fighter_is_knocked_out_unless_that_is_turned_off() {
    for (settings, rumble_count) in [("", 1), ("gamepad_1.rumble = false", 0)] {
        let mut game = TestGame::with_files(&[("settings.toml", settings)]);
        game.send_gamepad(0, Connected([1; 16]));
        game.tap_buttons(0, &[Down, Down, Down, South, South, Start, South]);
        game.assert_shows("Training menu");
        assert_eq!(game.app.context.rumbles, []);
        game.send_gamepad(0, AxisMoved(LeftX, -1.0)).wait(200);
        assert_eq!(game.app.context.rumbles.len(), rumble_count);
    }
}

#[test]
fn the_dummy_keeps_its_settings_when_its_fighter_is_changed() {
    let mut game = TestGame::with_files(&[]);
    game.tap_keys(&[S, S, S, J, J, J, J]).assert_shows("Thistle 0 %");
    game.tap_keys(&[F9]).assert_shows("Load position");
    game.tap_keys(&[Escape, S, S, S, S, S, S, S, D, S]).assert_shows("Change dummy (Thistle)");
    game.tap_keys(&[J]).assert_shows("Choose the dummy's fighter");
    game.tap_keys(&[D, J, F5]).assert_shows("Cairn 5 %").assert_shows("F5 Reset");
    game.tap_keys(&[Escape, S, S, S, S, S, D, S, S, S, D]).assert_shows("Tech In place");
}
