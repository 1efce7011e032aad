//! The list of recorded matches.

use std::path::PathBuf;

use glam::vec2;
use passframe_render::{Canvas, TextStyle, WHITE};
use passframe_session::replay::{Replay, list_saved};

use super::menu::{Act, Column, Menu, Row};
use super::{Flow, GameContext, ReplayViewer, Screen, widgets};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

pub(super) struct Replays {
    files: Vec<PathBuf>,
    rows: Vec<Row>,
    menu: Menu,
}

impl Replays {
    pub(super) fn new(game: &GameContext) -> Replays {
        let files = list_saved(game.storage, &game.folders.replays);
        let rows = files
            .iter()
            .map(|file| Row::button(file.file_stem().unwrap_or_default().display()))
            .collect();
        Replays { files, rows, menu: Menu::default() }
    }
}

impl Screen for Replays {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        Ok(match self.menu.steer(game, &hands.presses, &self.rows) {
            Some(Act::Back) => Flow::Back,
            Some(_) => Flow::Open(Box::new(ReplayViewer::new(Replay::open(
                game.storage,
                &self.files[self.menu.at],
            )?)?)),
            None => Flow::Stay,
        })
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Replays");
        self.menu.draw(
            canvas,
            &self.rows,
            Column { corner: vec2(240.0, 100.0), row: vec2(800.0, 46.0), most: 11 },
        );
        if self.files.is_empty() {
            canvas.text(
                "Play a match, and it will be here.",
                vec2(640.0, 340.0),
                TextStyle::centred(24.0, WHITE),
            );
        }
        canvas.text(
            &format!("They are kept in {}", game.folders.replays.display()),
            vec2(640.0, 654.0),
            TextStyle::centred(13.0, WHITE).max_width(1180.0),
        );
        widgets::hints(
            canvas,
            game,
            &[(Cue::Up, "Move"), (Cue::Confirm, "Watch"), (Cue::Back, "Back")],
        );
    }
}
