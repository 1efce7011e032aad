//! Tests of the workshop with no window. `game/tests/window.rs` drives the real window.

mod combos;
mod edits;
mod files;
mod harness;
mod inspector;
mod moves;
mod recovery;
mod sprites;
