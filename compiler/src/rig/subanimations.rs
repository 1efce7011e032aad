//! Subanimations: animations that play inside another, with timing that the parent's keys control.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::rig::{Ease, Key, ROOT, SubanimationSource, Timing};

use super::builder::{NodePart, RigBuilder, node_name};
use super::settings::Settings;
use super::{parameters, scalar_value, snap_key};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::AssetKind;
use crate::syntax::ast::{Name, RigNode};

/// A subanimation whose timing is still being read from its parent's keys.
pub(super) struct Subanimation {
    /// The name that the parent's keys use for the subanimation.
    pub(super) name: Name,
    /// The name of the animation that is played.
    animation: String,
    /// The bones that the subanimation drives. Each one's descendants are driven too.
    bones: Vec<String>,
    time_keys: KeysByFrame,
    speed_keys: KeysByFrame,
    weight_keys: KeysByFrame,
}

type KeysByFrame = BTreeMap<u32, Key>;

impl Subanimation {
    /// Makes a subanimation that drives every bone, from frame 1, at normal speed and full weight.
    fn new(name: Name, animation: String) -> Subanimation {
        let starting_at_one = || KeysByFrame::from([(1, snap_key(1, 1.0))]);
        Subanimation {
            name,
            animation,
            bones: vec![ROOT.into()],
            time_keys: starting_at_one(),
            speed_keys: starting_at_one(),
            weight_keys: starting_at_one(),
        }
    }

    /// Adds a key on `frame` for each of `time`, `speed` and `weight` that `settings` has.
    fn read_timing(&mut self, settings: &mut Settings, frame: u32, ease: Ease) {
        let key = |number| Key { frame, value: scalar_value(number), ease };
        if let Some(time) = settings.number("time") {
            self.time_keys.insert(frame, key(time));
        }
        if let Some(speed) = settings.number("speed") {
            self.speed_keys.insert(frame, key(speed));
        }
        if let Some(weight) = settings.fraction("weight") {
            self.weight_keys.insert(frame, key(weight));
        }
    }

    fn has_too_many_speed_keys(&self) -> bool {
        self.speed_keys.len() > limits::SPEED_KEYS
    }

    pub(super) fn into_source(self) -> SubanimationSource {
        let timing = Timing {
            time: self.time_keys.into_values().collect(),
            speed: self.speed_keys.into_values().collect(),
            weight: self.weight_keys.into_values().collect(),
        };
        SubanimationSource { animation: self.animation, bones: self.bones, timing }
    }
}

impl RigBuilder<'_> {
    /// Reads the `subanimation` nodes of the animation `parent`.
    pub(super) fn read_subanimations(
        &mut self,
        parent_node: &RigNode,
        parent: &Name,
    ) -> Vec<Subanimation> {
        let mut subanimations = Vec::new();
        // This animation replaces any inherited one of its name, along with what that one played.
        self.rig.nested_animations.remove(&parent.text);
        for node in
            parent_node.children.iter().filter(|node| node.first_word.text == "subanimation")
        {
            self.check_parts(node, &[NodePart::Label, NodePart::Base, NodePart::Arguments]);
            let Some(name) = node_name(self.context, node) else { continue };
            let played = node.base.as_ref().unwrap_or(&name).clone();
            if let Some(error) = self.name_conflict(&name, &subanimations) {
                let hint = format!("give it another name: `subanimation other: {}`", played.text);
                self.context.report(error.hint(hint));
            } else if subanimations.len() == limits::SUBANIMATIONS {
                self.report_too_many(
                    name.span,
                    limits::SUBANIMATIONS,
                    "subanimations in one animation",
                );
                break;
            }

            let mut subanimation = Subanimation::new(name, played.text.clone());
            self.read_subanimation_settings(node, &mut subanimation);
            subanimations.push(subanimation);

            // An animation that names itself means the inherited one, or the Aseprite tag, that it
            // replaces.
            if played.text != parent.text {
                self.rig.nested_animations.entry(parent.text.clone()).or_default().push(played);
            } else if !self.rig.animation_lengths.contains_key(&played.text) {
                self.report_cycle(&played);
            }
        }
        subanimations
    }

    /// Returns an error if a key could not tell this name from a bone or an earlier subanimation.
    fn name_conflict(&self, name: &Name, siblings: &[Subanimation]) -> Option<Diagnostic> {
        if let Some(earlier) = siblings.iter().find(|sibling| sibling.name.text == name.text) {
            Some(Diagnostic::duplicate("a subanimation", &name.text, name.span, earlier.name.span))
        } else if self.rig.has_bone(&name.text) {
            let message = format!("a key could not tell this from the bone `{}`", name.text);
            Some(Diagnostic::new(Code::Ambiguous, name.span, message))
        } else {
            None
        }
    }

    fn read_subanimation_settings(&mut self, node: &RigNode, subanimation: &mut Subanimation) {
        let mut settings = Settings::new(self.context, node, parameters::SUBANIMATION);
        // The node's own settings are the keys of the parent's first frame.
        subanimation.read_timing(&mut settings, 1, Ease::Snap);
        if let Some(bones) = settings.names("bones") {
            for bone in &bones {
                self.resolve_bone(bone, "these are the bones that it drives");
            }
            subanimation.bones = bones.into_iter().map(|bone| bone.text).collect();
        }
    }

    /// Reads a node in a key that names a subanimation, such as `legs(speed: 2)`.
    pub(super) fn add_timing_keys(
        &mut self,
        subanimation: &mut Subanimation,
        node: &RigNode,
        frame: u32,
        ease: Ease,
    ) {
        self.check_parts(node, &[NodePart::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters::TIMING);
        let already_reported = subanimation.has_too_many_speed_keys();
        subanimation.read_timing(&mut settings, frame, ease);
        if subanimation.has_too_many_speed_keys() && !already_reported {
            let things = "changes of speed in one subanimation";
            self.report_too_many(node.first_word.span, limits::SPEED_KEYS, things);
        }
    }

    /// Checks that the subanimations of this rig's own animations exist and form no cycle. It must
    /// run after every animation is declared, since one can play another that is written later.
    pub(super) fn check_nested_animations(&mut self) {
        for (parent, played_animations) in self.rig.nested_animations.clone() {
            if !self.own_declarations.contains_key(&format!("animation {parent}")) {
                continue;
            }
            for played in played_animations {
                if !self.rig.animation_lengths.contains_key(&played.text) {
                    let hint = "a subanimation plays another of the rig's animations";
                    self.report_missing(AssetKind::Animation, &played, hint);
                } else if self.reaches(&played.text, &parent) {
                    // Breaking the cycle keeps it from being reported again at its other members.
                    self.rig.nested_animations.remove(&parent);
                    self.report_cycle(&played);
                }
            }
        }
    }

    /// Whether the animation `start` plays `goal`, at any depth. The search gives up after
    /// [`limits::SUBANIMATIONS`] animations, since the linker refuses more than that anyway.
    fn reaches(&self, start: &str, goal: &str) -> bool {
        let mut visited = BTreeSet::new();
        let mut stack = vec![start];
        while visited.len() <= limits::SUBANIMATIONS
            && let Some(animation) = stack.pop()
        {
            if visited.insert(animation)
                && let Some(nested) = self.rig.nested_animations.get(animation)
            {
                stack.extend(nested.iter().map(|name| name.text.as_str()));
            }
        }
        visited.contains(goal)
    }

    fn report_cycle(&mut self, played: &Name) {
        // The inherited animation that was meant may have been lost to an earlier error.
        if self.rig.is_incomplete {
            return;
        }
        let message = format!("`{}` would play inside itself", played.text);
        let hint = "an animation can name itself only to play the inherited one that it replaces";
        self.context.report(Diagnostic::new(Code::Circular, played.span, message).hint(hint));
    }
}
