//! Red rock under sand, scaffold boards, and blocks of cut granite.
//!
//! Lengths are in art pixels, the stage's unit, with y up. Floors and ceilings come cut into short
//! pieces, each with its own fixed random numbers.

use glam::vec2;

use super::decorations::{draw_stalactites, wind};
use super::surfaces::{
    BlockColors, PLATFORM_THICKNESS, PlatformColors, RockColors, draw_block, draw_floor_cover,
    draw_platforms, draw_rock, draw_scallops, draw_stones, grid_cells, support_points,
};
use crate::canvas::Canvas;
use crate::color::{INK, WithAlpha, rgb};
use crate::figure::OUTLINE_WIDTH;
use crate::scenery::landscapes::shapes::draw_cactus;
use crate::scenery::terrain_mesh::{Edge, Solid, TerrainMesh};

const ROCK: RockColors = RockColors {
    upper: [rgb(0xd9814a), rgb(0xc96d42)],
    middle: rgb(0xad553b),
    lower: [rgb(0x7d3b36), rgb(0x8f4538)],
};
const PLATFORM: PlatformColors = PlatformColors { side: rgb(0x7d5138), top: rgb(0xd9a866) };
const BLOCK: BlockColors =
    BlockColors { bevel: rgb(0x8c8a9c), face: rgb(0xcfcbd0), crack: rgb(0x4a4458) };

pub(in crate::scenery) fn draw(canvas: &mut Canvas, mesh: &TerrainMesh) {
    draw_scaffold_boards(canvas, &mesh.platforms);

    draw_stalactites(canvas, &mesh.ceilings, rgb(0x8f4c42), rgb(0xaa5f4b));
    for floor in &mesh.floors {
        maybe_draw_scrub(canvas, mesh, floor);
    }

    draw_rock(canvas, &mesh.rock, &ROCK);
    for solid in &mesh.rock {
        draw_veins(canvas, mesh, solid);
    }
    for solid in &mesh.rock {
        draw_stones(canvas, solid);
    }
    draw_sand_cover(canvas, &mesh.floors);
    for block in &mesh.blocks {
        draw_block(canvas, block, &BLOCK);
    }
}

/// Draws the sand on floors from the bottom up, starting with its shadow on the rock. Each layer
/// has a depth and a colour.
fn draw_sand_cover(canvas: &mut Canvas, floors: &[Edge]) {
    draw_scallops(canvas, floors, 5.4, rgb(0xa85238));
    draw_floor_cover(canvas, floors, 5.5, rgb(0xf0be72));
    draw_floor_cover(canvas, floors, 2.0, rgb(0xffe9b0));
}

fn draw_scaffold_boards(canvas: &mut Canvas, platforms: &[Edge]) {
    for platform in platforms {
        draw_stays(canvas, platform);
    }
    draw_platforms(canvas, platforms, &PLATFORM);
    for joint in platforms.iter().flat_map(|platform| platform.joints(11.0)) {
        let bolt = joint - vec2(0.0, 4.3);
        canvas.circle(bolt, 0.7, rgb(0xd8d2c4));
    }
}

/// Draws the post and the two iron rods that stiffen a long board.
fn draw_stays(canvas: &mut Canvas, platform: &Edge) {
    let inset = 6.0;
    let Some(supports) = support_points(platform, inset) else { return };
    let post_top = platform.middle() - vec2(0.0, PLATFORM_THICKNESS);
    let post_bottom = platform.middle() - vec2(0.0, PLATFORM_THICKNESS + 7.0);
    for support in supports {
        canvas.line(support - vec2(0.0, PLATFORM_THICKNESS), post_bottom, 0.7, rgb(0x4a4458));
    }
    canvas.line(post_top, post_bottom, 1.5 + OUTLINE_WIDTH, INK);
    canvas.line(post_top, post_bottom, 1.5, PLATFORM.side);
}

/// Draws streaks of paler and darker sediment, at most one in each cell of a grid. The solid that
/// contains the centre of a streak draws all of it, so that it has no joins where it crosses tiles.
fn draw_veins(canvas: &mut Canvas, mesh: &TerrainMesh, solid: &Solid) {
    for cell in grid_cells(solid, vec2(60.0, 12.0)) {
        let mut rng = solid.rng_at(cell.bounds.min);
        let jitter = (vec2(rng.f32(), rng.f32()) - 0.5) * vec2(24.0, 6.0);
        let centre = cell.bounds.centre() + jitter;
        let half_length = vec2(7.0 + rng.f32() * 10.0, 0.0);
        let is_buried_at = |along: f32| {
            let point = centre + half_length * along;
            mesh.is_solid(point - vec2(0.0, 3.0)) && mesh.is_solid(point + vec2(0.0, 3.0))
        };
        if solid.contains(centre, 0.0) && [-1.3, 0.0, 1.3].into_iter().all(is_buried_at) {
            let color =
                if rng.bool() { rgb(0xffd9a0).with_alpha(0.2) } else { INK.with_alpha(0.13) };
            canvas.line(centre - half_length, centre + half_length, 0.9, color);
        }
    }
}

/// Puts a cactus on one in thirteen pieces of floor, a boulder on another, and dry grass on three.
fn maybe_draw_scrub(canvas: &mut Canvas, mesh: &TerrainMesh, floor: &Edge) {
    let mut rng = floor.rng();
    let base = floor.middle() - vec2(0.0, 1.0);
    // A smaller range could give the same odds, but would move the scrub.
    match rng.u32(..91) % 13 {
        0 if mesh.floor_extends(floor.middle(), 8.0) => {
            let height = 15.0 + rng.f32() * 8.0;
            let flower = base + vec2(0.0, height);
            draw_cactus(canvas, base, height, rgb(0x5f9c6a));
            canvas.circle(flower, 1.4, rgb(0xff8fa0));
        }
        1 if mesh.floor_extends(floor.middle(), 8.0) => {
            let highlight = base + vec2(-1.0, 0.9);
            canvas.ellipse(base, vec2(6.0, 5.0), rgb(0xb9765a));
            canvas.ellipse(highlight, vec2(4.4, 3.6), rgb(0xd99a72));
        }
        2..5 => {
            let sway = vec2(wind(base, mesh.tick), 0.0);
            for blade in [vec2(-3.6, 4.4), vec2(-1.0, 7.0), vec2(1.6, 6.0), vec2(3.8, 3.8)] {
                canvas.capsule((base, 0.8), (base + blade + sway, 0.15), rgb(0xb5a548));
            }
        }
        _ => {}
    }
}
