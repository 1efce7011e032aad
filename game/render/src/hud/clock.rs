//! The match clock at the top of the screen.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down.

use glam::vec2;
use passframe_runtime::{TICKS_PER_SECOND, WorldView};

use super::HudContext;
use crate::canvas::{Canvas, TextStyle};
use crate::color::{Color, INK, WHITE, WithAlpha, rgb};

/// The clock changes colour when no more than this many seconds are left.
const WARNING_SECONDS: u32 = 10;
const WARNING_COLOR: Color = rgb(0xff6a5a);

/// Counts down to the time limit, or up if there is no limit. It stops when the match is decided.
#[derive(Clone)]
pub(crate) struct Clock {
    seconds: u32,
}

impl Clock {
    pub(super) fn new(view: WorldView) -> Clock {
        let rules = &view.simulation.config().rules;
        let ticks = match rules.time_left(view.world) {
            // The time left is rounded up, so that the clock reaches 0:00 just as time runs out.
            Some(ticks_left) => ticks_left.saturating_add(TICKS_PER_SECOND - 1),
            None => view.world.tick().saturating_sub(rules.countdown),
        };
        Clock { seconds: ticks / TICKS_PER_SECOND }
    }

    pub(super) fn update(&mut self, view: WorldView) {
        if view.world.outcome().is_none() {
            *self = Clock::new(view);
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, context: &HudContext) {
        let view = context.view;
        let is_counting_down = view.simulation.config().rules.time_left(view.world).is_some();
        let is_running_out = is_counting_down && self.seconds <= WARNING_SECONDS;
        let color = if is_running_out { WARNING_COLOR } else { WHITE };

        let centre = vec2(context.size.x / 2.0, 38.0);
        canvas.slanted_box(centre, vec2(46.0, 13.0), 8.0, INK.with_alpha(0.7));
        let text = format!("{}:{:02}", self.seconds / 60, self.seconds % 60);
        let style = TextStyle::centred(21.0, color).bold_italic();
        canvas.text(&text, centre + vec2(-2.0, 10.0), style);
    }
}
