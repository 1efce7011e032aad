//! The scenery that only levels have: caves, the fake rock that covers secrets, and a brawl's gates.
//!
//! A secret is a hidden area, and a brawl is a fight in a room whose gates stay shut until it is
//! won.

use glam::{Vec2, vec2};
use passframe_runtime::modes::adventure::Level;
use passframe_runtime::{Rect, WorldView};

use super::terrain::draw_mesh;
use super::terrain_mesh::{TerrainMesh, is_solid};
use crate::canvas::Canvas;
use crate::color::{Color, GOLD, INK, WithAlpha, rgb};

// All distances are in art pixels, the stage's unit, with y up.

/// How much darker the rock at the back of a cave is than solid rock, from 0 to 1.
const CAVE_DARKNESS: f32 = 0.62;
/// How far a secret's cover reaches over the real rock round it, to hide that rock's outline.
const SECRET_COVER_OVERLAP: f32 = 2.0;
/// How far fake rock is drawn past its clip, so that its outline and decorations are cut off.
const SEAM_OVERDRAW: f32 = 40.0;
/// How far outside a side the points are that test for a neighbour.
const SEAM_PROBE_DISTANCE: f32 = 2.0;

/// The distance from the side of a room to the middle of its gate.
const GATE_OFFSET: f32 = 4.0;
const GATE_HALF_WIDTH: f32 = 3.0;
const GATE_STRIPE_SPACING: f32 = 14.0;
const GATE_STRIPE_COLOR: Color = rgb(0x3a2f4f);
const MAX_GATE_STRIPES: f32 = 200.0;

/// Draws the dark back wall of each cave and secret that meets `area`.
pub(crate) fn draw_caves(canvas: &mut Canvas, view: WorldView, level: &Level, area: Rect) {
    let all_caves = level.caves.iter().chain(&level.secrets).copied();
    let caves: Vec<_> = all_caves.filter(|cave| cave.intersects(area)).collect();
    for &cave in &caves {
        let is_in_cave = |point| caves.iter().any(|other| other.contains(point));
        let overlap = 0.0;
        let rock = SeamlessRect::new(cave, overlap, is_in_cave);
        rock.draw(canvas, view, &rock.mesh(view));
        canvas.gradient(cave.min, cave.max, [INK.with_alpha(CAVE_DARKNESS); 2]);
    }
}

/// Covers each secret that meets `area` and has not been found with rock that looks solid.
pub(crate) fn draw_secret_covers(canvas: &mut Canvas, view: WorldView, level: &Level, area: Rect) {
    let terrain = view.simulation.terrain(view.world);
    for (index, &secret) in level.secrets.iter().enumerate() {
        // `secrets_found` has a bit for each secret.
        let is_found = view.world.progress().secrets_found >> index & 1 != 0;
        if is_found || !secret.intersects(area) {
            continue;
        }
        let rock =
            SeamlessRect::new(secret, SECRET_COVER_OVERLAP, |point| is_solid(terrain, point));
        let mut mesh = rock.mesh(view);
        mesh.find_exposed_edges();
        rock.draw(canvas, view, &mesh);
    }
}

/// A rectangle of fake rock that has no outline on the sides where it meets a neighbour. On those
/// sides it is drawn too large, and then clipped.
struct SeamlessRect {
    drawn: Rect,
    clip: Rect,
}

impl SeamlessRect {
    /// Probes each side of an area at three points for a neighbour. `overlap` is how far the rock
    /// reaches into a neighbour.
    fn new(area: Rect, overlap: f32, is_in_neighbour: impl Fn(Vec2) -> bool) -> SeamlessRect {
        let has_neighbour_at = |axis: usize, coordinate: f32| {
            [0.1, 0.5, 0.9].into_iter().any(|fraction| {
                let mut probe = area.min.lerp(area.max, fraction);
                probe[axis] = coordinate;
                is_in_neighbour(probe)
            })
        };
        let mut drawn = area;
        let mut clip = area.expanded(SEAM_OVERDRAW);
        for axis in 0..2 {
            if has_neighbour_at(axis, area.min[axis] - SEAM_PROBE_DISTANCE) {
                drawn.min[axis] = area.min[axis] - SEAM_OVERDRAW;
                clip.min[axis] = area.min[axis] - overlap;
            }
            if has_neighbour_at(axis, area.max[axis] + SEAM_PROBE_DISTANCE) {
                drawn.max[axis] = area.max[axis] + SEAM_OVERDRAW;
                clip.max[axis] = area.max[axis] + overlap;
            }
        }
        SeamlessRect { drawn, clip }
    }

    fn mesh<'a>(&self, view: WorldView<'a>) -> TerrainMesh<'a> {
        TerrainMesh::fake_rock(view.simulation.terrain(view.world), self.drawn, view.world.tick())
    }

    fn draw(&self, canvas: &mut Canvas, view: WorldView, mesh: &TerrainMesh) {
        let stage = &view.simulation.config().stage;
        canvas.with_clip(self.clip, |canvas| draw_mesh(canvas, stage, mesh));
    }
}

/// Draws a striped gate just outside each side of a room, from its floor up to the height `top`.
pub(crate) fn draw_gates(canvas: &mut Canvas, room: Rect, top: f32) {
    draw_gate(canvas, room.min.x - GATE_OFFSET, room.min.y, top);
    draw_gate(canvas, room.max.x + GATE_OFFSET, room.min.y, top);
}

fn draw_gate(canvas: &mut Canvas, x: f32, bottom: f32, top: f32) {
    let left = x - GATE_HALF_WIDTH;
    let right = x + GATE_HALF_WIDTH;
    canvas.rectangle(vec2(left, bottom), vec2(right, top), 1.0, INK);
    canvas.gradient(vec2(left, bottom), vec2(right, top), [GOLD; 2]);

    let stripe_count = ((top - bottom) / GATE_STRIPE_SPACING).min(MAX_GATE_STRIPES) as u8;
    for index in 0..stripe_count {
        let y = bottom + GATE_STRIPE_SPACING * f32::from(index);
        let stripe =
            [vec2(left, y), vec2(right, y + 4.0), vec2(right, y + 10.0), vec2(left, y + 6.0)];
        canvas.polygon(&stripe, 0.0, GATE_STRIPE_COLOR);
    }
}
