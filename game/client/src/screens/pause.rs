//! The pause menu, with a player's controls and their fighter's moves.

use std::rc::Rc;

use glam::vec2;
use passframe_render::{Art, Canvas, ColorScheme, FighterPreview, TextStyle, WHITE};
use passframe_session::MatchSetup;

use super::menu::{Act, Column, Menu, Row};
use super::move_list::{MoveList, PAGES};
use super::options::OptionsMenu;
use super::seats::Seats;
use super::widgets::{self, ALARM};
use super::{Flow, GameContext};
use crate::input::InputFrame;

pub(super) struct Pause {
    lineup: MatchSetup,
    menu: Menu,
    /// Whose moves and controls are shown.
    port: usize,
    moves: MoveList,
    page: usize,
}

pub(super) enum Choice {
    Resume,
    /// Something was done to one of the screen's own rows.
    Own(usize, Act),
    Go(Flow),
}

/// The rows above the screen's own.
const FIRST: usize = 3;

impl Pause {
    pub(super) fn new(lineup: &MatchSetup, port: usize) -> Pause {
        Pause {
            lineup: lineup.clone(),
            menu: Menu::default(),
            port,
            moves: MoveList::of(lineup, port),
            page: 0,
        }
    }

    fn rows(&self, own: Vec<Row>) -> Vec<Row> {
        let first: [Row; FIRST] = [
            Row::button("Go on"),
            Row::dial("Moves", PAGES[self.page]),
            Row::dial("Fighter", self.lineup.fighter_title(self.port)),
        ];
        first.into_iter().chain(own).chain([Row::button("Options"), Row::button("Leave")]).collect()
    }

    pub(super) fn tick(
        &mut self,
        game: &mut GameContext,
        hands: &InputFrame,
        own: Vec<Row>,
    ) -> Choice {
        if hands.presses.iter().any(|press| press.pauses()) {
            return Choice::Resume;
        }
        let (count, rows) = (own.len(), self.rows(own));
        let Some(act) = self.menu.steer(game, &hands.presses, &rows) else {
            return Choice::Go(Flow::Stay);
        };
        match self.menu.at {
            _ if act == Act::Back => return Choice::Resume,
            0 => return Choice::Resume,
            1 => self.page = act.turned(self.page, PAGES.len()),
            2 => {
                self.port = act.turned(self.port, self.lineup.cpu_levels.len());
                self.moves = MoveList::of(&self.lineup, self.port);
            }
            at if at < FIRST + count => return Choice::Own(at - FIRST, act),
            at if at == FIRST + count => {
                return Choice::Go(Flow::Open(Box::new(OptionsMenu::default())));
            }
            _ => return Choice::Go(Flow::Back),
        }
        Choice::Go(Flow::Stay)
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        game: &GameContext,
        seats: &Seats,
        art: &Rc<Art>,
        own: Vec<Row>,
    ) {
        let (players, rows) = (&self.lineup.config().players, self.rows(own));
        canvas.begin_ui(0.8);
        canvas.text("Paused", vec2(50.0, 60.0), TextStyle::left(32.0, WHITE).bold_italic());
        if let Some(&port) = seats.unplugged.first() {
            let words = format!(
                "P{}'s gamepad is unplugged. Plug it in, or any other, to go on.",
                players[port].number + 1
            );
            canvas.text(&words, vec2(1230.0, 54.0), TextStyle::right(17.0, ALARM));
        }
        let height = if rows.len() > 9 { 38.0 } else { 48.0 };
        self.menu.draw(
            canvas,
            &rows,
            Column { corner: vec2(40.0, 88.0), row: vec2(400.0, height), most: 15 },
        );
        let player = &players[self.port];
        self.moves.draw(
            canvas,
            &FighterPreview {
                program: self.lineup.program(),
                art,
                kind: player.fighter,
                scheme: ColorScheme::of_player(player),
            },
            self.page,
            game.ticks,
        );
        let port = [self.port]
            .into_iter()
            .chain(0..players.len())
            .find_map(|port| Some((&players[port], seats.device(port)?)));
        port.into_iter().for_each(|(player, device)| {
            widgets::controls(canvas, game, 690.0, device, player.number, player.color())
        });
    }
}
