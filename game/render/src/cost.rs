//! What a very busy frame costs. It is a benchmark, kept here because it counts private vertices:
//! `cargo test --release -p passframe-render busy_frame -- --ignored --nocapture`

use std::time::Instant;

use passframe_tests::Arena;

use super::*;

const SOURCE: &str = r##"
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

#[test]
#[ignore = "a benchmark"]
fn busy_frame() {
    let mut arena = Arena::island().fighter("Host", 0.0, 0.0);
    for block in 0..900_u16 {
        let corner = vec2(f32::from(block % 60) - 30.0, f32::from(block / 60) + 9.0) * 5.0;
        arena = arena.solid_rect(corner.into(), (corner + 5.0).into()).breakable(10, 0);
    }
    let (mut scene, mut canvas) = (arena.start(SOURCE), Canvas::default());
    let art = Art::load(scene.simulation.program()).unwrap();
    let mut picture = MatchRenderer::new(
        WorldView { simulation: &scene.simulation, world: &scene.world },
        art,
        RenderOptions::default(),
    );
    let mut times = [(); 101].map(|()| {
        scene.step(&[]);
        let (start, now) =
            (Instant::now(), WorldView { simulation: &scene.simulation, world: &scene.world });
        picture.update(now, &std::mem::take(&mut scene.events));
        canvas.begin(vec2(1280.0, 720.0));
        picture.draw(&mut canvas, now);
        start.elapsed()
    });
    times.sort_unstable();
    assert!(canvas.vertices.len() > 4 * 20_900);
    println!(
        "{} draw calls, {} vertices, {:.1?}",
        canvas.batches.len(),
        canvas.vertices.len(),
        times[50]
    );
}
