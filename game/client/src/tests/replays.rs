//! Tests of the list of replays, and of scrubbing in the viewer.

use std::fs;

use glam::vec2;
use passframe_window::KeyCode::{A, D, Enter, F5, S};

use super::harness::TestGame;
use crate::context::External;
use crate::input::InputEvent;

const DUEL: &[u8] = include_bytes!("../../../tests/released/version-1/whole_match.pfreplay");
const OLD_PATH: &str = "replays/2031-05-17 20.41.09 Duel.pfreplay";

fn open_list() -> TestGame {
    let mut game =
        TestGame::with_files(&[("replays/2020-01-01 00.00.00 Torn.pfreplay", "PFREPLAY")]);
    fs::write(game.path(OLD_PATH), DUEL).unwrap();
    game.tap_keys(&[S, S, S, S, Enter]).assert_shows("20.41.09 Duel");
    game
}

#[test]
fn the_list_shows_the_winner_and_can_export_rename_and_delete() {
    let mut game = open_list();
    game.wait_for(") won").wait_for("Cannot be read");

    game.tap_keys(&[D, D, Enter]).assert_shows("Exported to");
    assert_eq!(game.take_opened(), [External::Folder(game.path("replays/exported"))]);
    assert!(fs::read(game.path(&OLD_PATH.replace("replays", "replays/exported"))).unwrap() == DUEL);

    game.tap_keys(&[A, Enter]).type_text("a good set").tap_keys(&[Enter]);
    game.assert_shows("20.41.09 a good set");
    let new_path = game.path("replays/2031-05-17 20.41.09 a good set.pfreplay");
    assert!(new_path.is_file() && !game.path(OLD_PATH).exists());

    // Moving the cursor takes back the first of the two presses that delete.
    game.tap_keys(&[D, D, Enter]).assert_shows("Press again").tap_keys(&[S, S, Enter]);
    assert!(new_path.is_file());
    game.tap_keys(&[Enter]);
    assert!(!new_path.exists());
    game.assert_shows("Torn");
}

#[test]
fn the_viewer_scrubs_with_the_mouse_and_shows_inputs() {
    let mut game = open_list();
    game.tap_keys(&[Enter]);
    let ticks = passframe_session::replay::Replay::from_bytes(DUEL).unwrap().ticks();

    // The timeline runs from 260 to 1020.
    game.send(InputEvent::Drag(vec2(640.0, 90.0))).wait(1);
    game.assert_shows(&format!("Frame {}", ticks.div_ceil(2)));
    game.send(InputEvent::Drag(vec2(900.0, 500.0))).wait(1);
    game.assert_shows(&format!("Frame {}", ticks.div_ceil(2)));
    game.send(InputEvent::Drag(vec2(0.0, 90.0))).wait(1).assert_shows("Frame 1 ");

    game.tap_keys(&[Enter]);
    let count_labels = |game: &mut TestGame| game.screen_text().matches("P2").count();
    let without_inputs = count_labels(&mut game);
    assert_eq!(count_labels(game.tap_keys(&[F5])), without_inputs + 1);
}
