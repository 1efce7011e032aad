//! The results of a match: who won, and each player's statistics.
//!
//! A port is a player's index in the match. Coordinates are in UI space, which is 1280 by 720 with
//! y down. Inside a player's column, they are relative to its top left corner.

use std::rc::Rc;

use glam::{Vec2, vec2};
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

/// How far from their places they start to slide.
const SLIDE_IN_DISTANCE: f32 = 900.0;
/// The point on the stage from which the backdrop is seen, in art pixels.
const BACKDROP_VIEWPOINT: Vec2 = vec2(0.0, 40.0);

// The columns share a width, and end at the right of the screen. A pitch is the distance from one
// thing to the next, and so includes the gap between them.
const COLUMNS_WIDTH: f32 = 800.0;
const COLUMNS_RIGHT: f32 = 1254.0;
const COLUMNS_TOP: f32 = 142.0;
const MAX_COLUMN_PITCH: f32 = 280.0;
const COLUMN_GAP: f32 = 16.0;
const COLUMN_HEIGHT: f32 = 510.0;
const COLUMN_BORDER: f32 = 3.0;
const PORTRAIT_SIDE: f32 = 104.0;
const FIRST_STATISTIC_BASELINE: f32 = 250.0;
const STATISTIC_PITCH: f32 = 45.0;

// The winners and the menu are centred in the space to the left of the columns.
const WINNERS_FEET_Y: f32 = 470.0;
const WINNER_PITCH: f32 = 130.0;
/// A winner who would be taller or wider than this is drawn smaller.
const MAX_WINNER_SIZE: f32 = 280.0;
const MENU_TOP: f32 = 504.0;
const MENU_ROW_SIZE: Vec2 = vec2(360.0, 51.0);

/// The rank that the winner and the winner's allies share.
const TOP_RANK: usize = 1;

const REMATCH_ROW: usize = 0;
const REPLAY_ROW: usize = 1;
const EXIT_ROW: usize = 2;

/// The screen after a local match.
pub(super) struct ResultsScreen {
    results: ResultsView,
    /// The devices that controlled each port, for a rematch.
    port_devices: Vec<Vec<Device>>,
}

impl ResultsScreen {
    pub(super) fn new(mut results: ResultsView, port_devices: Vec<Vec<Device>>) -> ResultsScreen {
        if (results.ui().cursor_starts_on_exit_row)(results.setup()) {
            results.menu.cursor = EXIT_ROW;
        }
        ResultsScreen { results, port_devices }
    }

    fn rows(&self, context: &GameContext) -> [Row; 3] {
        let ui = self.results.ui();
        // A match that was started from the command line has no menus to go back to, and so no
        // content has been scanned for them.
        let exit_label = if context.content.fighters.is_empty() { "Quit" } else { ui.exit_label };
        [Row::button(ui.rematch_label), Row::button("Watch replay"), Row::button(exit_label)]
    }
}

impl Screen for ResultsScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let rows = self.rows(context);
        let Some(action) = self.results.tick(context, input, &rows) else {
            return Ok(Transition::Stay);
        };
        Ok(match (action, self.results.selected_row()) {
            (MenuAction::Confirm, REMATCH_ROW) => Transition::replace(MatchScreen::rematch(
                self.results.setup(),
                self.port_devices.clone(),
            )?),
            (MenuAction::Confirm, REPLAY_ROW) => {
                Transition::push(ReplayViewer::new(self.results.session.replay.clone())?)
            }
            (_, EXIT_ROW) => Transition::Pop,
            // Going back from another row only selects the exit row.
            _ => {
                self.results.menu.cursor = EXIT_ROW;
                Transition::Stay
            }
        })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        self.results.draw(canvas, context, &self.rows(context));
    }
}

/// A match's results, above a menu whose rows the caller gives. Local and online matches share it.
pub(super) struct ResultsView {
    session: MatchSession,
    art: Rc<Art>,
    /// The title of a fighter that this match has unlocked.
    unlocked_fighter: Option<String>,
    menu: Menu,
    /// The ticks since the results appeared.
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
        self.play_music(context);
        self.age_ticks = self.age_ticks.saturating_add(1);
        // An online match has fewer rows once its lobby has closed.
        self.menu.cursor = self.menu.cursor.min(rows.len() - 1);
        if self.age_ticks <= INPUT_LOCK_TICKS {
            return None;
        }
        self.menu.handle_input(context, &input.presses, rows)
    }

    /// Plays the winner's victory theme, if it has one, and then the usual music.
    fn play_music(&self, context: &mut GameContext) {
        let Some(mixer) = &mut context.mixer else { return };
        if self.age_ticks == 0
            && let Some(port) = winner(self.session.view().world)
        {
            let fighter = self.setup().config().players[port].fighter;
            mixer.play_victory_theme(self.setup().program().unit_index(fighter));
        }
        mixer.play_results_music();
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
        draw_backdrop(canvas, &config.stage.scenery.backdrop, BACKDROP_VIEWPOINT, context.ticks);
        canvas.dim_window(0.4);
        canvas.begin_ui();
        // Squaring the fraction that remains makes the slide slow down as it ends.
        let slide_remaining = (1.0 - self.age_ticks as f32 / SLIDE_IN_TICKS).max(0.0);
        let slide_offset = SLIDE_IN_DISTANCE * slide_remaining.powi(2);
        self.draw_header(canvas, slide_offset);

        let mut ports: Vec<_> = (0..config.players.len()).collect();
        ports.sort_by_key(|&port| self.session.rank(port));
        let column_pitch = (COLUMNS_WIDTH / ports.len() as f32).min(MAX_COLUMN_PITCH);
        let columns_left = COLUMNS_RIGHT - column_pitch * ports.len() as f32;
        let podium_x = columns_left / 2.0;
        self.draw_winners(canvas, vec2(podium_x, WINNERS_FEET_Y));
        for (index, port) in ports.into_iter().enumerate() {
            let top_left =
                vec2(columns_left + column_pitch * index as f32 + slide_offset, COLUMNS_TOP);
            canvas.with_offset(top_left, |canvas| {
                self.draw_column(canvas, port, column_pitch - COLUMN_GAP)
            });
        }

        let layout = MenuLayout {
            top_left: vec2(podium_x - MENU_ROW_SIZE.x / 2.0, MENU_TOP),
            row_size: MENU_ROW_SIZE,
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
        let winners: Vec<_> = ports.filter(|&port| self.session.rank(port) == TOP_RANK).collect();
        let is_victory = winner(self.session.view().world).is_some();
        // The subaction names the animation to play.
        let subaction = if is_victory { well_known::VICTORY } else { well_known::IDLE };
        let scale = if winners.len() > 1 { 3.4 } else { 4.6 };
        canvas.ellipse(centre, vec2(150.0, 14.0), INK.with_alpha(0.45));
        // The first winner is drawn last, and so in front.
        for (index, &port) in winners.iter().enumerate().rev() {
            let offset = WINNER_PITCH * (index as f32 - (winners.len() - 1) as f32 / 2.0);
            let feet = centre + vec2(offset, 0.0);
            self.preview(port).draw_animated(
                canvas,
                subaction,
                self.age_ticks,
                feet,
                scale,
                MAX_WINNER_SIZE,
            );
        }
    }

    /// Draws one player's portrait, name and statistics.
    fn draw_column(&self, canvas: &mut Canvas, port: usize, width: f32) {
        let setup = self.setup();
        let rank = self.session.rank(port);
        let color = player_color(setup.config().players[port].color());
        let border_color = if rank == TOP_RANK { GOLD } else { INK };
        let size = vec2(width, COLUMN_HEIGHT);
        draw_panel(canvas, Vec2::splat(-COLUMN_BORDER), size + 2.0 * COLUMN_BORDER, border_color);
        draw_panel(canvas, Vec2::ZERO, size, PANEL);
        let portrait_background = color.lerp(PANEL, 0.3);
        draw_panel(canvas, Vec2::splat(6.0), vec2(width - 12.0, 130.0), portrait_background);
        self.preview(port).draw_portrait(canvas, vec2(width / 2.0 + 22.0, 72.0), PORTRAIT_SIDE);
        if self.ui().shows_ranks {
            let style =
                TextStyle::left(36.0, if rank == TOP_RANK { GOLD } else { WHITE }).bold_italic();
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
        let mut y = FIRST_STATISTIC_BASELINE;
        for statistic in (self.ui().statistics)(&self.session, port) {
            let divider_y = y - 30.0;
            let divider_radius = 0.7;
            canvas.line(
                vec2(14.0, divider_y),
                vec2(width - 14.0, divider_y),
                divider_radius,
                WHITE.with_alpha(0.12),
            );
            canvas.text(statistic.label, vec2(16.0, y - 2.0), label_style);
            canvas.text(&statistic.value, vec2(width - 16.0, y), value_style);
            y += STATISTIC_PITCH;
        }
    }
}
