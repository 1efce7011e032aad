//! The lobby's settings and its invite, which only the host has.
//!
//! Fair play is a set of limits on fighters, which the host may enforce.

use passframe_net::{LobbySettings, OnlineSession, Site};
use passframe_session::fair::FairPlayRules;

use crate::context::GameContext;
use crate::ui::Step;

/// What a host's lobby starts with.
pub struct HostSetup {
    pub settings: LobbySettings,
    /// The browser game to which the invite is a link.
    pub site: Option<Site>,
}

pub(super) struct HostControls {
    pub(super) settings: LobbySettings,
    site: Option<Site>,
    /// The text to send to friends, once the lobby is open.
    pub(super) invite: Option<String>,
    /// The tick on which the invite was last copied.
    pub(super) invite_copied_tick: u32,
    /// The rules of fair play that the lobby started with, which may not be in the content folder.
    first_fair_play: Option<(String, FairPlayRules)>,
}

impl HostControls {
    pub(super) fn new(HostSetup { settings, site }: HostSetup) -> HostControls {
        let first_fair_play = settings.fair_play.clone();
        HostControls { settings, site, invite: None, invite_copied_tick: 0, first_fair_play }
    }

    /// Copies the session's invite if it is a new one.
    pub(super) fn update_invite(&mut self, context: &mut GameContext, session: &OnlineSession) {
        let invite = session.invite.as_ref().map(|invite| invite.to_text(self.site.as_ref()));
        if invite != self.invite {
            self.invite = invite;
            self.copy_invite(context);
        }
    }

    pub(super) fn copy_invite(&mut self, context: &mut GameContext) {
        if let Some(invite) = &self.invite {
            context.clipboard.copy(invite.clone());
            self.invite_copied_tick = context.ticks;
        }
    }

    pub(super) fn adjust_fair_play(&mut self, context: &GameContext, step: Step) {
        let mut choices = vec![None];
        choices.extend(context.content.rule_sets.iter().cloned().map(Some));
        if !choices.contains(&self.first_fair_play) {
            choices.push(self.first_fair_play.clone());
        }
        let current_index = choices.iter().position(|choice| *choice == self.settings.fair_play);
        let index = step.cycle_index(current_index.unwrap_or(0), choices.len());
        self.settings.fair_play = choices.swap_remove(index);
    }
}
