//! Tests of the Workshop menu. W and S move the cursor, and Enter confirms.

use passframe_window::KeyCode::{D, Enter, Escape, J, K, S, W};

use super::harness::TestGame;
use crate::context::External;
use crate::input::{InputEvent, TextEdit};

fn open_workshop(files: &[(&str, &str)]) -> TestGame {
    let mut game = TestGame::with_files(files);
    game.tap_keys(&[W, W, W, W, Enter]).assert_shows("New fighter");
    game
}

#[test]
fn a_new_fighter_is_named_opened_and_fought_with() {
    let mut game = open_workshop(&[]);
    // J and K would confirm and go back in any other menu.
    game.tap_keys(&[Enter, J, K])
        .type_text("iron monkk")
        .send(InputEvent::Text(TextEdit::Backspace));
    game.tap_keys(&[Enter]).assert_shows("Workshop: ironmonk").wait_in_real_time_for("IronMonk");

    game.tap_keys(&[S, S, Enter, S, Enter, S, Enter]);
    let folder = game.path("content/ironmonk");
    assert_eq!(
        game.take_opened(),
        [
            External::Workshop(folder.clone()),
            External::TextEditor(folder.join("fighter.moves")),
            External::Folder(folder)
        ]
    );

    game.tap_keys(&[S, Enter]).assert_shows("IronMonk").assert_shows("Mallet");
    game.app.return_to_first_screen();
    game.wait(1);
    assert_eq!(game.app.context.content.fighters.last().unwrap().title, "IronMonk");
}

#[test]
fn a_copy_gets_a_name_that_is_free_and_the_bundled_fighters_art() {
    let mut game = open_workshop(&[("content/mywick/notes.txt", "mine")]);
    game.tap_keys(&[S, S, D, D, D]).assert_shows("Start from Wick");
    game.tap_keys(&[Enter]).assert_shows("MyWick2").tap_keys(&[Enter, S, S, S, Enter]);

    let source = game.path("content/mywick2/wick.moves");
    assert_eq!(game.take_opened(), [External::TextEditor(source)]);
    assert!(game.path("content/mywick2/portrait.png").is_file());
    // The fighter that is still locked is not offered.
    game.tap_keys(&[Escape])
        .assert_shows("mywick2")
        .tap_keys(&[D])
        .assert_shows("Start from Mallet");
}

#[test]
fn a_name_that_is_taken_or_cannot_compile_is_refused() {
    let source = "entity Taken: Fighter {}";
    let mut game = open_workshop(&[("content/taken/a.moves", source)]);
    game.tap_keys(&[Enter])
        .type_text("taken")
        .tap_keys(&[Enter])
        .assert_shows("called Taken already");
    for name in ["2b", "ember", "../.."] {
        game.tap_keys(&[Escape, Enter]).type_text(name).tap_keys(&[Enter]);
        game.assert_shows(&format!("\"{name}\" cannot be a fighter's name"));
    }
    assert_eq!(std::fs::read_dir(game.path("content")).unwrap().count(), 1);
    assert_eq!(game.read_file("content/taken/a.moves"), source);
}

#[test]
fn a_broken_fighter_can_be_edited_and_is_playable_once_it_is_saved_mended() {
    let mut game = open_workshop(&[("content/bad.moves", "entity Bad: Fighter { wieght = 3 }")]);
    game.tap_keys(&[W]).assert_shows("bad.moves (broken)");
    game.tap_keys(&[Enter, Enter]).assert_shows("Fix the errors first").assert_shows("`weight`");
    game.tap_keys(&[W, W, Enter]);
    assert_eq!(game.take_opened(), [External::TextEditor(game.path("content/bad.moves"))]);

    game.save_and_wait_for("content/bad.moves", "/// Mended.\nentity Bad: Fighter {}", "Mended.");
    game.tap_keys(&[W, W, Enter]).assert_shows("Training menu");
}

#[test]
fn a_fighter_can_start_from_sprites() {
    let mut game = open_workshop(&[]);
    game.tap_keys(&[S, Enter, Enter])
        .assert_shows("Workshop: puddle")
        .wait_in_real_time_for("A frog");
    assert!(game.path("content/puddle/sprites/idle_strip4.png").is_file());
}

#[test]
fn a_rivals_character_is_imported_from_the_list_or_from_a_pasted_path() {
    let mut game = open_workshop(&[]);
    for (path, bytes) in passframe_tests::rivals::character_files() {
        let path = game.path("content/1234").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    game.tap_keys(&[S, S, S, Enter]).assert_shows("Kiln the Potter");
    game.tap_keys(&[Enter])
        .wait_in_real_time_for("Workshop: kilnthepotter")
        .assert_shows("import-report.txt");
    assert!(game.path("content/kilnthepotter/import-report.txt").is_file());

    game.tap_keys(&[Escape, Enter, S, Enter])
        .assert_shows("Copy the path of the character's folder first");
    let quoted_path = format!("\"{}\"", game.path("content/1234").display());
    game.app.context.clipboard.copy(quoted_path);
    game.tap_keys(&[Enter]).wait_for("Workshop: kilnthepotter2");
}
