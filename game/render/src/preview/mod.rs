//! Draws fighters, rigs, moves, particles and stages outside a match, for the menus, the workshop and
//! the command line.

mod fighter;
mod grid;
mod move_renderer;
mod particles;
mod rig;
mod stage;
#[cfg(test)]
mod tests;

pub use fighter::FighterPreview;
pub use grid::draw_grid_backdrop;
pub use move_renderer::MoveRenderer;
pub use particles::ParticlePreview;
pub use rig::RigPreview;
pub use stage::draw_stage_preview;
