//! Checks costumes and that a frame's size is bounded, and measures what a very busy frame costs.

use std::sync::Arc;
use std::time::Instant;

use glam::{Vec2, vec2};
use passframe_compiler::Moveset;
use passframe_runtime::{MatchConfig, Program, Simulation, WorldView};
use passframe_tests::{Arena, LIBRARY};

use super::MatchRenderer;
use crate::art::Art;
use crate::canvas::Canvas;
use crate::options::RenderOptions;

const WINDOW_SIZE: Vec2 = vec2(1280.0, 720.0);

const EFFECT_FLOOD_SOURCE: &str = r##"
    entity Wild: Fighter {
        on tick {
            let n = random(-1.0, 1.0) * 1000000000000.0
            let whole = random(-2000000000, 2000000000)
            repeat 40 {
                particle("knockout", offset: (n, n), bone: head, angle: n, scale: n)
                trail(hand_l, frames: whole, radius: n, offset: (n, 0))
                overlay("#ff0000", alpha: n, ticks: whole, fade: whole)
            }
            palette("plain", fade: whole, cycle: n)
            grade("night", ticks: whole, fade: whole)
            shake(n)
            zoom(n, ticks: whole)
            darken(n, ticks: whole, fade: whole)
            repeat 5 { afterimage(alpha: n, fade: whole) }
            hud_meter("Meter", fill: n)
            hud_icon("Icons", "knockout", count: whole)
        }
    }"##;

#[test]
fn a_flood_of_effects_with_wild_numbers_makes_a_frame_of_bounded_size() {
    let mut moveset = Moveset::new();
    let compiled =
        passframe_compiler::compile(moveset.add("a.moves", EFFECT_FLOOD_SOURCE), &LIBRARY);
    let package = compiled.into_package().unwrap();
    let program = Arc::new(Program::link(LIBRARY.package(), [&package]).unwrap());
    let stage = passframe_stages::bundled("quarry").unwrap();
    // Four players all have the package's only fighter.
    let package_index = 0;
    let config = MatchConfig::new(stage, program.kinds(package_index).flat_map(|kind| [kind; 4]));
    let art = Art::load(&program).unwrap();
    let mut simulation = Simulation::new(program, config).unwrap();
    let mut world = simulation.new_world();

    let view = WorldView { simulation: &simulation, world: &world };
    let mut renderer = MatchRenderer::new(view, art, RenderOptions::default());
    for _ in 0..12 {
        let events = simulation.step(&mut world, &[]).to_vec();
        assert!(events.len() > 400);
        renderer.update(WorldView { simulation: &simulation, world: &world }, &events);
    }

    let mut canvas = Canvas::default();
    canvas.begin(WINDOW_SIZE);
    renderer.draw(&mut canvas, WorldView { simulation: &simulation, world: &world });
    assert!(canvas.vertices.len() < 2_000_000, "{} vertices", canvas.vertices.len());
    assert!(canvas.batches.len() < 40, "{} batches", canvas.batches.len());
}

/// Plays one entity for a tick in a costume, and returns the size of its figure.
fn figure_size(source: &str, costume: u8) -> Vec2 {
    let program = passframe_tests::link([&passframe_tests::build(source)]);
    let mut config =
        MatchConfig::new(Arena::flat().spawn_point(0.0, 0.0).into_stage(), program.kinds(0));
    config.players[0].costume = costume;
    let mut scene = passframe_tests::Scene::new(program.clone(), config);
    scene.wait(1);
    let view = WorldView { simulation: &scene.simulation, world: &scene.world };
    let renderer = MatchRenderer::new(view, Art::load(&program).unwrap(), RenderOptions::default());
    let mut canvas = Canvas::default();
    canvas.begin(WINDOW_SIZE);
    canvas.measure(|canvas| renderer.draw_figure(canvas, view, scene.fighter(0))).unwrap().size()
}

#[test]
fn a_costumes_looks_replace_a_bones_own_shapes_and_its_other_looks() {
    // A bone's own shape sets the width, and its look sets the height.
    let source = r##"
        entity A { rig = R; start = Go; action Go { enter { play S } }; subaction S(animation: "glare") {} }
        rig R {
            palette costume_a {}
            palette costume_b {}
            bone root {
                ellipse(radius: (10, 1), color: "#ffffff", ink: false)
                look angry { ellipse(radius: (1, 10), color: "#ffffff", ink: false) }
                look costume_a { ellipse(radius: (20, 1), color: "#ffffff", ink: false) }
                look costume_b_angry { ellipse(radius: (1, 30), color: "#ffffff", ink: false) }
            }
            animation glare(frames: 9) { key 1 { root(look: angry) } }
        }"##;
    for (costume, expected) in [(0, vec2(20.0, 20.0)), (1, vec2(40.0, 20.0)), (2, vec2(20.0, 60.0))]
    {
        let size = figure_size(source, costume);
        assert!(size.abs_diff_eq(expected, 3.0), "costume {costume} is {size}");
    }
}

/// This fighter spawns 20,000 long-lived particles on its first tick.
const PARTICLE_CLOUD_SOURCE: &str = r##"
    particle mote {
        burst(count: 250, life: 600) {
            ellipse(radius: 1.5, color: "#ffe27a")
            position(start: [(-150, 0), (150, 130)], velocity: [(-0.1, -0.1), (0.1, 0.1)])
        }
    }
    entity Host: Fighter {
        var has_begun = false
        on tick {
            if !has_begun { repeat 80 { particle("mote") } }
            has_begun = true
        }
    }"##;

/// Prints the median time to update and draw 20,000 particles and 900 blocks. This benchmark is a
/// unit test because it counts private vertices. Run it with
/// `cargo test --release -p passframe-render busy_frame -- --ignored --nocapture`.
#[test]
#[ignore = "a benchmark"]
fn busy_frame() {
    let mut arena = Arena::island().fighter("Host", 0.0, 0.0);
    // The blocks are 5 art pixels square, in 15 rows of 60 above the fighter.
    for block in 0..900_u16 {
        let corner = vec2(f32::from(block % 60) - 30.0, f32::from(block / 60) + 9.0) * 5.0;
        arena = arena.solid_rect(corner.into(), (corner + 5.0).into()).breakable(10, 0);
    }
    let mut scene = arena.start(PARTICLE_CLOUD_SOURCE);
    let art = Art::load(scene.simulation.program()).unwrap();
    let view = WorldView { simulation: &scene.simulation, world: &scene.world };
    let mut renderer = MatchRenderer::new(view, art, RenderOptions::default());

    let mut canvas = Canvas::default();
    let mut frame_times = Vec::new();
    for _ in 0..101 {
        scene.step(&[]);
        let start = Instant::now();
        let view = WorldView { simulation: &scene.simulation, world: &scene.world };
        renderer.update(view, &std::mem::take(&mut scene.events));
        canvas.begin(WINDOW_SIZE);
        renderer.draw(&mut canvas, view);
        frame_times.push(start.elapsed());
    }
    frame_times.sort_unstable();
    let median = frame_times[frame_times.len() / 2];
    // Every particle and block has been drawn, with at least four vertices.
    assert!(canvas.vertices.len() > 4 * 20_900);
    let draw_calls = canvas.batches.len();
    println!("{draw_calls} draw calls, {} vertices, {median:.1?}", canvas.vertices.len());
}
