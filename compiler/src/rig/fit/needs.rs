//! Finding what an entity's moves need of its rig: animations that last, and bones that move.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::{self, Builtin};
use passframe_runtime::bytecode::{BinaryOp, Timing, Type};
use passframe_runtime::rig::ROOT;

use super::{Budget, PastLimit};
use crate::flow::{EventKind, Timeline, call_target, compute_timeline_for};
use crate::model::tree::{
    Expr, ExprKind, Statement, StatementKind, all_expressions, all_statements,
};
use crate::model::{Entity, Id, Model, NameMap, Routine, RoutineKind, Scalar, Subaction};
use crate::rig::Rig;

/// Flags of the library that only let a player out of a move early. A move that ends before it
/// sets one loses nothing.
const EARLY_EXIT_FLAGS: [&str; 3] = ["interruptible", "autocancel", "escapable"];

/// Bones by name, each with the rig that the code which names it was written for.
pub(super) type NamedBones = NameMap<Id<Rig>>;

#[derive(Default, PartialEq)]
pub(super) struct Needs {
    /// The animations that are too short for a move, each with the length that it needs.
    pub(super) lengths: NameMap<Length>,
    /// The bones that the worn rig lacks.
    pub(super) missing_bones: NamedBones,
    /// For each animation, the bones of other rigs that its moves name.
    pub(super) inherited_bones: NameMap<NamedBones>,
    /// The animations of the moves that name a bone in code written for the worn rig.
    pub(super) with_own_bones: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Length {
    pub(super) frames: u32,
    /// Whether the move loops.
    pub(super) looping: bool,
}

/// Reads the code that one entity runs.
struct Survey<'a> {
    model: &'a Model,
    entity: Id<Entity>,
    worn: Id<Rig>,
    lineage: BTreeSet<Id<Entity>>,
    budget: &'a mut Budget,
}

impl Needs {
    pub(super) fn of(
        model: &Model,
        entity: Id<Entity>,
        worn: Id<Rig>,
        budget: &mut Budget,
    ) -> Result<Needs, PastLimit> {
        let lineage = model.inheritance_chain(entity).collect();
        let mut survey = Survey { model, entity, worn, lineage, budget };
        let awaited = survey.frames_that_actions_await()?;
        let mut named_anywhere = survey.bones_outside_lists()?;
        named_anywhere.retain(|bone, _| !model[worn].has_bone(bone));

        let mut needs = Needs { missing_bones: named_anywhere.clone(), ..Needs::default() };
        for (id, subaction) in model.all::<Subaction>() {
            if subaction.original != id || !survey.lineage.contains(&subaction.entity) {
                continue;
            }
            let version = model.resolve_subaction(entity, id);
            let awaited = awaited.get(&id).map_or(&[][..], Vec::as_slice);
            if let Some((animation, length)) = survey.length_needed(version, awaited)? {
                let longest = needs.lengths.entry(animation).or_insert(length);
                *longest = length.max(*longest);
            }

            let mut bones = survey.bones_named(model.subaction_lists(entity, version))?;
            bones.extend(named_anywhere.clone());
            let animation =
                model.subaction_chain(entity, version).find_map(|id| model[id].animation.as_ref());
            needs.add_bones(&model[worn], worn, animation, bones);
        }
        Ok(needs)
    }

    fn add_bones(
        &mut self,
        worn: &Rig,
        worn_id: Id<Rig>,
        animation: Option<&String>,
        bones: NamedBones,
    ) {
        for (bone, written_for) in bones {
            if !worn.has_bone(&bone) {
                self.missing_bones.insert(bone.clone(), written_for);
            }
            let Some(animation) = animation.cloned() else { continue };
            if written_for == worn_id {
                self.with_own_bones.insert(animation);
            } else {
                self.inherited_bones.entry(animation).or_default().insert(bone, written_for);
            }
        }
    }
}

impl<'a> Survey<'a> {
    /// The animation that gives a move its length and the length that it was written for, if the
    /// worn rig's ends before the move has done all that it does. `awaited` has the frames that
    /// actions wait for it to reach.
    fn length_needed(
        &mut self,
        subaction: Id<Subaction>,
        awaited: &[u32],
    ) -> Result<Option<(String, Length)>, PastLimit> {
        let model = self.model;
        let Some((animation, written)) = self.written_length(subaction) else { return Ok(None) };
        let Some(&drawn) = model[self.worn].animation_lengths.get(animation) else {
            return Ok(None);
        };
        if drawn >= written.frames {
            return Ok(None);
        }
        let mut frames = awaited.to_vec();
        for list in model.subaction_lists(self.entity, subaction) {
            let timeline = compute_timeline_for(model, Some(self.entity), list);
            self.budget.spend(timeline.steps)?;
            frames.extend(frames_that_matter(model, &timeline));
        }
        let is_cut_off = frames.iter().any(|&frame| drawn < frame && frame <= written.frames);
        Ok(is_cut_off.then(|| (animation.clone(), written)))
    }

    /// A move with `frames` of its own has no such length.
    fn written_length(&self, subaction: Id<Subaction>) -> Option<(&'a String, Length)> {
        let model = self.model;
        let mut overridden_looping = None;
        for earlier in model.subaction_chain(self.entity, subaction) {
            match model[earlier].timing {
                Some(Timing::Fixed { .. }) => return None,
                Some(Timing::Animation { frames, looping }) => {
                    let looping = overridden_looping.unwrap_or(looping);
                    return Some((model[earlier].animation.as_ref()?, Length { frames, looping }));
                }
                Some(Timing::Replaced { looping }) => {
                    overridden_looping = overridden_looping.or(looping);
                }
                Some(Timing::VariantOf(_)) | None => {}
            }
        }
        None
    }

    /// For each subaction that an action plays on entry, the frames that its `step` looks for, as
    /// `if frame > 3` does. An action can wait for ever for a frame that never comes.
    fn frames_that_actions_await(
        &mut self,
    ) -> Result<BTreeMap<Id<Subaction>, Vec<u32>>, PastLimit> {
        let model = self.model;
        let mut awaited: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for &action in model[self.entity].members.actions.values() {
            let block = |name: &str| model[action].members.blocks.get(name).copied();
            let mut frames = Vec::new();
            for routine in self.reachable(block("step"))? {
                let values = all_expressions(&model[routine].body.statements);
                frames.extend(values.into_iter().filter_map(frame_compared_with));
            }
            if frames.is_empty() {
                continue;
            }
            for routine in self.reachable(block("enter"))? {
                for Statement { kind, .. } in all_statements(&model[routine].body.statements) {
                    if let StatementKind::Play(played, _) | StatementKind::Pass(played) = kind
                        && let Some(played) = played.constant_subaction()
                    {
                        self.budget.spend(frames.len())?;
                        awaited.entry(played).or_default().extend(&frames);
                    }
                }
            }
        }
        Ok(awaited)
    }

    /// The bones in starting values, hooks and actions, any of which can be used in any move.
    fn bones_outside_lists(&mut self) -> Result<NamedBones, PastLimit> {
        let model = self.model;
        let mut blocks = Vec::new();
        for (id, routine) in model.all::<Routine>() {
            let is_block = !matches!(
                routine.kind,
                RoutineKind::List | RoutineKind::Function(_) | RoutineKind::Test
            );
            if is_block && routine.owner.entity.is_some_and(|it| self.lineage.contains(&it)) {
                blocks.push(id);
            }
        }
        let mut bones = self.bones_named(blocks)?;
        for &owner in &self.lineage {
            for (field, value, _) in &model[owner].initial_values {
                if model[*field].ty.runtime_type() == Type::Bone {
                    self.note_bones(value, owner, &mut bones);
                }
            }
        }
        Ok(bones)
    }

    /// The bones, apart from the root, that some routines and their callees name.
    fn bones_named(&mut self, routines: Vec<Id<Routine>>) -> Result<NamedBones, PastLimit> {
        let model = self.model;
        let mut bones = NamedBones::new();
        for routine in self.reachable(routines)? {
            let Some(owner) = model[routine].owner.entity else { continue };
            for value in all_expressions(&model[routine].body.statements) {
                if value.ty.runtime_type() == Type::Bone {
                    self.note_bones(value.constant().unwrap_or_default(), owner, &mut bones);
                }
            }
        }
        Ok(bones)
    }

    /// Notes the bones of a constant that is written in `owner`. Of two rigs for one bone, the
    /// worn one counts.
    fn note_bones(&self, constant: &[Scalar], owner: Id<Entity>, bones: &mut NamedBones) {
        let model = self.model;
        for word in constant {
            let Scalar::Name(bone) = word else { continue };
            if bone == ROOT || bones.get(bone) == Some(&self.worn) {
                continue;
            }
            let mut rigs = model.inheritance_chain(owner).filter_map(|entity| model[entity].rig);
            if let Some(written_for) = rigs.find(|&rig| model[rig].has_bone(bone)) {
                bones.insert(bone.clone(), written_for);
            }
        }
    }

    /// Some routines, and all that they call when this entity runs them.
    fn reachable(
        &mut self,
        routines: impl IntoIterator<Item = Id<Routine>>,
    ) -> Result<BTreeSet<Id<Routine>>, PastLimit> {
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter(routines);
        while let Some(routine) = waiting.pop() {
            if !reached.insert(routine) {
                continue;
            }
            let values = all_expressions(&self.model[routine].body.statements);
            self.budget.spend(1 + values.len())?;
            for value in values {
                if let ExprKind::Call(callee, _) = value.kind {
                    waiting.extend(call_target(self.model, Some(self.entity), routine, callee));
                }
            }
        }
        Ok(reached)
    }
}

/// The frames that a subaction must reach for a list to have its whole effect on the match.
fn frames_that_matter(model: &Model, timeline: &Timeline) -> Vec<u32> {
    let mut frames = Vec::new();
    let mut changes_seen = BTreeSet::new();
    for event in &timeline.events {
        let frame = event.stamps.first;
        match &event.kind {
            _ if event.builtin.is_some_and(is_effect) => {}
            EventKind::Write(field) if EARLY_EXIT_FLAGS.contains(&&model[*field].name[..]) => {}
            // The subaction's end closes hitboxes too.
            EventKind::ClearHitboxes => frames.push(frame.saturating_sub(1)),
            // A change that is offered on many frames, as a jab's next hit is, needs only the first.
            EventKind::Change | EventKind::Pass(_) => {
                if changes_seen.insert(event.span) {
                    frames.push(frame);
                }
            }
            EventKind::Once(_) | EventKind::Write(_) | EventKind::Other => frames.push(frame),
        }
    }
    frames
}

/// Whether a builtin only shows or plays something.
fn is_effect(builtin: &Builtin) -> bool {
    let effects = builtins::CATEGORIES.iter().filter(|(heading, _)| *heading == "Effects");
    effects.flat_map(|(_, group)| *group).any(|effect| effect.name == builtin.name)
}

/// The first frame on which a comparison of `frame` with a constant gives a new answer.
fn frame_compared_with(comparison: &Expr) -> Option<u32> {
    let ExprKind::Binary { op, swapped, operands } = &comparison.kind else { return None };
    let is_frame =
        |value: &Expr| matches!(value.kind, ExprKind::Builtin(it, _) if it.name == "frame");
    let place = operands.iter().position(is_frame)?;
    let constant = u32::try_from(operands[1 - place].constant_int()?).ok()?;
    let frame_is_left = (place == 0) != *swapped;
    match (op, frame_is_left) {
        (BinaryOp::LessInt, false) | (BinaryOp::LessOrEqualInt, true) => Some(constant + 1),
        (
            BinaryOp::LessInt | BinaryOp::LessOrEqualInt | BinaryOp::Equal | BinaryOp::NotEqual,
            _,
        ) => Some(constant),
        _ => None,
    }
}
