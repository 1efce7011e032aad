//! Tests of saving a fighter's or a stage's file while a match is using it.
//!
//! J attacks. In training, F2 freezes time, F3 rewinds one tick and F5 resets.

use passframe_platform::DISK;
use passframe_runtime::Rules;
use passframe_session::load::Loader;
use passframe_session::replay::Playback;
use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};
use passframe_window::KeyCode::{Escape, F2, F3, F5, J};

use super::harness::{ISLET_TMX, TestGame};
use crate::input::Device;
use crate::screens::{MatchScreen, TrainingScreen};
use crate::ui::Transition;

const SNIPER_PATH: &str = "sniper/a.moves";
const STAGE_PATH: &str = "isle.tmx";

/// Returns the source of a fighter whose jab hits from anywhere on the stage.
fn sniper(damage: &str) -> String {
    format!(
        "entity Sniper: Fighter {{\n override subaction Jab1 {{ main {{
            hitbox(id: 0, radius: 900, damage: {damage}, base: 0, growth: 0) }} }} }}"
    )
}

/// Starts a duel on the screen that `open` pushes, and has the sniper hit Mallet for 7%.
fn snipers_duel(
    open: impl FnOnce(Vec<PlayerSetup>, &StageEntry, Vec<Vec<Device>>) -> Transition,
) -> TestGame {
    let mut game = TestGame::with_files(&[(SNIPER_PATH, &sniper("7")), (STAGE_PATH, ISLET_TMX)]);
    let loader = Loader::new(DISK);
    let fighters = [
        Fighter::load(loader, &game.path("sniper"), None).unwrap(),
        Fighter::bundled("mallet").unwrap(),
    ];
    let no_cpu_level = |_port| None;
    let players = PlayerSetup::free_for_all(&fighters, no_cpu_level);
    let stage = StageEntry::load(loader, STAGE_PATH, &game.path(STAGE_PATH)).unwrap();
    let port_devices = vec![vec![Device::Keyboard(0)], vec![]];
    game.app.apply(open(players, &stage, port_devices));
    game.wait(30).tap_keys(&[J]).wait(150).assert_shows("Mallet 7");
    game
}

#[test]
fn a_match_outlives_a_broken_save_and_stands_on_the_same_tick_with_the_new_numbers() {
    let mut game = snipers_duel(|players, stage, port_devices| {
        let seed = 0;
        let setup = MatchSetup::new(&players, stage, Rules::default(), seed).unwrap();
        Transition::push(MatchScreen::new(setup, port_devices).unwrap())
    });
    game.tap_keys(&[Escape]);
    game.save_and_wait_for(
        SNIPER_PATH,
        &sniper("oops"),
        "1 error. The last good version is playing.",
    );
    game.assert_shows("a.moves, line 3").assert_shows("Mallet 7");
    game.save_and_wait_for(SNIPER_PATH, &sniper("31"), "Reloaded");
    game.assert_shows("Mallet 31").assert_shows("0:03");
    assert!(!game.screen_text().contains("error"));

    game.save_and_wait_for(STAGE_PATH, "<map", "The last good version is playing.");
    let new_backdrop = ISLET_TMX.replacen("\"dusk\"", "\"forge\"", 1);
    game.save_and_wait_for(STAGE_PATH, &new_backdrop, "Reloaded").assert_shows("Mallet 31");

    // The saved replay is of the latest version.
    game.tap_keys(&[Escape]).wait(20);
    game.app.quit();
    let mut playback = Playback::new(game.saved_replays().remove(0));
    playback.seek(u32::MAX);
    assert_eq!(playback.desync_tick, None);
    let view = playback.view();
    assert_eq!(view.simulation.score(view.world, 0).damage_dealt, 31.0);
}

#[test]
fn training_plays_again_what_was_done_since_the_last_reset() {
    let mut game = snipers_duel(|players, stage, port_devices| {
        Transition::push(
            TrainingScreen::new(players, stage, Rules::default(), port_devices).unwrap(),
        )
    });
    game.tap_keys(&[F5]).wait(9).tap_keys(&[J]).wait(150).tap_keys(&[F2]);
    game.save_and_wait_for(SNIPER_PATH, &sniper("31"), "Reloaded").assert_shows("Mallet 31");

    // A hit that has been rewound is not played again. 170 ticks go back to before the jab.
    game.tap_keys(&[F3; 170]).wait(100);
    game.save_and_wait_for(SNIPER_PATH, &sniper("12"), "Reloaded").assert_shows("Mallet 0");
}
