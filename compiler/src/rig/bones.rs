//! Bones, with their hurtboxes and their *looks*, which are alternative sets of shapes.
//!
//! A *cel* is one of a sprite's frames.

use passframe_runtime::rig::{BoneSource, Hurtbox, PLAIN, Part};
use passframe_runtime::well_known::COSTUME_PREFIX;

use super::builder::{NodePart, RigBuilder, node_name};
use super::parameters;
use super::settings::Settings;
use super::shapes::SHAPE_KEYWORDS;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{AssetKind, NameMap};
use crate::syntax::ast::{Name, RigNode};

/// What the compiler needs to know about a bone in order to check the keys that name it.
#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub(super) name: String,
    /// Each of the bone's looks, with the most cels that one of its sprites has, or 0 with no
    /// sprite.
    pub(super) cel_counts_by_look: NameMap<u32>,
    /// The most cels among the sprites that are drawn in every look.
    shared_cel_count: u32,
}

impl Bone {
    pub(super) fn new(name: &str) -> Bone {
        Bone {
            name: name.into(),
            cel_counts_by_look: [(PLAIN.into(), 0)].into(),
            shared_cel_count: 0,
        }
    }

    /// Returns the most cels that a sprite has in a look or, if none is given, in any look.
    pub(super) fn cel_count(&self, look: Option<&str>) -> u32 {
        let count_in_look = match look {
            Some(look) => self.cel_counts_by_look.get(look),
            None => self.cel_counts_by_look.values().max(),
        };
        self.shared_cel_count.max(count_in_look.copied().unwrap_or(0))
    }
}

/// Lists the first words of the nodes that a bone can contain.
pub(super) fn bone_keywords() -> Vec<&'static str> {
    SHAPE_KEYWORDS.into_iter().chain(["hurtbox", "look"]).collect()
}

impl RigBuilder<'_> {
    /// Returns the index of a bone, or reports that it is missing.
    pub(super) fn resolve_bone(&mut self, name: &Name, fallback_hint: &str) -> Option<usize> {
        let index = self.rig.bone_index(&name.text);
        if index.is_none() {
            self.report_missing(AssetKind::Bone, name, fallback_hint);
        }
        index
    }

    pub(super) fn add_bone(&mut self, node: &RigNode) {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Children]);
        let Some(name) = self.declare_name(AssetKind::Bone, node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::BONE);
        let parent = settings.name("parent");
        let mut source = BoneSource {
            at: settings.point("at"),
            angle: settings.number("angle"),
            ..BoneSource::default()
        };
        self.bone_sprites.clear();
        for child in self.children_within_limit(node) {
            match child.first_word.text.as_str() {
                "hurtbox" => source.hurtboxes.push(self.read_hurtbox(child)),
                "look" => {
                    if let Some(look) = self.read_look(child, &name) {
                        source.looks.push(look);
                    }
                }
                word if SHAPE_KEYWORDS.contains(&word) => {
                    self.add_shape(child, &mut source.parts);
                }
                _ => self.report_unknown_node(child, "a bone", &bone_keywords()),
            }
        }
        if source.looks.len() > limits::LOOKS {
            self.report_too_many(name.span, limits::LOOKS, "looks of one bone");
        }
        if let Some(index) = self.insert_bone(&name, parent.as_ref(), source) {
            self.import_slices_and_tags(index);
        }
    }

    /// Adds a new bone, or changes one that is inherited or came from an Aseprite slice. Returns
    /// its index, unless the rig is full.
    pub(super) fn insert_bone(
        &mut self,
        name: &Name,
        parent: Option<&Name>,
        source: BoneSource,
    ) -> Option<usize> {
        let parent_index = parent.and_then(|parent| {
            self.resolve_bone(parent, "a parent must be written before its children")
        });
        let index = match self.rig.bone_index(&name.text) {
            Some(index) => index,
            None if self.rig.bones.len() == limits::BONES => {
                self.rig.is_incomplete = true;
                self.report_too_many(name.span, limits::BONES, "bones in one rig");
                return None;
            }
            None => {
                self.rig.bones.push(Bone::new(&name.text));
                self.rig.bones.len() - 1
            }
        };
        if let Some(parent) = parent
            && parent_index.is_some_and(|parent_index| parent_index >= index)
        {
            let message = format!(
                "`{}` cannot hang from `{}`, which does not come before it",
                name.text, parent.text
            );
            let error = Diagnostic::new(Code::BadRig, parent.span, message);
            self.context.report(error.hint("add a new bone there instead"));
        }
        self.update_cel_counts(index, &source);
        let parent = parent.map(|parent| parent.text.clone());
        self.rig.source.bones.push(BoneSource { name: name.text.clone(), parent, ..source });
        Some(index)
    }

    /// Records the cel counts of a bone's new shapes and looks, which replace the inherited ones.
    fn update_cel_counts(&mut self, index: usize, source: &BoneSource) {
        let cel_count = |look: Option<&String>| {
            let sprites = self.bone_sprites.iter().filter(|sprite| sprite.look.as_ref() == look);
            sprites.map(|sprite| sprite.cel_count).max().unwrap_or(0)
        };
        let bone = &mut self.rig.bones[index];
        if !source.parts.is_empty() {
            bone.shared_cel_count = cel_count(None);
        }
        for (look, _) in &source.looks {
            bone.cel_counts_by_look.insert(look.clone(), cel_count(Some(look)));
        }
    }

    /// Warns of a look that is named for a costume which has no palette, and so cannot be picked.
    fn check_costume_exists(&mut self, look: &Name) {
        let mut costumes = self.rig.palettes.iter().filter(|name| name.starts_with(COSTUME_PREFIX));
        if look.text.starts_with(COSTUME_PREFIX)
            && !costumes.any(|costume| look.text.starts_with(costume.as_str()))
        {
            let message = format!("the look `{}` belongs to no costume", look.text);
            let warning = Diagnostic::new(Code::Unused, look.span, message);
            self.context
                .report(warning.hint(format!("add `palette {} {{}}` to the rig", look.text)));
        }
    }

    /// Reads a `look` node, and returns its name and its shapes.
    fn read_look(&mut self, node: &RigNode, bone: &Name) -> Option<(String, Vec<Part>)> {
        self.check_parts(node, &[NodePart::Label, NodePart::Children]);
        let name = node_name(self.context, node)?;
        // A name may have spaces in it, so quotes keep the two apart.
        let key = format!("look {:?} {:?}", bone.text, name.text);
        if let Some(earlier) = self.own_declarations.insert(key, name.span) {
            self.context.report(Diagnostic::duplicate("a look", &name.text, name.span, earlier));
        }
        self.check_costume_exists(&name);
        let first_new_sprite = self.bone_sprites.len();
        let mut parts = Vec::new();
        for child in self.children_within_limit(node) {
            if SHAPE_KEYWORDS.contains(&child.first_word.text.as_str()) {
                self.add_shape(child, &mut parts);
            } else {
                self.report_unknown_node(child, "a look", &SHAPE_KEYWORDS);
            }
        }
        for sprite in &mut self.bone_sprites[first_new_sprite..] {
            sprite.look = Some(name.text.clone());
        }
        Some((name.text, parts))
    }

    pub(super) fn read_hurtbox(&mut self, node: &RigNode) -> Hurtbox {
        self.rig.last_hurtbox = Some(node.first_word.span);
        self.check_parts(node, &[NodePart::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters::HURTBOX);
        let from = settings.point("from").unwrap_or_default();
        Hurtbox {
            from,
            to: settings.point("to").unwrap_or(from),
            radius: settings.non_negative("radius").unwrap_or(0.0),
        }
    }
}
