//! Draws a stage: the backdrop behind it, and its terrain in a style that goes with that backdrop.
//!
//! All scenery is procedural. Its variety comes from random numbers with fixed seeds, so the order
//! in which numbers are taken from a generator is part of the picture.
//!
//! A `theme` pairs one of the `landscapes` with one of the `terrain_styles`. `backdrop` draws the
//! landscape in `parallax` layers, `terrain` draws the style on a `terrain_mesh`, and `level` adds
//! what only the adventure has.

mod backdrop;
mod landscapes;
mod level;
mod parallax;
mod terrain;
mod terrain_mesh;
mod terrain_styles;
mod theme;

pub use backdrop::draw_backdrop;
pub(crate) use backdrop::draw_backdrop_thumbnail;
pub(crate) use level::{draw_caves, draw_gates, draw_secret_covers};
pub(crate) use terrain::{DECORATION_MARGIN, draw_terrain};
