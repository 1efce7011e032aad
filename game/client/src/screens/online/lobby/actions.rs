//! What the lobby's menu does with a player's presses.

use passframe_cpu::LEVELS;
use passframe_net::{MAX_INPUT_DELAY_TICKS, MAX_PLAYERS, Seat};

use super::matches::Activity;
use super::menu::{Item, Page};
use super::{Confirmation, LobbyScreen};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::screens::fighter_grid::{FighterGrid, GridOutcome};
use crate::screens::online::to_sentence;
use crate::screens::player_slot::{DEFAULT_CPU_LEVEL, step_pick};
use crate::ui::{MenuAction, Step, Transition, rule_rows};

impl LobbyScreen {
    pub(super) fn tick_menu(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
    ) -> Result<Transition> {
        context.play_menu_music();
        context.update_content();
        if let Err(error) = self.update_picks(context) {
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

        self.move_cursor_to(self.selected_item);
        let rows = self.rows();
        let action = self.menu.handle_input(context, &input.presses, &rows);
        let item = self.items()[self.menu.cursor];
        self.selected_item = Some(item);
        let confirmed = self.confirmation.take_if(|_| !input.presses.is_empty());
        match action {
            None => {}
            Some(MenuAction::Back) => return Ok(self.go_back(confirmed)),
            // Until the lobby is open or joined, there is nothing to choose.
            Some(_) if self.connecting_message().is_some() => {}
            Some(MenuAction::Confirm) => self.confirm(context, item, confirmed)?,
            Some(MenuAction::Adjust(step)) => self.adjust(context, item, step),
        }
        Ok(Transition::Stay)
    }

    /// Selects an item. If the page lacks it, the cursor stays where it is, within the page.
    fn move_cursor_to(&mut self, item: Option<Item>) {
        let items = self.items();
        let index = items.iter().position(|&listed| Some(listed) == item);
        self.menu.cursor = index.unwrap_or(self.menu.cursor.min(items.len() - 1));
        self.selected_item = Some(items[self.menu.cursor]);
    }

    fn open_page(&mut self, page: Page) {
        let previous = std::mem::replace(&mut self.page, page);
        self.menu.cursor = 0;
        self.move_cursor_to(Some(Item::Open(previous)));
    }

    fn go_back(&mut self, confirmed: Option<Confirmation>) -> Transition {
        let is_alone = self.session.lobby.members.len() < 2;
        match self.page.parent() {
            Some(parent) => self.open_page(parent),
            None if self.is_ready() => self.set_ready(false),
            None if is_alone || confirmed == Some(Confirmation::Leave) => return Transition::Pop,
            None => self.confirmation = Some(Confirmation::Leave),
        }
        Transition::Stay
    }

    fn confirm(
        &mut self,
        context: &mut GameContext,
        item: Item,
        confirmed: Option<Confirmation>,
    ) -> Result {
        match item {
            Item::Open(page) => self.open_page(page),
            Item::Back => _ = self.go_back(None),
            Item::AddPerson => self.add_player(context, None),
            Item::AddCpu => self.add_player(context, Some(DEFAULT_CPU_LEVEL)),
            Item::RemovePlayer(index) => {
                self.players.remove(&mut self.session, index);
                self.set_ready(false);
                self.page = Page::Players;
                self.move_cursor_to(Some(Item::Back));
            }
            Item::Member(seat) => self.remove_member(seat, confirmed)?,
            Item::Keep(index) => self.fighters.keep(context, index)?,
            Item::Chat => self.chat.start_typing(),
            Item::CopyInvite => {
                if let Some(host) = &mut self.host_controls {
                    host.copy_invite(context);
                }
            }
            Item::Watch => {
                if let Activity::Watching(view) = &mut self.activity {
                    view.is_hidden = false;
                }
            }
            Item::InputDelay if let Some(delay) = self.better_delay() => {
                self.session.input_delay = delay;
            }
            // Confirming any other row of the main page toggles being ready, and selects the row that
            // shows it.
            _ if self.page == Page::Main => {
                self.set_ready(!self.is_ready());
                self.move_cursor_to(Some(Item::Ready));
            }
            _ => self.adjust(context, item, Step::Next),
        }
        Ok(())
    }

    /// The input delay that suits the ping, unless it is the one that is set.
    pub(super) fn better_delay(&self) -> Option<u8> {
        let suggested = self.session.lobby.suggested_delay(self.session.seat?)?;
        (suggested != self.session.input_delay).then_some(suggested)
    }

    fn add_player(&mut self, context: &GameContext, cpu_level: Option<u8>) {
        let index = self.players.add(context, &mut self.session, cpu_level);
        self.set_ready(false);
        self.open_page(Page::Player(index));
    }

    fn remove_member(&mut self, seat: Seat, confirmed: Option<Confirmation>) -> Result {
        if confirmed == Some(Confirmation::Remove(seat)) {
            self.session.remove_member(seat)?;
        } else if self.can_remove(seat) {
            self.confirmation = Some(Confirmation::Remove(seat));
        }
        Ok(())
    }

    pub(super) fn can_remove(&self, seat: Seat) -> bool {
        self.session.is_host() && seat != Seat::HOST
    }

    /// The player whose choices the page has, if it has anyone's.
    pub(super) fn page_player(&self) -> Option<usize> {
        match self.page {
            Page::Main if !self.session.selection.players.is_empty() => Some(0),
            Page::Player(index) => Some(index),
            _ => None,
        }
    }

    fn open_grid(&mut self, context: &GameContext) {
        let Some(index) = self.page_player() else { return };
        self.set_ready(false);
        let choices = self.fighters.choices(context, &self.session);
        let current = self.players.fighter(index).map(|fighter| &**fighter);
        let heading = "Choose a fighter".into();
        let any_device = None;
        self.grid =
            Some((index, FighterGrid::new(context, heading, any_device, &choices, current)));
    }

    fn tick_grid(&mut self, context: &mut GameContext, input: &InputFrame) {
        let Some((index, grid)) = &mut self.grid else { return };
        let choices = self.fighters.choices(context, &self.session);
        let Some(outcome) = grid.tick(context, input, &choices) else { return };
        if let GridOutcome::Picked(fighter) = outcome {
            self.players.pick(context, &mut self.session, &self.fighters, *index, Some(fighter));
        }
        self.grid = None;
    }

    /// Changes a row's value. Any change makes the player no longer ready.
    fn adjust(&mut self, context: &mut GameContext, item: Item, step: Step) {
        match item {
            Item::Fighter(index) => {
                let choices = self.fighters.choices(context, &self.session);
                let pick = step_pick(&choices, self.players.fighter(index), step);
                self.players.pick(context, &mut self.session, &self.fighters, index, pick);
            }
            Item::Costume(index) => {
                let costume_count = self.costume_names(index).len();
                let costume = &mut self.session.selection.players[index].costume;
                *costume = step.cycle_index((*costume).into(), costume_count) as u8;
            }
            Item::Team(index) => {
                let team = &mut self.session.selection.players[index].team;
                *team = step.cycle_optional(*team, 0..MAX_PLAYERS as u8);
            }
            Item::CpuLevel(index) => {
                let level = &mut self.session.selection.players[index].cpu_level;
                *level = level.map(|level| step.cycle(level, &Vec::from_iter(LEVELS)));
            }
            Item::Device(index) => self.players.step_device(index, step),
            Item::PlayOrWatch => self.toggle_watching(context),
            Item::Stage => {
                let title = self.stage_title().to_owned();
                self.stage_picker.step(context, &title, step);
            }
            Item::InputDelay => {
                let delay = &mut self.session.input_delay;
                *delay = step.cycle_number(*delay, MAX_INPUT_DELAY_TICKS);
                context.settings.online.delay = *delay;
            }
            _ => self.adjust_rule(context, item, step),
        }
        self.set_ready(false);
    }

    fn toggle_watching(&mut self, context: &GameContext) {
        if self.session.selection.players.is_empty() {
            let cpu_level = None;
            let index = self.players.add(context, &mut self.session, cpu_level);
            let first_fighter = context.content.fighters.first().cloned();
            self.players.pick(context, &mut self.session, &self.fighters, index, first_fighter);
        } else {
            self.players.clear(&mut self.session);
        }
    }

    fn adjust_rule(&mut self, context: &GameContext, item: Item, step: Step) {
        let Some(host) = &mut self.host_controls else { return };
        match item {
            Item::Stocks => rule_rows::adjust_stocks(&mut host.settings.rules, step),
            Item::Time => rule_rows::adjust_time(&mut host.settings.rules, step),
            Item::FairPlay => host.adjust_fair_play(context, step),
            Item::StageLock => host.settings.is_stage_locked ^= true,
            _ => {}
        }
        self.session.apply_settings(&host.settings);
    }
}
