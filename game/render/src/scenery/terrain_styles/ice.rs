//! Faceted blue ice under snow, with icicles. Blocks are clear ice with no snow, so they stand out.
//!
//! Lengths are in art pixels, the stage's unit, with y up. Floors and ceilings come cut into short
//! pieces, each with its own fixed random numbers.

use glam::{Vec2, vec2};

use super::decorations::draw_stalactites;
use super::surfaces::{
    BlockColors, PLATFORM_THICKNESS, PlatformColors, RockColors, draw_block, draw_floor_cover,
    draw_inside, draw_platforms, draw_rock, draw_scallops, grid_cells,
};
use crate::canvas::Canvas;
use crate::color::{INK, WHITE, WithAlpha, rgb};
use crate::scenery::terrain_mesh::{Edge, Solid, TerrainMesh};

const ROCK: RockColors = RockColors {
    upper: [rgb(0x5fa2dc), rgb(0x5697d4)],
    middle: rgb(0x4581c4),
    lower: [rgb(0x33589f), rgb(0x3a6ab2)],
};
const PLATFORM: PlatformColors = PlatformColors { side: rgb(0x6db4e6), top: rgb(0xf6fbff) };
const BLOCK: BlockColors =
    BlockColors { bevel: rgb(0xd8fff8), face: rgb(0x62dcd8), crack: rgb(0x1f6684) };

pub(in crate::scenery) fn draw(canvas: &mut Canvas, mesh: &TerrainMesh) {
    draw_frozen_platforms(canvas, &mesh.platforms);

    draw_stalactites(canvas, &mesh.ceilings, rgb(0x2f5596), rgb(0x4575b4));
    for ceiling in &mesh.ceilings {
        let length = 3.0 + ceiling.rng().f32().powi(2) * 15.0;
        draw_icicle(canvas, ceiling.middle(), length);
    }
    for floor in &mesh.floors {
        maybe_draw_crystals(canvas, mesh, floor);
    }

    draw_rock(canvas, &mesh.rock, &ROCK);
    for solid in &mesh.rock {
        draw_facets(canvas, solid);
    }
    draw_snow_cover(canvas, &mesh.floors);
    for block in &mesh.blocks {
        draw_block(canvas, block, &BLOCK);
        draw_gleam(canvas, block, mesh.tick);
    }
}

/// Draws the snow on floors from the bottom up, starting with its shadow on the ice. Each layer has
/// a depth and a colour.
fn draw_snow_cover(canvas: &mut Canvas, floors: &[Edge]) {
    draw_scallops(canvas, floors, 7.8, rgb(0x3d6fb4));
    draw_scallops(canvas, floors, 5.7, rgb(0xc9e0f6));
    draw_floor_cover(canvas, floors, 5.5, rgb(0xdcecfb));
    draw_floor_cover(canvas, floors, 2.8, WHITE);
}

/// Draws platforms with icicles under them and lumps of snow along their tops.
fn draw_frozen_platforms(canvas: &mut Canvas, platforms: &[Edge]) {
    for platform in platforms {
        let mut rng = platform.rng();
        for joint in platform.joints(7.0) {
            let length = 2.5 + rng.f32().powi(3) * 9.0;
            draw_icicle(canvas, joint - vec2(0.0, PLATFORM_THICKNESS), length);
        }
    }
    draw_platforms(canvas, platforms, &PLATFORM);
    for joint in platforms.iter().flat_map(|platform| platform.joints(10.0)) {
        canvas.ellipse(joint - vec2(0.0, 2.3), vec2(3.8, 1.7), PLATFORM.top);
    }
}

fn draw_icicle(canvas: &mut Canvas, root: Vec2, length: f32) {
    let top = root + vec2(0.0, 2.0);
    let half_width = vec2(1.4 + length * 0.1, 0.0);
    let tip = root - vec2(0.0, length);
    canvas.polygon(&[top - half_width, top + half_width, tip], 0.2, rgb(0xb4e2f8));
}

/// Draws a darker and a lighter triangle in each cell of a grid. Each triangle joins one side of the
/// cell to a random point inside it.
fn draw_facets(canvas: &mut Canvas, solid: &Solid) {
    for cell in grid_cells(solid, vec2(38.0, 32.0)) {
        let mut rng = solid.rng_at(cell.bounds.min);
        let jitter = (vec2(rng.f32(), rng.f32()) - 0.5) * cell.bounds.size() * 0.8;
        let apex = cell.bounds.centre() + jitter;
        let corners = cell.bounds.corners();
        let dark_side = rng.u64(..2) as usize;
        let light_side = 2 + rng.u64(..2) as usize;
        for (side, color) in [(dark_side, INK), (light_side, WHITE)] {
            let facet = [corners[side], corners[(side + 1) % 4], apex];
            draw_inside(canvas, solid, &facet, color.with_alpha(0.05 + 0.07 * rng.f32()));
        }
    }
}

/// Puts a cluster of three crystals on one in six pieces of floor, where the floor is wide enough.
fn maybe_draw_crystals(canvas: &mut Canvas, mesh: &TerrainMesh, floor: &Edge) {
    let mut rng = floor.rng();
    // A smaller range could give the same odds, but would move the crystals.
    let has_crystals = rng.u32(..36).is_multiple_of(6);
    if !has_crystals || !mesh.floor_extends(floor.middle(), 5.0) {
        return;
    }
    let base = floor.middle() - vec2(0.0, 2.0);
    let scale = 0.7 + rng.f32() * 0.5;
    for axis in [vec2(-6.0, 8.0), vec2(6.0, 9.0), vec2(0.5, 14.0)] {
        let half_width = axis.perp().normalize() * 2.2 * scale;
        let tip = base + axis * scale;
        let shoulder = base + axis * scale * 0.7;
        let crystal = [base, shoulder + half_width, tip, shoulder - half_width];
        let lit_face = [base, tip, shoulder - half_width];
        canvas.polygon(&crystal, 0.3, rgb(0x9fa8f0));
        canvas.polygon(&lit_face, 0.3, rgb(0xd4dcff));
    }
}

/// Draws slanted streaks of light on a block, which waver from side to side.
fn draw_gleam(canvas: &mut Canvas, block: &Solid, tick: u32) {
    let centre = block.centre();
    let size = block.bounds().size();
    let slant = vec2(0.6, 1.0) * size.y;
    let waver = (tick as f32 * 0.02).sin() * 2.0;
    // A streak's offset and width are fractions of the block's width.
    for (offset, width) in [(-0.16, 0.08), (-0.04, 0.025), (0.2, 0.04)] {
        let left = centre + vec2(offset * size.x + waver, 0.0);
        let right = centre + vec2((offset + width) * size.x + waver, 0.0);
        let streak = [left - slant, right - slant, right + slant, left + slant];
        draw_inside(canvas, block, &streak, WHITE.with_alpha(0.4));
    }
}
