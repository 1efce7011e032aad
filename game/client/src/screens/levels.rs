//! Choosing a level of the adventure, and keeping count of those that are finished.

use glam::vec2;
use passframe_audio::MenuSound;
use passframe_render as draw;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::Rect;
use passframe_session::profile::LevelRecord;
use passframe_session::{MatchOptions, MatchSession, MatchSetup};

use super::menu::{Act, Column, Menu, Row};
use super::select::{Card, entrants};
use super::widgets::{self, PALE, panel};
use super::{Flow, GameContext, MatchScreen, Screen};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

pub(super) struct Levels {
    cards: Vec<Option<Card>>,
    menu: Menu,
    /// How many of the adventure's were finished when it last looked.
    finished: usize,
}

fn finished(game: &GameContext) -> usize {
    passframe_stages::levels().take_while(|name| game.profile.level_record(name).is_some()).count()
}

/// The adventure's open one after another. Any other is open from the start.
fn is_locked(game: &GameContext, place: usize) -> bool {
    (finished(game) + 1..passframe_stages::levels().count()).contains(&place)
}

/// Notes that a level has been finished, and gives the name of any fighter whom that unlocks.
pub(super) fn note_finish(
    game: &mut GameContext,
    level: &str,
    bout: &MatchSession,
) -> Option<String> {
    let progress = bout.view().world.progress();
    let mut saved = game.profile.record_finish(
        level,
        LevelRecord {
            ticks: bout.duration_ticks(),
            gems: progress.gems,
            secrets: progress.secrets_found.count_ones(),
        },
    );
    let prize = game.prize.take_if(|_| {
        passframe_stages::levels().all(|name| game.profile.level_record(name).is_some())
    });
    let title = prize.map(|fighter| {
        saved = saved.clone().and(game.profile.unlock(&fighter.name));
        game.content.fighters.push(fighter.clone());
        fighter.title
    });
    saved.unwrap_or_else(|why| game.notify(why));
    title
}

impl Levels {
    pub(super) fn new(cards: Vec<Option<Card>>) -> Levels {
        Levels { cards, menu: Menu::default(), finished: 0 }
    }

    fn rows(game: &GameContext) -> Vec<Row> {
        let levels = game.content.levels.iter().enumerate();
        levels
            .map(|(place, level)| {
                Row::button(format!(
                    "{}{}",
                    level.title,
                    if is_locked(game, place) { " (locked)" } else { "" }
                ))
            })
            .collect()
    }
}

impl Screen for Levels {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        if std::mem::replace(&mut self.finished, finished(game)) != self.finished {
            self.menu.at = self.finished.min(passframe_stages::levels().count() - 1);
        }
        match self.menu.steer(game, &hands.presses, &Levels::rows(game)) {
            Some(Act::Back) => return Ok(Flow::Back),
            Some(_) if is_locked(game, self.menu.at) => game.blip(MenuSound::Back),
            Some(_) => {
                let (level, (entrants, seats)) =
                    (&game.content.levels[self.menu.at], entrants(game, &self.cards));
                let mut lineup = MatchSetup::new(
                    &entrants,
                    level,
                    MatchOptions { minutes: 0, ..game.settings.rules }.to_rules(),
                    fastrand::u64(..),
                )?;
                lineup.profile_key = Some(level.name.clone());
                return Ok(Flow::Open(Box::new(MatchScreen::new(lineup, seats)?)));
            }
            None => {}
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Choose a level");
        self.menu.draw(
            canvas,
            &Levels::rows(game),
            Column { corner: vec2(40.0, 98.0), row: vec2(440.0, 58.0), most: 9 },
        );
        let Some(level) = game.content.levels.get(self.menu.at) else { return };
        let area = Rect { min: vec2(516.0, 104.0), max: vec2(1236.0, 509.0) };
        canvas.rectangle(area.min, area.max, 5.0, INK);
        draw::draw_stage_preview(canvas, &level.stage, area);
        panel(canvas, vec2(511.0, 530.0), vec2(730.0, 110.0), INK.with_w(0.85));
        let secrets = level.stage.level.as_ref().map_or(0, |plan| plan.secrets.len());
        let words = match game.profile.level_record(&level.name) {
            Some(record) => {
                let figures = [
                    ("Best time", widgets::clock(record.ticks)),
                    ("Most gems", record.gems.to_string()),
                    ("Secrets", format!("{} of {secrets}", record.secrets)),
                ];
                for (x, (label, figure)) in [650.0, 876.0, 1102.0].into_iter().zip(figures) {
                    canvas.text(label, vec2(x, 568.0), TextStyle::centred(14.0, PALE));
                    canvas.text(
                        &figure,
                        vec2(x, 616.0),
                        TextStyle::centred(28.0, GOLD).bold_italic(),
                    );
                }
                ""
            }
            None if is_locked(game, self.menu.at) => {
                canvas.gradient(area.min, area.max, [INK.with_w(0.7); 2]);
                "Finish the level before it to open this one"
            }
            None if game.prize.is_some() && self.menu.at < passframe_stages::levels().count() => {
                "Finish all three levels to win a new fighter"
            }
            None => "Not finished yet",
        };
        canvas.text(words, vec2(876.0, 594.0), TextStyle::centred(18.0, WHITE));
        widgets::hints(
            canvas,
            game,
            &[(Cue::Up, "Move"), (Cue::Confirm, "Set out"), (Cue::Back, "Back")],
        );
    }
}
