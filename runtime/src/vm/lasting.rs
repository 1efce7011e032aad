//! Flags, and the record of who last set each piece of lasting state.
//!
//! Lasting state is an entity's flags and [hitboxes](super::hitboxes). A `play` resets all of it. A
//! `pass` keeps only what a shared list or a block has set, so each piece remembers its setter.
//!
//! A flag is a variable that resets with the subaction. A *list* is one of a subaction's timed
//! scripts, and is *shared* if both subactions of a `pass` have it. A *block* is an action's or a
//! hook's script.

use super::Machine;
use crate::Symbol;
use crate::builtins::fields::{
    INTANGIBLE_BONES, INTANGIBLE_BONES_FLAG, LOOPING_SOUND, LOOPING_SOUND_FLAG,
};
use crate::bytecode::Word;
use crate::limits::LISTS;

/// An entity's memory holds the setter of each flag in one byte.
const SETTERS_PER_WORD: usize = size_of::<Word>();

/// Identifies who last set a flag or opened a hitbox: nobody (0), a list (its index plus 1), or a
/// block.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LastSetter(u8);

impl LastSetter {
    const NOBODY: LastSetter = LastSetter(0);

    /// The setter for an action's block, a hook, or a write from another entity.
    pub(crate) const BLOCK: LastSetter = LastSetter(LISTS as u8 + 1);

    /// Gives the size, in words, of the table of setters for this many flags.
    pub(crate) fn table_words(flag_count: usize) -> usize {
        flag_count.div_ceil(SETTERS_PER_WORD)
    }

    /// Reads a flag's setter from a table of setters.
    pub(super) fn of_flag(setters: &[Word], flag: usize) -> LastSetter {
        LastSetter(setters[flag / SETTERS_PER_WORD].to_le_bytes()[flag % SETTERS_PER_WORD])
    }

    /// Writes this setter to a flag's entry in a table of setters.
    pub(crate) fn record_for_flag(self, setters: &mut [Word], flag: usize) {
        let word = &mut setters[flag / SETTERS_PER_WORD];
        // Only the flag's own byte of the word is replaced.
        let shift = 8 * (flag % SETTERS_PER_WORD);
        *word = (*word & !(0xff << shift)) | (Word::from(self.0) << shift);
    }
}

/// A set of [`LastSetter`]s, with one bit for each. It selects the state that survives a change.
#[derive(Clone, Copy)]
pub(super) struct SetterSet(u64);

impl SetterSet {
    pub(super) const EMPTY: SetterSet = SetterSet(0);

    /// Makes the set of the lists in a mask, together with [`LastSetter::BLOCK`].
    pub(super) fn lists_and_blocks(list_mask: u32) -> SetterSet {
        // A list's setter is its index plus 1, so each list's bit moves up by one.
        SetterSet((u64::from(list_mask) << 1) | (1 << LastSetter::BLOCK.0))
    }

    pub(super) fn contains(self, setter: LastSetter) -> bool {
        (self.0 >> setter.0) & 1 != 0
    }
}

impl Machine<'_> {
    /// Gives the setter that stands for the running list or block.
    pub(super) fn current_setter(&self) -> LastSetter {
        self.running_list.map_or(LastSetter::BLOCK, |list| LastSetter(list + 1))
    }

    /// Makes the running list or block the setter of a flag.
    fn claim_flag(&mut self, flag: usize) {
        let setter = self.current_setter();
        setter.record_for_flag(&mut self.memory[self.class.layout.flag_setters..], flag);
    }

    /// Follows an assignment to one of the entity's own flags: notes the setter, and traces it.
    pub(super) fn note_flag_write(&mut self, flag: usize) {
        self.claim_flag(flag);
        if self.is_recording() {
            self.record_flag_write(flag);
        }
    }

    /// Makes a bone and its descendants intangible, or tangible again. Naming a bone that this rig
    /// lacks changes no bone.
    pub(crate) fn set_intangible_bone(&mut self, bone: Symbol, intangible: bool) {
        let rig = &self.program.rigs[self.class.rig];
        let bone_bit = rig.bone_index(bone).map_or(0, |index| 1 << index);
        let limb_mask = rig.with_descendants(bone_bit);
        let old_mask = INTANGIBLE_BONES.get(self.memory);
        let new_mask = if intangible { old_mask | limb_mask } else { old_mask & !limb_mask };
        INTANGIBLE_BONES.set(self.memory, new_mask);
        self.claim_flag(INTANGIBLE_BONES_FLAG);
    }

    pub(crate) fn set_looping_sound(&mut self, sound: Option<Symbol>) {
        let word = sound.map_or(0, |Symbol(index)| index.wrapping_add(1));
        LOOPING_SOUND.set(self.memory, word);
        self.claim_flag(LOOPING_SOUND_FLAG);
    }

    /// Puts each flag that anyone has set back to its starting value, and clears its setter.
    pub(super) fn reset_flags(&mut self) {
        let flag_chunks = self.class.flags.chunks(SETTERS_PER_WORD);
        for (flags, setter_address) in flag_chunks.zip(self.class.layout.flag_setters..) {
            let setters = std::mem::take(&mut self.memory[setter_address]).to_le_bytes();
            for (flag, setter) in flags.iter().zip(setters) {
                if LastSetter(setter) != LastSetter::NOBODY {
                    let initial_value = &self.class.initial_fields[flag.addresses.clone()];
                    self.memory[flag.addresses.clone()].copy_from_slice(initial_value);
                }
            }
        }
    }

    /// Resets all flags and closes all hitboxes. Even a hitbox that was still due a hit test on
    /// this tick is dropped, so that nothing of the last move is left.
    pub(super) fn reset_flags_and_hitboxes(&mut self) {
        self.entity.hitboxes.must_test = 0;
        self.scratch.lingering_hitboxes.retain(|lingering| lingering.slot != self.slot);
        self.clear_hitboxes();
        self.reset_flags();
    }
}
