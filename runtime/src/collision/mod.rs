//! Shapes and overlaps. Nothing here knows of fighters: terrain and combat are two users of it.

mod shape;
mod sweep;

pub(crate) use shape::{MAX_CORNERS, Shape};
pub(crate) use sweep::SweepAndPrune;
