//! Tests of the inspector, and of the rows that a script shows on the HUD.
//!
//! J attacks. F6 inspects the next entity. In training, F2 freezes time, F3 rewinds and F4 advances.

use passframe_platform::DISK;
use passframe_runtime::{Button, Input, Rules};
use passframe_session::load::Loader;
use passframe_session::{Fighter, MatchSession, MatchSetup, PlayerSetup, StageEntry};
use passframe_window::KeyCode::{Enter, F2, F3, F4, F6, F7, J, Left, Right};

use super::harness::TestGame;
use crate::input::{Device, InputEvent};
use crate::screens::{ReplayViewer, TrainingScreen};
use crate::ui::Transition;

const SOURCE: &str = "entity Probe: Fighter {
    var shots = 0
    on tick { if shots == 1 { hud_counter(\"Fired\", 77) } }
    override subaction Jab1(frames: 60) {
        main {
            at 2
            shots += 1; log(\"bang\"); spawn(Projectile, offset: (0, 90))
            at 50
            log(\"late\")
        }
    }
}";

fn load_fighters(game: &TestGame) -> [Fighter; 2] {
    let probe = Fighter::load(Loader::new(DISK), &game.path("probe.moves"), None).unwrap();
    [probe, Fighter::bundled("mallet").unwrap()]
}

fn islet() -> StageEntry {
    StageEntry::bundled("islet").unwrap()
}

#[test]
fn in_training_it_follows_frame_advance_and_rewinding() {
    let mut game = TestGame::with_files(&[("probe.moves", SOURCE)]);
    let fighters = load_fighters(&game);
    let players = PlayerSetup::free_for_all(&fighters, |_| None);
    let devices = vec![vec![Device::Keyboard(0)], vec![]];
    let screen = TrainingScreen::new(players, &islet(), Rules::default(), devices).unwrap();
    game.app.apply(Transition::push(screen));
    game.wait(30).tap_keys(&[F2, F6]).assert_shows("Probe (P1)").assert_shows("Action Idle");

    game.send(InputEvent::KeyDown(J)).tap_keys(&[F4]).send(InputEvent::KeyUp(J));
    game.assert_shows("Subaction Jab1 Frame 1").assert_shows("probe.moves:6, until frame 2");
    game.tap_keys(&[F4]).assert_shows("probe.moves:8, until frame 50").assert_shows("shots 1");
    game.assert_shows("bang").assert_shows("Fired 77");

    game.tap_keys(&[F6, F6]).assert_shows("Projectile (P1)").assert_shows("Action Fly");
    game.tap_keys(&[F3]).assert_shows("Not in play on this tick");
    game.tap_keys(&[F6]).assert_shows("Frame 1").assert_shows("shots 0");
    assert!(!game.screen_text().contains("bang"));
    game.tap_keys(&[F7]);
    assert!(!game.screen_text().contains("Action"));

    game.tap_keys(&[F2]).wait(70).assert_shows("Fired 77");
    game.tap_keys(&[J]).wait(30);
    assert!(!game.screen_text().contains("Fired"));
}

#[test]
fn in_a_replay_the_logs_follow_a_seek() {
    let mut game = TestGame::with_files(&[("probe.moves", SOURCE)]);
    let fighters = load_fighters(&game);
    let players = PlayerSetup::free_for_all(&fighters, |_| None);
    let mut rules = Rules::default();
    rules.countdown = 0;
    let seed = 0;
    let mut session = MatchSession::new(MatchSetup::new(&players, &islet(), rules, seed).unwrap());
    for tick in 0..1500 {
        let attack = (tick == 200).then_some(Button::Attack);
        session.step_with_inputs(&[Input::holding(attack), Input::default()]);
    }
    game.app.apply(Transition::push(ReplayViewer::new(session.replay).unwrap()));

    // Each press skips 300 ticks, so the logs are far older than the ticks that a seek replays.
    game.tap_keys(&[F6, Right, Right, Right, Left]).assert_shows("tick 202 bang tick 250 late");
    game.assert_shows("Fired 77");
    game.tap_keys(&[Left, Left, Enter]).assert_shows("shots 0");
    assert!(!game.screen_text().contains("bang"));
}
