//! The system's own fonts. A desktop's are shaped and drawn by `cosmic-text`. A page cannot read the
//! fonts' files, so there the browser draws.
//!
//! Both have the same two functions, with sizes in pixels:
//!
//! - `measure` returns how far a line advances, or `None` if there are no fonts.
//! - `draw` returns the coverage of each pixel of an image, from the top row down. `origin` is the
//!   left end of the baseline.

#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod fonts;

#[cfg(not(target_family = "wasm"))]
pub use fonts::{FontFile, find_system_font};
pub(super) use fonts::{draw, measure};
