//! The online lobby. Its matches and their results are shown by this screen too, and not by screens
//! on top of it, since the session must be polled throughout.

mod draw;
mod fighters;
mod menu;

use fighters::LobbyFighters;
use passframe_audio::MenuSound;
use passframe_net::{EndReason, Invite, LobbySettings, OnlineMatch, OnlineSession};
use passframe_platform::console::print_line;
use passframe_render::Canvas;
use passframe_session::Fighter;

use super::host_controls::HostControls;
use super::online_match_view::{OnlineMatchView, PlayerChoice};
use super::to_sentence;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::InputFrame;
use crate::screens::fighter_grid::FighterGrid;
use crate::screens::results::ResultsView;
use crate::ui::{FighterPreviews, Menu, MenuAction, Row, Screen, Transition};

/// The index of the results' row that readies the player for another match.
const REMATCH_ROW: usize = 0;

/// The screen for an online session, from connecting until the player leaves.
pub struct LobbyScreen {
    session: OnlineSession,
    /// The lobby's settings. A guest has none.
    host_controls: Option<HostControls>,
    fighters: LobbyFighters,
    /// Whether the player has readied up while their fighter is still loading.
    is_ready_once_loaded: bool,
    /// The grid of all fighters, while it is open.
    grid: Option<FighterGrid>,
    previews: FighterPreviews,
    menu: Menu,
    /// Whether Back has been pressed once while others are here, so that pressing it again leaves.
    is_confirming_leave: bool,
    /// Whether the session has ended. The screen stays only while results are still showing.
    is_closed: bool,
    /// The display of the match that is under way, if there is one.
    match_view: Option<OnlineMatchView>,
    results: Option<ResultsView>,
}

impl LobbyScreen {
    /// Makes a guest's lobby. `initial_fighter` starts out picked, and need not be in the content
    /// folder.
    pub fn new(
        context: &GameContext,
        mut session: OnlineSession,
        initial_fighter: Option<Fighter>,
        input_delay: u8,
    ) -> Result<LobbyScreen> {
        let fighters = LobbyFighters::new(context, &mut session, initial_fighter)?;
        session.input_delay = input_delay;
        Ok(LobbyScreen {
            session,
            host_controls: None,
            fighters,
            is_ready_once_loaded: false,
            grid: None,
            previews: FighterPreviews::animated(),
            menu: Menu::default(),
            is_confirming_leave: false,
            is_closed: false,
            match_view: None,
            results: None,
        })
    }

    /// Makes this the host's lobby, applies its first settings, and copies the invite to the
    /// clipboard.
    pub fn with_host_controls(
        mut self,
        context: &mut GameContext,
        invite: Invite,
        settings: LobbySettings,
    ) -> Result<LobbyScreen> {
        self.session.apply_settings(&settings)?;
        self.host_controls = Some(HostControls::new(context, invite, settings));
        Ok(self)
    }

    fn is_ready(&self) -> bool {
        self.is_ready_once_loaded || self.session.lobby.is_ready(&self.session.selection)
    }

    fn set_ready(&mut self, is_ready: bool) {
        self.is_ready_once_loaded = is_ready && self.fighters.is_pick_pending();
        self.session.set_ready(is_ready && !self.is_ready_once_loaded);
    }

    /// Goes on loading the local player's pick, and the previews of everyone's.
    fn update_fighters(&mut self, context: &GameContext) -> Result {
        let updated = self.fighters.update(context, &mut self.session);
        if self.is_ready_once_loaded {
            self.set_ready(updated.is_ok());
        }
        let mut shown: Vec<_> = self.fighters.picked().cloned().into_iter().collect();
        for (_, member) in self.session.lobby.seated_members() {
            let pick = member.selection.fighter.as_ref();
            shown.extend(pick.and_then(|pick| self.fighters.get(pick)).cloned());
        }
        self.previews.update(context, &shown);
        updated
    }

    /// Polls the network, shows the session's notices, and deals with a match or a session that has
    /// ended.
    fn poll_session(&mut self, context: &mut GameContext) {
        let poll_result = self.session.poll();
        for notice in self.session.notices.drain(..) {
            context.notify(to_sentence(&notice));
        }
        if let Some((online_match, reason)) = self.session.take_ended_match() {
            self.finish_match(context, online_match, reason);
        }
        if let Err(error) = poll_result {
            context.notify(to_sentence(&error.to_string()));
            self.is_closed = true;
        }
    }

    /// Saves an ended match's replay, and shows either its results or why it was cut short.
    fn finish_match(
        &mut self,
        context: &mut GameContext,
        online_match: OnlineMatch,
        reason: EndReason,
    ) {
        context.stop_match_sounds();
        // This is the match up to the last tick for which every player's input is known.
        let confirmed = online_match.confirmed;
        // A desync means that the players' simulations have diverged. Its replay is evidence, so it
        // is saved however short it is.
        let mut desync_replay_path = None;
        if matches!(reason, EndReason::Desync(_)) {
            desync_replay_path = context.save_replay(&confirmed.replay);
        } else {
            context.save_replay_if_started(&confirmed.replay);
        }
        let view = confirmed.view();
        let hash = view.simulation.hash(view.world);
        print_line(format_args!(
            "the match ended on tick {} with hash {hash:016x}",
            view.world.tick()
        ));

        let match_view = self.match_view.take();
        let Some(mut message) = reason.error_message() else {
            let unlocked_fighter = None;
            self.results = match_view
                .map(|match_view| ResultsView::new(confirmed, match_view.art(), unlocked_fighter));
            return;
        };
        let has_quit = self.session.seat.is_some_and(|seat| reason == EndReason::Left(seat));
        if has_quit {
            return;
        }
        if let Some(path) = desync_replay_path {
            message = format!("{message}. Its replay is {}", path.display());
        }
        context.notify(to_sentence(&message));
    }

    fn tick_match(&mut self, context: &mut GameContext, input: &InputFrame) -> Result {
        let Some(online_match) = &mut self.session.current_match else { return Ok(()) };
        let match_view = match &mut self.match_view {
            Some(match_view) => match_view,
            None => {
                context.play_menu_sound(MenuSound::Confirm);
                context.recent_picks.add(self.fighters.picked());
                self.match_view.insert(OnlineMatchView::new(context, online_match)?)
            }
        };
        if match_view.tick(context, input, online_match) == PlayerChoice::Quit
            && let Some(seat) = self.session.seat
        {
            online_match.end(EndReason::Left(seat));
        }
        Ok(())
    }

    fn tick_results(&mut self, context: &mut GameContext, input: &InputFrame) {
        let rows = self.results_rows();
        let Some(results) = &mut self.results else { return };
        if let Some(action) = results.tick(context, input, &rows) {
            let wants_rematch =
                action == MenuAction::Confirm && results.selected_row() == REMATCH_ROW;
            self.set_ready(wants_rematch);
            self.results = None;
        }
    }

    fn results_rows(&self) -> Vec<Row> {
        if self.is_closed {
            vec![Row::button("Leave")]
        } else {
            vec![Row::button("Rematch"), Row::button("Back to lobby")]
        }
    }
}

impl Screen for LobbyScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        if !self.is_closed {
            self.poll_session(context);
        }
        if self.session.current_match.is_some() {
            self.tick_match(context, input)?;
            Ok(Transition::Stay)
        } else if self.results.is_some() {
            self.tick_results(context, input);
            Ok(Transition::Stay)
        } else if self.is_closed {
            Ok(Transition::Pop)
        } else {
            self.tick_menu(context, input)
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        if let Some(match_view) = &self.match_view
            && let Some(online_match) = &self.session.current_match
        {
            match_view.draw(canvas, context, online_match, self.session.input_delay);
        } else if let Some(results) = &self.results {
            results.draw(canvas, context, &self.results_rows());
        } else if let Some(grid) = &self.grid {
            grid.draw(canvas, context);
        } else {
            self.draw_lobby(canvas, context);
        }
    }

    fn has_text_field(&self) -> bool {
        self.grid.as_ref().is_some_and(FighterGrid::is_typing)
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
        if let Some(online_match) = &self.session.current_match {
            context.save_replay_if_started(&online_match.confirmed.replay);
        }
    }
}
