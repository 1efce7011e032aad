//! The large announcements in the middle of the screen, such as the countdown and "GAME!".
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down.

use glam::{Vec2, vec2};
use passframe_runtime::{Outcome, TICKS_PER_SECOND, WorldView};

use crate::canvas::{Canvas, TextStyle};
use crate::color::{GOLD, WHITE, rgb};

const GO_TICKS: u32 = 40;
const SUDDEN_DEATH_TICKS: u32 = 80;
/// A new banner is too large by this fraction, and shrinks to its size over [`POP_TICKS`].
const POP_EXTRA_SCALE: f32 = 0.6;
const POP_TICKS: f32 = 8.0;

/// The announcement that a match is showing. [`Banner::of`] finds the current one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Banner {
    #[default]
    None,
    /// The match starts in this many seconds.
    Countdown(u32),
    Go,
    SuddenDeath,
    /// The match is decided.
    Game,
    /// A level is finished.
    Clear,
}

impl Banner {
    /// Chooses the current banner of a match whose mode announces a winner with `victory`.
    pub(crate) fn choose(view: WorldView, victory: Banner) -> Banner {
        match view.world.outcome() {
            Some(Outcome::Winner(_)) => return victory,
            Some(_) => return Banner::Game,
            None => {}
        }
        let tick = view.world.tick();
        let countdown_ticks = view.simulation.config().rules.countdown;
        if view.world.sudden_death().is_some_and(|ticks| ticks < SUDDEN_DEATH_TICKS) {
            Banner::SuddenDeath
        } else if tick < countdown_ticks {
            Banner::Countdown((countdown_ticks - tick).div_ceil(TICKS_PER_SECOND))
        } else if countdown_ticks > 0 && tick - countdown_ticks < GO_TICKS {
            Banner::Go
        } else {
            Banner::None
        }
    }

    pub(super) fn draw(self, canvas: &mut Canvas, hud_size: Vec2, age_ticks: u32) {
        let (text, color, settled_size) = match self {
            Banner::None => return,
            Banner::Countdown(seconds) => (seconds.to_string(), WHITE, 110.0),
            Banner::Go => ("GO!".into(), GOLD, 110.0),
            Banner::SuddenDeath => ("SUDDEN DEATH".into(), rgb(0xff6a5a), 72.0),
            Banner::Game => ("GAME!".into(), GOLD, 110.0),
            Banner::Clear => ("CLEAR!".into(), GOLD, 110.0),
        };
        let pop = (1.0 - age_ticks as f32 / POP_TICKS).max(0.0).powi(2);
        let size = settled_size * (1.0 + POP_EXTRA_SCALE * pop);
        let position = vec2(hud_size.x / 2.0, hud_size.y * 0.41 + size / 2.0);
        canvas.text(&text, position, TextStyle::centred(size, color).bold_italic());
    }
}
