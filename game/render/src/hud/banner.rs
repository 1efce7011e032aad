//! What is shouted in the middle of the screen.

use glam::{Vec2, vec2};
use passframe_runtime::{TICKS_PER_SECOND, WorldView};

use crate::color::{GOLD, WHITE, rgb};
use crate::font::TextStyle;
use crate::{Canvas, InLevel};

/// Ticks that each stays up.
const GO: u32 = 40;
const SUDDEN_DEATH: u32 = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Banner {
    #[default]
    None,
    /// With the seconds that are left.
    Countdown(u32),
    Go,
    SuddenDeath,
    /// The match is decided.
    Game,
    /// A level is finished.
    Clear,
}

impl Banner {
    pub fn of(now: WorldView) -> Banner {
        let (tick, countdown) = (now.world.tick(), now.simulation.config().rules.countdown);
        match tick.checked_sub(countdown) {
            _ if now.level().is_some()
                && matches!(now.world.outcome(), Some(passframe_runtime::Outcome::Winner(_))) =>
            {
                Banner::Clear
            }
            _ if now.world.outcome().is_some() => Banner::Game,
            _ if now.world.sudden_death().is_some_and(|age| age < SUDDEN_DEATH) => {
                Banner::SuddenDeath
            }
            None => Banner::Countdown((countdown - tick).div_ceil(TICKS_PER_SECOND)),
            Some(..GO) if countdown > 0 => Banner::Go,
            _ => Banner::None,
        }
    }

    /// `age` is the ticks that it has been up for.
    pub(super) fn draw(self, canvas: &mut Canvas, page: Vec2, age: u32) {
        let (text, color, size) = match self {
            Banner::None => return,
            Banner::Countdown(seconds) => (seconds.to_string(), WHITE, 110.0),
            Banner::Go => ("GO!".into(), GOLD, 110.0),
            Banner::SuddenDeath => ("SUDDEN DEATH".into(), rgb(0xff6a5a), 72.0),
            Banner::Clear => ("CLEAR!".into(), GOLD, 110.0),
            Banner::Game => ("GAME!".into(), GOLD, 110.0),
        };
        // It lands with a bump.
        let size = size * (1.0 + 0.6 * (1.0 - age as f32 / 8.0).max(0.0).powi(2));
        canvas.text(
            &text,
            vec2(page.x / 2.0, page.y * 0.41 + size / 2.0),
            TextStyle::centred(size, color).bold_italic(),
        );
    }
}
