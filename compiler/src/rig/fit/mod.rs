//! Fitting a rig to the moves that its wearer inherits.
//!
//! An inherited move was written for another rig. It takes its length from an animation and puts
//! its hitboxes on bones, so new art could cut it short or leave its hitboxes at the feet. Such an
//! entity is given a *fitted rig*, which builds on the one that it wears and adds what the moves
//! need. A fitted rig is an ordinary rig of the package, so the linker knows nothing of this.

mod animations;
mod needs;
mod skeleton;

use passframe_runtime::bytecode::{Home, Timing};
use passframe_runtime::rig::{RigSource, fitted_name};

use super::Rig;
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Entity, Id, Model, Subaction};
use needs::Needs;
use skeleton::Skeleton;

/// Fitting a rig would go past a limit of rigs, or past the [`Budget`].
struct PastLimit;

/// The steps of work that are left for fitting a moveset's rigs.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, steps: usize) -> Result<(), PastLimit> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(PastLimit)
    }
}

/// The entities that wear one rig and need the same of it. They share a fitted rig.
struct Fitting {
    worn: Id<Rig>,
    needs: Needs,
    wearers: Vec<Id<Entity>>,
}

/// Gives a fitted rig to each entity that needs one. The model must have no errors.
pub(crate) fn fit_to_moves(context: &mut Context) {
    let mut budget = Budget(limits::FITTING_STEPS);
    let mut unfitted = Vec::new();
    let fittings = find_fittings(&context.model, &mut budget, &mut unfitted);
    for fitting in fittings {
        if apply(&mut context.model, &fitting, &mut budget).is_err() {
            unfitted.extend(fitting.wearers);
        }
    }
    for entity in unfitted {
        context.report(unfitted_warning(&context.model, entity));
    }
}

fn find_fittings(
    model: &Model,
    budget: &mut Budget,
    unfitted: &mut Vec<Id<Entity>>,
) -> Vec<Fitting> {
    let mut fittings: Vec<Fitting> = Vec::new();
    for (id, entity) in model.all::<Entity>() {
        let Some(worn) = entity.rig else { continue };
        let mut base_rigs = model.inheritance_chain(id).filter_map(|base| model[base].rig);
        if !model.is_in_moveset(entity.name.span) || base_rigs.all(|rig| rig == worn) {
            continue;
        }
        let Ok(needs) = Needs::of(model, id, worn, budget) else {
            unfitted.push(id);
            continue;
        };
        match fittings.iter_mut().find(|other| other.worn == worn && other.needs == needs) {
            Some(same) => same.wearers.push(id),
            None => fittings.push(Fitting { worn, needs, wearers: vec![id] }),
        }
    }
    fittings
}

fn apply(model: &mut Model, fitting: &Fitting, budget: &mut Budget) -> Result<(), PastLimit> {
    let worn = &model[fitting.worn];
    let home = if model.is_in_moveset(worn.name.span) { Home::Own } else { Home::Library };
    let first_wearer = model[fitting.wearers[0]].name.clone();
    let mut source = RigSource {
        name: fitted_name(&worn.name.text, &first_wearer.text),
        base: Some((home, worn.name.text.clone())),
        ..RigSource::default()
    };
    animations::add_needs(model, fitting.worn, &fitting.needs, &mut source, budget)?;
    if source.bones.is_empty() && source.animations.is_empty() {
        return Ok(());
    }

    let own_rigs = model.all::<Rig>().filter(|(_, rig)| model.is_in_moveset(rig.name.span));
    if own_rigs.count() >= limits::ENTITIES {
        return Err(PastLimit);
    }
    // Only the linker can count a rig's bones and nested subanimations.
    Skeleton::link(model, fitting.worn, Some(&source), budget)?;

    keep_own_lengths(model, fitting);
    let mut fitted = model[fitting.worn].clone();
    for animation in &source.animations {
        fitted.animation_lengths.insert(animation.name.clone(), animation.frames);
    }
    fitted.name.text = source.name.clone();
    fitted.name.span = first_wearer.span;
    fitted.base = Some(fitting.worn);
    fitted.is_fitted = true;
    fitted.source = source;
    let fitted = model.add(fitted);
    for &wearer in &fitting.wearers {
        model[wearer].rig = Some(fitted);
    }
    Ok(())
}

/// A move that was written for the short art stays short, though an inherited move makes that
/// animation longer. A move whose length follows several rigs is left to follow them.
fn keep_own_lengths(model: &mut Model, fitting: &Fitting) {
    let mut kept = Vec::new();
    for (id, subaction) in model.all::<Subaction>() {
        let Some(Timing::Animation { frames, looping }) = subaction.timing else { continue };
        let Some(animation) = &subaction.animation else { continue };
        if !fitting.needs.lengths.contains_key(animation)
            || !model.is_in_moveset(subaction.name.span)
        {
            continue;
        }
        let drawn =
            |entity| model[model.written_rig(entity)?].animation_lengths.get(animation).copied();
        let entities = model.all::<Entity>().map(|(entity, _)| entity);
        let mut players = entities
            .filter(|&entity| model.inheritance_chain(entity).any(|base| base == subaction.entity));
        if players.all(|entity| drawn(entity) == Some(frames)) {
            kept.push((id, Timing::Fixed { frames, looping }));
        }
    }
    for (id, timing) in kept {
        model[id].timing = Some(timing);
    }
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

impl Model {
    /// The rig that an entity's source gives it, before any fitting.
    pub(crate) fn written_rig(&self, entity: Id<Entity>) -> Option<Id<Rig>> {
        let rig = self[entity].rig?;
        if self[rig].is_fitted { self[rig].base } else { Some(rig) }
    }
}
