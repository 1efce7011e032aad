//! Shapes, overlaps and casts. Nothing here knows of fighters: terrain and combat are two users.

mod compound;
mod grid;
mod rect;
mod shape;
mod sweep;

pub(crate) use compound::distance_out;
pub use compound::{Collider, cast, depenetration, overlap};
pub use grid::Grid;
pub use rect::Rect;
pub use shape::{CastHit, Contact, MAX_CORNERS, Shape};
pub use sweep::{ProxyKind, SweepAndPrune};
