//! Riveted plates with hazard stripes, girders that hover on jets, and copper crates.
//!
//! Lengths are in art pixels, the stage's unit, with y up. Floors and ceilings come cut into short
//! pieces, each with its own fixed random numbers.

use std::ops::Range;

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::{Rect, TICKS_PER_SECOND};

use super::surfaces::{
    BlockColors, GridCell, PLATFORM_THICKNESS, PlatformColors, RockColors, STRATUM_HEIGHT,
    draw_band, draw_block, draw_floor_cover, draw_inside, draw_platforms, draw_rock, grid_cells,
    support_points,
};
use crate::canvas::Canvas;
use crate::color::{Color, INK, WHITE, WithAlpha, rgb};
use crate::figure::OUTLINE_WIDTH;
use crate::scenery::terrain_mesh::{Edge, Solid, TerrainMesh};

const HAZARD_YELLOW: Color = rgb(0xf2bd3c);
const SOOT: Color = rgb(0x2b2a3c);
const BARE_METAL: Color = rgb(0xe4ecf2);
const JET_FLAME: Color = rgb(0x6fd8ff);
/// The colour of pipes and chains, which are farther back than the deck.
const DISTANT_METAL: Color = rgb(0x46334a);

const ROCK: RockColors = RockColors {
    upper: [rgb(0x687a96), rgb(0x62738f)],
    middle: rgb(0x4b5774),
    lower: [rgb(0x363c58), rgb(0x3b425e)],
};
const PLATFORM: PlatformColors = PlatformColors { side: HAZARD_YELLOW, top: BARE_METAL };
const BLOCK: BlockColors =
    BlockColors { bevel: rgb(0x96502f), face: rgb(0xd68a4e), crack: rgb(0x4d2a26) };

const PLATE_SIZE: Vec2 = vec2(2.0 * STRATUM_HEIGHT, STRATUM_HEIGHT);
const PLATE_SEAM_WIDTH: f32 = 0.9;
const GRATE_HALF_SIZE: Vec2 = vec2(14.0, 5.0);

pub(in crate::scenery) fn draw(canvas: &mut Canvas, mesh: &TerrainMesh) {
    let seconds = mesh.tick as f32 / TICKS_PER_SECOND as f32;
    draw_girders(canvas, &mesh.platforms, seconds);

    for ceiling in &mesh.ceilings {
        maybe_draw_pipe_or_chain(canvas, ceiling, seconds);
    }
    draw_rock(canvas, &mesh.rock, &ROCK);
    for solid in &mesh.rock {
        for plate in grid_cells(solid, PLATE_SIZE) {
            draw_plate(canvas, solid, plate.bounds);
            maybe_draw_grate(canvas, solid, &plate, seconds);
        }
    }
    // The underside of the deck catches the glow of the molten metal below.
    for ceiling in &mesh.ceilings {
        // A negative depth is above the ceiling, and so inside the deck.
        let depths = -1.6..0.0;
        let rounding = 0.2;
        draw_band(canvas, ceiling, depths, rounding, rgb(0xd9764a));
    }
    draw_deck(canvas, &mesh.floors);
    for block in &mesh.blocks {
        draw_block(canvas, block, &BLOCK);
    }
}

/// Draws the edging of floors from the bottom up. Each layer has a depth and a colour.
fn draw_deck(canvas: &mut Canvas, floors: &[Edge]) {
    draw_floor_cover(canvas, floors, 8.6, SOOT);
    draw_floor_cover(canvas, floors, 7.4, HAZARD_YELLOW);
    draw_floor_cover(canvas, floors, 2.6, BARE_METAL);
    for floor in floors {
        draw_hazard_stripe(canvas, floor.middle(), floor.direction(), 3.0..8.0);
    }
}

fn draw_girders(canvas: &mut Canvas, platforms: &[Edge], seconds: f32) {
    for platform in platforms {
        let inset = 15.0;
        let Some(supports) = support_points(platform, inset) else { continue };
        for support in supports {
            draw_jet(canvas, support - vec2(0.0, PLATFORM_THICKNESS), seconds);
        }
    }
    draw_platforms(canvas, platforms, &PLATFORM);
    for joint in platforms.iter().flat_map(|platform| platform.joints(9.0)) {
        draw_hazard_stripe(canvas, joint, Vec2::X, 2.8..PLATFORM_THICKNESS + 0.3);
    }
}

/// Draws one slanted dark bar between two depths, under a point on a floor that runs in `direction`.
fn draw_hazard_stripe(canvas: &mut Canvas, point: Vec2, direction: Vec2, depths: Range<f32>) {
    let corner = |along: f32, depth: f32| point + direction * along - vec2(0.0, depth);
    let Range { start: top, end: bottom } = depths;
    let corners = [corner(-0.6, top), corner(3.8, top), corner(0.6, bottom), corner(-3.8, bottom)];
    canvas.polygon(&corners, 0.0, SOOT);
}

/// Draws the seams and the rivets of one plate, as far as they lie inside a solid.
fn draw_plate(canvas: &mut Canvas, solid: &Solid, plate: Rect) {
    let Rect { min, max } = plate;
    let left_seam = Rect { min, max: max.with_x(min.x + PLATE_SEAM_WIDTH) };
    let bottom_seam = Rect { min, max: max.with_y(min.y + PLATE_SEAM_WIDTH) };
    let top_highlight = Rect { min: min.with_y(max.y - PLATE_SEAM_WIDTH), max };
    draw_inside(canvas, solid, &left_seam.corners(), INK.with_alpha(0.45));
    draw_inside(canvas, solid, &bottom_seam.corners(), INK.with_alpha(0.45));
    draw_inside(canvas, solid, &top_highlight.corners(), WHITE.with_alpha(0.12));
    for rivet in plate.expanded(-4.0).corners() {
        if solid.contains(rivet, 2.0) {
            canvas.circle(rivet, 1.0, rgb(0xc4d2e4).with_alpha(0.45));
        }
    }
}

/// Puts a grate with a fire behind it on every other plate of every third row, where it fits.
fn maybe_draw_grate(canvas: &mut Canvas, solid: &Solid, plate: &GridCell, seconds: f32) {
    // Counting columns outward makes the pattern symmetrical about the middle of the stage.
    let columns_from_middle = plate.index.x.max(-1 - plate.index.x);
    if plate.index.y.rem_euclid(3) != 1 || columns_from_middle % 2 != 0 {
        return;
    }
    let centre = plate.bounds.centre();
    let grate = Rect { min: centre - GRATE_HALF_SIZE, max: centre + GRATE_HALF_SIZE };
    if !grate.corners().into_iter().all(|corner| solid.contains(corner, 3.0)) {
        return;
    }

    let heat = 0.5 + 0.5 * (seconds * 1.6 + columns_from_middle as f32).sin();
    let fire_color = rgb(0xff7f32).lerp(rgb(0xffd070), heat);
    canvas.glow(centre, 24.0, rgb(0xff8a3c).with_alpha(0.25 + 0.15 * heat));
    canvas.rectangle(grate.min, grate.max, 1.8, SOOT);
    for slot_x in [-11.0, -5.5, 0.0, 5.5, 11.0] {
        canvas.line(centre + vec2(slot_x, -3.0), centre + vec2(slot_x, 3.0), 1.6, fire_color);
    }
}

/// Draws a nozzle and its flickering flame, under a point on the underside of a girder.
fn draw_jet(canvas: &mut Canvas, mount: Vec2, seconds: f32) {
    let mouth = mount - vec2(0.0, 5.0);
    let flame_length = 7.5 + (seconds * 19.0).sin() * 1.2;
    let flame_tip = mouth - vec2(0.0, flame_length);
    let core_tip = mouth - vec2(0.0, flame_length * 0.6);
    canvas.glow(mouth - vec2(0.0, 3.0), 12.0, JET_FLAME.with_alpha(0.35));
    canvas.capsule((mouth, 2.5), (flame_tip, 0.3), JET_FLAME.with_alpha(0.85));
    canvas.capsule((mouth, 1.4), (core_tip, 0.3), WHITE);

    let nozzle = [vec2(-5.0, 0.0), vec2(-3.0, -4.5), vec2(3.0, -4.5), vec2(5.0, 0.0)]
        .map(|corner| mount + corner);
    canvas.polygon(&nozzle, OUTLINE_WIDTH, INK);
    canvas.polygon(&nozzle, 0.0, rgb(0x8798b2));
}

/// Hangs a loop of pipe from one in seven pieces of level ceiling, and a chain from one in seven of any.
fn maybe_draw_pipe_or_chain(canvas: &mut Canvas, ceiling: &Edge, seconds: f32) {
    let mut rng = ceiling.rng();
    let is_level = (ceiling.to.y - ceiling.from.y).abs() < 0.1;
    // A smaller range could give the same odds, but would move the pipes and chains.
    match rng.u32(..49) % 7 {
        0 if is_level => draw_pipe(canvas, &mut rng, ceiling.middle()),
        1 => draw_chain(canvas, &mut rng, ceiling, seconds),
        _ => {}
    }
}

fn draw_pipe(canvas: &mut Canvas, rng: &mut Rng, mount: Vec2) {
    let depth = 7.0 + rng.f32() * 10.0;
    let bends = [vec2(-11.0, 8.0), vec2(-11.0, -depth), vec2(11.0, -depth), vec2(11.0, 8.0)];
    for pair in bends.windows(2) {
        canvas.line(mount + pair[0], mount + pair[1], 2.6, DISTANT_METAL);
    }
    let flange_bottom = mount - vec2(0.0, depth + 2.4);
    let flange_top = mount - vec2(0.0, depth - 2.4);
    canvas.line(flange_bottom, flange_top, 1.6, rgb(0x6b4450));
}

/// Draws a swinging chain, whose links are seen face on and edge on in turn.
fn draw_chain(canvas: &mut Canvas, rng: &mut Rng, ceiling: &Edge, seconds: f32) {
    let mount = ceiling.middle();
    let swing_radians = (seconds * 1.3 + mount.x - ceiling.route_offset.x).sin() * 0.07;
    let direction = Vec2::from_angle(swing_radians).rotate(-Vec2::Y);
    for link in 0..rng.u8(4..9) {
        let top = mount + direction * 3.8 * f32::from(link);
        let radius = if link % 2 == 0 { 1.5 } else { 0.7 };
        canvas.line(top, top + direction * 2.4, radius, DISTANT_METAL);
    }
}
