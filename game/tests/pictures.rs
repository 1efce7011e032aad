//! What the real renderer draws, pixel by pixel. These tests need OpenGL but no display, so they are
//! opt-in: `cargo test --test pictures -- --ignored`.

mod support;

use std::fs;

use glam::{IVec2, UVec2, ivec2, uvec2};
use passframe_media::{Budget, Image, Lut};
use support::{folder_with, run};
use tempfile::TempDir;

/// Image pixels for each art pixel.
const SCALE: i32 = 4;
/// The size of the smallest frame that `render` draws, in art pixels. Every scene here fits in it.
const CELL_SIZE: IVec2 = ivec2(44, 40);
/// The position of the entity's feet from the top left of such a frame, in art pixels.
const FEET_IN_CELL: IVec2 = ivec2(22, 34);
/// The gap between the frames of a contact sheet, in image pixels.
const CELL_GAP: i32 = 2;
/// How far each channel of a pixel may be from the expected colour.
const CHANNEL_TOLERANCE: u8 = 2;

const BACKGROUND: u32 = 0x404040;
const OUTLINE: u32 = 0x1b1430;
const BLACK: u32 = 0x000000;
const WHITE: u32 = 0xffffff;
const RED: u32 = 0xff0000;
const GREEN: u32 = 0x00ff00;
const BLUE: u32 = 0x0000ff;
const YELLOW: u32 = 0xffff00;

/// A moveset's folder. Its entity `A` wears the rig `R`, and has a subaction `S` that plays the rig's
/// animation `show`.
struct Scene {
    folder: TempDir,
}

impl Scene {
    /// Makes a scene from the members of the rig, and the events of the subaction's `main` list. If the
    /// rig has no `show`, it gets an empty one of 12 frames.
    fn new(rig: &str, events: &str) -> Scene {
        Scene::with_declarations(rig, events, "")
    }

    /// Makes a scene whose source has more declarations, such as particles.
    fn with_declarations(rig: &str, events: &str, declarations: &str) -> Scene {
        let default_animation =
            if rig.contains("animation show") { "" } else { "animation show(frames: 12) {}" };
        let entity = format!(
            "entity A {{ rig = R; subaction S(animation: \"show\") {{ main {{ {events} }} }} }}"
        );
        let source = format!("rig R {{ {rig}\n{default_animation} }}\n{entity}\n{declarations}");
        Scene { folder: folder_with(&[("a.moves", source.as_bytes())]) }
    }

    fn add_png(&self, name: &str, image: &Image) {
        fs::write(self.folder.path().join(name), image.to_png()).unwrap();
    }

    /// Runs a command that must succeed.
    #[track_caller]
    fn run(&self, command_line: &str) {
        run(&self.folder, command_line).assert_success();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap()
    }

    fn read_png(&self, name: &str) -> Image {
        Image::from_png(&self.read(name), &mut Budget::default()).unwrap()
    }

    fn render(&self) -> ContactSheet {
        self.render_with(".")
    }

    /// Renders the subaction. `arguments` has the moveset's path, and any more flags.
    fn render_with(&self, arguments: &str) -> ContactSheet {
        self.run(&format!(
            "render {arguments} --subaction S --scale {SCALE} --columns 1 \
             --background {BACKGROUND:06x} -o out.png"
        ));
        let image = self.read_png("out.png");
        assert_eq!(image.size.x as i32, CELL_SIZE.x * SCALE);
        ContactSheet { image }
    }

    /// Renders the subaction as a GIF, and returns each frame's delay in hundredths of a second.
    fn gif_delays(&self, flags: &str) -> Vec<u16> {
        self.run(&format!("render . --subaction S -o out.gif {flags}"));
        let bytes = self.read("out.gif");
        let decoder = gif::DecodeOptions::new().read_info(bytes.as_slice()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
    }
}

/// A contact sheet of one column, with a frame for each tick.
#[derive(PartialEq)]
struct ContactSheet {
    image: Image,
}

impl ContactSheet {
    /// Returns the colour on a tick as `0xRRGGBB`. The position is in art pixels from the entity's feet
    /// with y up, and the sample is from just above and in front of it.
    fn color_at(&self, tick: i32, (x, y): (i32, i32)) -> u32 {
        let cell_origin = ivec2(0, (tick - 1) * (CELL_SIZE.y * SCALE + CELL_GAP));
        // The last term moves from the art pixel's bottom left corner to near its middle.
        let in_cell = (FEET_IN_CELL + ivec2(x, -y)) * SCALE + ivec2(1, -2);
        let [red, green, blue, _] = self.image.get((cell_origin + in_cell).as_uvec2());
        u32::from_be_bytes([0, red, green, blue])
    }

    #[track_caller]
    fn assert_color(&self, tick: i32, position: (i32, i32), expected: u32) {
        let actual = self.color_at(tick, position);
        let difference = max_difference(&actual.to_be_bytes(), &expected.to_be_bytes());
        assert!(
            difference <= CHANNEL_TOLERANCE,
            "tick {tick} has {actual:06x} at {position:?}, and not {expected:06x}"
        );
    }
}

/// Returns the greatest difference between two lists of colour channels.
fn max_difference(first: &[u8], second: &[u8]) -> u8 {
    first.iter().zip(second).map(|(first, second)| first.abs_diff(*second)).max().unwrap()
}

/// Returns the source of a disc with no outline, of radius 4 at a height of 10.
fn disc(x: i32, arguments: &str) -> String {
    format!("ellipse(at: ({x}, 10), radius: 4, ink: false, {arguments})\n")
}

#[test]
#[ignore = "needs OpenGL"]
fn palettes_change_fade_and_cycle_on_shapes_and_sprites() {
    let left_disc = disc(-10, "color: a");
    let right_disc = disc(10, "color: b");
    let rig = format!(
        r##"color a = "#ff0000"; color b = "#00ff00"
           palette cold {{ a = "#0000ff" }}
           palette turning(cycle: [a, b]) {{}}
           bone root {{ {left_disc} {right_disc} }}
           bone top(at: (0, 14)) {{ sprite("s.png", scale: 4) }}"##
    );
    // The sprite's second pixel is not quite the colour `a`, so it never changes.
    let sprite_pixels = [[255, 0, 0, 255], [255, 1, 0, 255]];
    let sprite = Image::new(uvec2(2, 1), |pixel| sprite_pixels[pixel.x as usize]);
    let animation =
        "animation show(frames: 12) { key 1(palette: plain); key 5(palette: cold, ease: linear)
                key 6(palette: turning, cycle: 0); key 8(cycle: 1, ease: linear) }";
    let events = r#"at 1; palette("cold", fade: 4); at 6; palette("turning", cycle: 0.5)"#;
    let by_animation = Scene::new(&format!("{rig}\n{animation}"), "");
    let by_events = Scene::new(&rig, events);

    for scene in [by_animation, by_events] {
        scene.add_png("s.png", &sprite);
        let sheet = scene.render();

        for (tick, color_a, color_b) in [
            (1, RED, GREEN),
            (3, 0x800080, GREEN),
            (5, BLUE, GREEN),
            (7, 0x808000, 0x808000),
            (8, GREEN, RED),
        ] {
            sheet.assert_color(tick, (-10, 10), color_a);
            sheet.assert_color(tick, (10, 10), color_b);
            sheet.assert_color(tick, (-2, 16), color_a);
            sheet.assert_color(tick, (2, 16), 0xff0100);
        }
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn overlays_stack_and_fade_and_an_opaque_one_is_a_silhouette() {
    let rig = r##"bone root { ellipse(at: (0, 10), radius: 6, color: "#000000") }"##;
    let events = r##"overlay("#ff0000", ticks: 2, fade: 4)
                     at 2; overlay("#0000ff", alpha: 0.5, ticks: 1, fade: 0)
                     at 9; overlay("#ffffff")"##;
    let scene = Scene::new(rig, events);

    let sheet = scene.render();
    let dimmed_sheet = scene.render_with(". --no-flashes");

    for (tick, color) in [(1, RED), (2, 0x800080), (3, RED), (5, 0x800000), (7, BLACK), (9, WHITE)]
    {
        sheet.assert_color(tick, (0, 10), color);
    }
    // The white overlay covers the outline, but not the background just beyond it.
    sheet.assert_color(8, (6, 10), OUTLINE);
    sheet.assert_color(9, (6, 10), WHITE);
    sheet.assert_color(9, (8, 10), BACKGROUND);
    // `--no-flashes` leaves a quarter of the white.
    dimmed_sheet.assert_color(9, (0, 10), 0x404040);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_hit_flashes_white_and_then_fades_with_its_hitstun() {
    let black_victim = r##"entity B: Fighter { rig = Dark; gravity = 0; pushes = false }
        rig Dark: Humanoid { bone chest { ellipse(at: (0, -8), radius: 24, color: "#000000", layer: 99, shade: false) } }
        particle hit {}"##;
    let hitbox =
        "hitbox(id: 0, offset: (32, 20), radius: 1, damage: 0, base: 25, growth: 0, angle: 90)";
    let scene = Scene::with_declarations("", hitbox, black_victim);

    scene.run(
        "render . --entity A --subaction S --against . --scale 1 --ticks 16 --columns 1 -o out.png",
    );

    let sheet = scene.read_png("out.png");
    let cell_stride = uvec2(0, (CELL_SIZE.y + CELL_GAP) as u32);
    let victim_in_cell = uvec2(54, 14);
    let reds: Vec<_> =
        (0..14).map(|index| sheet.get(cell_stride * index + victim_in_cell)[0]).collect();
    // The flash holds for 3 ticks of hitlag, and then fades over 10 of hitstun.
    assert_eq!(reds[..3], [179; 3]);
    assert!(reds[2..13].is_sorted_by(|earlier, later| earlier > later), "{reds:?}");
    assert_eq!(reds[12..], [0; 2]);
}

#[test]
#[ignore = "needs OpenGL"]
fn alpha_mixes_and_additive_adds() {
    let faded_disc = disc(-10, r##"color: "#ff0000""##);
    let additive_disc = disc(0, r##"color: "#802000", blend: add"##);
    let rig = format!(
        r#"bone a {{ {faded_disc} }} bone b {{ {additive_disc} }}
           bone c(at: (10, 8)) {{ sprite("s.png", scale: 4) }}
           animation show(frames: 12) {{ key 1 {{ a(alpha: 0.5) }} }}"#
    );
    let scene = Scene::new(&rig, "");
    scene.add_png("s.png", &Image::new(UVec2::ONE, |_| [0, 0, 255, 128]));

    let sheet = scene.render();

    // Each colour is half mixed with the grey background, or added to it.
    sheet.assert_color(1, (-10, 10), 0xa02020);
    sheet.assert_color(1, (0, 10), 0xc06040);
    sheet.assert_color(1, (10, 10), 0x2020a0);
}

#[test]
#[ignore = "needs OpenGL"]
fn layers_decide_the_order_for_shapes_sprites_and_particles() {
    let red_disc = disc(0, r##"color: "#ff0000", layer: 2"##);
    let green_disc = disc(0, r##"color: "#00ff00""##);
    let rig = format!(
        r#"bone a {{ {red_disc} }} bone b {{ {green_disc} }}
           bone c(at: (0, 8)) {{ sprite("s.png", scale: 4, layer: 1) }}
           animation show(frames: 12) {{
               key 1 {{ a(visible: true); b(layer: 0) }}
               key 2 {{ a(visible: false) }}
               key 3 {{ b(layer: 5) }}
           }}"#
    );
    let yellow_disc = r##"ellipse(at: (0, 10), radius: 9, color: "#ffff00")"##;
    let particles = format!(
        "particle back {{ burst(life: 1, layer: -1) {{ {yellow_disc} }} }}
         particle front {{ burst(life: 1, layer: 0) {{ {yellow_disc} }} }}"
    );
    let events = r#"at 4; particle("back"); at 5; particle("front")"#;
    let scene = Scene::with_declarations(&rig, events, &particles);
    scene.add_png("s.png", &Image::new(UVec2::ONE, |_| [0, 0, 255, 255]));

    let sheet = scene.render();

    for (tick, color) in [(1, RED), (2, BLUE), (3, GREEN), (4, GREEN), (5, YELLOW), (6, GREEN)] {
        sheet.assert_color(tick, (0, 10), color);
    }
    // The particle behind the rig shows round its edge.
    sheet.assert_color(4, (6, 10), YELLOW);
}

#[test]
#[ignore = "needs OpenGL"]
fn particles_accelerate_turn_grow_fade_and_follow() {
    let rig = "bone hand(at: (-12, 4))
        animation show(frames: 12) { key 1 { hand(move: (0, 0)) }; key 5 { hand(move: (0, 12)) } }";
    let dot = r##"ellipse(radius: 1.5, color: "#ffffff")"##;
    let particles = format!(
        "particle thrown {{ burst(life: 9) {{
             {dot}; position(start: (0, 4), velocity: (2, 0), acceleration: (0, 1))
         }} }}
         particle swirl {{ burst(life: 9, alpha: 1, fade: 0.125) {{
             {dot}; position(start: (0, 4))
             rotation(velocity: 22.5); offset(velocity: (3, 0)); scale(velocity: 0.25)
         }} }}
         particle held {{ burst(life: 9, follow: true) {{ {dot} }} }}"
    );
    let events = r#"particle("thrown"); particle("swirl"); particle("held", bone: hand)"#;

    let sheet = Scene::with_declarations(rig, events, &particles).render();

    // `thrown` has curved upwards.
    sheet.assert_color(5, (8, 14), WHITE);
    // `swirl` has made a quarter turn, half faded, and grown.
    sheet.assert_color(5, (0, 16), 0xa0a0a0);
    sheet.assert_color(5, (2, 16), 0xa0a0a0);
    // `held` has risen with the hand.
    sheet.assert_color(5, (-12, 16), WHITE);
    sheet.assert_color(5, (-12, 4), BACKGROUND);
}

/// Makes a scene with a sprite whose pixels are spread all over the RGB cube.
fn colorful_scene(events: &str) -> Scene {
    const FIBONACCI_HASH_MULTIPLIER: u32 = 0x9e37_79b9;
    let size = uvec2(32, 24);
    let sprite = Image::new(size, |pixel| {
        let index = pixel.x + pixel.y * size.x;
        let [red, green, blue, _] = index.wrapping_mul(FIBONACCI_HASH_MULTIPLIER).to_be_bytes();
        [red, green, blue, 255]
    });
    let scene = Scene::new(r#"bone root { sprite("s.png", scale: 0.9, smooth: true) }"#, events);
    scene.add_png("s.png", &sprite);
    scene
}

#[test]
#[ignore = "needs OpenGL"]
fn the_neutral_lut_changes_no_channel_by_more_than_1() {
    let plain = colorful_scene("").render().image;
    for size in Lut::SIZES {
        let scene = colorful_scene(r#"grade("same", fade: 0)"#);
        scene.run(&format!("lut --size {size} -o same.lut.png"));

        let graded = scene.render().image;

        let difference = max_difference(plain.pixels.as_flattened(), graded.pixels.as_flattened());
        assert!(difference <= 1, "a LUT of size {size} is out by {difference}");
    }
}

/// Makes the image of a LUT that applies a function to each colour.
fn lut_image(size: u32, map_color: fn([u8; 4]) -> [u8; 4]) -> Image {
    let neutral = Lut::neutral(size);
    Image::new(neutral.image().size, |pixel| map_color(neutral.image().get(pixel)))
}

#[test]
#[ignore = "needs OpenGL"]
fn a_grade_blends_in_gives_way_to_the_next_and_blends_out() {
    let orange_disc = disc(0, r##"color: "#f08020""##);
    let events = r#"grade("turned", fade: 2); at 4; grade("negative", fade: 2, ticks: 1)"#;
    let scene = Scene::new(&format!("bone root {{ {orange_disc} }}"), events);
    scene.add_png("turned.lut.png", &lut_image(16, |[r, g, b, a]| [g, b, r, a]));
    scene.add_png("negative.lut.png", &lut_image(32, |[r, g, b, a]| [!r, !g, !b, a]));

    let sheet = scene.render();

    for (tick, color) in
        [(1, 0xb85088), (2, 0x8020f0), (4, 0x4850e8), (6, 0x0f7fdf), (7, 0x808080), (8, 0xf08020)]
    {
        sheet.assert_color(tick, (0, 10), color);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn pixel_art_is_sharp_and_scan_lines_and_hitboxes_are_options() {
    let checkerboard =
        Image::new(
            UVec2::splat(2),
            |pixel| {
                if pixel.x == pixel.y { [255; 4] } else { [0, 0, 0, 255] }
            },
        );
    let rig = r#"bone root { sprite("s.png", scale: 8) }"#;
    let scene = Scene::new(rig, "hitbox(id: 0, offset: (12, 12), radius: 3)");
    scene.add_png("s.png", &checkerboard);

    let plain = scene.render();
    let with_hitboxes = scene.render_with(". --hitboxes");
    let with_scan_lines = scene.render_with(". --scan-lines");

    // These samples are next to the corner where the four squares meet.
    plain.assert_color(1, (-1, 8), WHITE);
    plain.assert_color(1, (0, 8), BLACK);
    plain.assert_color(1, (-1, 7), BLACK);

    plain.assert_color(1, (12, 12), BACKGROUND);
    with_hitboxes.assert_color(1, (12, 12), 0xbc232b);

    // One row in three is dark.
    let mut greys = [1, 2, 3].map(|y| with_scan_lines.color_at(1, (16, y)));
    greys.sort_unstable();
    assert_eq!(greys, [0x323232, 0x454545, 0x454545]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_package_draws_as_its_folder_does() {
    let scene = colorful_scene(r#"particle("fire")"#);
    scene.run("build . -o a.pfpack");

    let from_package = scene.render_with("a.pfpack");
    let from_folder = scene.render();

    assert!(from_package == from_folder);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_gif_varies_its_delays_to_keep_time() {
    let scene = colorful_scene(r#"particle("fire")"#);

    // Each picture lasts two ticks, or 3⅓ hundredths of a second, and a delay is a whole number.
    assert_eq!(scene.gif_delays(""), [3, 4, 3, 3, 4, 3]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_gif_lasts_as_long_as_its_play_at_any_step() {
    let scene = Scene::new("", "");
    // The subaction's 12 ticks last 20 hundredths of a second.
    for (flags, total_hundredths) in [
        ("--every 1", 20),
        ("--every 5", 20),
        ("--every 100", 20),
        ("--every 4 --start 4", 15),
        ("--every 5 --subaction S --subaction S", 60),
        ("--every 1 --ticks 60", 100),
    ] {
        let delays = scene.gif_delays(flags);

        // A GIF shows at most 50 frames a second.
        assert!(delays.iter().all(|&delay| delay >= 2), "{flags}: {delays:?}");
        assert_eq!(delays.iter().sum::<u16>(), total_hundredths, "{flags}");
    }
}

#[test]
#[ignore = "needs OpenGL, and a font with Chinese characters"]
fn a_name_that_the_typeface_lacks_is_drawn_in_a_system_font() {
    let screenshot_with = |name: &str| {
        let source = format!("entity {name}: Fighter {{}}");
        let folder = folder_with(&[("a.moves", source.as_bytes())]);
        let sim = ["sim", "--fighters", "a.moves,a.moves", "--ticks", "1", "--shot", "a.png"];
        support::run_args(folder.path(), &sim).assert_success();
        fs::read(folder.path().join("a.png")).unwrap()
    };
    // Any two letters that have no font are drawn alike, as a box.
    assert!(screenshot_with("侍") != screenshot_with("剣"));
}
