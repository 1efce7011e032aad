//! Which fighters the character select shows, and loading their pictures.
//!
//! The roster is the row of portraits, and a slot is one player's place, from P1 on. Coordinates are in
//! UI space, which is 1280 by 720 with y down.

use std::ops::Range;

use glam::{Vec2, vec2};
use passframe_runtime::Rect;

use super::CharacterSelectScreen;
use crate::context::GameContext;
use crate::screens::player_slot::{pick_index, step_pick};
use crate::ui::Step;

/// How many portraits the roster shows at once.
const ROSTER_PAGE_SIZE: usize = 11;
/// The side of a portrait's tile.
pub(super) const TILE_SIZE: f32 = 84.0;
/// The area that a full roster takes, with its arrows.
pub(super) const ROSTER_AREA: Rect = Rect { min: vec2(60.0, 77.0), max: vec2(1220.0, 167.0) };

/// Returns the centre of a fighter's tile on a page. An index with a fraction is between two tiles.
pub(super) fn tile_centre(page: &Range<usize>, fighter_index: f32) -> Vec2 {
    let tiles_from_middle = fighter_index - page.start as f32 - (page.len() - 1) as f32 / 2.0;
    vec2(640.0 + (TILE_SIZE + 12.0) * tiles_from_middle, ROSTER_AREA.centre().y)
}

impl CharacterSelectScreen {
    /// Returns the fighter indices on the roster's current page. The last page ends with the random
    /// pick.
    pub(super) fn roster_page(&self, context: &GameContext) -> Range<usize> {
        let fighters = &context.content.fighters;
        let slot = self.slots[self.last_changed_slot].as_ref();
        let index = slot.map_or(0, |slot| pick_index(fighters, slot.fighter.as_ref()));
        let start = index / ROSTER_PAGE_SIZE * ROSTER_PAGE_SIZE;
        start..(start + ROSTER_PAGE_SIZE).min(fighters.len() + 1)
    }

    /// Returns the fighter index of the tile at a point.
    pub(super) fn tile_at(&self, context: &GameContext, point: Vec2) -> Option<usize> {
        let page = self.roster_page(context);
        let distance =
            |index: usize| (tile_centre(&page, index as f32) - point).abs().max_element();
        page.clone().find(|&index| distance(index) <= TILE_SIZE / 2.0)
    }

    /// Has each slot use the latest scan's entry for its fighter. One that has been renamed is found by
    /// its path, and one that has gone gives way to the first fighter.
    pub(super) fn refresh_picks(&mut self, context: &GameContext) {
        let fighters = &context.content.fighters;
        for slot in self.slots.iter_mut().flatten() {
            let Some(picked) = &slot.fighter else { continue };
            if let Some(listed) = fighters.iter().find(|listed| *listed == picked) {
                slot.fighter = Some(listed.clone());
            } else if !context.is_scanning_content() {
                let renamed = fighters.iter().find(|listed| listed.path() == picked.path());
                slot.set_fighter(renamed.or(fighters.first()).cloned());
            }
        }
    }

    pub(super) fn load_pictures(&mut self, context: &GameContext) {
        let fighters = &context.content.fighters;
        let page = self.roster_page(context);
        self.portraits.update(context, &fighters[page.start..page.end.min(fighters.len())]);

        let picks = self.slots.iter().flatten().map(|slot| slot.fighter.as_ref());
        let mut standing: Vec<_> = picks.flatten().cloned().collect();
        // The fighters one step away are loaded too, so that a slot is never blank after a step.
        for (slot_index, slot) in self.slots.iter().enumerate() {
            let Some(slot) = slot.as_ref().filter(|_| self.edit_of(slot_index).is_some()) else {
                continue;
            };
            for step in [Step::Next, Step::Previous] {
                standing.extend(step_pick(fighters, slot.fighter.as_ref(), step));
            }
        }
        self.previews.update(context, &standing);
    }
}
