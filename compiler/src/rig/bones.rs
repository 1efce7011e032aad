//! Bones, with their looks and hurtboxes.

use passframe_runtime::rig::{BoneSource, Hurtbox, PLAIN, Part};

use super::parameters;
use super::settings::Settings;
use super::shapes::SHAPES;
use super::{Builder, Has, label};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::NameMap;
use crate::syntax::ast::{Name, RigNode};

#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub(super) name: String,
    /// Each look, with the most frames that one of its sprites has. That is 0 with no sprite.
    pub(super) looks: NameMap<u32>,
    /// The same, for the shapes that are drawn in every look.
    shared_cels: u32,
}

impl Bone {
    pub(super) fn new(name: &str) -> Bone {
        Bone { name: name.into(), looks: [(PLAIN.into(), 0)].into(), shared_cels: 0 }
    }

    /// The most frames that a sprite has in a look or, if none is given, in any look.
    pub(super) fn cels(&self, look: Option<&str>) -> u32 {
        let in_look = match look {
            Some(look) => self.looks.get(look),
            None => self.looks.values().max(),
        };
        self.shared_cels.max(in_look.copied().unwrap_or(0))
    }
}

impl Builder<'_> {
    pub(super) fn bone_index(&mut self, name: &Name, otherwise: &str) -> Option<usize> {
        let index = self.rig.bone_names().position(|bone| bone == name.text);
        if index.is_none() {
            self.missing("bone", name, |rig| rig.bone_names().collect(), otherwise);
        }
        index
    }

    pub(super) fn bone(&mut self, node: &RigNode) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Children]);
        let Some(name) = self.declared(node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::BONE);
        let (parent, at, angle) =
            (settings.word("parent"), settings.point("at"), settings.number("angle"));
        let mut source = BoneSource { at, angle, ..BoneSource::default() };
        self.extras.clear();
        for line in self.within_limit(&node.children) {
            match &line.first_word.text[..] {
                "hurtbox" => source.hurtboxes.push(self.hurtbox(line)),
                "look" => source.looks.extend(self.look(line, &name)),
                word if SHAPES.contains(&word) => source.parts.extend(self.part(line, true)),
                _ => {
                    self.unknown_word(line, "a bone", &[&SHAPES[..], &["hurtbox", "look"]].concat())
                }
            }
        }
        if source.looks.len() > limits::LOOKS {
            self.context.report(Diagnostic::too_many(
                name.span,
                limits::LOOKS,
                "looks of one bone",
            ));
        }
        if let Some(index) = self.add_bone(&name, parent.as_ref(), source) {
            self.add_extras(index);
        }
    }

    /// Declares a bone, or changes an inherited one, and gives its index.
    pub(super) fn add_bone(
        &mut self,
        name: &Name,
        parent: Option<&Name>,
        source: BoneSource,
    ) -> Option<usize> {
        let parent_index = parent.and_then(|parent| {
            self.bone_index(parent, "a parent must be written before its children")
        });
        let known = self.rig.bone_names().position(|bone| bone == name.text);
        let index = known.unwrap_or(self.rig.bones.len());
        if index == limits::BONES {
            self.rig.incomplete = true;
            self.context.report(Diagnostic::too_many(name.span, limits::BONES, "bones in one rig"));
            return None;
        }
        self.rig.bones.extend(known.is_none().then(|| Bone::new(&name.text)));
        if let Some(parent) = parent.filter(|_| parent_index >= Some(index)) {
            let message = format!(
                "`{}` cannot hang from `{}`, which does not come before it",
                name.text, parent.text
            );
            let error = Diagnostic::new(Code::BadRig, parent.span, message);
            self.context.report(error.hint("add a new bone there instead"));
        }
        self.count_cels(index, &source);
        let parent = parent.map(|parent| parent.text.clone());
        self.rig.source.bones.push(BoneSource { name: name.text.clone(), parent, ..source });
        Some(index)
    }

    /// Notes how many frames a bone's new shapes have. They replace the inherited ones.
    fn count_cels(&mut self, index: usize, source: &BoneSource) {
        let cels = |look: Option<&String>| {
            let sprites = self.extras.iter().filter(|sprite| sprite.look.as_ref() == look);
            sprites.map(|sprite| sprite.cels).max().unwrap_or(0)
        };
        let bone = &mut self.rig.bones[index];
        if !source.parts.is_empty() {
            bone.shared_cels = cels(None);
        }
        for (look, _) in &source.looks {
            bone.looks.insert(look.clone(), cels(Some(look)));
        }
    }

    fn look(&mut self, node: &RigNode, bone: &Name) -> Option<(String, Vec<Part>)> {
        self.allow(node, &[Has::Label, Has::Children]);
        let name = label(self.context, node)?;
        if let Some(first) =
            self.written.insert(format!("look {} {}", bone.text, name.text), name.span)
        {
            self.context.report(Diagnostic::duplicate("a look", &name.text, name.span, first));
        }
        let (mut parts, before) = (Vec::new(), self.extras.len());
        for line in self.within_limit(&node.children) {
            match SHAPES.contains(&&line.first_word.text[..]) {
                true => parts.extend(self.part(line, true)),
                false => self.unknown_word(line, "a look", &SHAPES),
            }
        }
        self.extras[before..].iter_mut().for_each(|extras| extras.look = Some(name.text.clone()));
        Some((name.text, parts))
    }

    fn hurtbox(&mut self, node: &RigNode) -> Hurtbox {
        self.rig.last_hurtbox = Some(node.first_word.span);
        self.allow(node, &[Has::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters::HURTBOX);
        let from = settings.point("from").unwrap_or_default();
        Hurtbox {
            from,
            to: settings.point("to").unwrap_or(from),
            radius: settings.size("radius").unwrap_or(0.0),
        }
    }
}
