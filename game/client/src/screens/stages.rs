//! Choosing the stage and the rules.

use glam::{Vec2, vec2};
use passframe_render as draw;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::Rect;
use passframe_session::MatchSetup;

use super::menu::{Act, Column, Menu, Row};
use super::select::{Card, Mode, entrants};
use super::widgets::{self, PANEL, panel};
use super::{Flow, GameContext, MatchScreen, Screen, TrainingScreen, house_rules};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

/// Small pictures under the large one.
const THUMBNAILS: usize = 5;

pub(super) struct Stages {
    mode: Mode,
    cards: Vec<Option<Card>>,
    menu: Menu,
}

impl Stages {
    pub(super) fn new(mode: Mode, cards: Vec<Option<Card>>) -> Stages {
        Stages { mode, cards, menu: Menu::default() }
    }

    fn rows(&self, game: &GameContext) -> Vec<Row> {
        let (rules, title) = (
            game.settings.rules,
            game.content.stages.get(game.arena).map_or("Random", |arena| &arena.title),
        );
        let rules = [house_rules::stocks_row(rules), house_rules::time_row(rules)];
        [Row::dial("Stage", title)]
            .into_iter()
            .chain(rules.into_iter().filter(|_| self.mode == Mode::Versus))
            .collect()
    }

    fn begin(&self, game: &mut GameContext) -> Result<Box<dyn Screen>> {
        let (arenas, (entrants, seats)) = (&game.content.stages, entrants(game, &self.cards));
        let roomy: Vec<_> = arenas
            .iter()
            .filter(|arena| arena.stage.spawn_points.len() >= entrants.len())
            .collect();
        let arena = arenas.get(game.arena).or(fastrand::choice(roomy)).unwrap_or(&arenas[0]);
        let rules = game.settings.rules.to_rules();
        Ok(match self.mode {
            Mode::Versus => Box::new(MatchScreen::new(
                MatchSetup::new(&entrants, arena, rules, fastrand::u64(..))?,
                seats,
            )?),
            _ => Box::new(TrainingScreen::new(entrants, arena, rules, seats)?),
        })
    }
}

impl Screen for Stages {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        let Some(act) = self.menu.steer(game, &hands.presses, &self.rows(game)) else {
            return Ok(Flow::Stay);
        };
        let rules = &mut game.settings.rules;
        match (act, self.menu.at) {
            (Act::Back, _) => return Ok(Flow::Back),
            (Act::Choose, _) => return self.begin(game).map(Flow::Replace),
            (_, 0) => game.arena = act.turned(game.arena, game.content.stages.len() + 1),
            (_, 1) => house_rules::turn_stocks(rules, act),
            _ => house_rules::turn_time(rules, act),
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Choose a stage");
        let arenas = &game.content.stages;
        let picture = |canvas: &mut Canvas, place: usize, min: Vec2, size: Vec2, edge| {
            canvas.rectangle(min, min + size, 5.0, edge);
            match arenas.get(place) {
                Some(arena) => {
                    draw::draw_stage_preview(canvas, &arena.stage, Rect { min, max: min + size })
                }
                None => {
                    canvas.rectangle(min, min + size, 0.0, PANEL);
                    canvas.text(
                        "?",
                        min + size * vec2(0.48, 0.72),
                        TextStyle::centred(size.y * 0.45, WHITE).bold_italic(),
                    );
                }
            }
        };
        picture(canvas, game.arena, vec2(56.0, 104.0), vec2(720.0, 405.0), INK);
        let first = game
            .arena
            .saturating_sub(THUMBNAILS / 2)
            .min((arenas.len() + 1).saturating_sub(THUMBNAILS));
        for place in (first..=arenas.len()).take(THUMBNAILS) {
            let corner = vec2(56.0 + 148.0 * (place - first) as f32, 540.0);
            picture(
                canvas,
                place,
                corner,
                vec2(128.0, 72.0),
                if place == game.arena { GOLD } else { INK },
            );
            canvas.text(
                arenas.get(place).map_or("Random", |arena| &arena.title),
                corner + vec2(64.0, 98.0),
                TextStyle::centred(13.0, WHITE).max_width(136.0),
            );
        }
        self.menu.draw(
            canvas,
            &self.rows(game),
            Column { corner: vec2(810.0, 98.0), row: vec2(430.0, 54.0), most: 3 },
        );
        if self.mode == Mode::Versus {
            let goal = match (game.settings.rules.stocks, game.settings.rules.minutes) {
                (0, _) => "A knockout scores a point and a fall loses one. The most points win.",
                (_, 0) => "Knock the others off the stage. The last one with a stock left wins.",
                _ => "The last one with a stock left wins, or whoever has most when time is up.",
            };
            let style = TextStyle::left(14.0, WHITE).max_width(370.0);
            let lines = canvas.wrap_text(&format!("{goal} A tie goes to sudden death."), style, 4);
            panel(
                canvas,
                vec2(812.0, 280.0),
                vec2(426.0, 36.0 + 24.0 * lines.len() as f32),
                INK.with_w(0.7),
            );
            canvas.paragraph(&lines, vec2(838.0, 316.0), style);
        }
        widgets::hints(
            canvas,
            game,
            &[(Cue::Left, "Change"), (Cue::Confirm, "Fight!"), (Cue::Back, "Back")],
        );
    }
}
