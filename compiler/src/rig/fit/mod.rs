//! Fitting a rig to the moves that its wearer inherits.
//!
//! An inherited move was written for another rig. It takes its length from an animation and puts
//! its hitboxes on bones, so new art could cut it short or leave its hitboxes at the feet. Such an
//! entity is given a *fitted rig*, which builds on the one that it wears and adds what the moves
//! need. A fitted rig is an ordinary rig of the package, so the linker knows nothing of this.
//!
//! Fitting has two steps, and each may add a rig. First `borrowing` chooses what to show for each
//! missing animation, and `completion` generates those and paces the sprites. Then `requirements`
//! finds what the moves still need, and `animations` generates that. `skeleton` poses a rig at
//! compile time, and `retarget` bakes those poses into tracks. `sprite_bodies` has the defaults
//! of an entity that is made of sprites.

mod animations;
mod borrowing;
mod completion;
mod requirements;
mod retarget;
mod skeleton;
mod sprite_bodies;

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Timing;
use passframe_runtime::rig::{RigSource, fitted_name};

use super::Rig;
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Entity, Id, Model, Subaction};
use requirements::Requirements;
use skeleton::Skeleton;

/// The error for a fitting that would break a limit on rigs, or exhaust the [`WorkBudget`].
struct LimitExceeded;

/// The work that can still be done to fit a moveset's rigs.
struct WorkBudget {
    steps_left: usize,
}

impl WorkBudget {
    /// Takes steps from the budget. Asking for too many empties it, and fails.
    fn spend(&mut self, steps: usize) -> Result<(), LimitExceeded> {
        if steps > self.steps_left {
            self.steps_left = 0;
            return Err(LimitExceeded);
        }
        self.steps_left -= steps;
        Ok(())
    }
}

/// Entities that wear the same rig and require the same of it, and so can share a fitted rig.
struct Fitting {
    worn_rig: Id<Rig>,
    requirements: Requirements,
    wearers: Vec<Id<Entity>>,
}

/// Gives a fitted rig to each entity that needs one, and warns of any for which that is past a
/// limit. The model must have no errors.
pub(crate) fn fit_to_moves(context: &mut Context) {
    let mut budget = WorkBudget { steps_left: limits::FITTING_STEPS };
    sprite_bodies::drop_unwanted_hurtboxes(&mut context.model);
    for entity in entities_to_fit(&context.model) {
        let messages = borrowing::missing_animation_messages(&context.model, entity);
        context.diagnostics.extend(messages);
    }
    let mut unfitted = complete_rigs(&mut context.model, &mut budget);
    for entity in entities_to_fit(&context.model) {
        if sprite_bodies::scale_size(&mut context.model, entity, &mut budget).is_err() {
            unfitted.insert(entity);
        }
    }
    let fittings = plan_fittings(&context.model, &mut unfitted, &mut budget);
    for fitting in fittings {
        if apply_fitting(&mut context.model, &fitting, &mut budget).is_err() {
            unfitted.extend(fitting.wearers);
        }
    }
    for entity in unfitted {
        context.report(unfitted_warning(&context.model, entity));
    }
}

/// Lists the moveset's entities that wear a different rig from one of their bases.
fn entities_to_fit(model: &Model) -> Vec<Id<Entity>> {
    let needs_fitting = |&(id, entity): &(Id<Entity>, &Entity)| {
        let mut base_rigs = model.inheritance_chain(id).filter_map(|base| model[base].rig);
        model.is_in_moveset(entity.name.span) && base_rigs.any(|rig| Some(rig) != entity.rig)
    };
    model.all::<Entity>().filter(needs_fitting).map(|(id, _)| id).collect()
}

/// Gives a completed rig to each entity that needs one. Returns those for which that is past a limit.
fn complete_rigs(model: &mut Model, budget: &mut WorkBudget) -> BTreeSet<Id<Entity>> {
    let mut completed_rigs = Vec::new();
    let mut unfitted = BTreeSet::new();
    for entity in entities_to_fit(model) {
        if complete_rig(model, entity, &mut completed_rigs, budget).is_err() {
            unfitted.insert(entity);
        }
    }
    unfitted
}

/// Completes one entity's rig. It shares any of `completed_rigs` that is the same, or else adds to them.
fn complete_rig(
    model: &mut Model,
    entity: Id<Entity>,
    completed_rigs: &mut Vec<Id<Rig>>,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let Some(worn_rig) = model[entity].rig else { return Ok(()) };
    let animations = completion::completing_animations(model, entity, worn_rig, budget)?;
    if animations.is_empty() {
        return Ok(());
    }
    let is_identical = |&rig: &Id<Rig>| {
        model[rig].base == Some(worn_rig) && model[rig].source.animations == animations
    };
    let completed = match completed_rigs.iter().copied().find(is_identical) {
        Some(identical) => identical,
        None => {
            let purpose = format!("the timing of {}", model[entity].name.text);
            let source = RigSource { animations, ..empty_source(model, worn_rig, &purpose) };
            check_limits(model, worn_rig, &source, budget)?;
            let completed = add_fitted_rig(model, worn_rig, source, entity);
            completed_rigs.push(completed);
            completed
        }
    };
    model[entity].rig = Some(completed);
    Ok(())
}

/// Groups the entities that need the same of the same rig. Any whose requirements cannot be found
/// within the budget is added to `unfitted`.
fn plan_fittings(
    model: &Model,
    unfitted: &mut BTreeSet<Id<Entity>>,
    budget: &mut WorkBudget,
) -> Vec<Fitting> {
    let mut fittings: Vec<Fitting> = Vec::new();
    for id in entities_to_fit(model) {
        let Some(worn_rig) = model[id].rig else { continue };
        let Ok(requirements) = Requirements::find(model, id, worn_rig, budget) else {
            unfitted.insert(id);
            continue;
        };
        let identical = fittings
            .iter_mut()
            .find(|fitting| fitting.worn_rig == worn_rig && fitting.requirements == requirements);
        match identical {
            Some(fitting) => fitting.wearers.push(id),
            None => fittings.push(Fitting { worn_rig, requirements, wearers: vec![id] }),
        }
    }
    fittings
}

/// Generates a fitted rig and gives it to the fitting's wearers, unless it would add nothing. On an
/// error the model is unchanged.
fn apply_fitting(
    model: &mut Model,
    fitting: &Fitting,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let first_wearer = fitting.wearers[0];
    let mut source = empty_source(model, fitting.worn_rig, &model[first_wearer].name.text);
    animations::add_bones_and_animations(model, fitting, &mut source, budget)?;
    if source.bones.is_empty() && source.animations.is_empty() {
        return Ok(());
    }
    check_limits(model, fitting.worn_rig, &source, budget)?;

    pin_moveset_lengths(model, &fitting.requirements);
    let fitted = add_fitted_rig(model, fitting.worn_rig, source, first_wearer);
    for &wearer in &fitting.wearers {
        model[wearer].rig = Some(fitted);
    }
    Ok(())
}

/// Starts a rig that builds on `base`, and is named as fitted to `purpose`.
fn empty_source(model: &Model, base: Id<Rig>, purpose: &str) -> RigSource {
    let mut chain = model.rig_inheritance_chain(base);
    let worn_rig = chain.find(|&rig| !model[rig].is_fitted).unwrap_or(base);
    RigSource {
        name: fitted_name(&model[worn_rig].name.text, purpose),
        base: Some(model.rig_reference(base)),
        ..RigSource::default()
    }
}

/// Checks that a rig which builds on `base` can be added to the package.
fn check_limits(
    model: &Model,
    base: Id<Rig>,
    source: &RigSource,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let moveset_rigs = model.all::<Rig>().filter(|(_, rig)| model.is_in_moveset(rig.name.span));
    // A package has the same limit on its rigs as on its entities.
    if moveset_rigs.count() >= limits::ENTITIES {
        return Err(LimitExceeded);
    }
    // Linking checks the other limits: only the linker can count bones and nested subanimations.
    Skeleton::link(model, base, Some(source), budget).map(drop)
}

fn add_fitted_rig(
    model: &mut Model,
    base: Id<Rig>,
    source: RigSource,
    wearer: Id<Entity>,
) -> Id<Rig> {
    let mut fitted = model[base].clone();
    for animation in &source.animations {
        fitted.animation_lengths.insert(animation.name.clone(), animation.frames);
    }
    fitted.name.text = source.name.clone();
    fitted.name.span = model[wearer].name.span;
    fitted.base = Some(base);
    fitted.is_fitted = true;
    fitted.source = source;
    fitted.update_looping_animations();
    model.add(fitted)
}

/// Gives a fixed length to the moveset's subactions (its moves' timelines) whose animations are
/// about to be lengthened, so that a move which was written for the short art stays short. A
/// subaction whose length differs among the entities that play it goes on following their rigs.
fn pin_moveset_lengths(model: &mut Model, requirements: &Requirements) {
    let mut pinned = Vec::new();
    for (id, subaction) in model.all::<Subaction>() {
        if let Some(Timing::Animation { frames, looping }) = subaction.timing
            && let Some(animation) = &subaction.animation
            && requirements.lengths.contains_key(animation)
            && model.is_in_moveset(subaction.name.span)
            && has_length_in_all_heirs(model, subaction.entity, animation, frames)
        {
            pinned.push((id, Timing::Fixed { frames, looping }));
        }
    }
    for (id, timing) in pinned {
        model[id].timing = Some(timing);
    }
}

/// Whether an animation is `frames` long in the unfitted rigs of an entity and of all that inherit
/// from it.
fn has_length_in_all_heirs(model: &Model, base: Id<Entity>, animation: &str, frames: u32) -> bool {
    let length_for = |entity| model[model.unfitted_rig(entity)?].animation_lengths.get(animation);
    model
        .all::<Entity>()
        .filter(|&(entity, _)| model.inheritance_chain(entity).any(|ancestor| ancestor == base))
        .all(|(entity, _)| length_for(entity) == Some(&frames))
}

fn unfitted_warning(model: &Model, entity: Id<Entity>) -> Diagnostic {
    let name = &model[entity].name;
    let message = format!("the rig of `{}` is too large to fit to its inherited moves", name.text);
    let hint = format!(
        "leave room for the bones that they name, within {} bones and {} subanimations; or override those moves",
        limits::BONES,
        limits::SUBANIMATIONS
    );
    Diagnostic::new(Code::UnfittedRig, name.span, message)
        .label("their hitboxes may be at its feet, or come after its animations end")
        .hint(hint)
}
