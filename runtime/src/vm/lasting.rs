//! Lasting state: hitboxes and flags, and who set each.

use super::machine::Mode;
use super::{Cause, Machine, PackedHitbox, ScriptResult};
use crate::Symbol;
use crate::builtins::BoundArguments;
use crate::builtins::fields::{
    INTANGIBLE_BONES, INTANGIBLE_BONES_FLAG, LOOPING_SOUND, LOOPING_SOUND_FLAG,
};
use crate::bytecode::Word;
use crate::hitbox::{LingeringHitbox, StoredHitbox, set_bits};
use crate::limits::{HITBOXES, LISTS};

/// Who last set a piece of lasting state: nobody (0), a list (its index plus 1), or a block.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LastSetter(u8);

impl LastSetter {
    /// An action, a hook or another entity.
    pub(crate) const BLOCK: LastSetter = LastSetter(LISTS as u8 + 1);

    /// Those of an entity's flags are four to a word.
    pub(crate) fn words(flags: usize) -> usize {
        flags.div_ceil(4)
    }

    pub(super) fn of_flag(setters: &[Word], flag: usize) -> LastSetter {
        LastSetter(setters[flag / 4].to_le_bytes()[flag % 4])
    }

    pub(crate) fn record_for_flag(self, setters: &mut [Word], flag: usize) {
        let (word, shift) = (&mut setters[flag / 4], 8 * (flag % 4));
        *word = *word & !(0xff << shift) | Word::from(self.0) << shift;
    }
}

/// The setters whose state outlasts a change: a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Kept(u64);

impl Kept {
    pub(super) const NOTHING: Kept = Kept(0);

    pub(super) fn by_lists_and_blocks(lists: u32) -> Kept {
        Kept(u64::from(lists) << 1 | 1 << LastSetter::BLOCK.0)
    }

    pub(super) fn keeps(self, setter: LastSetter) -> bool {
        self.0 >> setter.0 & 1 != 0
    }
}

/// Hitboxes set aside while a `pass` skips the arriving lists into place.
pub(super) struct Lifted {
    hitboxes: [StoredHitbox; HITBOXES],
    open: u16,
    untested: u16,
    owed: u16,
}

impl Machine<'_> {
    pub(crate) fn setter(&self) -> LastSetter {
        self.list.map_or(LastSetter::BLOCK, |list| LastSetter(list + 1))
    }

    fn claim_flag(&mut self, flag: usize) {
        self.setter().record_for_flag(&mut self.memory[self.class.layout.flag_setters..], flag);
    }

    pub(super) fn wrote_flag(&mut self, flag: usize) {
        self.claim_flag(flag);
        if self.recording() {
            self.record_flag(flag);
        }
    }

    /// A bone that this rig lacks changes nothing.
    pub(crate) fn set_intangible_bone(&mut self, bone: Symbol, on: bool) {
        let rig = &self.program.rigs[self.class.rig];
        let limb = rig.with_descendants(rig.bone_index(bone).map_or(0, |index| 1 << index));
        let old = INTANGIBLE_BONES.get(self.memory);
        INTANGIBLE_BONES.set(self.memory, if on { old | limb } else { old & !limb });
        self.claim_flag(INTANGIBLE_BONES_FLAG);
    }

    pub(crate) fn set_looping_sound(&mut self, sound: Option<Symbol>) {
        LOOPING_SOUND.set(self.memory, sound.map_or(0, |sound| sound.0.wrapping_add(1)));
        self.claim_flag(LOOPING_SOUND_FLAG);
    }

    pub(super) fn reset_flags(&mut self) {
        for (flags, word) in self.class.flags.chunks(4).zip(self.class.layout.flag_setters..) {
            let setters = std::mem::take(&mut self.memory[word]).to_le_bytes();
            for (flag, _) in flags.iter().zip(setters).filter(|it| it.1 != 0) {
                let words = flag.addresses.clone();
                self.memory[words.clone()].copy_from_slice(&self.class.initial_fields[words]);
            }
        }
    }

    /// Leaves nothing of the last move behind, not even a hitbox that was owed a hit test.
    pub(super) fn reset_lasting_state(&mut self) {
        self.entity.hitboxes.must_test = 0;
        self.scratch.lingering_hitboxes.retain(|afterimage| afterimage.slot != self.slot);
        self.clear_hitboxes();
        self.reset_flags();
    }

    #[inline]
    fn find_hitbox(&self, id: i32) -> Option<usize> {
        set_bits(self.entity.hitboxes.open).find(|&place| self.hitboxes[place].id() == id)
    }

    /// Finds a place for a hitbox, closing any with its id. The place counts as open.
    #[inline(always)]
    fn place_for(&mut self, id: i32) -> ScriptResult<usize> {
        self.clear_hitbox(id);
        let place = self.entity.hitboxes.open.trailing_ones() as usize;
        if place >= self.hitboxes.len() {
            return Err(Cause::TooManyHitboxes);
        }
        self.entity.hitboxes.open |= 1 << place;
        Ok(place)
    }

    /// If it faults, the recovery closes what it has half opened.
    pub(crate) fn open_hitbox(&mut self, given: &BoundArguments) -> ScriptResult {
        let words: [Word; _] = given.reader(self.memory).all();
        let place = self.place_for(words[0].cast_signed())?;
        self.hitboxes[place] = StoredHitbox::pack(words).ok_or(Cause::NoSuchGroup)?;
        self.entity.hitboxes.untested |= u16::from(!self.skipping()) << place;
        self.hitboxes[place].swing = self.entity.hitboxes.swings[self.hitboxes[place].group()];
        self.hitboxes[place].setter = self.setter();
        Ok(())
    }

    /// The same, outside a skip, for one that the linker has packed.
    #[inline(always)]
    pub(super) fn open_packed(&mut self, packed: &PackedHitbox) -> ScriptResult {
        let (place, setter) = (self.place_for(packed.hitbox.id())?, self.setter());
        // As a slice it is copied in four moves, and not field by field.
        self.hitboxes[place..=place].copy_from_slice(std::slice::from_ref(&packed.hitbox));
        let (state, hitbox) = (&mut self.entity.hitboxes, &mut self.hitboxes[place]);
        let memory = &*self.memory;
        for &(word, address) in &packed.computed {
            hitbox.arguments[usize::from(word)] = memory[usize::from(address)];
        }
        state.untested |= 1 << place;
        (hitbox.swing, hitbox.setter) = (state.swings[packed.hitbox.group()], setter);
        Ok(())
    }

    #[inline]
    pub(crate) fn clear_hitbox(&mut self, id: i32) {
        if let Some(place) = self.find_hitbox(id) {
            self.close_hitboxes(1 << place);
        }
    }

    /// In the skip of a `pass`, groups keep their victims until it is known which end up open.
    #[inline]
    pub(crate) fn clear_hitboxes(&mut self) {
        self.close_hitboxes(u16::MAX);
        if self.mode != Mode::SkipForPass {
            let swings = &mut self.entity.hitboxes.swings;
            *swings = swings.map(|swing| swing.wrapping_add(1));
        }
    }

    #[inline]
    pub(super) fn close_hitboxes(&mut self, mask: u16) {
        if self.entity.hitboxes.must_test & mask != 0 {
            self.leave_afterimages(self.entity.hitboxes.must_test & mask);
        }
        let hitboxes = &mut self.entity.hitboxes;
        hitboxes.open &= !mask;
        hitboxes.untested &= !mask;
        hitboxes.must_test &= !mask;
    }

    #[cold]
    fn leave_afterimages(&mut self, mask: u16) {
        let timeline = &self.entity.timeline;
        self.scratch.lingering_hitboxes.extend(set_bits(mask).map(|place| LingeringHitbox {
            slot: self.slot,
            hitbox: self.hitboxes[place].unpack(),
            subaction: timeline.subaction,
            frame: timeline.last_run_frame.max(1),
        }));
    }

    /// After a `pass` or a loop, only the groups that are open again remember their victims.
    pub(super) fn forget_closed_groups(&mut self) {
        let open = set_bits(self.entity.hitboxes.open).map(|place| self.hitboxes[place].group());
        let open = open.fold(0_u32, |groups, group| groups | 1 << group);
        for (group, swing) in self.entity.hitboxes.swings.iter_mut().enumerate() {
            *swing = swing.wrapping_add(u16::from(open >> group & 1 == 0));
        }
    }

    /// Closes every hitbox, leaving no afterimage, and gives back those that are kept.
    pub(super) fn lift_hitboxes(&mut self, kept: Kept) -> Lifted {
        let state = &mut self.entity.hitboxes;
        let (untested, owed) = (state.untested, state.must_test);
        let mut lifted = Lifted { hitboxes: Default::default(), open: 0, untested, owed };
        for place in set_bits(state.open).filter(|&place| kept.keeps(self.hitboxes[place].setter)) {
            lifted.hitboxes[place] = self.hitboxes[place];
            lifted.open |= 1 << place;
        }
        (state.open, state.untested, state.must_test) = (0, 0, 0);
        lifted
    }

    pub(super) fn lay_hitboxes_over(&mut self, lifted: &Lifted) -> ScriptResult {
        for place in set_bits(lifted.open) {
            let new = self.place_for(lifted.hitboxes[place].id())?;
            self.hitboxes[new] = lifted.hitboxes[place];
            self.entity.hitboxes.untested |= (lifted.untested >> place & 1) << new;
            self.entity.hitboxes.must_test |= (lifted.owed >> place & 1) << new;
        }
        Ok(())
    }
}
