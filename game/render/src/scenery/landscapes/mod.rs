//! The landscapes of the backdrops, one for each theme. All sizes are in layer space, which
//! `parallax` describes. `shapes` has what several landscapes share.
//!
//! Each landscape seeds its random numbers afresh, so it is the same on every frame.

pub(super) mod aurora;
pub(super) mod canyon;
pub(super) mod dusk;
pub(super) mod forge;
pub(super) mod shapes;
