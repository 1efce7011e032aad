//! A subaction as one entity has it, through variants and overrides.

use passframe_runtime::bytecode::Timing;

use super::{Entity, Id, Model, Routine, Subaction};
use crate::limits;

impl Model {
    /// The version of a subaction that an entity plays.
    pub(crate) fn version(&self, entity: Id<Entity>, id: Id<Subaction>) -> Id<Subaction> {
        self[entity].latest_subaction.get(&self[id].original).copied().unwrap_or(id)
    }

    /// What a subaction takes its lists or its length from.
    fn earlier(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<Id<Subaction>> {
        let parent = self[id].variant_of.map(|parent| self[parent].original);
        let parent =
            parent.filter(|&parent| parent != self[id].original || self[id].replaces.is_none());
        parent.map(|parent| self.version(entity, parent)).or(self[id].replaces)
    }

    /// A subaction, and then each that it takes after. It is cut off if it goes in a circle.
    pub(crate) fn line(
        &self,
        entity: Id<Entity>,
        id: Id<Subaction>,
    ) -> impl Iterator<Item = Id<Subaction>> {
        std::iter::successors(Some(id), move |&next| self.earlier(entity, next))
            .take(limits::CHAIN + 1)
    }

    /// Its own lists, and those that it shares.
    pub(crate) fn lists(&self, entity: Id<Entity>, id: Id<Subaction>) -> Vec<Id<Routine>> {
        let mut lists: Vec<Id<Routine>> = Vec::new();
        for subaction in self.line(entity, id).map(|id| &self[id]) {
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
    pub(crate) fn length(&self, entity: Id<Entity>, id: Id<Subaction>) -> Option<u32> {
        self.line(entity, id).find_map(|id| match self[id].timing? {
            Timing::Fixed { frames, .. } => Some(frames),
            Timing::Animation { frames, .. } => {
                let drawn = self[entity].rig.zip(self[id].animation.as_ref());
                Some(
                    drawn
                        .and_then(|(rig, name)| self[rig].animations.get(name).copied())
                        .unwrap_or(frames),
                )
            }
            Timing::VariantOf(_) | Timing::Replaced { .. } => None,
        })
    }
}
