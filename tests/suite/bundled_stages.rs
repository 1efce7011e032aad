//! What players, and simple CPU plans, can count on in the stages that ship with the game.

use glam::{Vec2, vec2};
use passframe_movesets::BACKDROPS;
use passframe_runtime::Button::{self, Jump, Left, Right, Special, Up};
use passframe_runtime::{MatchConfig, SpawnPoint, Stage};
use passframe_tests::{Scene, library_fighter, link};

/// Sets up the library's `Fighter` alone on a stage, facing the middle.
fn lone_fighter(stage: &Stage, position: Vec2) -> Scene {
    let mut stage = stage.clone();
    stage.spawn_points[0] = SpawnPoint::new(position, position.x > 0.0);
    let program = link([]);
    let fighter = library_fighter(&program);
    Scene::new(program, MatchConfig::new(stage, [fighter]))
}

fn toward_middle(position: Vec2) -> Button {
    if position.x < 0.0 { Right } else { Left }
}

#[test]
fn each_bundled_stage_has_four_spawn_points_two_ledges_and_its_own_scenery() {
    let stages: Vec<_> = passframe_stages::names().filter_map(passframe_stages::bundled).collect();
    assert_eq!(stages.len(), 4);
    for (index, Stage { spawn_points, ledges, scenery, .. }) in stages.iter().enumerate() {
        assert_eq!(spawn_points.len(), 4, "{scenery:?}");
        assert!(ledges.len() >= 2, "{scenery:?}");

        let backdrop = BACKDROPS.iter().find(|backdrop| backdrop.name == scenery.backdrop).unwrap();
        assert_eq!(scenery.grade, backdrop.grade);
        assert_eq!(scenery.music, backdrop.music);
        for earlier_stage in &stages[..index] {
            assert_ne!(earlier_stage.scenery.backdrop, scenery.backdrop);
        }
    }
}

/// Drifts, jumps and then uses the up special. Returns whether the fighter reaches a ledge or the
/// ground within 150 ticks.
fn try_to_recover(scene: &mut Scene, direction: Button) -> bool {
    scene.hold(2, [&[direction]]);
    for tick in 0..150 {
        let held: &[Button] = match tick {
            ..20 => &[direction, Jump],
            26 => &[Up, Special],
            _ => &[direction],
        };
        scene.hold(1, [held]);
        if scene.action(0) == "Hang" || scene.fighter(0).on_ground() {
            return true;
        }
    }
    false
}

#[test]
fn a_jump_and_an_up_special_bring_a_fighter_back_to_every_ledge() {
    for name in passframe_stages::names() {
        let stage = passframe_stages::bundled(name).unwrap();
        for ledge in &stage.ledges {
            for (distance_out, height) in [(30.0, -70.0), (90.0, -40.0), (150.0, 30.0)] {
                // A ledge's `facing` points in toward the stage.
                let start = ledge.position + vec2(-ledge.facing * distance_out, height);
                let mut scene = lone_fighter(&stage, start);
                let has_recovered = try_to_recover(&mut scene, toward_middle(start));
                assert!(has_recovered, "{name}: from {start}");
                assert_eq!(scene.knockout_count(), 0, "{name}: from {start}");
            }
        }
    }
}

#[test]
fn the_foundry_and_the_glacier_can_be_crossed_on_foot_with_or_without_blocks() {
    for name in ["foundry", "glacier"] {
        let intact = passframe_stages::bundled(name).unwrap();
        let mut broken = intact.clone();
        broken.pieces.retain(|piece| piece.mount.block.is_none());
        for stage in [intact, broken] {
            for ledge in &stage.ledges {
                let start = ledge.position + vec2(ledge.facing * 12.0, 0.0);
                let mut scene = lone_fighter(&stage, start);
                scene.wait(10).hold_until([&[toward_middle(start)]], |scene| {
                    assert!(scene.fighter(0).on_ground(), "{name}: {}", scene.position(0));
                    // The fighter has crossed once it is as far past the middle as it began before
                    // it.
                    scene.position(0).x * ledge.facing > start.x.abs()
                });
            }
        }
    }
}
