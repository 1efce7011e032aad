//! Resolves each subaction's length, animation and lists, through its overrides and its parent.
//!
//! A *list* is one of a subaction's timed scripts. A *variant* is a subaction that takes its length
//! and its lists from a parent. A *slot* is a subaction's place among the entity's members, and
//! holds its first declaration and each override as *versions*.

use std::collections::BTreeMap;

use super::members::{EntityMembers, MemberKind, push_routine};
use super::resolver::Resolver;
use super::{LinkResult, OverrideChain, UnitId, check_limit, require};
use crate::bytecode::{self, FALLBACK_SEPARATOR, Timing};
use crate::limits;
use crate::rig::Rig;

/// A subaction, with everything filled in that it inherits or shares as a variant.
#[derive(Clone)]
pub(super) struct ResolvedSubaction<'a> {
    pub(super) frames: u32,
    pub(super) looping: bool,
    pub(super) animation: Option<&'a str>,
    pub(super) lists: Vec<ResolvedList<'a>>,
}

/// A list of a subaction, with the lists of the same name that it replaces.
#[derive(Clone)]
pub(super) struct ResolvedList<'a> {
    pub(super) name: &'a str,
    pub(super) chain: OverrideChain,
}

/// Resolves all of an entity's subactions, in order of slot.
///
/// A variant follows the entity's own version of its parent, so overriding `Shoot` changes
/// `ShootWalking` too.
pub(super) fn resolve<'a>(
    resolver: &Resolver<'a>,
    members: &EntityMembers<'a>,
    rig: &Rig,
) -> LinkResult<Vec<ResolvedSubaction<'a>>> {
    let mut subactions = SubactionResolver { resolver, members, rig, cache: BTreeMap::new() };
    let depth = 0;
    (0..members.subactions.len()).map(|slot| subactions.resolve_latest(slot, depth)).collect()
}

/// Finds the animation that a subaction names, or else its fallback.
pub(super) fn find_animation(rig: &Rig, names: &str) -> Option<usize> {
    let mut alternatives = names.split(FALLBACK_SEPARATOR);
    rig.animation_index(names).or_else(|| alternatives.find_map(|name| rig.animation_index(name)))
}

struct SubactionResolver<'r, 'a> {
    resolver: &'r Resolver<'a>,
    members: &'r EntityMembers<'a>,
    rig: &'r Rig,
    /// The versions that are already resolved, by slot and version.
    cache: BTreeMap<(usize, usize), ResolvedSubaction<'a>>,
}

impl<'a> SubactionResolver<'_, 'a> {
    /// Resolves the last override in a slot, which is the version that the entity plays.
    fn resolve_latest(&mut self, slot: usize, depth: usize) -> LinkResult<ResolvedSubaction<'a>> {
        let latest = self.members.subactions[slot].versions.len() - 1;
        self.resolve_version(slot, latest, depth)
    }

    /// Resolves one version in a slot. `depth` counts the subactions that are waiting on it, and
    /// its limit also catches a cycle of variants.
    fn resolve_version(
        &mut self,
        slot: usize,
        version: usize,
        depth: usize,
    ) -> LinkResult<ResolvedSubaction<'a>> {
        if let Some(resolved) = self.cache.get(&(slot, version)) {
            return Ok(resolved.clone());
        }
        let (unit, source) = self.members.subactions[slot].versions[version];
        let limit = limits::CHAIN_DEPTH;
        require(depth <= limit, || {
            format!("`{}` is a variant of itself, or through more than {limit} others", source.name)
        })?;

        let parent_slot = match source.timing {
            Timing::VariantOf(id) => {
                Some(self.resolver.member_index(self.members, unit, id, MemberKind::Subaction)?)
            }
            _ => None,
        };
        // A variant builds on its parent. Any other subaction builds on the version that it
        // overrides, and so does an override that names its own slot as its parent.
        let base = match parent_slot {
            Some(parent) if parent != slot => Some(self.resolve_latest(parent, depth + 1)?),
            _ if version > 0 => Some(self.resolve_version(slot, version - 1, depth + 1)?),
            _ => None,
        };
        let base = base.as_ref();

        let animation = source.animation.as_deref().or(base.and_then(|base| base.animation));
        let (frames, looping) = self.resolve_timing(source, base, animation)?;
        let lists = resolve_lists(unit, source, base)?;
        let resolved = ResolvedSubaction { frames, looping, animation, lists };
        self.cache.insert((slot, version), resolved.clone());
        Ok(resolved)
    }

    /// Gives a subaction's length in frames, and whether it loops.
    fn resolve_timing(
        &self,
        source: &bytecode::Subaction,
        base: Option<&ResolvedSubaction>,
        animation: Option<&str>,
    ) -> LinkResult<(u32, bool)> {
        match (source.timing, base) {
            (Timing::Fixed { frames, looping }, _) => Ok((frames, looping)),
            (Timing::Animation { frames, looping }, _) => {
                let index = animation.and_then(|name| find_animation(self.rig, name));
                Ok((index.map_or(frames, |index| self.rig.animations[index].frames), looping))
            }
            (Timing::VariantOf(_), Some(base)) => Ok((base.frames, base.looping)),
            (Timing::Replaced { looping }, Some(base)) => {
                Ok((base.frames, looping.unwrap_or(base.looping)))
            }
            (_, None) => Err(format!("`{}` has no length", source.name)),
        }
    }
}

/// Gives a subaction's lists. A variant starts with all of its base's lists, and any other
/// subaction has only those that it writes. Either way, a list overrides the base's list of the
/// same name.
fn resolve_lists<'a>(
    unit: UnitId,
    source: &'a bytecode::Subaction,
    base: Option<&ResolvedSubaction<'a>>,
) -> LinkResult<Vec<ResolvedList<'a>>> {
    let base_lists = base.map_or(&[][..], |base| &base.lists);
    let is_variant = matches!(source.timing, Timing::VariantOf(_));
    let mut lists = if is_variant { base_lists.to_vec() } else { Vec::new() };
    for (name, routine) in &source.lists {
        let overridden = base_lists.iter().find(|list| list.name == name);
        let mut chain = overridden.map(|list| list.chain.clone()).unwrap_or_default();
        push_routine(&mut chain, unit, *routine)?;
        match lists.iter_mut().find(|list| list.name == name) {
            Some(list) => list.chain = chain,
            None => lists.push(ResolvedList { name, chain }),
        }
    }
    check_limit(lists.len(), limits::LISTS, &format!("lists in `{}`", source.name))?;
    Ok(lists)
}
