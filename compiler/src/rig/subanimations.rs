//! Animations that play inside another.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use passframe_runtime::rig::{AnimationSource, Ease, Key, ROOT, SubanimationSource, Timing};

use super::parameters;
use super::settings::Settings;
use super::{Builder, Has, label};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::{Name, RigNode};

pub(super) struct Inner {
    /// What its parent's keys call it.
    pub(super) name: Name,
    animation: String,
    bones: Vec<String>,
    /// In the order of [`parameters::TIMING`], and by frame.
    keys: [BTreeMap<u32, Key>; 3],
}

impl Inner {
    fn read(&mut self, settings: &mut Settings, frame: u32, ease: Ease) {
        let values = [settings.number("time"), settings.number("speed"), settings.share("weight")];
        for (keys, value) in self.keys.iter_mut().zip(values) {
            keys.extend(value.map(|value| (frame, Key { frame, value: Vec4::X * value, ease })));
        }
    }

    fn fits(&self) -> bool {
        let [_, speed, _] = &self.keys;
        speed.len() <= limits::SPEED_KEYS
    }

    pub(super) fn into_source(self) -> SubanimationSource {
        let [time, speed, weight] = self.keys.map(|keys| keys.into_values().collect());
        SubanimationSource {
            animation: self.animation,
            bones: self.bones,
            timing: Timing { time, speed, weight },
        }
    }
}

impl Builder<'_> {
    pub(super) fn subanimations(&mut self, node: &RigNode, parent: &Name) -> Vec<Inner> {
        let mut all: Vec<Inner> = Vec::new();
        self.rig.nested.remove(&parent.text);
        for line in node.children.iter().filter(|line| line.first_word.text == "subanimation") {
            self.allow(line, &[Has::Label, Has::Base, Has::Arguments]);
            let Some(name) = label(self.context, line) else { continue };
            let played = line.base.clone().unwrap_or(name.clone());
            let hint = format!("give it another name: `subanimation other: {}`", played.text);
            if let Some(first) = all.iter().find(|first| first.name.text == name.text) {
                let error =
                    Diagnostic::duplicate("a subanimation", &name.text, name.span, first.name.span);
                self.context.report(error.hint(hint));
            } else if self.rig.bone_names().any(|bone| bone == name.text) {
                let message = format!("a key could not tell this from the bone `{}`", name.text);
                self.context
                    .report(Diagnostic::new(Code::Ambiguous, name.span, message).hint(hint));
            } else if all.len() == limits::SUBANIMATIONS {
                let things = "subanimations in one animation";
                self.context.report(Diagnostic::too_many(name.span, limits::SUBANIMATIONS, things));
                break;
            }

            let start = Key { frame: 1, value: Vec4::X, ease: Ease::Snap };
            let keys = [(); 3].map(|()| [(1, start)].into());
            let mut inner =
                Inner { name, animation: played.text.clone(), bones: vec![ROOT.into()], keys };
            let mut settings = Settings::new(self.context, line, parameters::SUBANIMATION);
            inner.read(&mut settings, 1, Ease::Snap);
            if let Some(bones) = settings.words("bones") {
                bones.iter().for_each(|bone| {
                    _ = self.bone_index(bone, "these are the bones that it drives")
                });
                inner.bones = bones.into_iter().map(|bone| bone.text).collect();
            }
            if played.text != parent.text {
                self.rig.nested.entry(parent.text.clone()).or_default().push(played);
            } else if !self.rig.animation_lengths.contains_key(&played.text) {
                self.report_circle(&played);
            }
            all.push(inner);
        }
        all
    }

    /// A line of a key that names a subanimation.
    pub(super) fn time(&mut self, line: &RigNode, frame: u32, ease: Ease, all: &mut [Inner]) {
        self.allow(line, &[Has::Arguments]);
        let mut settings = Settings::new(self.context, line, parameters::TIMING);
        let Some(inner) = all.iter_mut().find(|it| it.name.text == line.first_word.text) else {
            return;
        };
        let fitted = inner.fits();
        inner.read(&mut settings, frame, ease);
        if fitted && !inner.fits() {
            let things = "changes of speed in one subanimation";
            self.context.report(Diagnostic::too_many(
                line.first_word.span,
                limits::SPEED_KEYS,
                things,
            ));
        }
    }

    /// An animation takes the place of a tag's, which it can still play inside itself.
    pub(super) fn take_over_tag(&mut self, animation: &mut AnimationSource) {
        let Some(mut tag) = self.tagged.remove(&animation.name) else { return };
        tag.name += " (tag)";
        for inner in
            animation.subanimations.iter_mut().filter(|inner| inner.animation == animation.name)
        {
            inner.animation.clone_from(&tag.name);
        }
        self.rig.source.animations.push(tag);
    }

    /// Once every animation is declared, since one can play another that is written after it.
    pub(super) fn check_nesting(&mut self) {
        let own = self
            .rig
            .nested
            .iter()
            .flat_map(|(parent, all)| all.iter().map(move |played| (parent, played)));
        let own =
            own.filter(|(parent, _)| self.written.contains_key(&format!("animation {parent}")));
        let own: Vec<_> = own.map(|(parent, played)| (parent.clone(), played.clone())).collect();
        for (parent, played) in own {
            if !self.rig.animation_lengths.contains_key(&played.text) {
                let hint = "a subanimation plays another of the rig's animations";
                self.missing(
                    "animation",
                    &played,
                    |rig| rig.animation_lengths.keys().map(String::as_str).collect(),
                    hint,
                );
            } else if self.leads_to(&played.text, &parent) {
                self.rig.nested.remove(&parent);
                self.report_circle(&played);
            }
        }
    }

    /// It looks only so far. Beyond that, the linker finds too many subanimations.
    fn leads_to(&self, start: &str, goal: &str) -> bool {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(name) = next.pop().filter(|_| seen.len() <= limits::SUBANIMATIONS) {
            if seen.insert(name) {
                next.extend(
                    self.rig.nested.get(name).into_iter().flatten().map(|inner| &inner.text[..]),
                );
            }
        }
        seen.contains(goal)
    }

    fn report_circle(&mut self, played: &Name) {
        let message = format!("`{}` would play inside itself", played.text);
        let hint = "an animation can name itself only to play the inherited one that it replaces";
        if !self.rig.incomplete {
            self.context.report(Diagnostic::new(Code::Circular, played.span, message).hint(hint));
        }
    }
}
