//! The online lobby. Its matches and their results are shown by this screen too, and not by screens
//! on top of it, since the session must be polled throughout.
//!
//! `menu` lists the rows of each page, and `actions` has what they do. `players`, `fighters` and
//! `stage_picker` hold this machine's choices, and `host_controls` the host's. `matches` runs a match
//! and its results. `draw` and `player_panels` draw the lobby itself.

mod actions;
mod draw;
mod fighters;
mod host_controls;
mod matches;
mod menu;
mod player_panels;
mod players;
mod stage_picker;

use fighters::LobbyFighters;
use host_controls::HostControls;
pub use host_controls::HostSetup;
use matches::Activity;
use menu::{Item, Page};
use passframe_net::{OnlineSession, Seat};
use passframe_render::Canvas;
use passframe_session::{Fighter, StageEntry};
use players::LocalPlayers;
use stage_picker::StagePicker;

use super::chat::Chat;
use super::to_sentence;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::InputFrame;
use crate::screens::fighter_grid::FighterGrid;
use crate::ui::{FighterPreviews, Menu, Screen, Transition};

/// The screen for an online session, from connecting until the player leaves.
pub struct LobbyScreen {
    session: OnlineSession,
    /// The lobby's settings and its invite. A guest has none.
    host_controls: Option<HostControls>,
    fighters: LobbyFighters,
    players: LocalPlayers,
    stage_picker: StagePicker,
    chat: Chat,
    /// Whether the player has readied up while a fighter is still loading.
    is_ready_once_loaded: bool,
    /// The grid of all fighters while it is open, with the index of the player that it is for.
    grid: Option<(usize, FighterGrid)>,
    previews: FighterPreviews,
    page: Page,
    menu: Menu,
    /// The row under the cursor. The cursor follows it when other rows come and go.
    selected_item: Option<Item>,
    /// What the next press of the same button will do, if that needs to be asked for twice.
    confirmation: Option<Confirmation>,
    /// Whether the session has ended. The screen stays only while a match or its results are showing.
    is_closed: bool,
    activity: Activity,
}

#[derive(Clone, Copy, PartialEq)]
enum Confirmation {
    Leave,
    Remove(Seat),
}

impl LobbyScreen {
    /// Makes a guest's lobby, with the name and the input delay of the settings. `initial_fighter`
    /// starts out picked, and need not be in the content folder.
    pub fn new(
        context: &GameContext,
        mut session: OnlineSession,
        initial_fighter: Option<Fighter>,
    ) -> Result<LobbyScreen> {
        let online = &context.settings.online;
        let default_name = if session.is_host() { "Host" } else { "Guest" };
        session.selection.name =
            if online.name.is_empty() { default_name.into() } else { online.name.clone() };
        session.input_delay = online.delay;

        let mut fighters = LobbyFighters::new(context, &mut session)?;
        let first_pick = match initial_fighter {
            Some(fighter) => Some(fighters.add_unlisted(&mut session, fighter)?),
            None => context.content.fighters.first().cloned(),
        };
        let mut players = LocalPlayers::new();
        players.pick(context, &mut session, &fighters, 0, first_pick);
        Ok(LobbyScreen {
            session,
            host_controls: None,
            fighters,
            players,
            stage_picker: StagePicker::new(context),
            chat: Chat::default(),
            is_ready_once_loaded: false,
            grid: None,
            previews: FighterPreviews::animated(),
            page: Page::Main,
            menu: Menu::default(),
            selected_item: None,
            confirmation: None,
            is_closed: false,
            activity: Activity::Lobby,
        })
    }

    /// Makes this the host's lobby. Its invite is copied to the clipboard as soon as there is one.
    pub fn with_host_setup(mut self, setup: HostSetup) -> LobbyScreen {
        self.session.apply_settings(&setup.settings);
        self.host_controls = Some(HostControls::new(setup));
        self
    }

    /// Picks a stage, which need not be in the content folder.
    pub fn pick_stage(&mut self, stage: StageEntry) -> Result {
        self.session.pick_stages(std::slice::from_ref(&stage))?;
        self.stage_picker.offer(stage);
        Ok(())
    }

    /// Overrides the settings for this lobby. A spectator starts with no player.
    pub fn override_settings(&mut self, name: Option<&str>, delay: Option<u8>, is_spectator: bool) {
        if let Some(name) = name {
            self.session.selection.name = name.into();
        }
        self.session.input_delay = delay.unwrap_or(self.session.input_delay);
        if is_spectator {
            self.players.clear(&mut self.session);
        }
    }

    fn is_ready(&self) -> bool {
        self.is_ready_once_loaded || self.session.lobby.is_ready(&self.session.selection)
    }

    fn set_ready(&mut self, is_ready: bool) {
        self.is_ready_once_loaded = is_ready && self.is_pick_pending();
        self.session.set_ready(is_ready && !self.is_ready_once_loaded);
    }

    /// Whether the session has yet to hear of a fighter or a stage that has been picked here.
    fn is_pick_pending(&self) -> bool {
        self.players.is_any_pending() || self.stage_picker.is_pending()
    }

    /// Goes on loading this machine's picks, and the previews of everyone's.
    fn update_picks(&mut self, context: &GameContext) -> Result {
        self.fighters.add_downloads(&self.session);
        let players_result = self.players.update(context, &mut self.session, &mut self.fighters);
        let result = players_result.and(self.stage_picker.update(context, &mut self.session));
        if self.is_ready_once_loaded {
            self.set_ready(result.is_ok());
        }
        let mut shown: Vec<_> = self.players.fighters().cloned().collect();
        for entry in self.session.lobby.lineup() {
            let pick = entry.player().fighter.as_ref();
            shown.extend(pick.and_then(|pick| self.fighters.get(pick)).cloned());
        }
        self.previews.update(context, &shown);
        result
    }

    /// Polls the network, shows the session's notices, and deals with a match or a session that has
    /// ended.
    fn poll_session(&mut self, context: &mut GameContext) {
        let poll_result = if self.is_closed { Ok(()) } else { self.session.poll() };
        for notice in self.session.notices.drain(..) {
            context.notify(to_sentence(&notice));
        }
        self.chat.receive(context, &mut self.session);
        if let Some(host) = &mut self.host_controls {
            host.update_invite(context, &self.session);
        }
        if let Some(ended) = self.session.take_ended_match() {
            self.finish_match(context, ended);
        }
        if let Err(error) = poll_result {
            context.notify(to_sentence(&error.to_string()));
            self.is_closed = true;
        }
    }
}

impl Screen for LobbyScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        self.poll_session(context);
        // While a line of chat is typed, nothing else gets the keys.
        let no_input = InputFrame::default();
        let other_input = if self.chat.is_typing() { &no_input } else { input };
        self.chat.handle_input(input, &mut self.session);

        let was_in_lobby = self.activity.shows_lobby();
        self.tick_activity(context, other_input)?;
        if !was_in_lobby || !self.activity.shows_lobby() {
            Ok(Transition::Stay)
        } else if self.is_closed {
            Ok(Transition::Pop)
        } else {
            self.tick_menu(context, other_input)
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        if !self.activity.shows_lobby() {
            self.draw_activity(canvas, context);
        } else if let Some((_, grid)) = &self.grid {
            grid.draw(canvas, context);
        } else {
            self.draw_lobby(canvas, context);
        }
        self.chat.draw_prompt(canvas, context);
    }

    fn has_text_field(&self) -> bool {
        self.chat.is_typing() || self.grid.as_ref().is_some_and(|(_, grid)| grid.is_typing())
    }

    fn is_online(&self) -> bool {
        true
    }

    fn close(&mut self, context: &mut GameContext) {
        context.stop_match_sounds();
        if let Some(online_match) = &self.session.current_match {
            context.save_replay_if_started(&online_match.confirmed.replay);
        }
    }
}
