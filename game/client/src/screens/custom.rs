//! What is in the content folder, and why any of it cannot be used.

use glam::vec2;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};
use passframe_session::text::pluralize;

use super::menu::{Act, Column, Menu, Row};
use super::widgets::{self, ALARM, PALE, panel};
use super::{Flow, GameContext, Screen};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

/// Lines of diagnostics that fit.
const LINES: usize = 18;

#[derive(Default)]
pub(super) struct CustomContent {
    menu: Menu,
}

fn rows(game: &GameContext) -> Vec<Row> {
    let items = game.content.custom_items.iter().map(|custom| {
        format!("{}{}", custom.relative_path, if custom.status.is_err() { " (broken)" } else { "" })
    });
    ["Look again".into()].into_iter().chain(items).map(Row::button).collect()
}

impl Screen for CustomContent {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        match self.menu.steer(game, &hands.presses, &rows(game)) {
            Some(Act::Back) => return Ok(Flow::Back),
            Some(_) => {
                game.scan_content();
                self.menu.at = self.menu.at.min(game.content.custom_items.len());
            }
            None => {}
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Custom content");
        self.menu.draw(
            canvas,
            &rows(game),
            Column { corner: vec2(40.0, 96.0), row: vec2(420.0, 42.0), most: 13 },
        );
        panel(canvas, vec2(484.0, 98.0), vec2(756.0, 552.0), INK.with_w(0.88));
        let advice = || {
            let folder = game.folders.content.display().to_string();
            vec!["Put movesets (a folder or a .moves file), packages (.pfpack) and stages or levels (.tmx) in this folder, and they appear in the menus:".into(), folder, "To start a fighter of your own, run: passframe new".into()]
        };
        let (heading, color, texts) =
            match self.menu.at.checked_sub(1).map(|place| &game.content.custom_items[place].status)
            {
                None => ("Add your own".into(), GOLD, advice()),
                Some(Ok(added)) => (added.clone(), GOLD, vec!["It is ready to pick.".into()]),
                Some(Err(errors)) => (pluralize(errors.len(), "error"), ALARM, errors.clone()),
            };
        canvas.text(
            &heading,
            vec2(512.0, 142.0),
            TextStyle::left(21.0, color).bold_italic().max_width(700.0),
        );
        let style = TextStyle::left(13.0, WHITE).max_width(700.0);
        let mut lines: Vec<_> = texts
            .iter()
            .take(LINES)
            .flat_map(|text| canvas.wrap_text(text, style, 6).into_iter().chain([String::new()]))
            .collect();
        if lines.len() > LINES + 1 {
            lines.truncate(LINES);
            canvas.text(
                "For the rest, run: passframe check",
                vec2(512.0, 626.0),
                TextStyle::left(13.0, PALE),
            );
        }
        canvas.paragraph(&lines, vec2(512.0, 184.0), style);
        widgets::hints(
            canvas,
            game,
            &[(Cue::Up, "Move"), (Cue::Confirm, "Look again"), (Cue::Back, "Back")],
        );
    }
}
