//! Finding what an entity's moves require of its rig: animations that are long enough, and bones
//! that exist and move.
//!
//! A *move* here is a subaction: a timeline whose *lists* are scripts that run side by side. An
//! *action* is a state of the entity, which plays subactions. The *worn rig* is the one that the
//! entity's source gives it.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::{self, Builtin};
use passframe_runtime::bytecode::{BinaryOp, Timing, Type};
use passframe_runtime::rig::ROOT;

use super::{LimitExceeded, WorkBudget};
use crate::flow::{EventKind, Timeline, call_target, compute_timeline_for};
use crate::limits;
use crate::model::tree::{Expr, ExprKind, StatementKind, all_expressions, all_statements};
use crate::model::{Entity, Id, Model, NameMap, Routine, RoutineKind, Scalar, Subaction};
use crate::rig::Rig;

/// The library's flags that only let a player out of a move early. A move that ends before it sets
/// one loses nothing.
const EARLY_EXIT_FLAGS: [&str; 3] = ["interruptible", "autocancel", "escapable"];

/// Bones by name, each with its *original*: the rig that the code which names it was written for.
pub(super) type BoneOriginals = NameMap<Id<Rig>>;

/// What one entity's moves require of the rig that it wears.
#[derive(Default, PartialEq)]
pub(super) struct Requirements {
    /// The animations that are too short for a move, each with the length that it must have.
    pub(super) lengths: NameMap<RequiredLength>,
    /// The bones that code names and the worn rig lacks.
    pub(super) missing_bones: BoneOriginals,
    /// For each animation, the bones that its moves name in code that was written for another rig.
    pub(super) inherited_bones: NameMap<BoneOriginals>,
    /// The animations whose moves name a bone in code that was written for the worn rig.
    pub(super) animations_with_own_bones: BTreeSet<String>,
}

/// The length that a move was written to have. Where moves share an animation, the greatest counts:
/// the longest and, among equals, one that loops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RequiredLength {
    pub(super) frames: u32,
    /// Whether the move loops.
    pub(super) looping: bool,
}

impl Requirements {
    /// Finds the requirements of every move that an entity has, inherited or not.
    pub(super) fn find(
        model: &Model,
        entity: Id<Entity>,
        worn_rig: Id<Rig>,
        budget: &mut WorkBudget,
    ) -> Result<Requirements, LimitExceeded> {
        let entity_and_bases = model.inheritance_chain(entity).collect();
        let mut scanner = CodeScanner { model, entity, worn_rig, entity_and_bases, budget };
        let awaited_frames = scanner.frames_awaited_by_actions()?;
        // A missing bone that is named outside lists may be used during any move.
        let mut always_required = scanner.bones_outside_lists()?;
        always_required.retain(|bone, _| !model[worn_rig].has_bone(bone));

        let mut requirements =
            Requirements { missing_bones: always_required.clone(), ..Requirements::default() };
        for (id, subaction) in model.all::<Subaction>() {
            // Each move is visited once, from its first declaration.
            if subaction.original != id || !scanner.entity_and_bases.contains(&subaction.entity) {
                continue;
            }
            let played = model.resolve_subaction(entity, id);
            // Generating the missing animation would keep the fallback from playing.
            if falls_back(model, entity, played, worn_rig) {
                continue;
            }
            let awaited = awaited_frames.get(&id).map_or(&[][..], Vec::as_slice);
            if let Some((animation, length)) = scanner.required_length(played, awaited)? {
                let longest = requirements.lengths.entry(animation.clone()).or_insert(length);
                *longest = length.max(*longest);
            }

            let mut bones = scanner.bones_named_by(model.subaction_lists(entity, played))?;
            bones.extend(always_required.clone());
            let animation =
                model.subaction_chain(entity, played).find_map(|id| model[id].animation.as_ref());
            requirements.add_bones(model, worn_rig, animation, bones);
            if let Some((animation, length)) = shared_loop_length(model, entity, played, worn_rig) {
                let longest = requirements.lengths.entry(animation.clone()).or_insert(length);
                *longest = length.max(*longest);
            }
        }
        Ok(requirements)
    }

    /// Records the bones that one move names. `animation` is the one that the move plays, if any.
    fn add_bones(
        &mut self,
        model: &Model,
        worn_rig: Id<Rig>,
        animation: Option<&String>,
        bones: BoneOriginals,
    ) {
        for (bone, original) in bones {
            if !model[worn_rig].has_bone(&bone) {
                self.missing_bones.insert(bone.clone(), original);
            }
            let Some(animation) = animation.cloned() else { continue };
            if original == worn_rig {
                self.animations_with_own_bones.insert(animation);
            } else {
                self.inherited_bones.entry(animation).or_default().insert(bone, original);
            }
        }
    }
}

/// A variant has the length of its parent, as `Run` has that of `Walk`. If both loop through sprites,
/// this returns the parent's animation with a length in which both go round a whole number of times.
fn shared_loop_length(
    model: &Model,
    entity: Id<Entity>,
    variant: Id<Subaction>,
    rig: Id<Rig>,
) -> Option<(&String, RequiredLength)> {
    let parent = model.resolve_subaction(entity, model[model[variant].variant_of?].original);
    let rig = &model[rig];
    let parent_animation = model[parent].animation.as_ref()?;
    let parent_frames = *rig.animation_lengths.get(parent_animation)?;
    let variant_frames = *rig.animation_lengths.get(model[variant].animation.as_ref()?)?;
    let loops = matches!(model[parent].timing, Some(Timing::Animation { looping: true, .. }));
    if !loops || rig.sprite_animations.is_empty() || parent_frames.is_multiple_of(variant_frames) {
        return None;
    }
    let mut multiples = (parent_frames..=limits::FRAMES).step_by(parent_frames as usize);
    let frames = multiples.find(|frames| frames.is_multiple_of(variant_frames))?;
    Some((parent_animation, RequiredLength { frames, looping: true }))
}

/// Whether a subaction plays its `fallback` on a rig, because the rig lacks its animation.
fn falls_back(model: &Model, entity: Id<Entity>, subaction: Id<Subaction>, rig: Id<Rig>) -> bool {
    let versions = model.subaction_chain(entity, subaction).map(|id| &model[id]);
    let mut with_animations =
        versions.filter_map(|version| Some((version, version.animation.as_ref()?)));
    with_animations.next().is_some_and(|(version, animation)| {
        version.fallback.is_some() && !model[rig].animation_lengths.contains_key(animation)
    })
}

/// Reads the code that one entity runs, at a cost to the budget.
struct CodeScanner<'a> {
    model: &'a Model,
    entity: Id<Entity>,
    worn_rig: Id<Rig>,
    entity_and_bases: BTreeSet<Id<Entity>>,
    budget: &'a mut WorkBudget,
}

impl<'a> CodeScanner<'a> {
    /// Returns a subaction's animation and the length that it was written for, if the worn rig's
    /// version ends before something that matters. The `awaited_frames` of actions always matter.
    fn required_length(
        &mut self,
        subaction: Id<Subaction>,
        awaited_frames: &[u32],
    ) -> Result<Option<(&'a String, RequiredLength)>, LimitExceeded> {
        let model = self.model;
        let Some((animation, length)) = self.original_length(subaction) else { return Ok(None) };
        let Some(&worn_frames) = model[self.worn_rig].animation_lengths.get(animation) else {
            return Ok(None);
        };
        if worn_frames >= length.frames {
            return Ok(None);
        }
        let mut frames = awaited_frames.to_vec();
        for list in model.subaction_lists(self.entity, subaction) {
            let timeline = compute_timeline_for(model, Some(self.entity), list);
            self.budget.spend(timeline.steps)?;
            frames.extend(gameplay_frames(model, &timeline));
        }
        let is_cut_off = frames.iter().any(|&frame| worn_frames < frame && frame <= length.frames);
        Ok(is_cut_off.then_some((animation, length)))
    }

    /// Returns the animation that gives a subaction its length, and its length in the rig that the
    /// subaction was written for. A subaction that sets its own `frames` has no such animation.
    fn original_length(&self, subaction: Id<Subaction>) -> Option<(&'a String, RequiredLength)> {
        let model = self.model;
        let mut looping_override = None;
        for id in model.subaction_chain(self.entity, subaction) {
            match model[id].timing {
                Some(Timing::Fixed { .. }) => return None,
                Some(Timing::Animation { frames, looping }) => {
                    let looping = looping_override.unwrap_or(looping);
                    return Some((
                        model[id].animation.as_ref()?,
                        RequiredLength { frames, looping },
                    ));
                }
                Some(Timing::Replaced { looping }) => {
                    looping_override = looping_override.or(looping)
                }
                Some(Timing::VariantOf(_)) | None => {}
            }
        }
        None
    }

    /// For each subaction that an action plays on entry, finds the frames that the action's `step`
    /// tests for, as in `if frame > 3`. The action could wait for ever if such a frame never came.
    fn frames_awaited_by_actions(
        &mut self,
    ) -> Result<BTreeMap<Id<Subaction>, Vec<u32>>, LimitExceeded> {
        let model = self.model;
        let mut frames_by_subaction: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for &action in model[self.entity].members.actions.values() {
            let blocks = &model[action].members.blocks;
            let Some(&step) = blocks.get("step") else { continue };
            let frames = self.frames_tested_by(step)?;
            if !frames.is_empty()
                && let Some(&enter) = blocks.get("enter")
            {
                for subaction in self.subactions_played_by(enter)? {
                    self.budget.spend(frames.len())?;
                    frames_by_subaction.entry(subaction).or_default().extend(&frames);
                }
            }
        }
        Ok(frames_by_subaction)
    }

    /// Lists the frames that a routine and its callees compare `frame` with.
    fn frames_tested_by(&mut self, routine: Id<Routine>) -> Result<Vec<u32>, LimitExceeded> {
        let mut frames = Vec::new();
        for reached in self.with_callees(vec![routine])? {
            let expressions = all_expressions(&self.model[reached].body.statements);
            frames.extend(expressions.into_iter().filter_map(frame_threshold));
        }
        Ok(frames)
    }

    /// Lists the constant target of each `play` and `pass` in a routine and its callees.
    fn subactions_played_by(
        &mut self,
        routine: Id<Routine>,
    ) -> Result<Vec<Id<Subaction>>, LimitExceeded> {
        let mut subactions = Vec::new();
        for reached in self.with_callees(vec![routine])? {
            for statement in all_statements(&self.model[reached].body.statements) {
                if let StatementKind::Play(target, _) | StatementKind::Pass(target) =
                    &statement.kind
                    && let Some(subaction) = target.constant_subaction()
                {
                    subactions.push(subaction);
                }
            }
        }
        Ok(subactions)
    }

    /// Finds the bones that are named in hooks, actions and starting values.
    fn bones_outside_lists(&mut self) -> Result<BoneOriginals, LimitExceeded> {
        let model = self.model;
        let mut entry_points = Vec::new();
        for (id, routine) in model.all::<Routine>() {
            let is_hook_or_action_block = !matches!(
                routine.kind,
                RoutineKind::List | RoutineKind::Function(_) | RoutineKind::Test
            );
            if is_hook_or_action_block
                && let Some(owner) = routine.owner.entity
                && self.entity_and_bases.contains(&owner)
            {
                entry_points.push(id);
            }
        }
        let mut bones = self.bones_named_by(entry_points)?;
        for &owner in &self.entity_and_bases {
            for (field, value, _) in &model[owner].initial_values {
                if model[*field].ty.runtime_type() == Type::Bone {
                    self.collect_bones(value, owner, &mut bones);
                }
            }
        }
        Ok(bones)
    }

    /// Finds the bones that some routines and their callees name.
    fn bones_named_by(
        &mut self,
        routines: Vec<Id<Routine>>,
    ) -> Result<BoneOriginals, LimitExceeded> {
        let model = self.model;
        let mut bones = BoneOriginals::new();
        for routine in self.with_callees(routines)? {
            let Some(owner) = model[routine].owner.entity else { continue };
            for expr in all_expressions(&model[routine].body.statements) {
                if expr.ty.runtime_type() == Type::Bone
                    && let Some(constant) = expr.constant()
                {
                    self.collect_bones(constant, owner, &mut bones);
                }
            }
        }
        Ok(bones)
    }

    /// Collects the bones, apart from the root, of a constant in the code of `owner`. If a bone has
    /// both the worn rig and another as originals, the worn rig is kept.
    fn collect_bones(&self, constant: &[Scalar], owner: Id<Entity>, bones: &mut BoneOriginals) {
        let model = self.model;
        for scalar in constant {
            let Scalar::Name(bone) = scalar else { continue };
            if bone == ROOT || bones.get(bone) == Some(&self.worn_rig) {
                continue;
            }
            let mut rigs = model.inheritance_chain(owner).filter_map(|entity| model[entity].rig);
            if let Some(original) = rigs.find(|&rig| model[rig].has_bone(bone)) {
                bones.insert(bone.clone(), original);
            }
        }
    }

    /// Returns some routines together with all that they call, at any depth, when this entity runs
    /// them.
    fn with_callees(
        &mut self,
        routines: Vec<Id<Routine>>,
    ) -> Result<BTreeSet<Id<Routine>>, LimitExceeded> {
        let mut reached = BTreeSet::new();
        let mut stack = routines;
        while let Some(routine) = stack.pop() {
            if !reached.insert(routine) {
                continue;
            }
            let expressions = all_expressions(&self.model[routine].body.statements);
            self.budget.spend(1 + expressions.len())?;
            for expr in expressions {
                if let ExprKind::Call(callee, _) = expr.kind
                    && let Some(target) =
                        call_target(self.model, Some(self.entity), routine, callee)
                {
                    stack.push(target);
                }
            }
        }
        Ok(reached)
    }
}

/// Lists the frames that a subaction must reach for a list to have its whole effect on the match.
fn gameplay_frames(model: &Model, timeline: &Timeline) -> Vec<u32> {
    let mut frames = Vec::new();
    let mut counted_changes = BTreeSet::new();
    for event in &timeline.events {
        if event.builtin.is_some_and(is_cosmetic) {
            continue;
        }
        // An event's stamps are the frames on which it can happen.
        let frame = event.stamps.first;
        match &event.kind {
            EventKind::Write(field) if EARLY_EXIT_FLAGS.contains(&model[*field].name.as_str()) => {}
            // The subaction's end closes hitboxes too, so reaching the frame before is enough.
            EventKind::ClearHitboxes => frames.push(frame.saturating_sub(1)),
            // A change that is offered on many frames, as a jab's next hit is, needs only the
            // first.
            EventKind::Change | EventKind::Pass(_) => {
                if counted_changes.insert(event.span) {
                    frames.push(frame);
                }
            }
            EventKind::Once(_) | EventKind::Write(_) | EventKind::Other => frames.push(frame),
        }
    }
    frames
}

/// Whether a builtin only shows something or plays a sound.
fn is_cosmetic(builtin: &Builtin) -> bool {
    builtins::CATEGORIES.iter().any(|(heading, members)| {
        *heading == "Effects" && members.iter().any(|member| member.name == builtin.name)
    })
}

/// For a comparison of `frame` with a constant, returns the first frame on which its result
/// changes.
fn frame_threshold(comparison: &Expr) -> Option<u32> {
    use BinaryOp::{Equal, LessInt, LessOrEqualInt, NotEqual};
    let ExprKind::Binary { op, swapped, operands } = &comparison.kind else { return None };
    let is_frame = |operand: &Expr| matches!(operand.kind, ExprKind::Builtin(builtin, _) if builtin.name == "frame");
    let frame_index = operands.iter().position(is_frame)?;
    // The constant is the other of the two operands.
    let constant = u32::try_from(operands[1 - frame_index].constant_int()?).ok()?;
    let frame_is_left = (frame_index == 0) != *swapped;
    match op {
        // `constant < frame` and `frame <= constant` change only once the constant has been passed.
        LessInt if !frame_is_left => Some(constant + 1),
        LessOrEqualInt if frame_is_left => Some(constant + 1),
        LessInt | LessOrEqualInt | Equal | NotEqual => Some(constant),
        _ => None,
    }
}
