//! Recording a *mention* for each name in a rig, which is its span and what it refers to, and
//! offering completions there. The editor analysis and the lint for unused names both read the
//! mentions.

use super::animations::ANIMATION_KEYWORDS;
use super::bones::bone_keywords;
use super::builder::{RigBuilder, rig_keywords};
use super::shapes::SHAPE_KEYWORDS;
use super::sprite_folder;
use crate::model::{AssetKind, Definition};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, RigNode};

/// What stands for the first word of an `animation` in a `sprites` block.
const SPRITE_ANIMATION: &str = "animation of sprites";

impl RigBuilder<'_> {
    /// Records the mentions in a node and its descendants. `parent_word` is the first word of the
    /// node that contains it.
    pub(super) fn record_mentions(&mut self, node: &RigNode, parent_word: &str) {
        let word = node.first_word.text.as_str();
        // In a key, a pose or a palette, a node's first word is a name. Elsewhere it is a keyword.
        match parent_word {
            "key" | "pose" => self.record_name(AssetKind::Bone, word, node.first_word.span),
            "palette" => self.record_name(AssetKind::Color, word, node.first_word.span),
            _ => self.context.offer_completions(word, |_| {
                child_keywords(parent_word).into_iter().map(Definition::Keyword).collect()
            }),
        }
        match (word, &node.base, &node.label) {
            ("key" | "pose", Some(base), _) => {
                self.record_name(AssetKind::Pose, &base.text, base.span)
            }
            ("subanimation" | "fallback", Some(base), _) => {
                self.record_name(AssetKind::Animation, &base.text, base.span);
            }
            ("subanimation" | "fallback", None, Some(label)) => {
                self.record_names_in(AssetKind::Animation, label)
            }
            _ => {}
        }
        for argument in &node.arguments {
            if let Some(kind) = argument_asset_kind(word, argument) {
                self.record_names_in(kind, &argument.value);
            }
        }
        if let Some(value) = &node.value {
            self.record_names_in(AssetKind::Color, value);
        }
        // An animation in a `sprites` block has children of other kinds than a written one has.
        let word =
            if parent_word == "sprites" && word == "animation" { SPRITE_ANIMATION } else { word };
        for child in &node.children {
            self.record_mentions(child, word);
        }
    }

    /// Records the mentions in a value that is a name, or an array of names.
    fn record_names_in(&mut self, kind: AssetKind, value: &Expr) {
        match &value.kind {
            ExprKind::Name(name) | ExprKind::Str(name) => self.record_name(kind, name, value.span),
            ExprKind::Array(items) => {
                for item in items {
                    self.record_names_in(kind, item);
                }
            }
            _ => {}
        }
    }

    fn record_name(&mut self, kind: AssetKind, name: &str, span: Span) {
        let rig = &self.rig;
        self.context.offer_completions(name, |model| {
            let candidates = rig.asset_names(kind).into_iter();
            candidates.map(|candidate| model.asset_definition(Some(rig), kind, candidate)).collect()
        });
        if rig.declarations.contains_key(&(kind, name.into())) {
            let definition = self.context.model.asset_definition(Some(rig), kind, name);
            self.context.record_name_ref(span, definition);
        }
    }
}

/// Returns the kind of asset that an argument names, in a node whose first word is `word`.
fn argument_asset_kind(word: &str, argument: &Argument) -> Option<AssetKind> {
    let Some(parameter) = &argument.name else {
        // A bone's first parameter is its parent.
        return (word == "bone").then_some(AssetKind::Bone);
    };
    match parameter.text.as_str() {
        "parent" | "bones" => Some(AssetKind::Bone),
        "palette" => Some(AssetKind::Palette),
        "prefer" => Some(AssetKind::Animation),
        "color" | "tint" | "cycle" => Some(AssetKind::Color),
        _ => None,
    }
}

/// Lists the first words of the nodes that can go inside a node.
fn child_keywords(parent_word: &str) -> Vec<&'static str> {
    match parent_word {
        "rig" => rig_keywords(),
        "sprites" => sprite_folder::FOLDER_KEYWORDS.into(),
        SPRITE_ANIMATION => sprite_folder::ANIMATION_KEYWORDS.into(),
        "cel" => vec!["hurtbox"],
        "fallback" => vec!["key"],
        "bone" => bone_keywords(),
        "look" => SHAPE_KEYWORDS.into(),
        "animation" => ANIMATION_KEYWORDS.into(),
        _ => Vec::new(),
    }
}
