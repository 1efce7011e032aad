//! Draws matches and menus. Code paints triangles on a [`Canvas`], which a [`Gpu`] then sends to a
//! window or an image. Nothing here can affect play.
//!
//! The modules are in layers, and each uses only those listed before it:
//!
//! - `error`, `color`, `palette`, `options`, `polygon`, `font` and `art` are plain data and
//!   arithmetic.
//! - `canvas` turns shapes and text into triangles, and `gpu` and [`capture`] output them.
//! - `figure`, `scenery`, `camera`, `effects`, `debug` and `hud` are the parts of a match's picture.
//! - `modes` holds all that differs from one game mode to another.
//! - `match_renderer` puts the parts together, and `preview` draws things outside a match.
//!
//! An *art pixel* is the unit of length on a stage. *Stage space* is measured in art pixels, with y
//! up.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod art;
mod camera;
mod canvas;
pub mod capture;
mod color;
mod debug;
mod effects;
mod envelope;
mod error;
mod figure;
mod font;
mod gpu;
mod hud;
mod match_renderer;
mod modes;
mod options;
mod palette;
mod polygon;
mod preview;
mod scenery;

pub use art::Art;
pub use canvas::{Canvas, Picture, TextStyle, UI_SIZE};
pub use color::{Color, GOLD, INK, WHITE, WithAlpha, player_color, rgb};
pub use error::{Error, Result};
#[cfg(not(target_family = "wasm"))]
pub use font::{FontFile, find_system_font};
pub use gpu::Gpu;
pub use hud::Banner;
pub use match_renderer::MatchRenderer;
pub use modes::current_music;
pub use options::RenderOptions;
pub use palette::ColorScheme;
pub use passframe_media::MenuDetail;
pub use preview::{
    FighterPreview, MoveRenderer, ParticlePreview, RigPreview, draw_grid_backdrop,
    draw_stage_preview,
};
pub use scenery::draw_backdrop;
