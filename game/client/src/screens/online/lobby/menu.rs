//! The lobby's menu: each player's own choices, and the host's settings.
//!
//! Fair play is the host's set of limits on fighters, and the roster lists the fighters that have
//! been shared with the lobby.

use passframe_net::{FighterRef, MAX_INPUT_DELAY_TICKS, MAX_SEATS};
use passframe_render::ColorScheme;
use passframe_session::text::title_case;

use super::LobbyScreen;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::InputFrame;
use crate::screens::online::input_delay_row;
use crate::screens::player_slot::team_label;
use crate::ui::{MenuAction, Row, Step, Transition, rule_rows};

/// The costume that is shown while a fighter's own list is not known.
const DEFAULT_COSTUME: &str = "Default";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Fighter,
    Costume,
    Team,
    InputDelay,
    Stage,
    Stocks,
    Time,
    FairPlay,
    CopyInvite,
    Ready,
}

/// Names a picked fighter, where `None` is the random pick.
pub(super) fn fighter_title(pick: Option<&FighterRef>) -> &str {
    pick.map_or("Random", |fighter_ref| &fighter_ref.title)
}

impl LobbyScreen {
    fn items(&self) -> &'static [Item] {
        use Item::*;
        if self.host_controls.is_some() {
            &[Fighter, Costume, Team, InputDelay, Stage, Stocks, Time, FairPlay, CopyInvite, Ready]
        } else {
            &[Fighter, Costume, Team, InputDelay, Ready]
        }
    }

    pub(super) fn selected_item(&self) -> Item {
        self.items()[self.menu.cursor]
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        self.items().iter().map(|&item| self.row(item)).collect()
    }

    fn row(&self, item: Item) -> Row {
        let lobby = &self.session.lobby;
        let selection = &self.session.selection;
        match item {
            Item::Fighter => Row::selector("Fighter", fighter_title(selection.fighter.as_ref())),
            Item::Costume => {
                let costumes = self.costume_names();
                let name = costumes.get(usize::from(selection.costume));
                Row::selector("Colours", name.map_or(DEFAULT_COSTUME, String::as_str))
            }
            Item::Team => Row::selector("Team", team_label(selection.team)),
            Item::InputDelay => input_delay_row(self.session.input_delay),
            Item::Stage => Row::selector("Stage", self.stage_title()),
            Item::Stocks => rule_rows::stocks_row(lobby.rules),
            Item::Time => rule_rows::time_row(lobby.rules),
            Item::FairPlay => Row::selector(
                "Fair play",
                lobby.fair_play.as_ref().map_or("Off", |(title, _)| title),
            ),
            Item::CopyInvite => Row::button("Copy invite"),
            Item::Ready => Row::button(if self.is_ready() { "Ready!" } else { "Ready up" }),
        }
    }

    /// Lists the costumes of the local player's fighter, as many as a `u8` can count.
    fn costume_names(&self) -> Vec<String> {
        if let Some(index) = self.fighter_index(self.session.selection.fighter.as_ref())
            && let Some(preview) = self.previews.get(index, ColorScheme::default())
        {
            return preview.costumes().take(u8::MAX.into()).map(title_case).collect();
        }
        vec![DEFAULT_COSTUME.into()]
    }

    /// Names the next stage. A random one stays a surprise, even though the host has chosen it
    /// already.
    pub(super) fn stage_title(&self) -> &str {
        match &self.session.lobby.stage {
            Some(choice) if !choice.is_random => &choice.title,
            _ => "Random",
        }
    }

    pub(super) fn tick_menu(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
    ) -> Result<Transition> {
        context.play_menu_music();
        let rows = self.rows();
        let action = self.menu.handle_input(context, &input.presses, &rows);
        let was_confirming_leave = self.is_confirming_leave;
        if !input.presses.is_empty() {
            self.is_confirming_leave = false;
        }
        let is_alone = self.session.lobby.seated_members().count() < 2;
        match action {
            None => {}
            Some(MenuAction::Back) if self.is_ready() => self.session.set_ready(false),
            Some(MenuAction::Back) if was_confirming_leave || is_alone => {
                return Ok(Transition::Pop);
            }
            Some(MenuAction::Back) => self.is_confirming_leave = true,
            Some(MenuAction::Confirm) if self.selected_item() == Item::CopyInvite => {
                if let Some(host) = &mut self.host_controls {
                    host.copy_invite(context);
                }
            }
            // Confirming any other row toggles being ready, and selects the last row, which shows
            // it.
            Some(MenuAction::Confirm) => {
                self.session.set_ready(!self.is_ready());
                self.menu.cursor = rows.len() - 1;
            }
            Some(MenuAction::Adjust(step)) => self.adjust(context, step)?,
        }
        self.refresh_fighters()?;
        Ok(Transition::Stay)
    }

    /// Changes the selected row's value. Any change makes the player no longer ready.
    fn adjust(&mut self, context: &mut GameContext, step: Step) -> Result {
        match (self.selected_item(), &mut self.host_controls) {
            (Item::Fighter, _) => self.adjust_fighter(step),
            (Item::Costume, _) => {
                let costume_count = self.costume_names().len();
                let selection = &mut self.session.selection;
                selection.costume = step.cycle_index(selection.costume.into(), costume_count) as u8;
            }
            (Item::Team, _) => {
                let selection = &mut self.session.selection;
                selection.team = step.cycle_optional(selection.team, 0..MAX_SEATS as u8);
            }
            (Item::InputDelay, _) => {
                self.session.input_delay =
                    step.cycle_number(self.session.input_delay, MAX_INPUT_DELAY_TICKS);
                context.settings.online.delay = self.session.input_delay;
            }
            (Item::Stage, Some(host)) => host.adjust_stage(step),
            (Item::Stocks, Some(host)) => rule_rows::adjust_stocks(&mut host.settings.rules, step),
            (Item::Time, Some(host)) => rule_rows::adjust_time(&mut host.settings.rules, step),
            (Item::FairPlay, Some(host)) => host.adjust_fair_play(step),
            _ => {}
        }
        self.session.set_ready(false);
        if let Some(host) = &self.host_controls {
            self.session.apply_settings(&host.settings)?;
        }
        Ok(())
    }

    /// Steps through the local fighters, the other players' that are still on the roster, and the
    /// random pick.
    fn adjust_fighter(&mut self, step: Step) {
        let mut choices = Vec::new();
        for (index, fighter_ref) in self.fighter_refs.iter().enumerate() {
            if index < self.local_fighter_count
                || self.session.lobby.roster_entry(fighter_ref).is_some()
            {
                choices.push(Some(fighter_ref));
            }
        }
        choices.push(None);
        let selection = &mut self.session.selection;
        selection.fighter = step.cycle(selection.fighter.as_ref(), &choices).cloned();
        selection.costume = 0;
    }
}
