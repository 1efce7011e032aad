//! Tests of choosing among many fighters. Tab opens the grid, and starts a search in it.

use glam::vec2;
use passframe_window::KeyCode::{A, D, Enter, Escape, J, K, PageDown, PageUp, Right, S, Tab, W};

use super::harness::TestGame;
use crate::input::GamepadButton::{self, East, North, RightBumper, South};
use crate::input::GamepadEvent::{Connected, Disconnected};
use crate::input::InputEvent;

/// Opens the character select with 40 pawns in a folder, two pieces in another, and one fighter in none.
fn open_character_select() -> TestGame {
    let pawns: String =
        (10..50).map(|number| format!("entity Pawn{number}: Fighter {{}}\n")).collect();
    let mut game = TestGame::with_files(&[
        ("content/Chess/Pawns/all.moves", &pawns),
        ("content/Chess/rook/a.moves", "/// A tower.\nentity Rook: Fighter {}"),
        ("content/Chess/bishop/a.moves", "entity Bishop: Fighter {}"),
        ("content/Tools/anvil/a.moves", "entity Anvil: Fighter {}"),
        ("content/crook.moves", "entity Crook: Fighter {}"),
    ]);
    game.tap_keys(&[Enter]).assert_shows("Tab All fighters");
    game
}

#[test]
fn the_grid_has_names_pages_and_folders() {
    let mut game = open_character_select();
    game.tap_keys(&[Tab])
        .assert_shows(
            "All Recent Built in Chess Tools Mallet Thistle Cairn Wick Anvil Bishop Crook",
        )
        .assert_shows("Pawn34 48 fighters Page 1 of 2");
    game.tap_keys(&[PageDown]).assert_shows("Pawn49 Rook 48 fighters Page 2 of 2 Pawn35 (Chess");
    // The cursor wraps from the first row to the last, which is on the second page.
    game.tap_keys(&[PageUp, W]).assert_shows("Page 2 of 2 Pawn43 (Chess");

    game.tap_keys(&[A, S, S, S]).assert_shows("Tools Bishop Pawn10").assert_shows("42 fighters");
    game.tap_keys(&[S]).assert_shows("Tools Anvil 1 fighter");
    game.tap_keys(&[J, J]).assert_shows("P1 Keyboard 1 Anvil");
    game.tap_keys(&[Tab, D, K]).assert_shows("P1 Keyboard 1 Anvil");
}

#[test]
fn a_search_is_typed_and_puts_the_likeliest_first() {
    let mut game = open_character_select();
    // J and K would pick and go back at any other time.
    game.tap_keys(&[Tab, Tab, J, K]).type_text("ROOK").assert_shows("Rook Crook 2 fighters");
    game.type_text(" chess").assert_shows("Rook 1 fighter").assert_shows("rook): A tower.");
    game.type_text("x").tap_keys(&[Enter]).assert_shows("No fighter has that name.");
    game.tap_keys(&[Escape]).assert_shows("48 fighters");
    game.tap_keys(&[Tab]).type_text("rook").tap_keys(&[Right, Enter]);
    game.assert_shows("P1 Keyboard 1 Crook");
}

#[test]
fn a_gamepad_spells_a_search_and_other_players_cannot_interfere() {
    let mut game = open_character_select();
    game.send_gamepad(0, Connected([0; 16])).tap_buttons(0, &[South, North, RightBumper]);
    game.assert_shows("Choose a fighter for P2").tap_keys(&[J, K]).assert_shows("Page 2 of 2");

    // The letters start at A, and East deletes one.
    game.tap_buttons(0, &[North, South, East, GamepadButton::Right, South]);
    game.assert_shows("9 Bishop 1 fighter").tap_buttons(0, &[North, South]);
    game.assert_shows("P2 Gamepad 1 Bishop");
    game.tap_buttons(0, &[North])
        .send_gamepad(0, Disconnected)
        .assert_shows("Choose your fighters");
}

#[test]
fn the_mouse_picks_from_the_roster_and_from_the_grid() {
    let mut game = open_character_select();
    let click = |x, y| InputEvent::Click(vec2(x, y));
    game.send(click(350.0, 120.0)).assert_shows("P1 Keyboard 1 Cairn");
    game.send(click(1190.0, 120.0)).assert_shows("Page 1 of 2");
    game.send(click(865.0, 614.0)).assert_shows("Page 2 of 2");
    game.send(click(150.0, 275.0)).assert_shows("1 fighter");
    game.send(click(470.0, 150.0)).assert_shows("1 fighter");
    game.send(click(350.0, 150.0)).assert_shows("P1 Keyboard 1 Anvil");
}

#[test]
fn a_fighter_that_is_played_is_a_recent_pick() {
    let mut game = open_character_select();
    game.tap_keys(&[Tab, A, S]).assert_shows("The fighters that you play will be listed here.");
    game.tap_keys(&[Tab]).type_text("pawn27").tap_keys(&[Enter, Enter, Enter, Enter]);
    game.assert_shows("Pawn27").assert_shows("Thistle");
    assert_eq!(game.read_file("recent.txt"), "Chess/Pawns/Pawn27\n");

    game.app.return_to_first_screen();
    game.tap_keys(&[Enter, Tab, A, S]).assert_shows("Tools Pawn27 1 fighter");
}

#[test]
fn a_fighter_that_has_broken_since_the_scan_is_reported_when_its_match_starts() {
    let mut game = TestGame::with_files(&[("content/rook.moves", "entity Rook: Fighter {}")]);
    game.tap_keys(&[Enter, A, A, Enter, Enter]);
    std::fs::write(game.path("content/rook.moves"), "entity Rook: Nothing {}").unwrap();
    game.tap_keys(&[Enter]).assert_shows("Rook cannot be loaded: rook.moves, line 1:");
    std::fs::remove_file(game.path("content/rook.moves")).unwrap();
    game.tap_keys(&[Enter]).assert_shows("Rook has been moved or deleted");
    game.tap_keys(&[Escape]).wait(1).assert_shows("P1 Ready! Mallet");
}

#[test]
fn the_character_select_shows_an_edit_that_was_made_behind_it() {
    let mut game = TestGame::with_files(&[("content/rook.moves", "entity Rook: Fighter {}")]);
    game.tap_keys(&[Enter, A, A, Enter, Enter, D]).assert_shows("Stage Foundry");
    std::fs::write(game.path("content/rook.moves"), "entity Castle: Fighter {}").unwrap();
    game.tap_keys(&[Escape]).wait(1).assert_shows("P1 Ready! Castle");
    game.tap_keys(&[Enter]).assert_shows("Stage Foundry");
}

#[test]
fn a_long_list_of_content_has_the_broken_items_first_and_turns_pages() {
    let paths: Vec<_> = (10..40).map(|number| format!("content/{number}.rules.toml")).collect();
    let mut files: Vec<_> = paths.iter().map(|path| (path.as_str(), "weight.max = 150")).collect();
    files.push(("content/zoo.zip", ""));
    let mut game = TestGame::with_files(&files);
    game.tap_keys(&[W, W, W, Enter]).assert_shows("Rescan zoo.zip (broken) 10.rules.toml");
    game.tap_keys(&[PageDown, PageDown]).assert_shows("Fair play: 31");
    game.tap_keys(&[PageDown, PageUp]).assert_shows("Fair play: 27");
}

#[test]
fn tab_that_is_bound_to_attack_confirms_and_opens_no_grid() {
    let mut game =
        TestGame::with_files(&[("settings.toml", "keyboard_1.buttons.attack = ['Tab']")]);
    game.tap_keys(&[Enter, Tab]).assert_shows("P1 Ready!");
}
