//! Plays one particle effect again and again, for the workshop.

use std::rc::Rc;

use glam::Vec2;

use crate::art::Art;
use crate::canvas::Canvas;
use crate::effects::{Emitter, Particles};

/// The index of the moveset that is being edited among the units that its program is linked from.
/// It comes straight after the library.
const MOVESET_UNIT: usize = 1;
/// The pause between the end of an effect and its next start.
const REPLAY_PAUSE_TICKS: u32 = 12;
/// The time between the starts of an effect that is shown as a stream.
const STREAM_INTERVAL_TICKS: u32 = 4;

/// A particle effect that repeats at the origin.
#[derive(Default)]
pub struct ParticlePreview {
    particles: Particles,
    /// The ticks that have been spent waiting to start the effect again.
    waited_ticks: u32,
    /// The art that the live particles came from.
    art: Option<Rc<Art>>,
}

impl ParticlePreview {
    /// Advances by one tick. A stream starts the effect every few ticks, as behind a projectile.
    /// Otherwise the effect starts again only after it has ended.
    pub fn update(&mut self, art: &Rc<Art>, effect_name: &str, is_stream: bool) {
        // New art restarts the effect at once, so that an edit is seen while it is being dragged.
        let is_new_art = self.art.as_ref().is_none_or(|current| !Rc::ptr_eq(current, art));
        if is_new_art {
            *self = ParticlePreview { art: Some(art.clone()), ..ParticlePreview::default() };
        }
        // There is no match, and so no bone for a particle to follow.
        self.particles.update(None);
        if is_stream || self.particles.is_empty() {
            self.waited_ticks += 1;
        }
        let wait_ticks = if is_stream { STREAM_INTERVAL_TICKS } else { REPLAY_PAUSE_TICKS };
        if is_new_art || self.waited_ticks >= wait_ticks {
            let bursts = art.particle_effect(MOVESET_UNIT, effect_name);
            let player_color_index = 0;
            self.particles.spawn(bursts, Emitter::new(Vec2::ZERO, player_color_index));
            self.waited_ticks = 0;
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if let Some(art) = &self.art {
            let all_layers = ..;
            let flash_brightness = 1.0;
            self.particles.draw(canvas, art, all_layers, flash_brightness);
        }
    }
}
