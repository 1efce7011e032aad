//! Drawing the strip of fighters, the cards and the cursors.

use glam::{Vec2, vec2};
use passframe_render as draw;
use passframe_render::{Canvas, Color, ColorScheme, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::well_known;
use passframe_session::text::pluralize;

use super::{Card, Focus, Line, Mode, Select, team_name, teams};
use crate::input::{Control, Cue, Device};
use crate::screens::GameContext;
use crate::screens::widgets::{self, ALARM, PALE, PANEL, arrow, panel};

const CARD: Vec2 = vec2(280.0, 392.0);
const TOP: f32 = 214.0;
const TILE: f32 = 84.0;

impl Select {
    pub(super) fn picture(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(
            canvas,
            game,
            ["Choose your fighters", "Adventure", "Training"][self.mode as usize],
        );
        if let broken @ 1.. = game.content.broken_items().count() {
            canvas.text(
                &format!("{} could not be loaded: see Custom content", pluralize(broken, "item")),
                vec2(1230.0, 52.0),
                TextStyle::right(13.0, ALARM),
            );
        }
        self.draw_strip(canvas, game);
        for (slot, card) in self.cards.iter().enumerate() {
            let corner = vec2(650.0 + 300.0 * (slot as f32 - self.cards.len() as f32 / 2.0), TOP);
            if let Some(color) = self.pointer(|focus| focus == Focus::Over(slot)) {
                panel(canvas, corner - 7.0, CARD + 14.0, WHITE);
                arrow(canvas, corner + vec2(CARD.x / 2.0, CARD.y + 14.0), Vec2::NEG_Y * 1.6, color);
            }
            canvas.with_origin(corner, 1.0, |canvas| match card {
                Some(card) => self.draw_card(canvas, game, slot, *card),
                None => self.draw_empty(canvas, game, slot),
            });
        }

        let (obstacle, button) = (self.obstacle(), (vec2(640.0, 644.0), vec2(170.0, 12.0)));
        let is_lit = obstacle.is_none() && self.pointer(|focus| focus == Focus::Onward).is_some();
        canvas.slanted_box(button.0, button.1, 10.0, if is_lit { GOLD } else { INK.with_w(0.0) });
        canvas.slanted_box(
            button.0,
            button.1,
            7.0,
            if is_lit { PANEL.lerp(GOLD, 0.2) } else { INK.with_w(0.82) },
        );
        canvas.text(
            obstacle.as_deref().unwrap_or(if self.mode == Mode::Adventure {
                "Choose a level"
            } else {
                "Choose a stage"
            }),
            button.0 + vec2(0.0, 9.0),
            TextStyle::centred(19.0, if is_lit { WHITE } else { PALE }).bold_italic(),
        );
        let latest =
            self.cursors.iter().find(|cursor| cursor.0 == game.device).or(self.cursors.first());
        widgets::hints(
            canvas,
            game,
            match latest.map(|cursor| cursor.1) {
                Some(Focus::Over(_)) => &[
                    (Cue::Left, "Point at a card"),
                    (Cue::Confirm, "Add or change"),
                    (Cue::Back, "Undo"),
                ],
                Some(Focus::Onward) if self.mode == Mode::Adventure => {
                    &[(Cue::Confirm, "Go on"), (Cue::Back, "Undo")]
                }
                Some(Focus::Onward) => &[
                    (Cue::Confirm, "Go on"),
                    (Cue::Left, "Add or change others"),
                    (Cue::Back, "Undo"),
                ],
                _ => &[
                    (Cue::Left, "Change"),
                    (Cue::Up, "Move"),
                    (Cue::Confirm, "Ready"),
                    (Cue::Back, "Back"),
                ],
            },
        );
    }

    fn color(&self, slot: usize) -> usize {
        teams(&self.cards)[slot].map_or(slot, usize::from)
    }

    /// The colour of a player whose cursor is somewhere.
    fn pointer(&self, is_there: impl Fn(Focus) -> bool) -> Option<Color> {
        self.own_slot(self.cursors.iter().find(|cursor| is_there(cursor.1))?.0)
            .map(|slot| draw::player_color(self.color(slot)))
    }

    fn draw_strip(&self, canvas: &mut Canvas, game: &GameContext) {
        let (strip, fighters) = (self.strip(game), &game.content.fighters);
        let centre = |place: f32| {
            vec2(
                640.0
                    + (TILE + 12.0) * (place - strip.start as f32 - (strip.len() - 1) as f32 / 2.0),
                122.0,
            )
        };
        for place in strip.clone() {
            let at = centre(place as f32);
            panel(canvas, at - TILE / 2.0 - 3.0, Vec2::splat(TILE + 6.0), INK);
            panel(canvas, at - TILE / 2.0, Vec2::splat(TILE), PANEL.lerp(WHITE, 0.18));
            match self.cast.model(place, ColorScheme::default()) {
                Some(model) => model.draw_portrait(canvas, at, TILE - 14.0),
                None => canvas.text(
                    "?",
                    at + vec2(-3.0, 22.0),
                    TextStyle::centred(44.0, WHITE).bold_italic(),
                ),
            }
            for slot in (0..self.cards.len())
                .filter(|&slot| self.cards[slot].is_some_and(|card| card.fighter == place))
            {
                let token = at + vec2(-33.0 + 22.0 * slot as f32, TILE / 2.0);
                canvas.circle(token, 13.0, INK);
                canvas.circle(token, 10.5, draw::player_color(self.color(slot)));
                canvas.text(
                    &(slot + 1).to_string(),
                    token + vec2(0.0, 5.5),
                    TextStyle::centred(11.0, WHITE),
                );
            }
        }
        for (has_more, place, way) in [
            (strip.start > 0, strip.start as f32 - 0.7, -1.6),
            (strip.end <= fighters.len(), strip.end as f32 - 0.3, 1.6),
        ] {
            if has_more {
                arrow(canvas, centre(place), Vec2::X * way, GOLD);
            }
        }
        let about = self.cards[self.latest]
            .and_then(|card| fighters.get(card.fighter)?.description.as_deref());
        let line = canvas.wrap_text(
            about.unwrap_or_default(),
            TextStyle::left(11.0, WHITE).max_width(1180.0),
            1,
        );
        canvas.paragraph(
            &line,
            vec2(640.0, 199.0),
            TextStyle::centred(13.0, WHITE).max_width(1180.0),
        );
    }

    fn draw_card(&self, canvas: &mut Canvas, game: &GameContext, slot: usize, card: Card) {
        let (color, lines) = (draw::player_color(self.color(slot)), Line::all(self.mode));
        let editing = self.cursors.iter().find_map(|cursor| match cursor.1 {
            Focus::Editing { slot: edited, line, .. } if edited == slot => Some(line),
            _ => None,
        });
        let (is_ready, floor) =
            (card.owner.is_some() && editing.is_none(), CARD.y - 22.0 - 34.0 * lines.len() as f32);
        panel(canvas, Vec2::splat(-3.0), CARD + 6.0, INK);
        panel(canvas, Vec2::ZERO, CARD, PANEL);
        panel(
            canvas,
            Vec2::splat(6.0),
            vec2(CARD.x - 12.0, floor),
            color.lerp(PANEL, if card.owner.is_some() { 0.3 } else { 0.62 }),
        );
        canvas.ellipse(vec2(130.0, floor - 12.0), vec2(70.0, 9.0), INK.with_w(0.3));
        let model = self
            .cast
            .model(card.fighter, ColorScheme { color: self.color(slot), costume: card.costume });
        match &model {
            Some(model) => model.draw_animated(
                canvas,
                if is_ready { well_known::VICTORY } else { well_known::IDLE },
                game.ticks,
                vec2(130.0, floor - 12.0),
                3.1,
                floor - 46.0,
            ),
            None => canvas.text(
                "?",
                vec2(132.0, floor - 45.0),
                TextStyle::centred(120.0, WHITE).bold_italic(),
            ),
        }
        canvas.text(
            &format!("P{}", slot + 1),
            vec2(18.0, 38.0),
            TextStyle::left(20.0, WHITE).bold_italic(),
        );
        let holder = card
            .owner
            .map_or(if self.mode == Mode::Versus { "CPU" } else { "Dummy" }.into(), |owner| {
                owner.to_string()
            });
        canvas.text(
            if is_ready { "Ready!" } else { &holder },
            vec2(CARD.x - 18.0, 32.0),
            TextStyle::right(13.0, if is_ready { GOLD } else { WHITE }),
        );

        for (index, line) in lines.iter().enumerate() {
            let (middle, is_at) =
                (vec2(140.0, floor + 30.0 + 34.0 * index as f32), editing == Some(index));
            let text = match line {
                Line::Fighter => game
                    .content
                    .fighters
                    .get(card.fighter)
                    .map_or("Random".into(), |fighter| fighter.title.clone()),
                Line::Colours => format!(
                    "{} colours",
                    model
                        .as_ref()
                        .and_then(|model| model
                            .costumes()
                            .nth(card.costume.into())
                            .map(passframe_session::text::title_case))
                        .unwrap_or("Usual".into())
                ),
                Line::Team => team_name(card.team),
                Line::Player => card.player_name(),
            };
            if is_at {
                canvas.slanted_box(middle, vec2(122.0, 8.0), 8.0, GOLD);
                canvas.slanted_box(middle, vec2(122.0, 8.0), 5.5, PANEL.lerp(GOLD, 0.2));
                [-1.0, 1.0].into_iter().for_each(|side| {
                    arrow(canvas, middle + Vec2::X * side * 112.0, Vec2::X * side, GOLD)
                });
            }
            let style = if index == 0 {
                TextStyle::centred(19.0, WHITE).bold_italic()
            } else {
                TextStyle::centred(13.0, if is_at { WHITE } else { PALE })
            };
            canvas.text(&text, middle + vec2(0.0, style.size / 2.0), style.max_width(190.0));
        }
    }

    fn draw_empty(&self, canvas: &mut Canvas, game: &GameContext, slot: usize) {
        panel(
            canvas,
            Vec2::ZERO,
            CARD,
            if self.pointer(|focus| focus == Focus::Over(slot)).is_some() {
                INK
            } else {
                INK.with_w(0.6)
            },
        );
        canvas.text(
            "Press to join",
            vec2(140.0, 160.0),
            TextStyle::centred(20.0, WHITE).bold_italic(),
        );
        let free = [0, 1]
            .map(Device::Keyboard)
            .into_iter()
            .filter(|&device| self.own_slot(device).is_none());
        let keys = free.filter_map(|device| {
            Some(format!(
                "{} on {}",
                game.settings.layout(device).switches(device, Control::Attack).first()?,
                device.to_string().to_lowercase()
            ))
        });
        let lines: Vec<_> = ["Start on a gamepad".into()].into_iter().chain(keys).collect();
        canvas.paragraph(
            &lines,
            vec2(140.0, 202.0),
            TextStyle::centred(13.0, PALE).max_width(250.0),
        );
        if self.pointer(|focus| focus == Focus::Over(slot)).is_some() {
            canvas.text(
                "or add a CPU",
                vec2(140.0, 300.0),
                TextStyle::centred(18.0, GOLD).bold_italic(),
            );
        }
    }
}
