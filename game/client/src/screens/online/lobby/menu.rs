//! The lobby's menu: each player's own choices, and the host's settings.
//!
//! Fair play is the host's set of limits on fighters.

use passframe_net::{MAX_INPUT_DELAY_TICKS, MAX_SEATS};
use passframe_session::text::title_case;

use super::LobbyScreen;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::screens::fighter_grid::{FighterGrid, GridOutcome};
use crate::screens::online::{input_delay_row, to_sentence};
use crate::screens::player_slot::{pick_title, step_pick, team_label};
use crate::ui::{MenuAction, Row, Step, Transition, rule_rows};

/// The only costume of a random pick.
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
            Item::Fighter => Row::selector("Fighter", pick_title(self.fighters.picked())),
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
        let Some(fighter) = self.fighters.picked() else { return vec![DEFAULT_COSTUME.into()] };
        fighter.costumes.iter().take(u8::MAX.into()).map(|name| title_case(name)).collect()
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
        context.update_content();
        if let Err(error) = self.update_fighters(context) {
            context.notify(to_sentence(&error.to_string()));
        }
        if self.grid.is_some() {
            self.tick_grid(context, input);
            return Ok(Transition::Stay);
        }
        if input.presses.iter().any(|press| press.command == UiCommand::Browse) {
            self.open_grid(context);
            return Ok(Transition::Stay);
        }

        let rows = self.rows();
        let action = self.menu.handle_input(context, &input.presses, &rows);
        let was_confirming_leave = self.is_confirming_leave;
        if !input.presses.is_empty() {
            self.is_confirming_leave = false;
        }
        let is_alone = self.session.lobby.seated_members().count() < 2;
        match action {
            None => {}
            Some(MenuAction::Back) if self.is_ready() => self.set_ready(false),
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
                self.set_ready(!self.is_ready());
                self.menu.cursor = rows.len() - 1;
            }
            Some(MenuAction::Adjust(step)) => self.adjust(context, step)?,
        }
        Ok(Transition::Stay)
    }

    fn open_grid(&mut self, context: &GameContext) {
        self.set_ready(false);
        let choices = self.fighters.choices(context, &self.session);
        let current = self.fighters.picked().map(|fighter| &**fighter);
        let heading = "Choose a fighter".into();
        let any_device = None;
        self.grid = Some(FighterGrid::new(context, heading, any_device, &choices, current));
    }

    fn tick_grid(&mut self, context: &mut GameContext, input: &InputFrame) {
        let Some(grid) = &mut self.grid else { return };
        let choices = self.fighters.choices(context, &self.session);
        let Some(outcome) = grid.tick(context, input, &choices) else { return };
        self.grid = None;
        if let GridOutcome::Picked(fighter) = outcome {
            self.fighters.pick(context, &mut self.session, Some(fighter));
        }
    }

    /// Changes the selected row's value. Any change makes the player no longer ready.
    fn adjust(&mut self, context: &mut GameContext, step: Step) -> Result {
        match (self.selected_item(), &mut self.host_controls) {
            (Item::Fighter, _) => self.adjust_fighter(context, step),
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
        self.set_ready(false);
        if let Some(host) = &self.host_controls {
            self.session.apply_settings(&host.settings)?;
        }
        Ok(())
    }

    fn adjust_fighter(&mut self, context: &GameContext, step: Step) {
        let choices = self.fighters.choices(context, &self.session);
        let pick = step_pick(&choices, self.fighters.picked(), step);
        self.fighters.pick(context, &mut self.session, pick);
    }
}
