//! Opens and closes the running entity's hitboxes.
//!
//! An entity has a fixed array of hitboxes, and masks with one bit for each index in that array. A
//! hitbox's index has nothing to do with the id that the script gives it.
//!
//! A *swing* is one use of a hitbox group, in which the group hits each victim once. A *skip* runs
//! frames that have gone by, as `pass` does to bring a new subaction's scripts up to the present.

use super::lasting::SetterSet;
use super::machine::RunMode;
use super::{CallSite, FaultCause, Machine, ScriptResult};
use crate::builtins::MAX_ARGUMENT_WORDS;
use crate::bytecode::Word;
use crate::hitbox::{Hitbox, LingeringHitbox, StoredHitbox, set_bits};
use crate::limits::{HITBOX_GROUPS, HITBOXES};

/// The mask of every hitbox index.
pub(super) const ALL_HITBOXES: u16 = u16::MAX;

/// Hitboxes that are set aside while a `pass` skips the arriving lists into place. The masks mean
/// the same as in [`OpenHitboxes`](crate::hitbox::OpenHitboxes).
pub(super) struct SavedHitboxes {
    hitboxes: [StoredHitbox; HITBOXES],
    computed_values: [[Word; MAX_ARGUMENT_WORDS]; HITBOXES],
    open: u16,
    untested: u16,
    must_test: u16,
}

impl Machine<'_> {
    /// Finds the index of the open hitbox with this id.
    #[inline]
    fn find_hitbox(&self, id: i32) -> Option<usize> {
        set_bits(self.entity.hitboxes.open).find(|&index| self.hitboxes[index].id == id)
    }

    /// Closes any hitbox with this id, and then marks the first free index as open and gives it.
    #[inline(always)]
    fn allocate_hitbox(&mut self, id: i32) -> ScriptResult<usize> {
        self.clear_hitbox(id);
        let index = self.entity.hitboxes.open.trailing_ones() as usize;
        if index >= self.class.hitbox_capacity {
            return Err(FaultCause::TooManyHitboxes);
        }
        self.entity.hitboxes.open |= 1 << index;
        Ok(index)
    }

    /// Runs the `hitbox` builtin.
    #[inline(always)]
    pub(crate) fn open_hitbox(&mut self, site: &CallSite) -> ScriptResult {
        let id = site.arguments.word(Hitbox::ID_WORD, self.memory).cast_signed();
        let group = site.arguments.word(Hitbox::GROUP_WORD, self.memory) as usize;
        if group >= HITBOX_GROUPS {
            return Err(FaultCause::NoSuchGroup);
        }
        let index = self.allocate_hitbox(id)?;
        self.hitboxes[index] = StoredHitbox {
            site: site.index,
            id,
            group: group as u8,
            setter: self.current_setter(),
            swing: self.entity.hitboxes.swings[group],
        };
        let first_address = self.class.layout.hitbox_argument_addresses(index).start;
        for (from, to) in site.arguments.computed_addresses().zip(first_address..) {
            self.memory[to] = self.memory[from];
        }
        // A skipped frame's hitbox gets no hit test of its own. It is tested only if it stays open.
        if !self.is_skipping() {
            self.entity.hitboxes.untested |= 1 << index;
        }
        Ok(())
    }

    /// Gives the stored values of the arguments that a hitbox's call computed.
    fn computed_values(&self, index: usize) -> &[Word] {
        &self.memory[self.class.layout.hitbox_argument_addresses(index)]
    }

    /// Closes the hitbox with this id, if one is open. Its group still remembers its victims.
    #[inline]
    pub(crate) fn clear_hitbox(&mut self, id: i32) {
        if let Some(index) = self.find_hitbox(id) {
            self.close_hitboxes(1 << index);
        }
    }

    /// Closes every hitbox, and makes every group forget its victims by starting a new swing.
    ///
    /// In the skip of a `pass`, groups keep their victims until it is known which end up open.
    #[inline]
    pub(crate) fn clear_hitboxes(&mut self) {
        self.close_hitboxes(ALL_HITBOXES);
        if self.mode != RunMode::SkipForPass {
            let swings = &mut self.entity.hitboxes.swings;
            *swings = swings.map(|swing| swing.wrapping_add(1));
        }
    }

    /// Closes the hitboxes in a mask. Any that must take part in this tick's hit test lingers: a
    /// copy stays until the tick ends.
    #[inline]
    pub(super) fn close_hitboxes(&mut self, mask: u16) {
        let lingering_mask = self.entity.hitboxes.must_test & mask;
        if lingering_mask != 0 {
            self.keep_for_hit_test(lingering_mask);
        }
        let state = &mut self.entity.hitboxes;
        state.open &= !mask;
        state.untested &= !mask;
        state.must_test &= !mask;
    }

    /// Copies the hitboxes in a mask to the scratch space, where they last until the tick ends.
    #[cold]
    fn keep_for_hit_test(&mut self, mask: u16) {
        let timeline = &self.entity.timeline;
        for index in set_bits(mask) {
            let hitbox = self.hitboxes[index].parameters(self.program, self.computed_values(index));
            self.scratch.lingering_hitboxes.push(LingeringHitbox {
                slot: self.slot,
                hitbox,
                subaction: timeline.subaction,
                frame: timeline.last_run_frame.max(1),
            });
        }
    }

    /// Starts a new swing in each group that has no open hitbox. After a `pass` or a loop, only the
    /// groups that are open again remember their victims.
    pub(super) fn forget_victims_of_closed_groups(&mut self) {
        let mut open_groups = 0_u32;
        for index in set_bits(self.entity.hitboxes.open) {
            open_groups |= 1 << self.hitboxes[index].group;
        }
        for (group, swing) in self.entity.hitboxes.swings.iter_mut().enumerate() {
            if open_groups & (1 << group) == 0 {
                *swing = swing.wrapping_add(1);
            }
        }
    }

    /// Closes every hitbox without letting any linger. The groups still remember their victims.
    pub(super) fn discard_hitboxes(&mut self) {
        self.entity.hitboxes.must_test = 0;
        self.close_hitboxes(ALL_HITBOXES);
    }

    /// Discards every hitbox, and gives back those that `kept_setters` opened.
    pub(super) fn set_hitboxes_aside(&mut self, kept_setters: SetterSet) -> SavedHitboxes {
        let state = self.entity.hitboxes;
        let mut saved = SavedHitboxes {
            hitboxes: Default::default(),
            computed_values: [[0; MAX_ARGUMENT_WORDS]; HITBOXES],
            open: 0,
            untested: state.untested,
            must_test: state.must_test,
        };
        for index in set_bits(state.open) {
            if kept_setters.contains(self.hitboxes[index].setter) {
                let values = self.computed_values(index);
                saved.hitboxes[index] = self.hitboxes[index];
                saved.computed_values[index][..values.len()].copy_from_slice(values);
                saved.open |= 1 << index;
            }
        }
        self.discard_hitboxes();
        saved
    }

    /// Opens saved hitboxes again. Each replaces any open hitbox with the same id.
    pub(super) fn restore_hitboxes(&mut self, saved: &SavedHitboxes) -> ScriptResult {
        for old_index in set_bits(saved.open) {
            let hitbox = saved.hitboxes[old_index];
            let new_index = self.allocate_hitbox(hitbox.id)?;
            self.hitboxes[new_index] = hitbox;
            let addresses = self.class.layout.hitbox_argument_addresses(new_index);
            let values = &saved.computed_values[old_index][..addresses.len()];
            self.memory[addresses].copy_from_slice(values);
            let move_bit = |mask: u16| ((mask >> old_index) & 1) << new_index;
            self.entity.hitboxes.untested |= move_bit(saved.untested);
            self.entity.hitboxes.must_test |= move_bit(saved.must_test);
        }
        Ok(())
    }
}
