//! Choosing a slot's fighter from the grid of all fighters, or with the mouse.

use std::sync::Arc;

use glam::Vec2;
use passframe_audio::MenuSound;
use passframe_session::content::FighterEntry;

use super::roster::ROSTER_AREA;
use super::{CharacterSelectScreen, Cursor, Focus};
use crate::context::GameContext;
use crate::input::InputFrame;
use crate::screens::fighter_grid::{FighterGrid, GridOutcome};
use crate::ui::Step;

/// A grid that is open, and the slot that it is for.
pub(super) struct Browsing {
    pub(super) grid: FighterGrid,
    slot_index: usize,
}

impl CharacterSelectScreen {
    /// Has a cursor edit the slot that it points at, or else its player's own, and returns that slot's
    /// index. A cursor that is editing goes on doing so.
    fn ensure_editing(&mut self, context: &GameContext, cursor_index: usize) -> usize {
        let Cursor { device, focus } = self.cursors[cursor_index].clone();
        let slot_index = match focus {
            Focus::Editing(edit) => return edit.slot_index,
            Focus::Slot(index) if self.can_edit(index, device) => index,
            Focus::Slot(_) | Focus::ContinueButton => self.owned_slot(device).unwrap_or(0),
        };
        self.cursors[cursor_index].focus = self.enter_slot(context, slot_index);
        slot_index
    }

    pub(super) fn open_grid(&mut self, context: &GameContext, cursor_index: usize) {
        let slot_index = self.ensure_editing(context, cursor_index);
        let heading = format!("Choose a fighter for P{}", slot_index + 1);
        let device = self.cursors[cursor_index].device;
        let current = self.slots[slot_index].as_ref().and_then(|slot| slot.fighter.as_deref());
        let fighters = &context.content.fighters;
        let grid = FighterGrid::new(context, heading, Some(device), fighters, current);
        self.browsing = Some(Browsing { grid, slot_index });
    }

    pub(super) fn tick_grid(&mut self, context: &mut GameContext, input: &InputFrame) {
        let Some(Browsing { grid, slot_index }) = &mut self.browsing else { return };
        let slot_index = *slot_index;
        let fighters = context.content.fighters.clone();
        let Some(outcome) = grid.tick(context, input, &fighters) else { return };
        self.browsing = None;
        if let GridOutcome::Picked(fighter) = outcome {
            self.pick(slot_index, Some(fighter));
        }
    }

    /// A click on a portrait picks it, and one beside the portraits opens the grid. The mouse belongs to
    /// the player whose device was used last, or else to the first.
    pub(super) fn handle_click(&mut self, context: &mut GameContext, point: Vec2) {
        if !ROSTER_AREA.contains(point) {
            return;
        }
        let last_used = self.cursors.iter().position(|cursor| cursor.device == context.last_device);
        let cursor_index = last_used.unwrap_or(0);
        match self.tile_at(context, point) {
            Some(fighter_index) => {
                let slot_index = self.ensure_editing(context, cursor_index);
                self.pick(slot_index, context.content.fighters.get(fighter_index).cloned());
            }
            None => self.open_grid(context, cursor_index),
        }
        context.play_menu_sound(MenuSound::Move);
    }

    fn pick(&mut self, slot_index: usize, fighter: Option<Arc<FighterEntry>>) {
        let Some(slot) = &mut self.slots[slot_index] else { return };
        slot.set_fighter(fighter);
        self.last_changed_slot = slot_index;
        self.avoid_duplicate_costume(slot_index, Step::Next);
    }
}
