//! Working out a subaction's length and lists, through its overrides and what it is a variant of.

use std::collections::BTreeMap;

use super::members::{Members, Sort, extend};
use super::names::Names;
use super::{Chain, Linked, at_most};
use crate::bytecode::Timing;
use crate::limits;
use crate::rig::Rig;

#[derive(Clone, Default)]
pub(super) struct Plan<'a> {
    pub(super) frames: u32,
    pub(super) looping: bool,
    pub(super) animation: Option<&'a str>,
    pub(super) lists: Vec<(&'a str, Chain)>,
}

/// The plan of each of an entity's subactions. A variant follows the entity's own version of its
/// parent, so overriding `Shoot` changes `ShootWalking` too.
pub(super) fn plan<'a>(
    names: &Names<'a>,
    members: &Members<'a>,
    rig: &Rig,
) -> Linked<Vec<Plan<'a>>> {
    let mut planner = Planner { names, members, rig, done: BTreeMap::new() };
    (0..members.subactions.len()).map(|slot| planner.latest(slot, 0)).collect()
}

struct Planner<'n, 'a> {
    names: &'n Names<'a>,
    members: &'n Members<'a>,
    rig: &'n Rig,
    /// By slot and version.
    done: BTreeMap<(usize, usize), Plan<'a>>,
}

impl<'a> Planner<'_, 'a> {
    fn latest(&mut self, slot: usize, depth: usize) -> Linked<Plan<'a>> {
        self.version(slot, self.members.subactions[slot].versions.len() - 1, depth)
    }

    fn replaced(&mut self, slot: usize, version: usize, depth: usize) -> Linked<Option<Plan<'a>>> {
        version.checked_sub(1).map(|older| self.version(slot, older, depth + 1)).transpose()
    }

    fn version(&mut self, slot: usize, version: usize, depth: usize) -> Linked<Plan<'a>> {
        if let Some(plan) = self.done.get(&(slot, version)) {
            return Ok(plan.clone());
        }
        let (unit, source) = self.members.subactions[slot].versions[version];
        super::require(depth <= limits::CHAIN_DEPTH, || {
            format!(
                "`{}` is a variant of itself, or through more than {} others",
                source.name,
                limits::CHAIN_DEPTH
            )
        })?;
        let parent = match source.timing {
            Timing::VariantOf(id) => {
                Some(self.names.own(self.members, unit, id, Sort::Subaction)?)
            }
            _ => None,
        };
        let earlier = match parent {
            Some(parent) if parent != slot => Some(self.latest(parent, depth + 1)?),
            _ => self.replaced(slot, version, depth)?,
        };
        let animation = source.animation.as_deref().or(earlier.as_ref().and_then(|e| e.animation));
        let (frames, looping) = match (source.timing, &earlier) {
            (Timing::Fixed { frames, looping }, _) => (frames, looping),
            (Timing::Animation { frames, looping }, _) => {
                let found = animation.and_then(|name| self.rig.animation_index(name));
                (found.map_or(frames, |index| self.rig.animations[index].frames), looping)
            }
            (Timing::VariantOf(_), Some(earlier)) => (earlier.frames, earlier.looping),
            (Timing::Replaced { looping }, Some(old)) => {
                (old.frames, looping.unwrap_or(old.looping))
            }
            (_, None) => return Err(format!("`{}` has no length", source.name)),
        };

        let inherited = earlier.unwrap_or_default().lists;
        let mut lists = if parent.is_some() { inherited.clone() } else { Vec::new() };
        for (name, routine) in &source.lists {
            let same = inherited.iter().find(|list| list.0 == name);
            let mut chain = same.map(|list| list.1.clone()).unwrap_or_default();
            extend(&mut chain, unit, Some(*routine))?;
            match lists.iter_mut().find(|list| list.0 == name) {
                Some(list) => list.1 = chain,
                None => lists.push((name, chain)),
            }
        }
        at_most(lists.len(), limits::LISTS, &format!("lists in `{}`", source.name))?;
        let plan = Plan { frames, looping, animation, lists };
        self.done.insert((slot, version), plan.clone());
        Ok(plan)
    }
}
