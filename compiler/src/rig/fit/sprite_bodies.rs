//! The defaults of an entity whose rig has a `sprites` block: whether it can be hit, and its size.

use std::collections::BTreeSet;

use passframe_runtime::rig::PLAIN;

use super::skeleton::Skeleton;
use super::{LimitExceeded, WorkBudget};
use crate::limits;
use crate::model::{Entity, Id, Model, Scalar};
use crate::rig::Rig;

/// The engine's variable for the width and the height of an entity's collision box.
const SIZE: &str = "size";

/// Takes away the hurtboxes that were fitted by default to the sprites of things that are not meant to
/// be hit. Those are entities, such as projectiles, whose library base has no hurtbox.
pub(super) fn drop_unwanted_hurtboxes(model: &mut Model) {
    let mut unhittable_rigs = BTreeSet::new();
    let mut hittable_rigs = BTreeSet::new();
    for (id, entity) in model.all::<Entity>() {
        let Some(worn_rig) = entity.rig else { continue };
        let mut bases = model.inheritance_chain(id).map(|base| &model[base]);
        let library_rig =
            bases.find(|base| !model.is_in_moveset(base.name.span)).and_then(|base| base.rig);
        let is_hittable = library_rig.is_none_or(|rig| model[rig].last_hurtbox.is_some());
        let rigs = if is_hittable { &mut hittable_rigs } else { &mut unhittable_rigs };
        rigs.extend(model.rig_inheritance_chain(worn_rig));
    }
    for &id in unhittable_rigs.difference(&hittable_rigs) {
        let Rig { source, sprite_animations, resting_sprite_animation, .. } = &mut model[id];
        for bone in &mut source.bones {
            bone.cel_hurtboxes.retain(|(look, _)| {
                let name =
                    if look == PLAIN { resting_sprite_animation.as_ref() } else { Some(look) };
                let animation = name.and_then(|name| sprite_animations.get(name));
                animation.is_none_or(|animation| !animation.has_default_hurtboxes)
            });
        }
    }
}

/// Scales the `size` that an entity inherits from another rig's wearer to the height of its sprites.
pub(super) fn scale_size(
    model: &mut Model,
    entity: Id<Entity>,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let Some(worn_rig) = model[entity].rig else { return Ok(()) };
    let size_set_by = |owner: Id<Entity>| {
        let mut values = model[owner].initial_values.iter();
        let (field, size, _) = values.rfind(|&&(field, ..)| model[field].name == SIZE)?;
        Some((model.unfitted_rig(owner)?, *field, size.clone()))
    };
    let Some((original, field, mut size)) = model.inheritance_chain(entity).find_map(size_set_by)
    else {
        return Ok(());
    };
    if model[worn_rig].sprite_animations.is_empty() || !model[original].sprite_animations.is_empty()
    {
        return Ok(());
    }

    let heir = None;
    let worn = Skeleton::link(model, worn_rig, heir, budget)?;
    let scale = worn.proportions_to(&Skeleton::link(model, original, heir, budget)?).scale;
    for side in &mut size {
        if let Scalar::Float(pixels) = side {
            *pixels = (*pixels * scale).round().clamp(1.0, limits::BODY_SIZE);
        }
    }
    let span = model[entity].name.span;
    model[entity].initial_values.push((field, size, span));
    Ok(())
}
