//! The styles in which terrain is drawn, one for each theme. All sizes are in art pixels.
//! `surfaces` and `decorations` have what several styles share.
//!
//! All the outlines go under all the fills, so that parts that touch share one outline. Decorations
//! have no outline, which is kept for what a fighter can touch.

mod decorations;
pub(super) mod ice;
pub(super) mod sandstone;
pub(super) mod steel;
mod surfaces;
pub(super) mod turf;
