//! What is written over a level: health, gems, a boss's bar and captions.

use glam::{Vec2, vec2};
use passframe_runtime::well_known;

use super::panels::meter;
use crate::draw::color::{self, Color, GOLD, INK, WHITE, rgb};
use crate::draw::effects::Effects;
use crate::draw::figure::SHADE;
use crate::draw::font::Style;
use crate::draw::{Canvas, Moment};

/// Ticks for which a message stays up.
const MESSAGE: u32 = 260;

#[derive(Clone, Default)]
pub(super) struct Party {
    /// With the ticks that it has left.
    message: (String, u32),
    caption: String,
    /// Secrets found and brawls won, as of the last tick.
    seen: (u64, u64),
}

fn bar(canvas: &mut Canvas, left: Vec2, width: f32, share: f32, color: Color) {
    canvas.line(left, left + Vec2::X * width, 11.0, INK);
    canvas.line(left, left + Vec2::X * width, 7.5, rgb(0x453a6b));
    if share > 0.0 {
        canvas.line(left, left + Vec2::X * width * share.min(1.0), 7.5, color);
        canvas.line(
            left - Vec2::Y * 3.5,
            left + vec2(width * share.min(1.0), -3.5),
            1.6,
            WHITE.with_w(0.45),
        );
    }
}

impl Party {
    pub(super) fn new(now: Moment) -> Party {
        Party { seen: (now.world.progress().found, now.world.progress().won), ..Party::default() }
    }

    pub(super) fn follow(&mut self, now: Moment) {
        self.message.1 = self.message.1.saturating_sub(1);
        if let Some(caption) = now
            .mood(|mood| &mood.caption)
            .filter(|&caption| caption != self.caption && !caption.is_empty())
        {
            (self.caption, self.message) = (caption.into(), (caption.into(), MESSAGE));
        }
        let (progress, seen) = (now.world.progress(), self.seen);
        for (is_news, words) in [
            (progress.found != seen.0, "You found a secret!"),
            (progress.won != seen.1, "The way is open"),
        ] {
            if is_news {
                self.message = (words.into(), MESSAGE / 2);
            }
        }
        self.seen = (progress.found, progress.won);
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        page: Vec2,
        now: Moment,
        effects: &Effects,
        jolts: &[f32],
    ) {
        let (config, program) = (now.simulation.config(), now.simulation.program());
        for (port, player) in config.players.iter().enumerate() {
            let jolt = if effects.options.no_shake {
                0.0
            } else {
                jolts.get(port).map_or(0.0, |jolt| 6.0 * jolt * jolt)
            };
            let (badge, color) = (
                vec2(58.0 + 340.0 * port as f32, page.y - 56.0)
                    + Vec2::from_angle((now.world.tick() / 2) as f32 * 2.6) * jolt,
                color::player(player.color()),
            );
            let fighter = now.simulation.fighter(now.world, port);
            let share =
                fighter.map_or(0.0, |fighter| 1.0 - fighter.percent() / config.rules.health);
            bar(
                canvas,
                badge + vec2(52.0, 14.0),
                200.0,
                share,
                if share < 0.3 { rgb(0xff5a4a) } else { rgb(0x5fdc7a) },
            );
            for (radius, color) in
                [(40.0, INK), (36.5, color.lerp(WHITE, 0.25)), (32.5, color * SHADE)]
            {
                canvas.circle(badge, radius, color);
            }
            if let Some(fighter) = fighter {
                effects.figure(now, fighter).portrait(
                    canvas,
                    program,
                    &effects.art,
                    badge - 2.0,
                    72.0,
                );
                fighter
                    .number(well_known::METER)
                    .into_iter()
                    .for_each(|share| meter(canvas, badge + vec2(50.0, 35.0), share));
            }
            let name =
                if fighter.is_some() { program.kind_name(player.fighter) } else { "Back soon" };
            canvas.text(
                name,
                badge + vec2(50.0, -8.0),
                Style::left(15.0, WHITE).loud().within(190.0),
            );
        }

        let gem = vec2(page.x - 130.0, page.y - 44.0);
        let facets = |size: f32| {
            [(0.0, 1.0), (-0.9, -0.3), (-0.5, -0.85), (0.5, -0.85), (0.9, -0.3)]
                .map(|corner| gem + Vec2::from(corner) * size)
        };
        canvas.polygon(&facets(16.0), 3.5, INK);
        canvas.polygon(&facets(16.0), 0.0, rgb(0x4fd8e8));
        canvas.polygon(&facets(8.0).map(|corner| corner - vec2(2.0, 4.0)), 0.0, rgb(0xc6fbff));
        canvas.text(
            &now.world.progress().gems.to_string(),
            gem + vec2(28.0, 12.0),
            Style::left(24.0, WHITE).loud().within(90.0),
        );

        if let Some((boss, share)) = now
            .entities()
            .filter(|entity| entity.player().is_none())
            .find_map(|entity| Some((entity, entity.number(well_known::METER)?)))
        {
            bar(canvas, vec2(page.x / 2.0 - 280.0, 58.0), 560.0, share, rgb(0xff8a3c));
            canvas.text(
                program.kind_name(boss.kind()),
                vec2(page.x / 2.0, 38.0),
                Style::centred(18.0, GOLD).loud().within(500.0),
            );
        }
        if let (words, left @ 1..) = &self.message {
            let (alpha, half) =
                ((*left as f32 / 20.0).min(1.0), canvas.text_width(words, 19.0).min(1100.0) / 2.0);
            canvas.slab(
                vec2(page.x / 2.0, 168.0),
                vec2(half + 14.0, 13.0),
                10.0,
                INK.with_w(0.75 * alpha),
            );
            canvas.text(
                words,
                vec2(page.x / 2.0, 177.0),
                Style::centred(19.0, WHITE.with_w(alpha)).within(1100.0),
            );
        }
    }
}
