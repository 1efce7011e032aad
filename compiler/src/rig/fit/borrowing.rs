//! Choosing what a rig shows for each animation that its wearer's inherited moves play and it lacks.
//!
//! The *worn rig* is the one that an entity's source gives it, and an animation's *original* is the
//! rig that the move which names it was written for.

use std::collections::BTreeSet;

use passframe_runtime::rig::TrackSource;
use passframe_runtime::well_known::PICTURES;

use crate::diagnostic::wording::{backticked, join_list, pluralize};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Entity, Id, Model, NameMap, Subaction};
use crate::rig::Rig;
use crate::rig::sprite_folder::IDLE;

/// The most missing animations that a warning lists by name.
const MAX_LISTED_ANIMATIONS: usize = 5;

/// The longest chain of last resorts that is followed. It also ends a cycle of them.
const MAX_CHAIN_LENGTH: usize = 6;

/// What is shown in place of a missing animation.
pub(super) struct Substitute<'m> {
    /// The animation that is played. It may be missing too, and then has a substitute of its own.
    pub(super) animation: &'m str,
    /// Whether that is the same animation under another name.
    pub(super) is_alias: bool,
    /// The tracks that move the whole figure meanwhile.
    pub(super) motion: &'m [TrackSource],
}

/// Chooses the substitute for an animation that `worn` lacks, by the fallbacks of `original`.
pub(super) fn find_substitute<'m>(
    worn: &'m Rig,
    original: &'m Rig,
    name: &'m str,
) -> Option<Substitute<'m>> {
    find_substitute_within(worn, original, name, MAX_CHAIN_LENGTH)
}

fn find_substitute_within<'m>(
    worn: &'m Rig,
    original: &'m Rig,
    name: &'m str,
    steps_left: usize,
) -> Option<Substitute<'m>> {
    let worn_name_of =
        |name| original.names_of(name).find(|name| worn.animation_lengths.contains_key(*name));
    if let Some(animation) = worn_name_of(name) {
        return Some(Substitute { animation, is_alias: true, motion: &[] });
    }
    let fallback = original.fallbacks.get(name);
    let mut preferred = fallback.into_iter().flat_map(|fallback| &fallback.preferred);
    if let Some(animation) = preferred.find_map(|name| worn_name_of(name)) {
        return Some(Substitute { animation, is_alias: false, motion: &[] });
    }
    if name == IDLE {
        // A rig of sprites rests in some animation, whatever that is called.
        let animation = worn.resting_sprite_animation.as_deref()?;
        return Some(Substitute { animation, is_alias: false, motion: &[] });
    }

    let last_resort = fallback.map_or(IDLE, |fallback| &fallback.last_resort);
    let animation = match worn_name_of(last_resort) {
        Some(animation) => animation,
        None => {
            find_substitute_within(worn, original, last_resort, steps_left.checked_sub(1)?)?;
            last_resort
        }
    };
    let motion = fallback.map_or(&[][..], |fallback| &fallback.motion);
    Some(Substitute { animation, is_alias: false, motion })
}

/// An animation that one of an entity's subactions shows.
pub(super) struct ShownAnimation<'m> {
    pub(super) subaction: Id<Subaction>,
    pub(super) name: &'m str,
    /// The rig of the entity that names the animation.
    pub(super) original: Id<Rig>,
}

/// Lists what each of an entity's subactions, inherited or not, would show on a rig.
pub(super) fn shown_animations<'m>(
    model: &'m Model,
    entity: Id<Entity>,
    worn: &Rig,
) -> Vec<ShownAnimation<'m>> {
    let bases: BTreeSet<_> = model.inheritance_chain(entity).collect();
    let mut shown = Vec::new();
    for (id, declared) in model.all::<Subaction>() {
        if declared.original != id || !bases.contains(&declared.entity) {
            continue;
        }
        let subaction = model.resolve_subaction(entity, id);
        let mut versions = model.subaction_chain(entity, subaction).map(|id| &model[id]);
        let Some(namer) = versions.find(|version| version.animation.is_some()) else { continue };
        let Some(original) = model.unfitted_rig(namer.entity) else { continue };
        let own =
            namer.animation.as_ref().filter(|name| worn.animation_lengths.contains_key(*name));
        if let Some(name) = own.or(namer.fallback.as_ref()).or(namer.animation.as_ref()) {
            shown.push(ShownAnimation { subaction, name, original });
        }
    }
    shown
}

/// Returns a warning for the animations that an entity can neither show nor borrow, and a note for
/// those that it borrows.
pub(super) fn missing_animation_messages(model: &Model, id: Id<Entity>) -> Vec<Diagnostic> {
    let entity = &model[id];
    let Some(worn) = entity.rig.map(|rig| &model[rig]) else { return Vec::new() };
    // An entity that wears its base's rig lacks only what has been reported for the base.
    if entity.base.is_none_or(|base| model[base].rig == entity.rig) {
        return Vec::new();
    }
    let mut missing = BTreeSet::new();
    let mut borrowers: NameMap<BTreeSet<&str>> = NameMap::new();
    let mut used_names = BTreeSet::from(PICTURES);
    for ShownAnimation { name, original, .. } in shown_animations(model, id, worn) {
        match final_substitute(worn, &model[original], name) {
            None => _ = missing.insert(name),
            Some(Substitute { animation, is_alias, .. }) => {
                used_names.insert(animation);
                if !is_alias {
                    borrowers.entry(animation.into()).or_default().insert(name);
                }
            }
        }
    }

    let mut messages = Vec::new();
    if !missing.is_empty() {
        messages.push(missing_warning(model, entity, worn, &missing));
    }
    if !borrowers.is_empty() {
        // A projectile can wear its fighter's rig.
        let subactions = model.all::<Subaction>().map(|(_, subaction)| subaction);
        let on_this_rig = subactions.filter(|subaction| model[subaction.entity].rig == entity.rig);
        used_names.extend(on_this_rig.filter_map(|subaction| subaction.animation.as_deref()));
        let names = worn.sprite_animations.keys().map(String::as_str);
        let unused: Vec<_> = names.filter(|name| !used_names.contains(name)).collect();
        messages.push(borrowing_note(entity, &borrowers, &unused));
    }
    messages
}

/// Follows substitutes to an animation that the worn rig has.
fn final_substitute<'m>(worn: &'m Rig, original: &'m Rig, name: &'m str) -> Option<Substitute<'m>> {
    let substitute = find_substitute(worn, original, name)?;
    if worn.animation_lengths.contains_key(substitute.animation) {
        return Some(substitute);
    }
    Some(Substitute { is_alias: false, ..final_substitute(worn, original, substitute.animation)? })
}

fn missing_warning(
    model: &Model,
    entity: &Entity,
    worn: &Rig,
    missing: &BTreeSet<&str>,
) -> Diagnostic {
    let mut names: Vec<_> = missing.iter().take(MAX_LISTED_ANIMATIONS).map(backticked).collect();
    if missing.len() > MAX_LISTED_ANIMATIONS {
        names.push(format!("{} more", missing.len() - MAX_LISTED_ANIMATIONS));
    }
    let rig_name = &worn.name.text;
    let count = pluralize(missing.len(), "animation");
    let message = format!("the rig `{rig_name}` lacks {count} that inherited moves use");
    let mut hint = format!("add an animation `{IDLE}`, which the others then borrow");
    // Inheriting would draw the base's figure over any sprites.
    if !worn.has_sprites()
        && let Some(base_rig) = entity.base.and_then(|base| model.unfitted_rig(base))
    {
        hint += &format!(", or inherit them with `rig {rig_name}: {}`", model[base_rig].name.text);
    }
    Diagnostic::new(Code::MissingAnimations, entity.name.span, message)
        .label(format!("it will stand still for {}", join_list(names, "and")))
        .hint(hint)
}

/// Makes the note that lists what is borrowed. `borrowers` has the missing animations by the one that
/// each shows, and `unused` has the sprites that nothing shows, which may be misnamed.
fn borrowing_note(
    entity: &Entity,
    borrowers: &NameMap<BTreeSet<&str>>,
    unused: &[&str],
) -> Diagnostic {
    let count = pluralize(borrowers.values().map(BTreeSet::len).sum(), "animation");
    let message =
        format!("`{}` has no art of its own for {count}, and borrows it", entity.name.text);
    let mut lines = vec!["add any of these whenever you like, under its name".to_owned()];
    for (lender, names) in borrowers {
        lines.push(list_lines(&format!("from `{lender}`:"), names.iter().copied()));
    }
    if !unused.is_empty() {
        lines.push(list_lines("never played, so perhaps misnamed:", unused.iter().copied()));
    }
    Diagnostic::new(Code::BorrowedAnimations, entity.name.span, message)
        .label("every move works meanwhile")
        .hint(lines.join("\n"))
}

/// Writes a heading and a list of names, in lines that fit a terminal.
fn list_lines<'a>(heading: &str, names: impl Iterator<Item = &'a str>) -> String {
    const WIDTH: usize = 80;
    let mut lines = vec![heading.to_owned()];
    let mut names = names.peekable();
    while let Some(name) = names.next() {
        if lines.last().is_some_and(|line| line.len() + name.len() > WIDTH) {
            lines.push(" ".into());
        }
        let separator = if names.peek().is_some() { "," } else { "" };
        let last = lines.len() - 1;
        lines[last] += &format!(" {name}{separator}");
    }
    lines.join("\n")
}
