//! What the real renderer draws, pixel by pixel. It needs OpenGL but no display, so it is opt-in:
//! `cargo test --test pictures -- --ignored`.

use std::fs;
use std::process::Command;

use glam::{UVec2, ivec2, uvec2};
use passframe_media::{Budget, Image, Lut};
use tempfile::TempDir;

const SCALE: i32 = 4;
/// The least that `render` shows of a small figure, and where its feet are in that, in art pixels.
const CELL: [i32; 2] = [44, 40];
const FEET: [i32; 2] = [22, 34];

/// A moveset's folder. Its entity wears a rig with these lines, and plays the rig's `show`.
struct Set(TempDir);

impl Set {
    fn new(rig: &str, list: &str, more: &str) -> Set {
        let show =
            if rig.contains("animation show") { "" } else { "animation show(frames: 12) {}" };
        let entity = format!(
            "entity A {{ rig = R; subaction S(animation: \"show\") {{ main {{ {list} }} }} }}"
        );
        Set(TempDir::new().unwrap())
            .with("a.moves", format!("rig R {{ {rig}\n{show} }}\n{entity}\n{more}"))
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Set {
        fs::write(self.0.path().join(name), bytes).unwrap();
        self
    }

    fn run(&self, line: &str) -> &Set {
        let mut command = Command::new(env!("CARGO_BIN_EXE_passframe"));
        let output = command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn render_from(&self, path: &str, options: &str) -> Sheet {
        self.run(&format!("render {path} --subaction S --scale {SCALE} --columns 1 --background 404040 -o out.png {options}"));
        let image = Image::from_png(&self.read("out.png"), &mut Budget::default()).unwrap();
        assert_eq!(image.size.x as i32, CELL[0] * SCALE);
        Sheet(image)
    }

    fn render(&self) -> Sheet {
        self.render_from(".", "")
    }
}

#[derive(PartialEq)]
struct Sheet(Image);

impl Sheet {
    /// The colour on a tick, just above and in front of a place that is measured from the feet.
    fn at(&self, tick: i32, x: i32, y: i32) -> u32 {
        let place = ivec2(FEET[0] + x, FEET[1] - y) * SCALE
            + ivec2(1, (tick - 1) * (CELL[1] * SCALE + 2) - 2);
        u32::from_be_bytes(self.0.get(place.as_uvec2())) >> 8
    }

    /// Each channel may be out by 2.
    #[track_caller]
    fn expect(&self, spots: &[(i32, i32, i32, u32)]) {
        for &(tick, x, y, wanted) in spots {
            let found = self.at(tick, x, y);
            let near = found
                .to_be_bytes()
                .into_iter()
                .zip(wanted.to_be_bytes())
                .all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(near, "tick {tick} has {found:06x} at ({x}, {y}), and not {wanted:06x}");
        }
    }
}

/// A flat disc of radius 4 at a height of 10.
fn disc(x: i32, settings: &str) -> String {
    format!("ellipse(at: ({x}, 10), radius: 4, ink: false, {settings})\n")
}

#[test]
#[ignore = "needs OpenGL"]
fn palettes_change_fade_and_cycle_on_shapes_and_sprites() {
    let rig = format!(
        r##"color a = "#ff0000"; color b = "#00ff00"
           palette cold {{ a = "#0000ff" }}
           palette turning(cycle: [a, b]) {{}}
           bone root {{ {} {} }}
           bone top(at: (0, 14)) {{ sprite("s.png", scale: 4) }}"##,
        disc(-10, "color: a"),
        disc(10, "color: b"),
    );
    let sprite =
        Image::new(uvec2(2, 1), |at| [[255, 0, 0, 255], [255, 1, 0, 255]][at.x as usize]).to_png();
    let keys =
        "animation show(frames: 12) { key 1(palette: plain); key 5(palette: cold, ease: linear)
                key 6(palette: turning, cycle: 0); key 8(cycle: 1, ease: linear) }";
    let list = r#"at 1; palette("cold", fade: 4); at 6; palette("turning", cycle: 0.5)"#;
    for set in [Set::new(&format!("{rig}\n{keys}"), "", ""), Set::new(&rig, list, "")] {
        let sheet = set.with("s.png", &sprite).render();
        for (tick, a, b) in [
            (1, 0xff0000, 0x00ff00),
            (3, 0x800080, 0x00ff00),
            (5, 0x0000ff, 0x00ff00),
            (7, 0x808000, 0x808000),
            (8, 0x00ff00, 0xff0000),
        ] {
            // The sprite's second pixel is not quite the colour `a`, so it never changes.
            sheet.expect(&[
                (tick, -10, 10, a),
                (tick, 10, 10, b),
                (tick, -2, 16, a),
                (tick, 2, 16, 0xff0100),
            ]);
        }
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn overlays_stack_and_fade_and_a_whole_one_is_a_silhouette() {
    let rig = r##"bone root { ellipse(at: (0, 10), radius: 6, color: "#000000") }"##;
    let list = r##"overlay("#ff0000", ticks: 2, fade: 4); at 2; overlay("#0000ff", alpha: 0.5, ticks: 1, fade: 0)
                   at 9; overlay("#ffffff")"##;
    let set = Set::new(rig, list, "");
    let middle =
        [(1, 0xff0000), (2, 0x800080), (3, 0xff0000), (5, 0x800000), (7, 0), (9, 0xffffff)];
    let sheet = set.render();
    sheet.expect(&middle.map(|(tick, color)| (tick, 0, 10, color)));
    // The outline, and the background just beyond it.
    sheet.expect(&[(8, 6, 10, 0x1b1430), (9, 6, 10, 0xffffff), (9, 8, 10, 0x404040)]);
    set.render_from(".", "--no-flashes").expect(&[(9, 0, 10, 0x404040)]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_hit_flashes_white_and_then_fades_with_its_hitstun() {
    let more = r##"entity B: Fighter { rig = Dark; gravity = 0; pushes = false }
        rig Dark: Humanoid { bone chest { ellipse(at: (0, -8), radius: 24, color: "#000000", layer: 99, shade: false) } }
        particle hit {}"##;
    let hit =
        "hitbox(id: 0, offset: (32, 20), radius: 1, damage: 0, base: 25, growth: 0, angle: 90)";
    let set = Set::new("", hit, more);
    set.run(
        "render . --entity A --subaction S --against . --scale 1 --ticks 16 --columns 1 -o out.png",
    );
    let sheet = Image::from_png(&set.read("out.png"), &mut Budget::default()).unwrap();
    let red = |tick: u32| sheet.get(uvec2(54, (tick - 1) * 42 + 14))[0];
    // There are 3 ticks of hitlag, and then 10 of hitstun.
    let reds: Vec<_> = (1..=14).map(red).collect();
    assert!(
        reds[..3] == [179; 3] && reds[2..13].is_sorted_by(|a, b| a > b) && reds[12..] == [0; 2],
        "{reds:?}"
    );
}

#[test]
#[ignore = "needs OpenGL"]
fn alpha_mixes_and_additive_adds() {
    let (half, light) =
        (disc(-10, r##"color: "#ff0000""##), disc(0, r##"color: "#802000", blend: add"##));
    let rig = format!(
        r#"bone a {{ {half} }} bone b {{ {light} }} bone c(at: (10, 8)) {{ sprite("s.png", scale: 4) }}
           animation show(frames: 12) {{ key 1 {{ a(alpha: 0.5) }} }}"#
    );
    let sprite = Image::new(UVec2::ONE, |_| [0, 0, 255, 128]).to_png();
    let sheet = Set::new(&rig, "", "").with("s.png", sprite).render();
    sheet.expect(&[(1, -10, 10, 0xa02020), (1, 0, 10, 0xc06040), (1, 10, 10, 0x2020a0)]);
}

#[test]
#[ignore = "needs OpenGL"]
fn layers_decide_the_order_for_shapes_sprites_and_particles() {
    let (red, green) =
        (disc(0, r##"color: "#ff0000", layer: 2"##), disc(0, r##"color: "#00ff00""##));
    let rig = format!(
        r#"bone a {{ {red} }} bone b {{ {green} }} bone c(at: (0, 8)) {{ sprite("s.png", scale: 4, layer: 1) }}
           animation show(frames: 12) {{
               key 1 {{ a(visible: true); b(layer: 0) }}; key 2 {{ a(visible: false) }}; key 3 {{ b(layer: 5) }}
           }}"#
    );
    let burst = |name, layer| {
        format!(
            r##"particle {name} {{ burst(life: 1, layer: {layer}) {{ ellipse(at: (0, 10), radius: 9, color: "#ffff00") }} }}"##
        )
    };
    let list = r#"at 4; particle("back"); at 5; particle("front")"#;
    let blue = Image::new(UVec2::ONE, |_| [0, 0, 255, 255]).to_png();
    let sheet = Set::new(&rig, list, &(burst("back", -1) + &burst("front", 0)))
        .with("s.png", blue)
        .render();
    let middle =
        [(1, 0xff0000), (2, 0x0000ff), (3, 0x00ff00), (4, 0x00ff00), (5, 0xffff00), (6, 0x00ff00)];
    sheet.expect(&middle.map(|(tick, color)| (tick, 0, 10, color)));
    sheet.expect(&[(4, 6, 10, 0xffff00)]);
}

#[test]
#[ignore = "needs OpenGL"]
fn particles_accelerate_turn_grow_fade_and_follow() {
    let rig = "bone hand(at: (-12, 4)); animation show(frames: 12) { key 1 { hand(move: (0, 0)) }; key 5 { hand(move: (0, 12)) } }";
    let dot = r##"ellipse(radius: 1.5, color: "#ffffff")"##;
    let particles = format!(
        "particle thrown {{ burst(life: 9) {{ {dot}; position(start: (0, 4), velocity: (2, 0), acceleration: (0, 1)) }} }}
         particle swirl {{ burst(life: 9, alpha: 1, fade: 0.125) {{ {dot}; position(start: (0, 4)); rotation(velocity: 22.5); offset(velocity: (3, 0)); scale(velocity: 0.25) }} }}
         particle held {{ burst(life: 9, follow: true) {{ {dot} }} }}"
    );
    let sheet = Set::new(
        rig,
        r#"particle("thrown"); particle("swirl"); particle("held", bone: hand)"#,
        &particles,
    )
    .render();
    sheet.expect(&[
        (5, 8, 14, 0xffffff),
        (5, 0, 16, 0xa0a0a0),
        (5, 2, 16, 0xa0a0a0),
        (5, -12, 16, 0xffffff),
        (5, -12, 4, 0x404040),
    ]);
}

/// A sprite whose pixels are spread all over the cube of colours.
fn colorful(list: &str) -> Set {
    let image = Image::new(uvec2(32, 24), |at| {
        let [red, green, blue, _] = (at.x + at.y * 32).wrapping_mul(0x9e37_79b9).to_be_bytes();
        [red, green, blue, 255]
    });
    Set::new(r#"bone root { sprite("s.png", scale: 0.9, smooth: true) }"#, list, "")
        .with("s.png", image.to_png())
}

#[test]
#[ignore = "needs OpenGL"]
fn the_neutral_lut_changes_no_channel_by_more_than_1() {
    let plain = colorful("").render();
    for size in Lut::SIZES {
        let graded = colorful(r#"grade("same", fade: 0)"#)
            .run(&format!("lut --size {size} -o same.lut.png"))
            .render();
        let pairs = plain.0.pixels.as_flattened().iter().zip(graded.0.pixels.as_flattened());
        assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(1), "{size}");
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_grade_blends_in_gives_way_to_the_next_and_blends_out() {
    let lut = |size, change: fn([u8; 4]) -> [u8; 4]| {
        let neutral = Lut::neutral(size);
        Image::new(neutral.image().size, |at| change(neutral.image().get(at))).to_png()
    };
    let list = r#"grade("turned", fade: 2); at 4; grade("negative", fade: 2, ticks: 1)"#;
    let set = Set::new(&format!("bone root {{ {} }}", disc(0, r##"color: "#f08020""##)), list, "");
    let set = set.with("turned.lut.png", lut(16, |[r, g, b, a]| [g, b, r, a]));
    let sheet = set.with("negative.lut.png", lut(32, |[r, g, b, a]| [!r, !g, !b, a])).render();
    let colors =
        [(1, 0xb85088), (2, 0x8020f0), (4, 0x4850e8), (6, 0x0f7fdf), (7, 0x808080), (8, 0xf08020)];
    sheet.expect(&colors.map(|(tick, color)| (tick, 0, 10, color)));
}

#[test]
#[ignore = "needs OpenGL"]
fn pixel_art_is_sharp_and_scan_lines_and_hitboxes_are_options() {
    let checks =
        Image::new(UVec2::splat(2), |at| if at.x == at.y { [255; 4] } else { [0, 0, 0, 255] });
    let set = Set::new(
        r#"bone root { sprite("s.png", scale: 8) }"#,
        "hitbox(id: 0, offset: (12, 12), radius: 3)",
        "",
    )
    .with("s.png", checks.to_png());
    let sheet = set.render();
    sheet.expect(&[(1, -1, 8, 0xffffff), (1, 0, 8, 0), (1, -1, 7, 0), (1, 12, 12, 0x404040)]);
    set.render_from(".", "--hitboxes").expect(&[(1, 12, 12, 0xbc232b)]);
    let lined = set.render_from(".", "--scan-lines");
    let mut greys = [1, 2, 3].map(|y| lined.at(1, 16, y));
    greys.sort_unstable();
    assert_eq!(greys, [0x323232, 0x454545, 0x454545]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_package_draws_as_its_folder_does_and_a_gif_keeps_time() {
    let set = colorful(r#"particle("fire")"#);
    assert!(set.run("build . -o a.pfpack").render_from("a.pfpack", "") == set.render());
    let bytes = set.run("render . --subaction S -o out.gif").read("out.gif");
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    assert_eq!(frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [3, 4, 3, 3, 4, 3]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_gif_lasts_as_long_as_its_play_at_any_step() {
    let set = Set::new("", "", "");
    for (options, hundredths) in [
        ("--every 1", 20),
        ("--every 5", 20),
        ("--every 100", 20),
        ("--every 4 --start 4", 15),
        ("--every 5 --subaction S --subaction S", 60),
        ("--every 1 --ticks 60", 100),
    ] {
        let bytes =
            set.run(&format!("render . --subaction S -o out.gif {options}")).read("out.gif");
        let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
        let delays: Vec<_> = frames.map(|frame| frame.unwrap().delay).collect();
        assert!(delays.iter().all(|&delay| delay >= 2), "{options}: {delays:?}");
        assert_eq!(delays.iter().sum::<u16>(), hundredths, "{options}");
    }
}
