//! The results of a match: who won, and each player's statistics.

use std::rc::Rc;

use glam::{Vec2, vec2};
use passframe_audio::RESULTS_MUSIC;
use passframe_render::{
    Art, Canvas, ColorScheme, FighterPreview, GOLD, INK, TextStyle, WHITE, WithAlpha,
    draw_backdrop, player_color,
};
use passframe_runtime::well_known;
use passframe_session::{MatchSession, MatchSetup, winner};

use super::match_screen::MatchScreen;
use super::modes::{ModeUi, ResultsUi};
use super::replay_viewer::ReplayViewer;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{MUTED, PANEL, draw_panel, format_time};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

/// How long the menu ignores input at first, since players may still be mashing buttons.
const INPUT_LOCK_TICKS: u32 = 45;
/// How long the headline and the columns take to slide in.
const SLIDE_IN_TICKS: f32 = 14.0;

const REMATCH_ROW: usize = 0;
const REPLAY_ROW: usize = 1;
const EXIT_ROW: usize = 2;

/// The screen after a local match.
pub(super) struct ResultsScreen {
    view: ResultsView,
    /// The devices that controlled each port, for a rematch.
    port_devices: Vec<Vec<Device>>,
}

impl ResultsScreen {
    pub(super) fn new(mut view: ResultsView, port_devices: Vec<Vec<Device>>) -> ResultsScreen {
        if (view.ui().starts_on_exit)(view.setup()) {
            view.menu.cursor = EXIT_ROW;
        }
        ResultsScreen { view, port_devices }
    }

    fn rows(&self, context: &GameContext) -> [Row; 3] {
        let ui = self.view.ui();
        // A match that was started from the command line has no menus to go back to.
        let exit_label = if context.content.fighters.is_empty() { "Quit" } else { ui.exit_label };
        [Row::button(ui.rematch_label), Row::button("Watch replay"), Row::button(exit_label)]
    }
}

impl Screen for ResultsScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let rows = self.rows(context);
        let Some(action) = self.view.tick(context, input, &rows) else {
            return Ok(Transition::Stay);
        };
        Ok(match (action, self.view.selected_row()) {
            (MenuAction::Confirm, REMATCH_ROW) => Transition::replace(MatchScreen::rematch(
                self.view.setup(),
                self.port_devices.clone(),
            )?),
            (MenuAction::Confirm, REPLAY_ROW) => {
                Transition::push(ReplayViewer::new(self.view.session.replay.clone())?)
            }
            (_, EXIT_ROW) => Transition::Pop,
            // Going back from another row only selects the exit row.
            _ => {
                self.view.menu.cursor = EXIT_ROW;
                Transition::Stay
            }
        })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        self.view.draw(canvas, context, &self.rows(context));
    }
}

/// A match's results, above a menu whose rows the caller gives. Local and online matches share it.
pub(super) struct ResultsView {
    session: MatchSession,
    art: Rc<Art>,
    /// The title of a fighter that this match has unlocked.
    unlocked_fighter: Option<String>,
    menu: Menu,
    age_ticks: u32,
}

impl ResultsView {
    pub(super) fn new(
        session: MatchSession,
        art: Rc<Art>,
        unlocked_fighter: Option<String>,
    ) -> ResultsView {
        ResultsView { session, art, unlocked_fighter, menu: Menu::default(), age_ticks: 0 }
    }

    /// Runs one tick, and returns what the player did to the selected row.
    pub(super) fn tick(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
        rows: &[Row],
    ) -> Option<MenuAction> {
        context.play_music(RESULTS_MUSIC);
        self.age_ticks = self.age_ticks.saturating_add(1);
        // An online match has fewer rows once its lobby has closed.
        self.menu.cursor = self.menu.cursor.min(rows.len() - 1);
        if self.age_ticks <= INPUT_LOCK_TICKS {
            return None;
        }
        self.menu.handle_input(context, &input.presses, rows)
    }

    pub(super) fn selected_row(&self) -> usize {
        self.menu.cursor
    }

    fn setup(&self) -> &MatchSetup {
        &self.session.replay.setup
    }

    fn ui(&self) -> &'static ResultsUi {
        &ModeUi::of(self.session.view().mode()).results
    }

    fn preview(&self, port: usize) -> FighterPreview<'_> {
        let player = &self.setup().config().players[port];
        FighterPreview {
            program: self.setup().program(),
            art: &self.art,
            kind: player.fighter,
            scheme: ColorScheme::of_player(player),
        }
    }

    /// Draws a column for each player at the right, best first, and the winners above the menu at
    /// the left.
    pub(super) fn draw(&self, canvas: &mut Canvas, context: &GameContext, rows: &[Row]) {
        let config = self.setup().config();
        draw_backdrop(canvas, &config.stage.scenery.backdrop, vec2(0.0, 40.0), context.ticks);
        canvas.dim_window(0.4);
        canvas.begin_ui();
        let slide_offset = 900.0 * (1.0 - self.age_ticks as f32 / SLIDE_IN_TICKS).max(0.0).powi(2);
        self.draw_header(canvas, slide_offset);

        let mut ports: Vec<_> = (0..config.players.len()).collect();
        ports.sort_by_key(|&port| self.session.rank(port));
        let column_pitch = (800.0 / ports.len() as f32).min(280.0);
        let columns_left = 1254.0 - column_pitch * ports.len() as f32;
        let podium_x = columns_left / 2.0;
        self.draw_winners(canvas, vec2(podium_x, 470.0));
        for (index, port) in ports.into_iter().enumerate() {
            let top_left = vec2(columns_left + column_pitch * index as f32 + slide_offset, 142.0);
            canvas.with_origin(top_left, 1.0, |canvas| {
                self.draw_column(canvas, port, column_pitch - 16.0)
            });
        }

        let layout = MenuLayout {
            top_left: vec2(podium_x - 180.0, 504.0),
            row_size: vec2(360.0, 51.0),
            visible_rows: 3,
        };
        self.menu.draw(canvas, rows, layout);
        draw_hints(canvas, context, &[(UiCommand::Up, "Navigate"), (UiCommand::Confirm, "Select")]);
    }

    /// Draws the headline, the stage's title and the match's length.
    fn draw_header(&self, canvas: &mut Canvas, slide_offset: f32) {
        let headline = match &self.unlocked_fighter {
            Some(title) => format!("{title} unlocked!"),
            None => (self.ui().headline)(&self.session),
        };
        let style = TextStyle::left(58.0, GOLD).bold_italic().max_width(900.0);
        canvas.text(&headline, vec2(50.0 - slide_offset, 98.0), style);

        let setup = self.setup();
        let ticks = self.session.duration_ticks().saturating_sub(setup.config().rules.countdown);
        let summary = format!("{}, {}", setup.stage_title, format_time(ticks));
        canvas.text(&summary, vec2(1236.0, 120.0), TextStyle::right(15.0, WHITE).max_width(260.0));
    }

    /// Draws the fighters who ranked first, side by side. After a draw they stand idle.
    fn draw_winners(&self, canvas: &mut Canvas, centre: Vec2) {
        let ports = 0..self.setup().config().players.len();
        let winners: Vec<_> = ports.filter(|&port| self.session.rank(port) == 1).collect();
        let is_victory = winner(self.session.view().world).is_some();
        let subaction = if is_victory { well_known::VICTORY } else { well_known::IDLE };
        let scale = if winners.len() > 1 { 3.4 } else { 4.6 };
        canvas.ellipse(centre, vec2(150.0, 14.0), INK.with_alpha(0.45));
        // The first winner is drawn last, and so in front.
        for (index, &port) in winners.iter().enumerate().rev() {
            let offset = 130.0 * (index as f32 - (winners.len() - 1) as f32 / 2.0);
            let feet = centre + vec2(offset, 0.0);
            self.preview(port).draw_animated(canvas, subaction, self.age_ticks, feet, scale, 280.0);
        }
    }

    /// Draws one player's portrait, name and statistics.
    fn draw_column(&self, canvas: &mut Canvas, port: usize, width: f32) {
        let setup = self.setup();
        let rank = self.session.rank(port);
        let color = player_color(setup.config().players[port].color());
        let border_color = if rank == 1 { GOLD } else { INK };
        draw_panel(canvas, Vec2::splat(-3.0), vec2(width + 6.0, 516.0), border_color);
        draw_panel(canvas, Vec2::ZERO, vec2(width, 510.0), PANEL);
        draw_panel(canvas, Vec2::splat(6.0), vec2(width - 12.0, 130.0), color.lerp(PANEL, 0.3));
        self.preview(port).draw_portrait(canvas, vec2(width / 2.0 + 22.0, 72.0), 104.0);
        if self.ui().shows_ranks {
            let style = TextStyle::left(36.0, if rank == 1 { GOLD } else { WHITE }).bold_italic();
            canvas.text(&rank.to_string(), vec2(18.0, 56.0), style);
        }
        let title_style = TextStyle::centred(20.0, WHITE).bold_italic().max_width(width - 24.0);
        canvas.text(setup.fighter_title(port), vec2(width / 2.0, 172.0), title_style);
        canvas.text(
            &setup.player_name(port),
            vec2(width / 2.0, 197.0),
            TextStyle::centred(12.0, MUTED),
        );

        let label_style = TextStyle::left(12.0, MUTED).max_width(width - 62.0);
        let value_style = TextStyle::right(17.0, WHITE).max_width(90.0);
        let mut y = 250.0;
        for statistic in (self.ui().statistics)(&self.session, port) {
            canvas.line(
                vec2(14.0, y - 30.0),
                vec2(width - 14.0, y - 30.0),
                0.7,
                WHITE.with_alpha(0.12),
            );
            canvas.text(statistic.label, vec2(16.0, y - 2.0), label_style);
            canvas.text(&statistic.value, vec2(width - 16.0, y), value_style);
            y += 45.0;
        }
    }
}
