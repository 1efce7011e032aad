//! The notice above a player's panel that a limit of fair play, or the budget of work, has acted on
//! their fighter. Coordinates are in HUD space, which has y down.

use glam::{Vec2, vec2};
use passframe_runtime::{Event, EventKind, WorldView};

use super::HudContext;
use super::script_rows::ROW_WIDTH;
use crate::canvas::{Canvas, TextStyle};
use crate::color::{GOLD, INK, WithAlpha};

const SHOWN_TICKS: u32 = 120;
const FADE_TICKS: f32 = 20.0;
/// A notice stays for at least this long before another replaces it, so that it can be read.
const LEAST_TICKS: u32 = 45;

/// The latest notice of each player who has one.
#[derive(Clone, Default)]
pub(crate) struct LimitNotices(Vec<Notice>);

#[derive(Clone, Copy)]
struct Notice {
    port: usize,
    label: &'static str,
    /// The ticks since the notice appeared.
    age: u32,
    ticks_left: u32,
}

impl LimitNotices {
    /// Advances by the tick that has just been played.
    pub(crate) fn update(&mut self, view: WorldView, events: &[Event]) {
        for notice in &mut self.0 {
            notice.age += 1;
            notice.ticks_left -= 1;
        }
        self.0.retain(|notice| notice.ticks_left > 0);
        for event in events {
            match &event.kind {
                EventKind::Limited { port, limit, .. } => self.show(*port, limit.label()),
                EventKind::Fault(fault) if fault.is_out_of_work() => {
                    self.show(view.simulation.port_of_maker(event.entity), "script work");
                }
                _ => {}
            }
        }
    }

    fn show(&mut self, port: usize, label: &'static str) {
        let notice = Notice { port, label, age: 0, ticks_left: SHOWN_TICKS };
        match self.0.iter_mut().find(|old| old.port == port) {
            Some(old) if old.label == label => old.ticks_left = SHOWN_TICKS,
            Some(old) if old.age >= LEAST_TICKS => *old = notice,
            Some(_) => {}
            None => self.0.push(notice),
        }
    }
}

/// Draws a player's notice, if they have one, as a row that starts at `left_end`.
pub(super) fn draw(canvas: &mut Canvas, context: &HudContext, port: usize, left_end: Vec2) {
    let notices = &context.hud.limit_notices.0;
    let Some(notice) = notices.iter().find(|notice| notice.port == port) else { return };
    let opacity = (notice.ticks_left as f32 / FADE_TICKS).min(1.0);
    canvas.line(left_end, left_end + Vec2::X * ROW_WIDTH, 10.0, INK.with_alpha(0.88 * opacity));
    let style = TextStyle::left(12.0, GOLD.with_alpha(opacity)).max_width(ROW_WIDTH);
    canvas.text(&format!("Limit: {}", notice.label), left_end + vec2(0.0, 5.0), style);
}
