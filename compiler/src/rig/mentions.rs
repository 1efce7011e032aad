//! Noting which bone, colour, pose or animation each name in a rig stands for.

use super::Builder;
use super::shapes::SHAPES;
use crate::model::{AssetKind, Definition};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, RigNode};

impl Builder<'_> {
    /// It comes last, since a line can name what a later one declares. `within` is the word of the
    /// line that these are inside.
    pub(super) fn note_mentions(&mut self, within: &str, lines: &[RigNode]) {
        for line in lines {
            let word = &line.first_word.text[..];
            match within {
                "key" | "pose" => self.meet(AssetKind::Bone, word, line.first_word.span),
                "palette" => self.meet(AssetKind::Color, word, line.first_word.span),
                _ => self.context.offer_completions(word, |_| {
                    words_inside(within).into_iter().map(Definition::Keyword).collect()
                }),
            }
            match (word, &line.base, &line.label) {
                ("key" | "pose", Some(base), _) => {
                    self.meet(AssetKind::Pose, &base.text, base.span)
                }
                ("subanimation", Some(base), _) => {
                    self.meet(AssetKind::Animation, &base.text, base.span)
                }
                ("subanimation", None, Some(label)) => self.meet_value(AssetKind::Animation, label),
                _ => {}
            }
            for Argument { name, value } in &line.arguments {
                match (word, name.as_ref().map(|name| &name.text[..])) {
                    (_, Some("parent" | "bones")) | ("bone", None) => {
                        self.meet_value(AssetKind::Bone, value)
                    }
                    (_, Some("palette")) => self.meet_value(AssetKind::Palette, value),
                    (_, Some("color" | "tint" | "cycle")) => {
                        self.meet_value(AssetKind::Color, value)
                    }
                    _ => {}
                }
            }
            line.value.iter().for_each(|value| self.meet_value(AssetKind::Color, value));
            self.note_mentions(word, &line.children);
        }
    }

    fn meet_value(&mut self, sort: AssetKind, value: &Expr) {
        match &value.kind {
            ExprKind::Name(name) | ExprKind::Str(name) => self.meet(sort, name, value.span),
            ExprKind::Array(items) => items.iter().for_each(|item| self.meet_value(sort, item)),
            _ => {}
        }
    }

    fn meet(&mut self, sort: AssetKind, name: &str, span: Span) {
        let rig = &self.rig;
        self.context.offer_completions(name, |model| {
            rig.names_of(sort)
                .into_iter()
                .map(|name| model.asset_definition(Some(rig), sort, name))
                .collect()
        });
        if rig.declarations.contains_key(&(sort, name.into())) {
            self.context
                .record_mention(span, self.context.model.asset_definition(Some(rig), sort, name));
        }
    }
}

fn words_inside(word: &str) -> Vec<&'static str> {
    match word {
        "rig" => AssetKind::DECLARED_IN_RIGS.map(AssetKind::name).into(),
        "bone" => [&SHAPES[..], &["hurtbox", "look"]].concat(),
        "look" => SHAPES.into(),
        "animation" => vec!["key", "subanimation"],
        _ => Vec::new(),
    }
}
