//! Tests that go through the menus into local matches, training and the adventure.
//!
//! In the menus, W, A, S and D move the cursor, J confirms and K goes back. The arrows, Enter and
//! Esc do the same, and a gamepad confirms with South. Each wait is in ticks.

use passframe_platform::DISK;
use passframe_runtime::modes::adventure::Placement;
use passframe_session::profile::Profile;
use passframe_session::replay::Playback;
use passframe_session::{RESULTS_DELAY_TICKS, winner};
use passframe_window::KeyCode::{
    A, Comma, D, Down, Enter, Escape, F1, F2, F3, F4, F5, J, K, Left, PageDown, Right, S, Tab, Up,
    W, X,
};

use passframe_window::KeyboardLayout;

use super::harness::{ISLET_TMX, TestGame};
use crate::input::GamepadButton::{self, East, South, Start};
use crate::input::GamepadEvent::{AxisMoved, Connected, Disconnected};
use crate::input::{GamepadAxis, InputEvent};
use crate::screens::TitleScreen;
use crate::settings::SettingsFile;
use crate::ui::Transition;

/// Puts each level's goal on its spawn point, so that the level is over as soon as it has begun.
fn shorten_levels(game: &mut TestGame) {
    for entry in &mut game.app.context.content.levels {
        let goal = Placement {
            entity: "Goal".into(),
            position: entry.stage.spawn_points[0].position,
            faces_left: true,
            values: Vec::new(),
            tile_values: Vec::new(),
            wave: None,
        };
        entry.stage.level.as_mut().unwrap().placements = vec![goal];
    }
}

fn saved_profile(game: &TestGame) -> Profile {
    let (profile, _) = Profile::open(DISK, game.path("profile.txt"));
    profile
}

#[test]
fn two_gamepads_go_from_the_title_to_a_rematch_and_an_unplugged_one_pauses_the_match() {
    // These are the system's ids for the gamepads. The second has a new one when it is plugged in
    // again.
    const FIRST: usize = 4;
    const SECOND: usize = 8;
    const RECONNECTED: usize = 9;
    let mut game = TestGame::with_files(&[("settings.toml", "rules.stocks = 1")]);
    game.send_gamepad(FIRST, Connected([1; 16])).send_gamepad(SECOND, Connected([2; 16]));
    game.tap_buttons(FIRST, &[South]).assert_shows("CPU level 3");
    game.tap_buttons(SECOND, &[Start, GamepadButton::Right]).assert_shows("P2 Gamepad 2 Cairn");
    game.tap_buttons(FIRST, &[South, South]).assert_shows("Waiting for P2");
    game.tap_buttons(SECOND, &[South]);
    game.tap_buttons(FIRST, &[Start]).assert_shows("Stage Islet Stocks 1");
    game.tap_buttons(SECOND, &[South]);
    game.assert_shows("P2 Left stick Move Jump Attack Special Right stick Strong");

    game.wait(200).send_gamepad(SECOND, Disconnected).assert_shows("P2's gamepad is disconnected");
    game.wait(300).send_gamepad(RECONNECTED, Connected([2; 16]));
    game.tap_buttons(RECONNECTED, &[Start]).assert_shows("0:00");

    // The second player runs off the stage.
    game.send_gamepad(RECONNECTED, AxisMoved(GamepadAxis::LeftX, 1.0)).wait_for("Mallet wins!");
    game.assert_shows("Cairn P2 Stocks left 0 KOs 0 Falls 1 Self-destructs 1");
    // The results ignore input for less than a second.
    game.send_gamepad(RECONNECTED, AxisMoved(GamepadAxis::LeftX, 0.0)).wait(60);
    game.tap_buttons(FIRST, &[South]).assert_shows("0:00 3");

    let [replay] = &game.saved_replays()[..] else { panic!("one match was played") };
    let mut playback = Playback::new(replay.clone());
    playback.seek(u32::MAX);
    assert_eq!(playback.desync_tick, None);
    assert_eq!(winner(playback.view().world), Some(0));
}

#[test]
fn one_player_sets_up_teams_of_cpus_by_time_and_can_undo_each_step() {
    let mut game = TestGame::with_files(&[]);
    // The player picks a costume and a team, and takes back being ready.
    game.tap_keys(&[Enter, Down, Right, Down, Right, Enter]).assert_shows("Ready!");
    game.tap_keys(&[Escape]).assert_shows("P1 Keyboard 1").tap_keys(&[Enter]);
    // They cancel a change of the CPU's fighter, put it on their own team, and add another CPU.
    game.tap_keys(&[Up, Enter, Right, Right]).assert_shows("P2 CPU Wick");
    game.tap_keys(&[Escape]).assert_shows("P2 CPU Thistle");
    game.tap_keys(&[Enter, Down, Down, Right, Enter]).assert_shows("Everyone is on one team");
    game.tap_keys(&[Enter]).assert_shows("Choose your fighters");
    game.tap_keys(&[Up, Right, Right, Enter, Up, Left, Left, Enter]);
    game.assert_shows("Wick Default colours No team CPU level 1");
    // They remove the limit on stocks, start the match, and quit it from the pause menu.
    game.tap_keys(&[Enter, Right, Down, Left, Left, Left]);
    game.assert_shows("Stocks No limit Time 3 minutes");
    game.tap_keys(&[Enter]).wait(200).assert_shows("3:00");
    game.tap_keys(&[Escape]).assert_shows("Paused").assert_shows("Neutral special special");
    game.tap_keys(&[Up, Enter]).assert_shows("Choose your fighters");

    let setup = &game.saved_replays()[0].setup;
    let players = setup.config().players.iter();
    let players: Vec<_> =
        players.map(|player| (player.number, player.team, player.costume)).collect();
    assert_eq!(players, [(0, Some(0), 1), (1, Some(0), 0), (3, Some(3), 0)]);
    assert_eq!(setup.cpu_levels, [None, Some(3), Some(1)]);
    assert_eq!(
        game.read_file("settings.toml"),
        "version = 2\n\n[rules]\nstocks = 0\nminutes = 3\n"
    );

    // The match is in the list of replays, where it can be stepped through and skipped to its end.
    game.tap_keys(&[Escape, Escape, Down, Down, Down, Down, Enter]);
    game.assert_shows("Mallet v Thistle v Wick");
    game.tap_keys(&[Enter, Enter, Right, Right]).assert_shows("Frame 3");
    game.tap_keys(&[Left]).assert_shows("Frame 2");
    game.tap_keys(&[Enter, Right]).assert_shows("0:00 of 0:00 Frame 201");
}

#[test]
fn custom_content_is_in_the_menus_and_what_is_broken_says_why() {
    let mut game = TestGame::with_files(&[
        ("content/good.moves", "/// A test of wits.\nentity Sphinx: Fighter {}"),
        ("content/mine/bad/a.moves", "entity Bad: Fighter {\n wieght = 3 }"),
        ("content/maps/far_side.tmx", ISLET_TMX),
        ("content/maps/torn.tmx", &ISLET_TMX[..200]),
        ("content/old.pfpack", "PASSFRAME"),
        ("settings.toml", "[rules"),
    ]);
    game.assert_shows("Custom content (3 broken)").assert_shows("settings.toml: line 1");
    game.tap_keys(&[S, S, S, S, S, S, J, S, S, S])
        .assert_shows("a.moves, line 2:")
        .assert_shows("`weight`");

    game.tap_keys(&[K, W, W, W, W, W, W, J, A, A]).assert_shows("A test of wits.");
    game.tap_keys(&[J, J, A, A]).assert_shows("Stage Far side");
    // Changing the stocks must not overwrite the broken settings file.
    game.tap_keys(&[S, D, J]).assert_shows("Sphinx");
    assert_eq!(game.read_file("settings.toml"), "[rules");
}

#[test]
fn a_rebound_key_is_saved_shown_and_used_in_training() {
    let mut game = TestGame::with_files(&[]);
    game.tap_keys(&[W, W, J, J, S, S, S, S, S, S, S, S, S, J])
        .assert_shows("Press a key for Attack");
    // F1 cannot be bound, so it is ignored.
    game.tap_keys(&[F1, X]).assert_shows("Attack X");
    assert!(game.read_file("settings.toml").contains("[keyboard_1.buttons]\nattack = [\"X\"]"));

    game.tap_keys(&[K, K, W, W, W, W, X, X, X, X]).assert_shows("X Attack");
    game.tap_keys(&[Escape, S, S, S, S, S, S, S, D, D]).assert_shows("Dummy damage 10%");
    game.tap_keys(&[Escape, X]).wait(30).assert_shows("Startup 5").assert_shows("Thistle 10 %");
    game.tap_keys(&[F5]).assert_shows("Startup -").assert_shows("Thistle 10 %");

    // While time is frozen, the attack moves only by frame advance and rewinding.
    game.tap_keys(&[F2]).send(InputEvent::KeyDown(X));
    game.tap_keys(&[F4, F4, F4]).wait(20).assert_shows("Total 3");
    game.tap_keys(&[F3]).assert_shows("Total 2");
}

#[test]
fn finishing_the_last_level_unlocks_a_fighter_for_good() {
    let record =
        "{\nBlockTag = Level\nName = windmill_way\nTicks = 600\nGems = 7\nSecrets = 1\n}\n";
    let profile = format!("{{\nBlockTag = Profile\nVersion = 1\n{record}}}");
    let mut game = TestGame::with_files(&[("profile.txt", &profile)]);
    shorten_levels(&mut game);
    game.tap_keys(&[S, S, J, A, A]).assert_shows("Wick Default");
    game.tap_keys(&[J, J]).assert_shows("The deep cut Furnace gate (locked)");
    game.tap_keys(&[S, J]).assert_shows("Clear the previous level");
    game.tap_keys(&[S]).assert_shows("Best time 0:10 Most gems 7");

    // The results ignore input for less than a second.
    game.tap_keys(&[S, J]).wait_for("Level clear!").wait(60);
    game.tap_keys(&[J, J]).wait_for("Pavise unlocked!").wait(60);
    game.tap_keys(&[J, K, K, D]).assert_shows("Pavise Default");
    assert!(saved_profile(&game).has_unlocked("pavise"));
}

#[test]
fn closing_at_the_goal_saves_the_replay_the_progress_and_the_settings() {
    let mut game = TestGame::with_files(&[]);
    shorten_levels(&mut game);
    game.tap_keys(&[S, S, J, J, J]).assert_shows("The deep cut (locked)");
    game.tap_keys(&[J]).wait(RESULTS_DELAY_TICKS / 2);
    assert!(!game.path("profile.txt").exists());
    assert!(game.saved_replays().is_empty());

    // F11 changes the settings between ticks, as this does.
    game.app.context.settings.picture.fullscreen = true;
    game.app.quit();
    assert!(saved_profile(&game).level_record("windmill_way").is_some());
    let (_, settings, _) = SettingsFile::open(DISK, game.path("settings.toml"));
    assert!(settings.picture.fullscreen);
    assert_eq!(game.saved_replays().len(), 1);
}

#[test]
fn keys_are_shown_as_the_players_keyboard_labels_them() {
    let mut game = TestGame::with_files(&[]);
    game.app.context.keyboard_layout = KeyboardLayout::new(|position| match position {
        W => Some('z'),
        A => Some('q'),
        _ => None,
    });
    game.tap_keys(&[W, W, J, J]).assert_shows("Up Z Left Q Down S");
    game.tap_keys(&[K, K, S, S, J, J, J, J]).assert_shows("Z Q S D");
}

#[test]
fn hiding_the_page_pauses_a_match_and_never_resumes_one() {
    let mut game = TestGame::with_files(&[]);
    game.tap_keys(&[Enter, Enter, Enter, Enter]).assert_shows("W A S D");
    game.send(InputEvent::Hidden).assert_shows("Resume");
    game.send(InputEvent::Hidden).assert_shows("Resume");
}

#[test]
fn no_run_of_presses_breaks_the_menus() {
    // The presses may host a lobby, which must listen on the loopback address only.
    let mut game = TestGame::with_files(&[("settings.toml", "online.bind = '127.0.0.1:0'")]);
    let mut rng = fastrand::Rng::with_seed(6);
    let keys = [W, A, S, D, J, J, K, Up, Left, Right, Comma, Enter, Escape, F3, Tab, PageDown];
    let buttons =
        [South, East, Start, GamepadButton::North, GamepadButton::Up, GamepadButton::Right];
    // There is one gamepad more than there are slots.
    let gamepad_ids = ..5;
    for step in 0..1200 {
        // Of every 40 steps, 1 unplugs a gamepad, 2 plug one in, 13 tap a button and 24 tap a key.
        match rng.u8(..40) {
            0 => game.send_gamepad(rng.usize(gamepad_ids), Disconnected),
            1..3 => game.send_gamepad(rng.usize(gamepad_ids), Connected([0; 16])),
            3..16 => {
                game.tap_buttons(rng.usize(gamepad_ids), &[buttons[rng.usize(..buttons.len())]])
            }
            _ => game.tap_keys(&[keys[rng.usize(..keys.len())]]),
        };
        if game.app.has_quit() {
            let title = TitleScreen::new(&mut game.app.context);
            game.app.apply(Transition::push(title));
        }
        if step % 8 == 0 {
            assert!(!game.screen_text().is_empty());
        }
    }
}
