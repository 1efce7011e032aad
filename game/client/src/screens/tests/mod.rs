//! Whole visits to the game, with fed signals and no window. A test reads the screen as a player would.

mod online;

use std::fs;

use glam::vec2;
use miniquad::KeyCode::{self, *};
use passframe_session::replay::{Playback, Replay, list_saved};
use tempfile::TempDir;

use super::*;
use crate::input::{PadButton, PadSignal, Signal};

struct Visit {
    app: App,
    canvas: Canvas,
    home: TempDir,
}

impl Visit {
    fn with(files: &[(&str, &str)]) -> Visit {
        let home = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| {
            passframe_platform::DISK
                .save_with_folder(&home.path().join(name), text.as_bytes())
                .unwrap()
        });
        let mut game = GameContext::new(
            passframe_platform::DISK,
            Folders::within(home.path()),
            RenderOptions::default(),
        );
        let title = Box::new(TitleScreen::new(&mut game).unwrap());
        Visit { app: App::new(game, title), canvas: Canvas::default(), home }
    }

    fn wait(&mut self, ticks: u32) -> &mut Visit {
        (0..ticks).for_each(|_| self.app.tick());
        self
    }

    fn signal(&mut self, signal: Signal) -> &mut Visit {
        self.app.devices.feed(signal);
        self.wait(1)
    }

    fn keys(&mut self, keys: &[KeyCode]) -> &mut Visit {
        keys.iter().for_each(|&key| {
            _ = self.signal(Signal::Key(key, true)).signal(Signal::Key(key, false))
        });
        self
    }

    fn pad(&mut self, number: usize, signal: PadSignal) -> &mut Visit {
        self.signal(Signal::Pad(number, signal))
    }

    fn buttons(&mut self, number: usize, buttons: &[PadButton]) -> &mut Visit {
        buttons.iter().for_each(|&it| {
            _ = self
                .pad(number, PadSignal::Button(it, true))
                .pad(number, PadSignal::Button(it, false))
        });
        self
    }

    fn screen(&mut self) -> String {
        self.canvas.begin(vec2(1280.0, 720.0));
        self.app.draw(&mut self.canvas);
        std::mem::take(&mut self.canvas.drawn_text).join(" ")
    }

    #[track_caller]
    fn sees(&mut self, words: &str) -> &mut Visit {
        let screen = self.screen();
        assert!(screen.contains(words), "`{words}` is not in: {screen}");
        self
    }

    #[track_caller]
    fn until(&mut self, words: &str) -> &mut Visit {
        (0..200).find(|_| self.wait(50).screen().contains(words));
        self.sees(words)
    }

    /// Each level is then over as soon as it has begun.
    fn shorten_levels(&mut self) {
        for level in &mut self.app.game.content.levels {
            let goal = passframe_runtime::modes::adventure::Placement {
                entity: "Goal".into(),
                position: level.stage.spawn_points[0].position,
                faces_left: true,
                values: Vec::new(),
                tile_values: Vec::new(),
                wave: None,
            };
            level.stage.level.as_mut().unwrap().placements = vec![goal];
        }
    }

    fn replays(&self) -> Vec<Replay> {
        list_saved(passframe_platform::DISK, &self.home.path().join("replays"))
            .iter()
            .map(|file| Replay::open(passframe_platform::DISK, file).unwrap())
            .collect()
    }
}

const ONE_STOCK: (&str, &str) = ("settings.toml", "rules.stocks = 1");

#[test]
fn two_pads_go_from_the_title_to_a_rematch_and_an_unplugged_one_pauses_the_match() {
    use PadButton::*;
    let mut visit = Visit::with(&[ONE_STOCK]);
    visit
        .pad(4, PadSignal::Plugged([1; 16]))
        .pad(8, PadSignal::Plugged([2; 16]))
        .buttons(4, &[South])
        .sees("CPU level 3");
    visit
        .buttons(8, &[Start, Right])
        .sees("P2 Gamepad 2 Cairn")
        .buttons(4, &[South, South])
        .sees("Waiting for P2");
    visit
        .buttons(8, &[South])
        .buttons(4, &[Start])
        .sees("Stage Islet Stocks 1")
        .buttons(8, &[South])
        .sees("P2 Left stick Move Jump Attack Special Right stick Strong");

    visit.wait(200).pad(8, PadSignal::Unplugged).sees("P2's gamepad is unplugged").wait(300);
    visit.pad(9, PadSignal::Plugged([2; 16])).buttons(9, &[Start]).sees("0:00");
    visit
        .pad(9, PadSignal::Axis(0, 0, 1.0))
        .until("Mallet wins!")
        .sees("Cairn P2 Stocks left 0 Knockouts 0 Falls 1 Self-destructs 1");
    visit.pad(9, PadSignal::Axis(0, 0, 0.0)).wait(60).buttons(4, &[South]).sees("0:00 3");

    let [replay] = &visit.replays()[..] else { panic!("one match was played") };
    let mut playback = Playback::new(replay.clone());
    playback.seek(u32::MAX);
    assert_eq!(
        (playback.desync_tick, passframe_session::winner(playback.view().world)),
        (None, Some(0))
    );
}

#[test]
fn one_player_sets_up_teams_of_cpus_by_time_and_can_undo_each_step() {
    let mut visit = Visit::with(&[]);
    visit
        .keys(&[Enter, Down, Right, Down, Right, Enter])
        .sees("Ready!")
        .keys(&[Escape])
        .sees("P1 Keyboard 1")
        .keys(&[Enter]);
    visit
        .keys(&[Up, Enter, Right, Right])
        .sees("P2 CPU Wick")
        .keys(&[Escape])
        .sees("P2 CPU Thistle");
    visit
        .keys(&[Enter, Down, Down, Right, Enter])
        .sees("All are on one team")
        .keys(&[Enter])
        .sees("Choose your fighters");
    visit
        .keys(&[Up, Right, Right, Enter, Up, Left, Left, Enter])
        .sees("Wick Usual colours No team CPU level 1");
    visit
        .keys(&[Enter, Right, Down, Left, Left, Left])
        .sees("Stocks No limit Time 3 minutes")
        .keys(&[Enter])
        .wait(200)
        .sees("3:00");
    visit
        .keys(&[Escape])
        .sees("Paused")
        .sees("Neutral special special")
        .keys(&[Up, Enter])
        .sees("Choose your fighters");

    let lineup = &visit.replays()[0].setup;
    let players: Vec<_> = lineup
        .config()
        .players
        .iter()
        .map(|player| (player.number, player.team, player.costume))
        .collect();
    assert_eq!(
        (&players[..], &lineup.cpu_levels[..]),
        (&[(0, Some(0), 1), (1, Some(0), 0), (3, Some(3), 0)][..], &[None, Some(3), Some(1)][..])
    );
    assert_eq!(
        fs::read_to_string(visit.home.path().join("settings.toml")).unwrap(),
        "version = 1\n\n[rules]\nstocks = 0\nminutes = 3\n"
    );

    visit
        .keys(&[Escape, Escape, Down, Down, Down, Down, Enter])
        .sees("Mallet v Thistle v Wick")
        .keys(&[Enter, Enter, Right, Right])
        .sees("Frame 3");
    visit.keys(&[Left]).sees("Frame 2").keys(&[Enter, Right]).sees("0:00 of 0:00 Frame 201");
}

#[test]
fn custom_content_is_in_the_menus_and_what_is_broken_says_why() {
    let stage = include_str!("../../../../../movesets/stages/islet.tmx");
    let mut visit = Visit::with(&[
        ("content/good.moves", "/// A test of wits.\nentity Sphinx: Fighter {}"),
        ("content/mine/bad/a.moves", "entity Bad: Fighter {\n wieght = 3 }"),
        ("content/maps/far_side.tmx", stage),
        ("content/maps/torn.tmx", &stage[..200]),
        ("content/old.pfpack", "PASSFRAME"),
        ("settings.toml", "[rules"),
    ]);
    visit
        .sees("Custom content (3 broken)")
        .sees("settings.toml: line 1")
        .keys(&[S, S, S, S, S, J, W, W]);
    visit
        .sees("a.moves, line 2:")
        .sees("`weight`")
        .keys(&[K, W, W, W, W, W, J, A, A])
        .sees("A test of wits.");
    visit.keys(&[J, J, A, A]).sees("Stage Far side").keys(&[S, D, J]).sees("Sphinx");
    assert_eq!(fs::read(visit.home.path().join("settings.toml")).unwrap(), b"[rules");
}

#[test]
fn a_rebound_key_is_saved_shown_and_used_in_training() {
    let mut visit = Visit::with(&[]);
    visit
        .keys(&[W, W, J, J, S, S, S, S, S, S, J])
        .sees("Press a key for Attack")
        .keys(&[F1, X])
        .sees("Attack X");
    assert!(
        fs::read_to_string(visit.home.path().join("settings.toml"))
            .unwrap()
            .contains("[keyboard_1.buttons]\nattack = [\"X\"]")
    );
    visit
        .keys(&[K, K, W, W, W, X, X, X, X])
        .sees("X Attack")
        .keys(&[Escape, S, S, S, S, S, S, D, D])
        .sees("Its damage 10%");
    visit
        .keys(&[Escape, X])
        .wait(30)
        .sees("Startup 4")
        .sees("Thistle 10 %")
        .keys(&[F5])
        .sees("Startup -")
        .sees("Thistle 10 %");
    visit
        .keys(&[F2])
        .signal(Signal::Key(X, true))
        .keys(&[F4, F4, F4])
        .wait(20)
        .sees("Total 3")
        .keys(&[F3])
        .sees("Total 2");
}

#[test]
fn finishing_the_last_level_unlocks_a_fighter_for_good() {
    let level = |name| {
        format!("{{\nBlockTag = Level\nName = {name}\nTicks = 600\nGems = 7\nSecrets = 1\n}}\n")
    };
    let profile = format!("{{\nBlockTag = Profile\nVersion = 1\n{}}}", level("windmill_way"));
    let mut visit = Visit::with(&[("profile.txt", &profile)]);
    visit.shorten_levels();
    visit
        .keys(&[S, S, J, A, A])
        .sees("Wick Usual")
        .keys(&[J, J])
        .sees("The deep cut Furnace gate (locked)");
    visit
        .keys(&[S, J])
        .sees("Finish the level before it")
        .keys(&[S])
        .sees("Best time 0:10 Most gems 7")
        .keys(&[S, J])
        .until("Level clear!");
    visit
        .wait(60)
        .keys(&[J, J])
        .until("Pavise is unlocked!")
        .wait(60)
        .keys(&[J, K, K, D])
        .sees("Pavise Usual");
    assert!(
        Profile::open(passframe_platform::DISK, visit.home.path().join("profile.txt"))
            .0
            .has_unlocked("pavise")
    );
}

#[test]
fn closing_at_the_goal_saves_the_replay_the_progress_and_the_settings() {
    let mut visit = Visit::with(&[]);
    visit.shorten_levels();
    visit.keys(&[S, S, J, J, J]).sees("The deep cut (locked)").keys(&[J]);
    visit.wait(passframe_session::RESULTS_DELAY_TICKS / 2);
    let profile = visit.home.path().join("profile.txt");
    assert!(!profile.exists() && visit.replays().is_empty());
    // F11 changes the settings between ticks.
    visit.app.game.settings.picture.fullscreen = true;
    visit.app.close();
    assert!(
        Profile::open(passframe_platform::DISK, profile).0.level_record("windmill_way").is_some()
    );
    assert!(
        SettingsFile::open(passframe_platform::DISK, visit.home.path().join("settings.toml"))
            .1
            .picture
            .fullscreen
    );
    assert_eq!(visit.replays().len(), 1);
}

#[test]
fn no_run_of_presses_breaks_the_menus() {
    let (mut visit, mut random) = (Visit::with(&[]), fastrand::Rng::with_seed(6));
    let keys = [W, A, S, D, J, J, K, Up, Left, Right, Comma, Enter, Escape, F3];
    let buttons =
        [PadButton::South, PadButton::East, PadButton::Start, PadButton::Up, PadButton::Right];
    for step in 0..1200 {
        match random.u8(..40) {
            0 => visit.pad(random.usize(..5), PadSignal::Unplugged),
            1..3 => visit.pad(random.usize(..5), PadSignal::Plugged([0; 16])),
            3..16 => visit.buttons(random.usize(..5), &[buttons[random.usize(..buttons.len())]]),
            _ => visit.keys(&[keys[random.usize(..keys.len())]]),
        };
        if visit.app.is_over() {
            visit.app.screens.push(Box::new(TitleScreen::default()));
        }
        assert!(step % 8 != 0 || !visit.screen().is_empty());
    }
}

impl Visit {
    /// As an editor that saves by renaming does. Then it waits for the game to notice.
    fn save(&mut self, name: &str, text: &str, words: &str) -> &mut Visit {
        passframe_platform::DISK.save(&self.home.path().join(name), text.as_bytes()).unwrap();
        for _ in 0..3000 {
            if self.wait(1).screen().contains(words) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        self.sees(words)
    }
}

/// Its attack hits from anywhere on the stage.
fn sniper(damage: &str) -> String {
    format!(
        "entity Sniper: Fighter {{\n override subaction Jab1 {{ main {{
            hitbox(id: 0, radius: 900, damage: {damage}, base: 0, growth: 0) }} }} }}"
    )
}

fn snipers_duel(is_training: bool) -> Visit {
    let stage = include_str!("../../../../../movesets/stages/islet.tmx");
    let mut visit = Visit::with(&[("sniper/a.moves", &sniper("7")), ("isle.tmx", stage)]);
    let path = |name| visit.home.path().join(name);
    let loader = passframe_session::load::Loader::new(passframe_platform::DISK);
    let fighters = [
        Fighter::load(loader, &path("sniper"), None).unwrap(),
        Fighter::bundled("mallet").unwrap(),
    ];
    let (entrants, arena) = (
        passframe_session::PlayerSetup::free_for_all(&fighters, |_| None),
        passframe_session::StageEntry::load(loader, "isle.tmx", &path("isle.tmx")).unwrap(),
    );
    let (rules, seats) =
        (passframe_runtime::Rules::default(), vec![vec![Device::Keyboard(0)], vec![]]);
    visit.app.screens.push(match is_training {
        true => Box::new(TrainingScreen::new(entrants, &arena, rules, seats).unwrap()),
        false => Box::new(
            MatchScreen::new(
                passframe_session::MatchSetup::new(&entrants, &arena, rules, 0).unwrap(),
                seats,
            )
            .unwrap(),
        ),
    });
    visit.wait(30).keys(&[J]).wait(150);
    visit
}

#[test]
fn a_match_outlives_a_broken_save_and_stands_on_the_same_tick_with_the_new_numbers() {
    let mut visit = snipers_duel(false);
    visit.sees("Mallet 7").keys(&[Escape]);
    visit.save("sniper/a.moves", &sniper("oops"), "1 error. The last good version is playing.");
    visit.sees("a.moves, line 3").sees("Mallet 7");
    visit.save("sniper/a.moves", &sniper("31"), "Reloaded").sees("Mallet 31").sees("0:03");
    assert!(!visit.screen().contains("error"));

    let stage = fs::read_to_string(visit.home.path().join("isle.tmx")).unwrap();
    visit.save("isle.tmx", "<map", "The last good version is playing.");
    visit
        .save("isle.tmx", &stage.replacen("\"dusk\"", "\"forge\"", 1), "Reloaded")
        .sees("Mallet 31");

    visit.keys(&[Escape]).wait(20).app.close();
    let mut playback = Playback::new(visit.replays().remove(0));
    playback.seek(u32::MAX);
    let dealt = playback.view().simulation.score(playback.view().world, 0).damage_dealt;
    assert_eq!((playback.desync_tick, dealt), (None, 31.0));
}

#[test]
fn training_plays_again_what_was_done_since_the_last_reset() {
    let mut visit = snipers_duel(true);
    visit.sees("Mallet 7").keys(&[F5]).wait(9).keys(&[J]).wait(150).keys(&[F2]);
    visit.save("sniper/a.moves", &sniper("31"), "Reloaded").sees("Mallet 31");
    (0..170).for_each(|_| _ = visit.keys(&[F3]));
    visit.wait(100).save("sniper/a.moves", &sniper("12"), "Reloaded").sees("Mallet 0");
}
