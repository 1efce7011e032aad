//! Teams, scores, time limits and sudden death.
//!
//! A stock is a life, and `stocks = 0` means no limit. Times are in ticks.

use passframe_runtime::Button::{Attack, Down, Left, Special};
use passframe_runtime::sandbox::BLAST_ZONE;
use passframe_runtime::{EventKind, MatchConfig, Outcome, Rules};
use passframe_tests::{Arena, Scene, build, find_kind, link};

/// A fighter whose jab knocks out whoever stands within 30 pixels in front of it, and whose special
/// takes it past the blast line at once.
const SOURCE: &str = "entity Brute: Fighter {
    override subaction Jab1(frames: 9) { main { hitbox(id: 0, offset: (24, 20), radius: 6, damage: 10, angle: 90, base: 400) } }
    on tick { if held(special) { position = (0, -9999) } }
}";

/// The percent at which fighters begin sudden death.
const SUDDEN_DEATH_PERCENT: f32 = 300.0;

/// Starts a fighter on each of these teams, in a row. Each faces right, with the next in reach of
/// its jab. `edit` changes the rules.
fn start_in_a_row(teams: &[Option<u8>], edit: impl FnOnce(&mut Rules)) -> Scene {
    let mut arena = Arena::island();
    for port in 0..teams.len() {
        arena = arena.spawn_point(-100.0 + 26.0 * port as f32, 0.0);
    }
    let mut stage = arena.into_stage();
    stage.blast_zone = BLAST_ZONE;
    for spawn_point in &mut stage.spawn_points {
        spawn_point.faces_left = false;
    }

    let program = link([&build(SOURCE)]);
    let mut config = MatchConfig::new(stage, vec![find_kind(&program, "Brute"); teams.len()]);
    for (player, &team) in config.players.iter_mut().zip(teams) {
        player.team = team;
    }
    edit(&mut config.rules);

    let mut scene = Scene::new(program, config);
    scene.wait(1);
    scene
}

/// The counts in a player's score.
#[derive(Debug, PartialEq)]
struct Counts {
    kos: u32,
    falls: u32,
    self_destructs: u32,
}

fn counts(scene: &Scene, port: usize) -> Counts {
    let score = scene.score(port);
    Counts { kos: score.kos, falls: score.falls, self_destructs: score.self_destructs }
}

#[test]
fn a_knockout_goes_to_the_last_hit_and_a_fall_with_none_is_a_self_destruct() {
    let mut scene = start_in_a_row(&[None; 2], |_| {});
    scene.tap(&[Attack]).wait(60);
    assert_eq!(scene.score(0).damage_dealt, 10.0);
    assert_eq!(scene.score(1).damage_taken, 10.0);
    assert_eq!(counts(&scene, 0), Counts { kos: 1, falls: 0, self_destructs: 0 });
    assert_eq!(counts(&scene, 1), Counts { kos: 0, falls: 1, self_destructs: 0 });

    scene.hold(1, [&[], &[Special]]).wait(2);
    assert_eq!(counts(&scene, 0), Counts { kos: 1, falls: 0, self_destructs: 0 });
    assert_eq!(counts(&scene, 1), Counts { kos: 0, falls: 2, self_destructs: 1 });
}

#[test]
fn teammates_cannot_hit_each_other_and_win_together() {
    let mut scene = start_in_a_row(&[Some(2), Some(2), None], |rules| rules.stocks = 1);
    scene.tap(&[Attack]).wait(30);
    assert_eq!(scene.hit_count(), 0);

    scene.hold(1, [&[], &[Attack]]).wait(60);
    assert_eq!(scene.world.outcome(), Some(Outcome::Winner(0)));
    assert!(scene.simulation.are_allies(0, 1));
    assert!(!scene.simulation.are_allies(1, 2));
}

#[test]
fn nobody_moves_in_the_countdown_and_it_takes_none_of_the_time() {
    let mut scene = start_in_a_row(&[None; 2], |rules| {
        rules.countdown = 30;
        rules.time_limit = 100;
    });
    // Starting the scene has played the first of the countdown's 30 ticks.
    scene.hold(29, [&[Attack, Left]]);
    assert_eq!(scene.position(0).x, -100.0);
    assert_eq!(scene.simulation.config().rules.time_left(&scene.world), Some(100));

    scene.wait(99);
    assert_eq!(scene.world.outcome(), None);
    scene.wait(1);
    assert_eq!(scene.world.outcome(), Some(Outcome::Draw));
}

#[test]
fn when_time_runs_out_the_most_points_or_the_most_stocks_win() {
    for stocks in [0, 3] {
        let mut scene = start_in_a_row(&[None; 2], |rules| {
            rules.stocks = stocks;
            rules.time_limit = 200;
            rules.sudden_death = 600;
        });
        scene.tap(&[Special]).wait(200);
        assert_eq!(scene.world.outcome(), Some(Outcome::Winner(1)));
    }
}

#[test]
fn a_tie_at_time_goes_to_sudden_death_for_the_leaders_alone() {
    let mut scene = start_in_a_row(&[None; 3], |rules| {
        rules.stocks = 0;
        rules.time_limit = 50;
        rules.sudden_death = 600;
    });
    scene.hold(1, [&[], &[], &[Special]]).wait(60);
    assert!(scene.world.sudden_death().is_some());
    assert_eq!(scene.world.outcome(), None);
    assert_eq!(scene.percents(), [SUDDEN_DEATH_PERCENT; 2]);
    assert!(!scene.is_in_play(2));

    scene.tap(&[Special]).wait(2);
    assert_eq!(scene.world.outcome(), Some(Outcome::Winner(1)));
}

#[test]
fn last_stocks_lost_together_go_to_sudden_death_once_and_then_to_a_draw() {
    for both_fall_again in [true, false] {
        let mut scene = start_in_a_row(&[None; 2], |rules| {
            rules.stocks = 1;
            rules.sudden_death = 100;
        });
        scene.hold(1, [&[Special], &[Special]]).wait(5);
        assert_eq!(scene.percents(), [SUDDEN_DEATH_PERCENT; 2]);
        assert_eq!(scene.world.outcome(), None);

        if both_fall_again {
            scene.hold(2, [&[Special], &[Special]]);
        } else {
            scene.wait(100);
        }
        assert_eq!(scene.world.outcome(), Some(Outcome::Draw));
    }
}

#[test]
fn only_a_hit_that_will_end_the_match_freezes_it() {
    const FREEZE_TICKS: u8 = 40;
    let count_freezes = |teams: &[Option<u8>], stocks, buttons| {
        let mut scene = start_in_a_row(teams, |rules| {
            rules.stocks = stocks;
            rules.finish_freeze = FREEZE_TICKS;
        });
        scene.tap(buttons).wait_until(|scene| scene.hit_count() == 1);
        let start = scene.position(1);
        // This outlasts the hit's own hitlag.
        scene.wait(12);
        let freezes = scene.count_events(|event| matches!(event, EventKind::FinishingBlow { .. }));
        assert_eq!(scene.position(1) == start, freezes == 1);
        freezes
    };
    let knockout = &[Attack][..];
    let weak_hit = &[Down, Attack][..];
    assert_eq!(count_freezes(&[None, None], 1, knockout), 1);
    assert_eq!(count_freezes(&[Some(0), Some(1), Some(0)], 1, knockout), 1);
    assert_eq!(count_freezes(&[None, None], 1, weak_hit), 0);
    assert_eq!(count_freezes(&[None, None], 2, knockout), 0);
    assert_eq!(count_freezes(&[None, None, None], 1, knockout), 0);
    assert_eq!(count_freezes(&[Some(0), Some(1), Some(1)], 1, knockout), 0);
}
