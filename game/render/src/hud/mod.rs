//! What is written over the match.

mod banner;
mod markers;
mod panels;
mod party;

pub use banner::Banner;
use glam::{Affine2, Vec2, vec2};
use party::Party;
use passframe_runtime::{Event, EventKind, TICKS_PER_SECOND, WorldView};

use super::color::{INK, WHITE, rgb};
use super::effects::Effects;
use super::font::TextStyle;
use super::{Canvas, UI_SIZE};
use crate::InLevel;

#[derive(Clone)]
pub(super) struct Hud {
    /// For each port, how hard its damage is jolting, from 0 to 1.
    jolts: Vec<f32>,
    party: Party,
    banner: Banner,
    /// Ticks since the banner changed.
    banner_age: u32,
    /// Ticks that are left, or with no limit, that have been fought. It stops when the match is decided.
    clock: u32,
}

fn clock(now: WorldView) -> u32 {
    let rules = &now.simulation.config().rules;
    rules.time_left(now.world).map_or(now.world.tick().saturating_sub(rules.countdown), |left| {
        left.saturating_add(TICKS_PER_SECOND - 1)
    })
}

impl Hud {
    pub(super) fn new(now: WorldView) -> Hud {
        Hud {
            jolts: Vec::new(),
            party: Party::new(now),
            banner: Banner::of(now),
            banner_age: u32::MAX,
            clock: clock(now),
        }
    }

    pub(super) fn follow(&mut self, now: WorldView, events: &[Event]) {
        let banner = Banner::of(now);
        self.jolts.resize(now.player_count(), 0.0);
        self.jolts.iter_mut().for_each(|jolt| *jolt = (*jolt - 0.05).max(0.0));
        for event in events {
            if let EventKind::Hit { damage, .. } = event.kind
                && let Some(victim) =
                    now.fighters().find(|fighter| fighter.handle() == event.entity)
            {
                self.jolts[victim.port()] = (0.5 + damage / 24.0).min(1.0);
            }
        }
        self.banner_age = if banner == self.banner { self.banner_age.saturating_add(1) } else { 0 };
        self.banner = banner;
        self.party.follow(now);
        self.clock = if now.world.outcome().is_none() { clock(now) } else { self.clock };
    }

    /// It is laid out on a page with y down, which is stretched to the shape of the window.
    /// `view` is the stage's.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        now: WorldView,
        effects: &Effects,
        view: Affine2,
    ) {
        let scale = (canvas.size() / UI_SIZE).min_element();
        canvas.transform = Affine2::from_scale(Vec2::splat(scale));
        let page = canvas.size() / scale;
        let stage_to_page = canvas.transform.inverse() * view;
        match now.level() {
            Some(_) => self.party.draw(canvas, page, now, effects, &self.jolts),
            None => panels::draw(canvas, page, now, effects, &self.jolts),
        }
        if now.level().is_none() || now.player_count() > 1 {
            markers::draw(canvas, page, now, effects, stage_to_page);
        }
        if effects.options.hitboxes {
            super::minds::trees(canvas, page, now, stage_to_page);
        }

        // Training and levels have no use for the time.
        let rules = &now.simulation.config().rules;
        if now.level().is_none() && (rules.stocks > 0 || rules.time_limit > 0) {
            let (seconds, top) = (self.clock / TICKS_PER_SECOND, vec2(page.x / 2.0, 38.0));
            let color = if seconds <= 10 && rules.time_left(now.world).is_some() {
                rgb(0xff6a5a)
            } else {
                WHITE
            };
            canvas.slanted_box(top, vec2(46.0, 13.0), 8.0, INK.with_w(0.7));
            canvas.text(
                &format!("{}:{:02}", seconds / 60, seconds % 60),
                top + vec2(-2.0, 10.0),
                TextStyle::centred(21.0, color).bold_italic(),
            );
        }
        self.banner.draw(canvas, page, self.banner_age);
    }
}
