//! The lobby's matches, which this machine plays or watches, and their results.

use passframe_audio::MenuSound;
use passframe_net::{EndReason, EndedMatch};
use passframe_platform::console::print_line;
use passframe_render::Canvas;

use super::LobbyScreen;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::screens::online::match_view::{OnlineMatchView, PlayerChoice};
use crate::screens::online::spectator_view::SpectatorView;
use crate::screens::online::to_sentence;
use crate::screens::results::ResultsView;
use crate::ui::hints::draw_hints_at;
use crate::ui::{MenuAction, Row};

/// The index of the results' row that readies the player for another match.
const REMATCH_ROW: usize = 0;
/// The y in UI space of a spectator's hints, which is clear of the match's timer.
const SPECTATOR_HINTS_Y: f32 = 84.0;

/// What the lobby's screen is busy with.
pub(super) enum Activity {
    Lobby,
    Playing(Box<OnlineMatchView>),
    Watching(Box<SpectatorView>),
    Results(Box<ResultsView>),
}

impl Activity {
    pub(super) fn shows_lobby(&self) -> bool {
        match self {
            Activity::Lobby => true,
            Activity::Watching(view) => view.is_hidden,
            Activity::Playing(_) | Activity::Results(_) => false,
        }
    }
}

impl LobbyScreen {
    pub(super) fn tick_activity(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
    ) -> Result {
        self.follow_session(context)?;
        match &mut self.activity {
            Activity::Lobby => {}
            Activity::Playing(view) => {
                if let (Some(online_match), Some(seat)) =
                    (&mut self.session.current_match, self.session.seat)
                    && view.tick(context, input, online_match) == PlayerChoice::Quit
                {
                    online_match.end(EndReason::Left(seat));
                }
            }
            Activity::Watching(_) => self.tick_watching(context, input),
            Activity::Results(_) => self.tick_results(context, input),
        }
        Ok(())
    }

    /// Opens a view of a match that the session has started, and closes one of a match that it has
    /// dropped.
    fn follow_session(&mut self, context: &mut GameContext) -> Result {
        let watched_number = match &self.activity {
            Activity::Watching(view) => Some(view.match_number),
            _ => None,
        };
        if let (Some(online_match), Some(seat)) = (&self.session.current_match, self.session.seat) {
            if !matches!(self.activity, Activity::Playing(_)) {
                context.play_menu_sound(MenuSound::Confirm);
                context.recent_picks.add(self.players.fighters());
                self.chat.stop_typing();
                let devices = |index| self.players.devices(context, index);
                let view = OnlineMatchView::new(online_match, seat, devices)?;
                self.activity = Activity::Playing(Box::new(view));
            }
        } else if let Some(spectated) = &self.session.spectated_match {
            if watched_number != Some(spectated.params.match_number) {
                self.activity = Activity::Watching(Box::new(SpectatorView::new(spectated)?));
            }
        } else if watched_number.is_some() {
            context.stop_match_sounds();
            self.activity = Activity::Lobby;
        }
        Ok(())
    }

    fn tick_watching(&mut self, context: &mut GameContext, input: &InputFrame) {
        let (Activity::Watching(view), Some(spectated)) =
            (&mut self.activity, &mut self.session.spectated_match)
        else {
            return;
        };
        view.tick(context, spectated);
        if view.is_hidden {
            return;
        }
        for press in &input.presses {
            match press.command {
                UiCommand::Confirm => self.chat.start_typing(),
                UiCommand::Back | UiCommand::Start => {
                    context.stop_match_sounds();
                    view.is_hidden = true;
                }
                _ => {}
            }
        }
    }

    /// Saves an ended match's replay, and shows either its results or why it was cut short.
    pub(super) fn finish_match(&mut self, context: &mut GameContext, ended: EndedMatch) {
        let EndedMatch { confirmed, reason, error, .. } = ended;
        context.stop_match_sounds();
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

        let art = match std::mem::replace(&mut self.activity, Activity::Lobby) {
            Activity::Playing(view) => Some(view.art()),
            Activity::Watching(view) if !view.is_hidden => Some(view.art()),
            _ => None,
        };
        let Some(mut message) = error else {
            if let Some(art) = art {
                let unlocked_fighter = None;
                let results = ResultsView::new(confirmed, art, unlocked_fighter);
                self.activity = Activity::Results(Box::new(results));
            }
            return;
        };
        let has_quit = self.session.seat.is_some_and(|seat| reason == EndReason::Left(seat));
        // Once the lobby has closed, the reason for that says more.
        if has_quit || self.is_closed {
            return;
        }
        if let Some(path) = desync_replay_path {
            message = format!("{message}. Its replay is {}", path.display());
        }
        context.notify(to_sentence(&message));
    }

    fn tick_results(&mut self, context: &mut GameContext, input: &InputFrame) {
        let rows = self.results_rows();
        let Activity::Results(results) = &mut self.activity else { return };
        if let Some(action) = results.tick(context, input, &rows) {
            let wants_rematch =
                action == MenuAction::Confirm && results.selected_row() == REMATCH_ROW;
            self.set_ready(wants_rematch);
            self.activity = Activity::Lobby;
        }
    }

    fn results_rows(&self) -> Vec<Row> {
        let back = Row::button("Back to lobby");
        if self.is_closed {
            vec![Row::button("Leave")]
        } else if self.session.selection.players.is_empty() {
            vec![back]
        } else if self.session.lobby.waiting_members().is_empty() {
            vec![Row::button("Rematch"), back]
        } else {
            vec![Row::button("Ready for my turn"), back]
        }
    }

    pub(super) fn draw_activity(&self, canvas: &mut Canvas, context: &GameContext) {
        match (&self.activity, &self.session.current_match, &self.session.spectated_match) {
            (Activity::Playing(view), Some(online_match), _) => {
                view.draw(canvas, context, online_match, &self.session);
            }
            (Activity::Watching(view), _, Some(spectated)) => {
                view.draw(canvas, spectated);
                if !self.chat.is_typing() {
                    let hints = [(UiCommand::Confirm, "Chat"), (UiCommand::Back, "Lobby")];
                    draw_hints_at(canvas, context.last_device, SPECTATOR_HINTS_Y, &hints);
                }
            }
            (Activity::Results(results), ..) => results.draw(canvas, context, &self.results_rows()),
            _ => {}
        }
        self.chat.draw_recent(canvas, context);
    }
}
