//! Fitting a rig to the moves that its wearer inherits.
//!
//! An inherited move was written for another rig. It takes its length from an animation and puts
//! its hitboxes on bones, so new art could cut it short or leave its hitboxes at the feet. Such an
//! entity is given a *fitted rig*, which builds on the one that it wears and adds what the moves
//! need. A fitted rig is an ordinary rig of the package, so the linker knows nothing of this.
//!
//! `requirements` finds what the moves need, and `animations` generates it. `skeleton` poses a rig
//! at compile time, and `retarget` bakes those poses into tracks.

mod animations;
mod requirements;
mod retarget;
mod skeleton;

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
    let (fittings, mut unfitted) = plan_fittings(&context.model, &mut budget);
    for fitting in fittings {
        if apply_fitting(&mut context.model, &fitting, &mut budget).is_err() {
            unfitted.extend(fitting.wearers);
        }
    }
    for entity in unfitted {
        context.report(unfitted_warning(&context.model, entity));
    }
}

/// Groups the moveset's entities that wear a different rig from one of their bases. Also returns
/// those whose requirements could not be found within the budget.
fn plan_fittings(model: &Model, budget: &mut WorkBudget) -> (Vec<Fitting>, Vec<Id<Entity>>) {
    let mut fittings: Vec<Fitting> = Vec::new();
    let mut unfitted = Vec::new();
    for (id, entity) in model.all::<Entity>() {
        let Some(worn_rig) = entity.rig else { continue };
        let mut base_rigs = model.inheritance_chain(id).filter_map(|base| model[base].rig);
        if !model.is_in_moveset(entity.name.span) || base_rigs.all(|rig| rig == worn_rig) {
            continue;
        }
        let Ok(requirements) = Requirements::find(model, id, worn_rig, budget) else {
            unfitted.push(id);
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
    (fittings, unfitted)
}

/// Generates a fitted rig and gives it to the fitting's wearers, unless it would add nothing. On an
/// error the model is unchanged.
fn apply_fitting(
    model: &mut Model,
    fitting: &Fitting,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let first_wearer = model[fitting.wearers[0]].name.clone();
    let mut source = RigSource {
        name: fitted_name(&model[fitting.worn_rig].name.text, &first_wearer.text),
        base: Some(model.rig_reference(fitting.worn_rig)),
        ..RigSource::default()
    };
    animations::add_bones_and_animations(model, fitting, &mut source, budget)?;
    if source.bones.is_empty() && source.animations.is_empty() {
        return Ok(());
    }

    let moveset_rigs = model.all::<Rig>().filter(|(_, rig)| model.is_in_moveset(rig.name.span));
    // A package has the same limit on its rigs as on its entities.
    if moveset_rigs.count() >= limits::ENTITIES {
        return Err(LimitExceeded);
    }
    // Linking checks the other limits: only the linker can count bones and nested subanimations.
    Skeleton::link(model, fitting.worn_rig, Some(&source), budget)?;

    pin_moveset_lengths(model, &fitting.requirements);
    let mut fitted = model[fitting.worn_rig].clone();
    for animation in &source.animations {
        fitted.animation_lengths.insert(animation.name.clone(), animation.frames);
    }
    fitted.name.text = source.name.clone();
    fitted.name.span = first_wearer.span;
    fitted.base = Some(fitting.worn_rig);
    fitted.is_fitted = true;
    fitted.source = source;
    let fitted_id = model.add(fitted);
    for &wearer in &fitting.wearers {
        model[wearer].rig = Some(fitted_id);
    }
    Ok(())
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
