//! Noting which bone, colour, pose or animation each name in a rig stands for.

use super::Builder;
use super::shapes::SHAPES;
use crate::model::{Art, Target};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Node};

impl Builder<'_> {
    /// It comes last, since a line can name what a later one declares. `within` is the word of the
    /// line that these are inside.
    pub(super) fn note_mentions(&mut self, within: &str, lines: &[Node]) {
        for line in lines {
            let word = &line.word.text[..];
            match within {
                "key" | "pose" => self.meet(Art::Bone, word, line.word.span),
                "palette" => self.meet(Art::Color, word, line.word.span),
                _ => self.context.offer(word, |_| {
                    words_inside(within).into_iter().map(Target::Keyword).collect()
                }),
            }
            match (word, &line.base, &line.label) {
                ("key" | "pose", Some(base), _) => self.meet(Art::Pose, &base.text, base.span),
                ("subanimation", Some(base), _) => self.meet(Art::Animation, &base.text, base.span),
                ("subanimation", None, Some(label)) => self.meet_value(Art::Animation, label),
                _ => {}
            }
            for Argument { name, value } in &line.arguments {
                match (word, name.as_ref().map(|name| &name.text[..])) {
                    (_, Some("parent" | "bones")) | ("bone", None) => {
                        self.meet_value(Art::Bone, value)
                    }
                    (_, Some("palette")) => self.meet_value(Art::Palette, value),
                    (_, Some("color" | "tint" | "cycle")) => self.meet_value(Art::Color, value),
                    _ => {}
                }
            }
            line.value.iter().for_each(|value| self.meet_value(Art::Color, value));
            self.note_mentions(word, &line.children);
        }
    }

    fn meet_value(&mut self, sort: Art, value: &Expr) {
        match &value.kind {
            ExprKind::Name(name) | ExprKind::Text(name) => self.meet(sort, name, value.span),
            ExprKind::Array(items) => items.iter().for_each(|item| self.meet_value(sort, item)),
            _ => {}
        }
    }

    fn meet(&mut self, sort: Art, name: &str, span: Span) {
        let rig = &self.rig;
        self.context.offer(name, |model| {
            rig.names_of(sort).into_iter().map(|name| model.art(Some(rig), sort, name)).collect()
        });
        if rig.places.contains_key(&(sort, name.into())) {
            self.context.mention(span, self.context.model.art(Some(rig), sort, name));
        }
    }
}

fn words_inside(word: &str) -> Vec<&'static str> {
    match word {
        "rig" => Art::OF_RIGS.map(Art::word).into(),
        "bone" => [&SHAPES[..], &["hurtbox", "look"]].concat(),
        "look" => SHAPES.into(),
        "animation" => vec!["key", "subanimation"],
        _ => Vec::new(),
    }
}
