//! The grid of all fighters, with pages, folders, a search and the recent picks.
//!
//! The character select and the online lobby each show it in their own place while one player chooses.
//! `filter` decides which fighters it shows, `layout` where, and `draw` how.

mod draw;
mod filter;
mod layout;

use std::ops::Range;
use std::sync::Arc;

use filter::Group;
use glam::Vec2;
use layout::{COLUMNS, LETTER_COLUMNS, LETTERS, PAGE_SIZE};
use passframe_audio::MenuSound;
use passframe_session::content::FighterEntry;
use passframe_window::KeyCode;

use crate::context::GameContext;
use crate::input::{Device, InputFrame, PhysicalButton, TextEdit, UiCommand, UiPress};
use crate::ui::{FighterPreviews, Step};

const MAX_QUERY_CHARACTERS: usize = 40;

pub(super) struct FighterGrid {
    heading: String,
    /// The device of the player who is choosing. `None` lets any device choose.
    device: Option<Device>,
    /// Every fighter that can be picked. It grows while the content folder is loading.
    roster: Vec<Arc<FighterEntry>>,
    groups: Vec<Group>,
    group_index: usize,
    /// What is being searched for. Unless this is empty, its results take the group's place.
    query: String,
    /// The fighters of the group or the search, on all pages.
    shown: Vec<Arc<FighterEntry>>,
    /// The index in `shown` of the selected fighter.
    cursor: usize,
    focus: Focus,
    portraits: FighterPreviews,
}

/// What the directions move through.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Fighters,
    Groups,
    /// The keyboard's letters go to the search, and its arrow keys still move among the fighters.
    Typing,
    /// The player is spelling a search, and has selected this index in [`LETTERS`].
    Letter(usize),
}

/// How a player has left the grid.
pub(super) enum GridOutcome {
    Picked(Arc<FighterEntry>),
    Cancelled,
}

impl FighterGrid {
    /// Opens the grid on all of a roster, with the `current` fighter selected.
    pub(super) fn new(
        context: &GameContext,
        heading: String,
        device: Option<Device>,
        roster: &[Arc<FighterEntry>],
        current: Option<&FighterEntry>,
    ) -> FighterGrid {
        let mut grid = FighterGrid {
            heading,
            device,
            roster: Vec::new(),
            groups: vec![Group::All],
            group_index: 0,
            query: String::new(),
            shown: Vec::new(),
            cursor: 0,
            focus: Focus::Fighters,
            portraits: FighterPreviews::portraits(),
        };
        grid.set_roster(context, roster);
        grid.select(current);
        grid
    }

    pub(super) fn is_typing(&self) -> bool {
        self.focus == Focus::Typing
    }

    /// Runs one tick, and returns an outcome once the grid should close.
    pub(super) fn tick(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
        roster: &[Arc<FighterEntry>],
    ) -> Option<GridOutcome> {
        if !self.roster.iter().map(Arc::as_ptr).eq(roster.iter().map(Arc::as_ptr)) {
            self.set_roster(context, roster);
        }
        let position_before = (self.focus, self.group_index, self.cursor);
        let outcome = self.handle_input(context, input);
        match outcome {
            Some(GridOutcome::Picked(_)) => context.play_menu_sound(MenuSound::Confirm),
            Some(GridOutcome::Cancelled) => context.play_menu_sound(MenuSound::Back),
            None if position_before == (self.focus, self.group_index, self.cursor) => {}
            None => context.play_menu_sound(MenuSound::Move),
        }
        let page = self.page();
        self.portraits.update(context, &self.shown[page]);
        outcome
    }

    /// Changes the roster, and keeps the same group and the same fighter selected.
    fn set_roster(&mut self, context: &GameContext, roster: &[Arc<FighterEntry>]) {
        let group = self.groups[self.group_index].clone();
        let selected = self.shown.get(self.cursor).cloned();
        self.roster = roster.to_vec();
        self.groups = Group::list(context, roster);
        self.group_index = self.groups.iter().position(|other| *other == group).unwrap_or(0);
        self.refilter(context);
        self.select(selected.as_deref());
    }

    /// Works out the fighters to show, and selects the first.
    fn refilter(&mut self, context: &GameContext) {
        self.shown = if self.query.is_empty() {
            self.groups[self.group_index].members(context, &self.roster)
        } else {
            filter::search(context, &self.roster, &self.query)
        };
        self.cursor = 0;
    }

    fn select(&mut self, fighter: Option<&FighterEntry>) {
        let Some(fighter) = fighter else { return };
        self.cursor = self.shown.iter().position(|other| **other == *fighter).unwrap_or(0);
    }

    fn select_group(&mut self, context: &GameContext, index: usize) {
        self.group_index = index;
        self.query.clear();
        self.refilter(context);
    }

    /// Returns the indices in `shown` of the fighters on the cursor's page.
    fn page(&self) -> Range<usize> {
        let start = self.cursor / PAGE_SIZE * PAGE_SIZE;
        start..self.shown.len().min(start + PAGE_SIZE)
    }

    fn page_count(&self) -> usize {
        self.shown.len().div_ceil(PAGE_SIZE).max(1)
    }

    fn handle_input(&mut self, context: &GameContext, input: &InputFrame) -> Option<GridOutcome> {
        if self.device.is_some_and(|device| input.unplugged.contains(&device)) {
            return Some(GridOutcome::Cancelled);
        }
        if self.is_typing() {
            self.handle_typing(context, input);
        }
        for &press in &input.presses {
            if self.listens_to(press)
                && let Some(outcome) = self.handle_press(context, press)
            {
                return Some(outcome);
            }
        }
        self.handle_click(context, input.click?)
    }

    /// Whether a press is the choosing player's. Keys such as Esc are anyone's.
    fn listens_to(&self, press: UiPress) -> bool {
        if press.is_shared_key {
            return true;
        }
        if press.device.is_keyboard() {
            return !self.is_typing() && self.device.is_none_or(Device::is_keyboard);
        }
        self.device.is_none_or(|device| device == press.device)
    }

    fn handle_typing(&mut self, context: &GameContext, input: &InputFrame) {
        for &edit in &input.text_edits {
            self.edit_query(context, edit);
        }
        for button in &input.pressed_buttons {
            match button {
                PhysicalButton::Key(KeyCode::Up) => self.move_cursor(UiCommand::Up),
                PhysicalButton::Key(KeyCode::Down) => self.move_cursor(UiCommand::Down),
                PhysicalButton::Key(KeyCode::Left) => self.move_cursor(UiCommand::Left),
                PhysicalButton::Key(KeyCode::Right) => self.move_cursor(UiCommand::Right),
                _ => {}
            }
        }
    }

    fn edit_query(&mut self, context: &GameContext, edit: TextEdit) {
        match edit {
            TextEdit::Backspace => _ = self.query.pop(),
            TextEdit::Insert(' ') if self.query.is_empty() => {}
            TextEdit::Insert(_) if self.query.chars().count() == MAX_QUERY_CHARACTERS => {}
            TextEdit::Insert(character) => self.query.push(character),
        }
        self.refilter(context);
    }

    fn handle_press(&mut self, context: &GameContext, press: UiPress) -> Option<GridOutcome> {
        use UiCommand::*;
        match (self.focus, press.command) {
            (Focus::Typing | Focus::Letter(_), Browse) => self.focus = Focus::Fighters,
            (_, Browse) if press.device.is_keyboard() => self.focus = Focus::Typing,
            (_, Browse) => self.focus = Focus::Letter(0),
            (Focus::Letter(index), command) => self.handle_letter_press(context, index, command),

            (Focus::Groups, Up | Down) => {
                let index =
                    Step::of(press.command).cycle_index(self.group_index, self.groups.len());
                self.select_group(context, index);
            }
            (Focus::Groups, Right | Confirm | Start) if !self.shown.is_empty() => {
                self.focus = Focus::Fighters;
            }
            (Focus::Groups, Left | Right | Confirm | Start) => {}
            (Focus::Fighters, Left) if self.cursor.is_multiple_of(COLUMNS) => {
                self.focus = Focus::Groups;
            }

            (_, Confirm | Start) => return self.pick(self.cursor),
            (_, Back) if self.is_typing() || !self.query.is_empty() => {
                self.focus = Focus::Fighters;
                self.select_group(context, self.group_index);
            }
            (_, Back) => return Some(GridOutcome::Cancelled),
            (_, command) => self.move_cursor(command),
        }
        None
    }

    fn handle_letter_press(&mut self, context: &GameContext, index: usize, command: UiCommand) {
        match command {
            UiCommand::Confirm => self.edit_query(context, TextEdit::Insert(LETTERS[index].into())),
            UiCommand::Back if !self.query.is_empty() => {
                self.edit_query(context, TextEdit::Backspace);
            }
            UiCommand::Back | UiCommand::Start => self.focus = Focus::Fighters,
            _ => self.focus = Focus::Letter(moved(index, command, LETTER_COLUMNS, LETTERS.len())),
        }
    }

    fn move_cursor(&mut self, command: UiCommand) {
        let Some(last) = self.shown.len().checked_sub(1) else { return };
        self.cursor = match command {
            UiCommand::PreviousPage | UiCommand::NextPage => {
                let page =
                    Step::of(command).cycle_index(self.cursor / PAGE_SIZE, self.page_count());
                (page * PAGE_SIZE + self.cursor % PAGE_SIZE).min(last)
            }
            _ => moved(self.cursor, command, COLUMNS, self.shown.len()),
        };
    }

    fn pick(&self, index: usize) -> Option<GridOutcome> {
        self.shown.get(index).cloned().map(GridOutcome::Picked)
    }

    fn handle_click(&mut self, context: &GameContext, point: Vec2) -> Option<GridOutcome> {
        if let Some(position) = (0..PAGE_SIZE).find(|&at| layout::tile_area(at).contains(point)) {
            return self.pick(self.page().start + position);
        }
        if layout::SEARCH_FIELD.contains(point) {
            let has_keyboard = context.last_device != Device::Touch;
            self.focus = if has_keyboard { Focus::Typing } else { Focus::Letter(0) };
        } else if layout::PREVIOUS_PAGE.contains(point) {
            self.move_cursor(UiCommand::PreviousPage);
        } else if layout::NEXT_PAGE.contains(point) {
            self.move_cursor(UiCommand::NextPage);
        } else {
            self.handle_side_click(context, point);
        }
        None
    }

    /// Selects the letter or the group at a point, if there is one.
    fn handle_side_click(&mut self, context: &GameContext, point: Vec2) {
        if let Focus::Letter(_) = self.focus {
            if let Some(index) =
                (0..LETTERS.len()).find(|&at| layout::letter_area(at).contains(point))
            {
                self.focus = Focus::Letter(index);
                self.handle_letter_press(context, index, UiCommand::Confirm);
            }
            return;
        }
        let visible = layout::visible_groups(self.group_index, self.groups.len());
        for (position, index) in visible.enumerate() {
            if layout::group_area(position).contains(point) {
                self.focus = Focus::Fighters;
                self.select_group(context, index);
            }
        }
    }
}

/// Returns the index beside another in a grid of `count` cells, whose last row may be short. The cursor
/// wraps round at each end. A command that is no direction leaves it where it is.
fn moved(index: usize, command: UiCommand, columns: usize, count: usize) -> usize {
    match command {
        UiCommand::Left | UiCommand::Right => Step::of(command).cycle_index(index, count),
        UiCommand::Up | UiCommand::Down => {
            let row = Step::of(command).cycle_index(index / columns, count.div_ceil(columns));
            (row * columns + index % columns).min(count - 1)
        }
        _ => index,
    }
}
