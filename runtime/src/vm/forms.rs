//! The `become` builtin, which turns an entity into another kind in the same slot.
//!
//! The entity keeps its handle, so whatever refers to it still does. A base's variables lie first in
//! memory, so those of the two kinds' nearest common base are already where the new kind expects them.

use super::{EntryPoint, Machine, ScriptResult};
use crate::Kind;
use crate::builtins::fields::ENGINE_WORDS;
use crate::program::Class;

impl Machine<'_> {
    /// Asks to transform when the phase ends. A later call replaces this one.
    pub(crate) fn request_form(&mut self, kind: Option<Kind>) -> ScriptResult {
        self.spend_change()?;
        self.scratch.pending_forms.retain(|&(slot, _)| slot != self.slot);
        // The slot is sized only for the kinds that the code names.
        if let Some(kind) = kind
            && kind != self.slots[self.slot].kind
            && self.class.forms.contains(&kind)
        {
            self.scratch.pending_forms.push((self.slot, kind));
        }
        Ok(())
    }

    /// Ends the running action and subaction, unless `kind` has both in the same version. Returns
    /// whether anything was ended.
    pub(crate) fn leave_move_unless_shared_with(&mut self, kind: Kind) -> bool {
        if self.shares_move_with(self.program.class(kind)) {
            return false;
        }
        self.run_catching_faults(Machine::exit_action);
        self.abort_script();
        self.entity.release_ledge_and_holds();
        true
    }

    /// Whether another class has the running action and subaction, each in the same version. An
    /// inherited move has the same index in every class that inherits it.
    fn shares_move_with(&self, other: &Class) -> bool {
        let shares_action = self.entity.action.map(usize::from).is_none_or(|index| {
            let version = self.class.actions[index].declared_in;
            other.actions.get(index).is_some_and(|action| action.declared_in == version)
        });
        let shares_subaction =
            self.entity.timeline.subaction.map(usize::from).is_none_or(|index| {
                let version = self.class.subactions[index].declared_in;
                other
                    .subactions
                    .get(index)
                    .is_some_and(|subaction| subaction.declared_in == version)
            });
        shares_action && shares_subaction
    }

    /// Lays out the entity's memory for another kind, and returns how many words the two share. Any
    /// running move must be shared. Its lists must then be rebuilt, unless the entity has a new entry.
    pub(crate) fn take_form(&mut self, kind: Kind) -> usize {
        let old = self.class;
        let new = self.program.class(kind);
        let shared_words = match self.program.common_base(self.slots[self.slot].kind, kind) {
            Some(base) => self.program.class(base).initial_fields.len(),
            None => ENGINE_WORDS,
        };
        self.reset_flags();
        self.discard_hitboxes();
        let action_variables = &mut self.scratch.next_action_arguments;
        action_variables.clear();
        action_variables.extend_from_slice(&self.memory[old.layout.action_variable_addresses()]);

        self.memory[shared_words..].fill(0);
        for (address, &initial) in new.initial_fields.iter().enumerate() {
            if address >= shared_words || initial != old.initial_fields[address] {
                self.memory[address] = initial;
            }
        }
        let new_variables = &mut self.memory[new.layout.action_variable_addresses()];
        for (word, &value) in new_variables.iter_mut().zip(action_variables.iter()) {
            *word = value;
        }

        self.slots[self.slot].kind = kind;
        self.class = new;
        let has_move = self.entity.action.is_some() || self.entity.timeline.subaction.is_some();
        if !has_move || self.entity.entry.is_some() {
            self.entity.entry = Some(EntryPoint::Start);
        }
        shared_words
    }

    /// Brings the new form's copy of the playing subaction up to the frame that the old form reached.
    /// It is still the same move, so it keeps its speed, its staleness and the victims that it has hit.
    pub(crate) fn rebuild_timeline(&mut self) -> ScriptResult {
        let before = *self.entity;
        let Some(index) = before.timeline.subaction else { return Ok(()) };
        self.play(index, before.timeline.last_run_frame + 1)?;
        self.entity.timeline.keep_position_of(&before.timeline);
        self.entity.staleness = before.staleness;
        self.entity.hitboxes.swings = before.hitboxes.swings;
        for hitbox in self.hitboxes.iter_mut() {
            hitbox.swing = before.hitboxes.swings[usize::from(hitbox.group)];
        }
        Ok(())
    }
}
