//! The pause menu, which also shows a player's controls and their fighter's moves.
//!
//! A port is a player's index in the match. Coordinates are in UI space, which is 1280 by 720 with
//! y down.

mod move_list;

use std::rc::Rc;

use glam::vec2;
use move_list::MoveList;
use passframe_render::{Art, Canvas, ColorScheme, FighterPreview, TextStyle};
use passframe_session::MatchSetup;

use super::options::OptionsScreen;
use crate::context::GameContext;
use crate::input::InputFrame;
use crate::match_view::PortInputs;
use crate::ui::hints::draw_player_controls;
use crate::ui::widgets::{ALERT, draw_heading};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Transition};

/// The y of the bar that shows a player's controls.
const CONTROLS_Y: f32 = 690.0;
/// A menu with more rows than this is drawn with shorter rows, so that it fits.
const MAX_TALL_ROWS: usize = 9;

/// The menu over a paused match. The paused screen owns it, and adds rows of its own in the middle.
pub(super) struct PauseMenu {
    setup: MatchSetup,
    menu: Menu,
    /// The port whose moves and controls are shown.
    port: usize,
    move_list: MoveList,
}

/// What the paused screen should do after a tick of its pause menu.
pub(super) enum PauseAction {
    None,
    Resume,
    /// The player acted on one of the screen's own rows, which has this index among them.
    ScreenRow(usize, MenuAction),
    Transition(Transition),
}

#[derive(Clone, Copy)]
enum Item {
    Resume,
    MovePage,
    Fighter,
    ScreenRow(usize),
    Options,
    Quit,
}

impl PauseMenu {
    pub(super) fn new(setup: &MatchSetup, port: usize) -> PauseMenu {
        PauseMenu {
            setup: setup.clone(),
            menu: Menu::default(),
            port,
            move_list: MoveList::new(setup, port),
        }
    }

    /// Lists the menu's items, and in the same order their rows.
    fn items_and_rows(&self, screen_rows: Vec<Row>) -> (Vec<Item>, Vec<Row>) {
        let mut entries = vec![
            (Item::Resume, Row::button("Resume")),
            (Item::MovePage, Row::selector("Move list", self.move_list.page_title())),
            (Item::Fighter, Row::selector("Fighter", self.setup.fighter_title(self.port))),
        ];
        for (index, row) in screen_rows.into_iter().enumerate() {
            entries.push((Item::ScreenRow(index), row));
        }
        entries.push((Item::Options, Row::button("Options")));
        entries.push((Item::Quit, Row::button("Quit match")));
        entries.into_iter().unzip()
    }

    pub(super) fn tick(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
        screen_rows: Vec<Row>,
    ) -> PauseAction {
        if input.is_pause_pressed() {
            return PauseAction::Resume;
        }
        let (items, rows) = self.items_and_rows(screen_rows);
        let action = match self.menu.handle_input(context, &input.presses, &rows) {
            None => return PauseAction::None,
            Some(MenuAction::Back) => return PauseAction::Resume,
            Some(action) => action,
        };
        match items[self.menu.cursor] {
            Item::Resume => PauseAction::Resume,
            Item::MovePage => {
                let list = &mut self.move_list;
                list.page_index = action.step().cycle_index(list.page_index, list.page_count());
                PauseAction::None
            }
            Item::Fighter => {
                self.port = action.step().cycle_index(self.port, self.setup.config().players.len());
                self.move_list = MoveList::new(&self.setup, self.port);
                PauseAction::None
            }
            Item::ScreenRow(index) => PauseAction::ScreenRow(index, action),
            Item::Options => PauseAction::Transition(Transition::push(OptionsScreen::default())),
            Item::Quit => PauseAction::Transition(Transition::Pop),
        }
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        ports: &PortInputs,
        art: &Rc<Art>,
        screen_rows: Vec<Row>,
    ) {
        let players = &self.setup.config().players;
        canvas.dim_window(0.8);
        canvas.begin_ui();
        draw_heading(canvas, "Paused");
        if let Some(port) = ports.first_unplugged_port() {
            let number = players[port].number + 1;
            let warning =
                format!("P{number}'s gamepad is disconnected. Connect any gamepad to resume.");
            canvas.text(&warning, vec2(1230.0, 54.0), TextStyle::right(17.0, ALERT));
        }

        let (_, rows) = self.items_and_rows(screen_rows);
        let row_height = if rows.len() > MAX_TALL_ROWS { 34.0 } else { 48.0 };
        let layout = MenuLayout {
            top_left: vec2(40.0, 88.0),
            row_size: vec2(400.0, row_height),
            visible_rows: 17,
        };
        self.menu.draw(canvas, &rows, layout);

        let player = &players[self.port];
        let preview = FighterPreview {
            program: self.setup.program(),
            art,
            kind: player.fighter,
            scheme: ColorScheme::of_player(player),
        };
        self.move_list.draw(canvas, preview, context.ticks);

        // A CPU has no controls, so the first person's are shown with its moves.
        for port in std::iter::once(self.port).chain(0..players.len()) {
            if let Some(device) = ports.active_device(port) {
                draw_player_controls(canvas, context, CONTROLS_Y, device, &players[port]);
                break;
            }
        }
    }
}
