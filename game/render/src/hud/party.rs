//! What is written over a level: health, gems, a boss's bar and captions.

use glam::{Vec2, vec2};
use passframe_runtime::{WorldView, well_known};
use passframe_stages::CAPTION_LINES;

use super::panels::meter;
use crate::color::{self, Color, GOLD, INK, WHITE, rgb};
use crate::effects::Effects;
use crate::figure::SHADE;
use crate::font::TextStyle;
use crate::{Canvas, InLevel};

/// Ticks for which a message stays up.
const MESSAGE: u32 = 260;
/// Ticks that a caption stays up longer for each line after its first.
const EXTRA_LINE: u32 = 90;
/// A message's lines are broken to fit this width, and are this far apart.
const MESSAGE_WIDTH: f32 = 1100.0;
const LINE_HEIGHT: f32 = 32.0;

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

/// Breaks a message where its author did, and again wherever a line is too wide.
fn message_lines(canvas: &mut Canvas, message: &str, style: TextStyle) -> Vec<String> {
    let mut lines = Vec::new();
    for written in message.lines().take(CAPTION_LINES + 1) {
        let wrapped = canvas.wrap_text(written, style, CAPTION_LINES);
        if wrapped.is_empty() {
            lines.push(String::new());
        }
        lines.extend(wrapped);
    }
    if lines.len() > CAPTION_LINES {
        lines.truncate(CAPTION_LINES);
        lines[CAPTION_LINES - 1] += "...";
    }
    lines
}

/// Draws a message on a dark slab round `centre`.
fn draw_message(canvas: &mut Canvas, message: &str, centre: Vec2, alpha: f32) {
    let style = TextStyle::centred(19.0, WHITE.with_w(alpha)).max_width(MESSAGE_WIDTH);
    let lines = message_lines(canvas, message, style);
    let widths = lines.iter().map(|line| canvas.text_width(line, style.size));
    let width = widths.fold(0.0, f32::max).min(MESSAGE_WIDTH);
    let extra = LINE_HEIGHT * lines.len().saturating_sub(1) as f32 / 2.0;
    // The slab leans, so a taller one must be wider to hold its first and last lines.
    let half = vec2(width / 2.0 + 14.0 + extra * 0.16, 13.0 + extra);
    canvas.slanted_box(centre, half, 10.0, INK.with_w(0.75 * alpha));
    for (index, line) in lines.iter().enumerate() {
        let baseline = 9.0 - extra + LINE_HEIGHT * index as f32;
        canvas.text(line, centre + Vec2::Y * baseline, style);
    }
}

impl Party {
    pub(super) fn new(now: WorldView) -> Party {
        Party {
            seen: (now.world.progress().secrets_found, now.world.progress().brawls_won),
            ..Party::default()
        }
    }

    pub(super) fn follow(&mut self, now: WorldView) {
        self.message.1 = self.message.1.saturating_sub(1);
        if let Some(caption) = now
            .mood(|mood| &mood.caption)
            .filter(|&caption| caption != self.caption && !caption.is_empty())
        {
            let extra_lines = caption.lines().take(CAPTION_LINES).skip(1).count() as u32;
            self.caption = caption.into();
            self.message = (caption.into(), MESSAGE + EXTRA_LINE * extra_lines);
        }
        let (progress, seen) = (now.world.progress(), self.seen);
        for (is_news, words) in [
            (progress.secrets_found != seen.0, "You found a secret!"),
            (progress.brawls_won != seen.1, "The way is open"),
        ] {
            if is_news {
                self.message = (words.into(), MESSAGE / 2);
            }
        }
        self.seen = (progress.secrets_found, progress.brawls_won);
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        page: Vec2,
        now: WorldView,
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
                color::player_color(player.color()),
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
                TextStyle::left(15.0, WHITE).bold_italic().max_width(190.0),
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
            TextStyle::left(24.0, WHITE).bold_italic().max_width(90.0),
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
                TextStyle::centred(18.0, GOLD).bold_italic().max_width(500.0),
            );
        }
        if let (words, left @ 1..) = &self.message {
            let alpha = (*left as f32 / 20.0).min(1.0);
            draw_message(canvas, words, vec2(page.x / 2.0, 168.0), alpha);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(message: &str) -> Vec<String> {
        let mut canvas = Canvas::default();
        draw_message(&mut canvas, message, Vec2::ZERO, 1.0);
        canvas.drawn_text
    }

    #[test]
    fn a_caption_keeps_its_lines_and_a_long_line_is_wrapped() {
        assert_eq!(
            written("The old mill\r\n\nMind the sails"),
            ["The old mill", "", "Mind the sails"]
        );

        let long = ["Mind the sails"; 12].join(" ");
        let wrapped = written(&long);
        assert!(wrapped.len() > 1);
        assert_eq!(wrapped.join(" "), long);

        assert_eq!(written("1\n2\n3\n4\n5\n6"), ["1", "2", "3", "4", "5", "6"]);
        assert_eq!(written("1\n2\n3\n4\n5\n6\n7"), ["1", "2", "3", "4", "5", "6..."]);
    }
}
