//! The heads-up display: the state that it keeps between ticks, and the widgets from which each game
//! mode builds its own.
//!
//! Widgets are laid out in *HUD space*, which has y down and the scale of UI space, but always covers
//! the whole window.
//!
//! Every mode has the `banner`. Beyond that, a mode chooses among the `clock`, `damage_panels`,
//! `health_bars`, the `gem_counter`, `markers` and the `message_box`, and `widgets`,
//! `script_rows` and `limit_notices` have the parts that players' panels share. A port is a player's index in the match.

mod banner;
mod clock;
pub(crate) mod damage_panels;
pub(crate) mod gem_counter;
pub(crate) mod health_bars;
mod limit_notices;
pub(crate) mod markers;
mod message_box;
mod script_rows;
mod widgets;

pub use banner::Banner;
use clock::Clock;
use glam::{Affine2, Vec2};
use limit_notices::LimitNotices;
pub(crate) use message_box::MessageBox;
use passframe_runtime::modes::adventure::LevelProgress;
use passframe_runtime::{Event, EventKind, WorldView};
use script_rows::ScriptRows;

use crate::camera::SHAKE_TURN_RADIANS;
use crate::canvas::Canvas;
use crate::effects::Effects;

const HIT_SHAKE_DECAY_PER_TICK: f32 = 0.05;

/// All that the HUD remembers between ticks, in any game mode.
#[derive(Clone)]
pub(crate) struct Hud {
    /// For each port, how hard its panel is shaking from the latest hit, from 0 to 1.
    hit_shakes: Vec<f32>,
    banner: Banner,
    /// The ticks since the banner changed.
    banner_age: u32,
    pub(crate) clock: Clock,
    pub(crate) messages: MessageBox,
    pub(crate) script_rows: ScriptRows,
    limit_notices: LimitNotices,
    /// The level's progress as of the previous tick.
    previous_progress: LevelProgress,
}

impl Hud {
    pub(crate) fn new(view: WorldView, banner: Banner) -> Hud {
        Hud {
            hit_shakes: Vec::new(),
            banner,
            // The first banner appears at its settled size.
            banner_age: u32::MAX,
            clock: Clock::new(view),
            messages: MessageBox::default(),
            script_rows: ScriptRows::default(),
            limit_notices: LimitNotices::default(),
            previous_progress: *view.world.progress(),
        }
    }

    /// Advances by one tick. `post_messages` is given the message box, and the progress as of the
    /// previous tick, by which it can tell what is new.
    pub(crate) fn update(
        &mut self,
        view: WorldView,
        events: &[Event],
        banner: Banner,
        post_messages: impl FnOnce(&mut MessageBox, &LevelProgress),
    ) {
        self.update_hit_shakes(view, events);
        self.banner_age = if banner == self.banner { self.banner_age.saturating_add(1) } else { 0 };
        self.banner = banner;
        self.clock.update(view);
        self.script_rows.update(view, events);
        self.limit_notices.update(view, events);
        self.messages.update();
        post_messages(&mut self.messages, &self.previous_progress);
        self.previous_progress = *view.world.progress();
    }

    fn update_hit_shakes(&mut self, view: WorldView, events: &[Event]) {
        self.hit_shakes.resize(view.player_count(), 0.0);
        for shake in &mut self.hit_shakes {
            *shake = (*shake - HIT_SHAKE_DECAY_PER_TICK).max(0.0);
        }
        for event in events {
            if let EventKind::Hit { damage, .. } = event.kind
                && let Some(victim) =
                    view.fighters().find(|fighter| fighter.handle() == event.entity)
            {
                // Any hit shakes at half strength, and one of 12% or more at full strength.
                self.hit_shakes[victim.port()] = (0.5 + damage / 24.0).min(1.0);
            }
        }
    }

    pub(crate) fn draw_banner(&self, canvas: &mut Canvas, hud_size: Vec2) {
        self.banner.draw(canvas, hud_size, self.banner_age);
    }
}

/// All that a widget needs to draw one frame.
pub(crate) struct HudContext<'a> {
    pub(crate) view: WorldView<'a>,
    pub(crate) hud: &'a Hud,
    pub(crate) effects: &'a Effects,
    /// The size of the window in HUD space.
    pub(crate) size: Vec2,
    pub(crate) stage_to_hud: Affine2,
}

impl HudContext<'_> {
    /// Returns how hard a port's panel is shaking from a hit, from 0 to 1.
    fn hit_shake(&self, port: usize) -> f32 {
        self.hud.hit_shakes.get(port).copied().unwrap_or(0.0)
    }

    /// Returns the offset of a widget that is shaking, which changes direction every two ticks.
    fn shake_offset(&self, amplitude: f32) -> Vec2 {
        if self.effects.options.no_shake {
            return Vec2::ZERO;
        }
        Vec2::from_angle((self.view.world.tick() / 2) as f32 * SHAKE_TURN_RADIANS) * amplitude
    }
}
