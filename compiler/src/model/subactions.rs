//! A subaction as one entity has it, through variants and overrides.

use passframe_runtime::bytecode::Timing;

use super::{Entity, Id, Model, Routine, Subaction};
use crate::limits;

impl Model {
    /// The version of a subaction that an entity plays.
    pub(crate) fn resolve_subaction(&self, entity: Id<Entity>, id: Id<Subaction>) -> Id<Subaction> {
        self[entity].subaction_overrides.get(&self[id].original).copied().unwrap_or(id)
    }

    /// What a subaction takes its lists or its length from.
    fn earlier(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<Id<Subaction>> {
        let parent = self[id].variant_of.map(|parent| self[parent].original);
        let parent =
            parent.filter(|&parent| parent != self[id].original || self[id].overridden.is_none());
        parent.map(|parent| self.resolve_subaction(entity, parent)).or(self[id].overridden)
    }

    /// A subaction, and then each that it takes after. It is cut off if it goes in a circle.
    pub(crate) fn subaction_chain(
        &self,
        entity: Id<Entity>,
        id: Id<Subaction>,
    ) -> impl Iterator<Item = Id<Subaction>> {
        std::iter::successors(Some(id), move |&next| self.earlier(entity, next))
            .take(limits::CHAIN_DEPTH + 1)
    }

    /// Its own lists, and those that it shares.
    pub(crate) fn subaction_lists(
        &self,
        entity: Id<Entity>,
        id: Id<Subaction>,
    ) -> Vec<Id<Routine>> {
        let mut lists: Vec<Id<Routine>> = Vec::new();
        for subaction in self.subaction_chain(entity, id).map(|id| &self[id]) {
            for &list in &subaction.lists {
                let is_replaced =
                    lists.iter().any(|&later| self[later].name.text == self[list].name.text);
                lists.extend((!is_replaced).then_some(list));
            }
            if subaction.variant_of.is_none() {
                break;
            }
        }
        lists
    }

    /// In frames.
    pub(crate) fn subaction_length(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<u32> {
        self.subaction_chain(entity, id).find_map(|id| match self[id].timing? {
            Timing::Fixed { frames, .. } => Some(frames),
            Timing::Animation { frames, .. } => {
                let drawn = self[entity].rig.zip(self[id].animation.as_ref());
                Some(
                    drawn
                        .and_then(|(rig, name)| self[rig].animation_lengths.get(name).copied())
                        .unwrap_or(frames),
                )
            }
            Timing::VariantOf(_) | Timing::Replaced { .. } => None,
        })
    }
}
