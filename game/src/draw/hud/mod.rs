//! What is written over the match.

mod banner;
mod markers;
mod panels;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Event, EventKind, TICKS_PER_SECOND};

use super::color::{INK, WHITE};
use super::effects::Effects;
use super::font::Style;
use super::{Canvas, Moment};

pub(crate) use banner::Banner;

/// The smallest page. In a window of another shape, it is wider or taller.
const PAGE: Vec2 = vec2(1280.0, 720.0);

#[derive(Default)]
pub(super) struct Hud {
    /// For each port, how hard its damage is jolting, from 0 to 1.
    jolts: Vec<f32>,
    banner: Banner,
    /// Ticks since the banner changed.
    banner_age: u32,
    /// Ticks of fighting so far.
    fought: u32,
}

impl Hud {
    pub(super) fn follow(&mut self, now: Moment, events: &[Event], banner: Banner) {
        self.jolts.resize(now.ports(), 0.0);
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
        self.fought += u32::from(matches!(banner, Banner::None | Banner::Go));
    }

    /// It is laid out on a page with y down, which fits in the window. `view` is the stage's.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        now: Moment,
        effects: &Effects,
        view: Affine2,
        banner: Banner,
    ) {
        let scale = (canvas.size() / PAGE).min_element();
        canvas.transform = Affine2::from_scale(Vec2::splat(scale));
        let page = canvas.size() / scale;
        panels::draw(canvas, page, now, effects, &self.jolts);
        markers::draw(canvas, page, now, effects, canvas.transform.inverse() * view);

        let (seconds, top) = (self.fought / TICKS_PER_SECOND, vec2(page.x / 2.0, 38.0));
        slab(canvas, top, vec2(46.0, 13.0), 8.0, INK.with_w(0.7));
        let time = format!("{}:{:02}", seconds / 60, seconds % 60);
        canvas.text(&time, top + vec2(-2.0, 10.0), Style::centred(21.0, WHITE).loud());
        banner::draw(
            canvas,
            page,
            now,
            effects,
            banner,
            if banner == self.banner { self.banner_age } else { u32::MAX },
        );
    }
}

/// A box that leans as loud text does.
fn slab(canvas: &mut Canvas, centre: Vec2, half: Vec2, round: f32, color: super::color::Color) {
    let corner = |x: f32, y: f32| centre + vec2(x * half.x - y * half.y * 0.16, y * half.y);
    canvas.polygon(
        &[corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)],
        round,
        color,
    );
}

fn fighter_name(now: Moment, port: usize) -> String {
    const LETTERS: usize = 24;
    let kind = now.simulation.config().players[port].fighter;
    now.simulation.program().kind_name(kind).chars().take(LETTERS).collect()
}
