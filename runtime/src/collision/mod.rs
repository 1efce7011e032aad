//! Collision detection: convex shapes, overlap tests, shape casts and a broad phase.
//!
//! Nothing here knows of fighters. Terrain, movement and combat are built on it.
//!
//! `shape` tests two convex shapes, and `compound` two sets of them, such as a tile `grid`.
//! `broad_phase` finds the bounding boxes (`rect`) that overlap.

mod broad_phase;
mod compound;
mod grid;
mod rect;
mod shape;

pub use broad_phase::SweepAndPrune;
pub(crate) use compound::separation_distance;
pub use compound::{Collider, cast, depenetration, overlap};
pub use grid::Grid;
pub use rect::Rect;
pub use shape::{CastHit, Contact, MAX_CORNERS, Shape};
