//! Resolves a subaction's lists and length for one entity, through variants and overrides.
//!
//! A subaction is a timeline of frames, and its lists are the scripts that run along it. A variant,
//! written `subaction Name: Parent`, shares its parent's length and lists.

use passframe_runtime::bytecode::Timing;

use super::{Entity, Id, Model, Routine, Subaction};
use crate::limits;

impl Model {
    /// Returns the version of a subaction that `entity` plays: its latest override, or else `id`.
    pub(crate) fn resolve_subaction(&self, entity: Id<Entity>, id: Id<Subaction>) -> Id<Subaction> {
        self[entity].subaction_overrides.get(&self[id].original).copied().unwrap_or(id)
    }

    /// Returns the subaction that `id` inherits lists or a length from: its parent if it is a
    /// variant, and otherwise the version that it overrides.
    fn inherited_subaction(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<Id<Subaction>> {
        let subaction = &self[id];
        let Some(parent) = subaction.variant_of else { return subaction.overridden };
        let parent = self[parent].original;
        // In `override subaction Jab: Jab`, the parent is the overridden version, not the latest.
        if parent == subaction.original && subaction.overridden.is_some() {
            return subaction.overridden;
        }
        Some(self.resolve_subaction(entity, parent))
    }

    /// Lists a subaction and then each one that it inherits from, nearest first. The chain is cut
    /// off past [`limits::CHAIN_DEPTH`], so that it ends even if it has a cycle.
    pub(crate) fn subaction_chain(
        &self,
        entity: Id<Entity>,
        id: Id<Subaction>,
    ) -> impl Iterator<Item = Id<Subaction>> {
        std::iter::successors(Some(id), move |&id| self.inherited_subaction(entity, id))
            .take(limits::CHAIN_DEPTH + 1)
    }

    /// Returns the lists that a subaction runs: its own and, for a variant, those of its parents
    /// that it does not replace with a list of the same name.
    pub(crate) fn subaction_lists(
        &self,
        entity: Id<Entity>,
        id: Id<Subaction>,
    ) -> Vec<Id<Routine>> {
        let mut lists: Vec<Id<Routine>> = Vec::new();
        for subaction in self.subaction_chain(entity, id).map(|id| &self[id]) {
            for &list in &subaction.lists {
                let name = &self[list].name.text;
                let is_replaced = lists.iter().any(|&nearer| self[nearer].name.text == *name);
                if !is_replaced {
                    lists.push(list);
                }
            }
            if subaction.variant_of.is_none() {
                break;
            }
        }
        lists
    }

    /// Returns a subaction's length in frames when `entity` plays it. A length that comes from an
    /// animation is taken from that entity's rig, if the rig has the animation.
    pub(crate) fn subaction_length(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<u32> {
        self.subaction_chain(entity, id).find_map(|id| match self[id].timing? {
            Timing::Fixed { frames, .. } => Some(frames),
            Timing::Animation { frames, .. } => self.length_in_rig(entity, id).or(Some(frames)),
            Timing::VariantOf(_) | Timing::Replaced { .. } => None,
        })
    }

    /// Returns the length in frames that a subaction's animation has in an entity's rig.
    fn length_in_rig(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<u32> {
        let rig = self[entity].rig?;
        let animation = self[id].animation.as_ref()?;
        self[rig].animation_lengths.get(animation).copied()
    }
}
