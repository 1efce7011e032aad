//! Teams, scores, time limits and sudden death.

use passframe_runtime::Button::*;
use passframe_runtime::{MatchConfig, Outcome, Rules};
use passframe_tests::{Arena, Scene, build, kind, link};

/// Its jab knocks out whoever stands within 30 pixels in front of it. Special leaves the stage at once.
const SOURCE: &str = "entity Brute: Fighter {
    override subaction Jab1(frames: 9) { main { hitbox(id: 0, offset: (24, 20), radius: 6, damage: 10, angle: 90, base: 400) } }
    on tick { if held(special) { position = (0, -9999) } }
}";

/// Each faces right, with the next in reach of its jab.
fn line_up(teams: &[Option<u8>], change: impl FnOnce(&mut Rules)) -> Scene {
    let program = link([&build(SOURCE)]);
    let stage = (0..teams.len())
        .fold(Arena::island(), |arena, port| arena.fighter("", -100.0 + 26.0 * port as f32, 0.0))
        .stage();
    let mut config = MatchConfig::new(stage, teams.iter().map(|_| kind(&program, 0, "Brute")));
    config.stage.spawn_points.iter_mut().for_each(|point| point.faces_left = false);
    config.stage.blast_zone = passframe_runtime::sandbox::BLAST_ZONE;
    config.players.iter_mut().zip(teams).for_each(|(player, team)| player.team = *team);
    change(&mut config.rules);
    let mut scene = Scene::new(program, config);
    scene.wait(1);
    scene
}

/// Knockouts, falls and self-destructs.
fn tally(scene: &Scene, port: usize) -> [u32; 3] {
    let score = scene.simulation.score(&scene.world, port);
    [score.kos, score.falls, score.self_destructs]
}

#[test]
fn a_knockout_goes_to_the_last_hit_and_a_fall_with_none_is_a_self_destruct() {
    let mut scene = line_up(&[None; 2], |_| {});
    scene.tap(&[Attack]).wait(60);
    let [mine, theirs] = [0, 1].map(|port| scene.simulation.score(&scene.world, port));
    assert_eq!(
        (mine.damage_dealt, theirs.damage_taken, tally(&scene, 0), tally(&scene, 1)),
        (10.0, 10.0, [1, 0, 0], [0, 1, 0])
    );
    scene.hold(1, [&[], &[Special]]).wait(2);
    assert_eq!((tally(&scene, 0), tally(&scene, 1)), ([1, 0, 0], [0, 2, 1]));
}

#[test]
fn teammates_cannot_hit_each_other_and_win_together() {
    let mut scene = line_up(&[Some(2), Some(2), None], |rules| rules.stocks = 1);
    assert!(scene.tap(&[Attack]).wait(30).hits().is_empty());
    scene.hold(1, [&[], &[Attack]]).wait(60);
    assert_eq!(scene.world.outcome(), Some(Outcome::Winner(0)));
    assert!(scene.simulation.are_allies(0, 1) && !scene.simulation.are_allies(1, 2));
}

#[test]
fn nobody_moves_in_the_countdown_and_it_takes_none_of_the_time() {
    let mut scene = line_up(&[None; 2], |rules| (rules.countdown, rules.time_limit) = (30, 100));
    assert_eq!(scene.hold(29, [&[Attack, Left]]).position(0).x, -100.0);
    assert_eq!(scene.simulation.config().rules.time_left(&scene.world), Some(100));
    assert_eq!(scene.wait(99).world.outcome(), None);
    assert_eq!(scene.wait(1).world.outcome(), Some(Outcome::Draw));
}

#[test]
fn at_time_the_most_points_win_or_the_most_stocks() {
    for stocks in [0, 3] {
        let mut scene = line_up(&[None; 2], |rules| {
            (rules.stocks, rules.time_limit, rules.sudden_death) = (stocks, 200, 600)
        });
        assert_eq!(scene.tap(&[Special]).wait(200).world.outcome(), Some(Outcome::Winner(1)));
    }
}

#[test]
fn a_tie_at_time_goes_to_sudden_death_for_the_leaders_alone() {
    let mut scene = line_up(&[None; 3], |rules| {
        (rules.stocks, rules.time_limit, rules.sudden_death) = (0, 50, 600)
    });
    scene.hold(1, [&[], &[], &[Special]]).wait(60);
    assert_eq!((scene.percents(), scene.world.outcome()), ([300.0; 2], None));
    assert!(
        scene.world.sudden_death().is_some() && scene.simulation.fighter(&scene.world, 2).is_none()
    );
    assert_eq!(scene.tap(&[Special]).wait(2).world.outcome(), Some(Outcome::Winner(1)));
}

#[test]
fn last_stocks_lost_together_go_to_sudden_death_once_and_then_to_a_draw() {
    for falls_again in [true, false] {
        let mut scene = line_up(&[None; 2], |rules| (rules.stocks, rules.sudden_death) = (1, 100));
        scene.hold(1, [&[Special], &[Special]]).wait(5);
        assert_eq!((scene.percents(), scene.world.outcome()), ([300.0; 2], None));
        if falls_again {
            scene.hold(2, [&[Special], &[Special]])
        } else {
            scene.wait(100)
        };
        assert_eq!(scene.world.outcome(), Some(Outcome::Draw));
    }
}
