//! The screen that lists the saved replays.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::path::PathBuf;

use glam::vec2;
use passframe_render::{Canvas, TextStyle, WHITE};
use passframe_session::replay::{Replay, list_saved};

use super::replay_viewer::ReplayViewer;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::begin_menu_screen;
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(240.0, 100.0), row_size: vec2(800.0, 46.0), visible_rows: 11 };

pub(super) struct ReplayListScreen {
    paths: Vec<PathBuf>,
    /// A row for each path.
    rows: Vec<Row>,
    menu: Menu,
}

impl ReplayListScreen {
    pub(super) fn new(context: &GameContext) -> ReplayListScreen {
        let paths = list_saved(context.storage, &context.folders.replays);
        let rows = paths
            .iter()
            .map(|path| Row::button(path.file_stem().unwrap_or_default().display()))
            .collect();
        ReplayListScreen { paths, rows, menu: Menu::default() }
    }
}

impl Screen for ReplayListScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        Ok(match self.menu.handle_input(context, &input.presses, &self.rows) {
            None => Transition::Stay,
            Some(MenuAction::Back) => Transition::Pop,
            Some(_) => {
                let replay = Replay::open(context.storage, &self.paths[self.menu.cursor])?;
                Transition::push(ReplayViewer::new(replay)?)
            }
        })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Replays");
        self.menu.draw(canvas, &self.rows, MENU_LAYOUT);
        if self.paths.is_empty() {
            let style = TextStyle::centred(24.0, WHITE);
            canvas.text("No replays yet. Every match is saved here.", vec2(640.0, 340.0), style);
        }
        let location = if context.is_page() {
            "To add or download replays, open Files at the top of the page".into()
        } else {
            format!("Replay folder: {}", context.folders.replays.display())
        };
        canvas.text(
            &location,
            vec2(640.0, 654.0),
            TextStyle::centred(13.0, WHITE).max_width(1180.0),
        );
        let hints =
            [(UiCommand::Up, "Navigate"), (UiCommand::Confirm, "Watch"), (UiCommand::Back, "Back")];
        draw_hints(canvas, context, &hints);
    }
}
