//! The stages that come with the game: what a player, or a simple plan, can count on.

use glam::{Vec2, vec2};
use passframe_movesets::BACKDROPS;
use passframe_runtime::Button::{self, *};
use passframe_runtime::{EventKind, MatchConfig, SpawnPoint, Stage};
use passframe_tests::{Scene, link};

fn alone(stage: &Stage, at: Vec2) -> Scene {
    let (program, mut stage) = (link([]), stage.clone());
    stage.spawn_points[0] = SpawnPoint::new(at, at.x > 0.0);
    let fighter = program.library_kind("Fighter").unwrap();
    Scene::new(program, MatchConfig::new(stage, [fighter]))
}

fn inward(from: Vec2) -> Button {
    if from.x < 0.0 { Right } else { Left }
}

#[test]
fn each_bundled_stage_seats_four_and_has_ledges_and_scenery_of_its_own() {
    let stages: Vec<_> = passframe_stages::names().filter_map(passframe_stages::bundled).collect();
    assert_eq!(stages.len(), 4);
    for (index, Stage { spawn_points, ledges, scenery, .. }) in stages.iter().enumerate() {
        assert!(spawn_points.len() == 4 && ledges.len() >= 2, "{scenery:?}");
        let backdrop = BACKDROPS.iter().find(|known| known.name == scenery.backdrop).unwrap();
        assert_eq!([&scenery.grade, &scenery.music], [backdrop.grade, backdrop.music]);
        assert!(stages[..index].iter().all(|other| other.scenery.backdrop != scenery.backdrop));
    }
}

#[test]
fn a_jump_and_an_up_special_bring_a_fighter_back_to_every_ledge() {
    for name in passframe_stages::names() {
        let stage = passframe_stages::bundled(name).unwrap();
        for ledge in &stage.ledges {
            for (out, up) in [(30.0, -70.0), (90.0, -40.0), (150.0, 30.0)] {
                let start = ledge.position + vec2(-ledge.facing * out, up);
                let (mut scene, way) = (alone(&stage, start), inward(start));
                let is_safe =
                    |scene: &Scene| scene.action(0) == "Hang" || scene.fighter(0).on_ground();
                scene.hold(2, [&[way]]);
                let saved = (0..150).any(|tick| {
                    let held: &[Button] = match tick {
                        ..20 => &[way, Jump],
                        26 => &[Up, Special],
                        _ => &[way],
                    };
                    is_safe(scene.hold(1, [held]))
                });
                let fell = scene
                    .events
                    .iter()
                    .any(|event| matches!(event.kind, EventKind::Knockout { .. }));
                assert!(saved && !fell, "{name}: from {start}");
            }
        }
    }
}

#[test]
fn the_foundry_and_the_glacier_can_be_crossed_on_foot_with_or_without_blocks() {
    for name in ["foundry", "glacier"] {
        let whole = passframe_stages::bundled(name).unwrap();
        let mut broken = whole.clone();
        broken.pieces.retain(|piece| piece.mount.block.is_none());
        for stage in [whole, broken] {
            for ledge in &stage.ledges {
                let start = ledge.position + vec2(ledge.facing * 12.0, 0.0);
                let mut scene = alone(&stage, start);
                scene.wait(10).until([&[inward(start)]], |scene| {
                    assert!(scene.fighter(0).on_ground(), "{name}: {}", scene.position(0));
                    scene.position(0).x * ledge.facing > start.x.abs()
                });
            }
        }
    }
}
