//! The arguments of a rig's line. They are plain literals, so that an editor can write them back.

use glam::Vec2;

use crate::context::Context;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

/// A getter gives nothing for an argument that is left out, or that it has reported.
pub(super) struct Settings<'c, 'n> {
    context: &'c mut Context,
    given: Vec<(&'static str, &'n Expr)>,
}

fn number(value: &Expr) -> Option<f32> {
    match &value.kind {
        ExprKind::Int(value) => Some(*value as f32),
        ExprKind::Float(value) => Some(*value),
        ExprKind::Negate(value) => number(value).map(|value| 0.0 - value),
        _ => None,
    }
}

fn point(value: &Expr) -> Option<Vec2> {
    let ExprKind::Vec(parts) = &value.kind else { return None };
    Some(Vec2::new(number(&parts[0])?, number(&parts[1])?))
}

fn word(value: &Expr) -> Option<Name> {
    let ExprKind::Name(text) = &value.kind else { return None };
    Some(Name { text: text.clone(), span: value.span })
}

/// `[least, most]`, or one value for both.
fn range<T: Copy>(value: &Expr, end: impl Fn(&Expr) -> Option<T>) -> Option<[T; 2]> {
    match &value.kind {
        ExprKind::Array(ends) if ends.len() == 2 => Some([end(&ends[0])?, end(&ends[1])?]),
        _ => end(value).map(|both| [both; 2]),
    }
}

impl<'c, 'n> Settings<'c, 'n> {
    /// A parameter that ends in `?` is optional.
    pub(super) fn new(
        context: &'c mut Context,
        node: &'n RigNode,
        parameters: &[&'static str],
    ) -> Self {
        let shape: Vec<_> =
            parameters.iter().map(|p| (p.trim_end_matches('?'), !p.ends_with('?'))).collect();
        let (matched, _) = context.match_settings(&node.first_word, &shape, &node.arguments);
        Settings {
            context,
            given: matched.into_iter().map(|(place, value)| (shape[place].0, value)).collect(),
        }
    }

    pub(super) fn written(&self, name: &str) -> Option<&'n Expr> {
        self.given.iter().find(|given| given.0 == name).map(|given| given.1)
    }

    fn read<T>(
        &mut self,
        name: &str,
        what: &str,
        read: impl FnOnce(&Expr) -> Option<T>,
    ) -> Option<T> {
        let value = self.written(name)?;
        read(value).or_else(|| {
            let error =
                Diagnostic::new(Code::BadRig, value.span, format!("`{name}` must be {what}"));
            self.context.report(error.hint("a rig takes plain values, with no constants or sums"));
            None
        })
    }

    fn within(&mut self, name: &str, values: &[f32], least: f32, most: f32) -> Option<()> {
        if values.iter().all(|value| (least..=most).contains(value)) {
            return Some(());
        }
        let message = format!("`{name}` must be from {least} to {most}");
        self.context.report(Diagnostic::new(Code::OutOfRange, self.written(name)?.span, message));
        None
    }

    fn sane(&mut self, name: &str, values: &[f32]) -> Option<()> {
        self.within(name, values, -limits::RIG_MAGNITUDE, limits::RIG_MAGNITUDE)
    }

    pub(super) fn number(&mut self, name: &str) -> Option<f32> {
        let value = self.read(name, "a number", number)?;
        self.sane(name, &[value]).map(|()| value)
    }

    /// A number that cannot be negative.
    pub(super) fn size(&mut self, name: &str) -> Option<f32> {
        let value = self.read(name, "a number", number)?;
        self.within(name, &[value], 0.0, limits::RIG_MAGNITUDE).map(|()| value)
    }

    pub(super) fn whole(&mut self, name: &str, least: f32, most: f32) -> Option<i32> {
        let value =
            self.read(name, "a whole number", |value| number(value).filter(|n| n.fract() == 0.0))?;
        self.within(name, &[value], least, most).map(|()| value as i32)
    }

    pub(super) fn point(&mut self, name: &str) -> Option<Vec2> {
        let value = self.read(name, "a point, such as `(0, 4)`", point)?;
        self.sane(name, &value.to_array()).map(|()| value)
    }

    /// A pair, or one number for both of its parts.
    pub(super) fn pair(&mut self, name: &str) -> Option<Vec2> {
        let value = self.read(name, "a number or a pair", |value| {
            point(value).or(number(value).map(Vec2::splat))
        })?;
        self.sane(name, &value.to_array()).map(|()| value)
    }

    pub(super) fn points(&mut self, name: &str) -> Option<Vec<Vec2>> {
        let points: Vec<_> =
            self.read(name, "points, such as `[(0, 0), (4, 0), (0, 4)]`", |value| {
                match &value.kind {
                    ExprKind::Array(items) => items.iter().map(point).collect(),
                    _ => None,
                }
            })?;
        let numbers: Vec<_> = points.iter().flat_map(Vec2::to_array).collect();
        self.sane(name, &numbers).map(|()| points)
    }

    pub(super) fn switch(&mut self, name: &str) -> Option<bool> {
        self.read(name, "`true` or `false`", |value| match value.kind {
            ExprKind::Bool(value) => Some(value),
            _ => None,
        })
    }

    pub(super) fn word(&mut self, name: &str) -> Option<Name> {
        self.read(name, "a name, without quotes", word)
    }

    pub(super) fn words(&mut self, name: &str) -> Option<Vec<Name>> {
        self.read(name, "names in `[ ]`, without quotes", |value| match &value.kind {
            ExprKind::Array(items) => items.iter().map(word).collect(),
            _ => word(value).map(|only| vec![only]),
        })
    }

    pub(super) fn text(&mut self, name: &str) -> Option<Name> {
        self.read(name, "in quotes", |value| match &value.kind {
            ExprKind::Str(text) => Some(Name { text: text.clone(), span: value.span }),
            _ => None,
        })
    }

    pub(super) fn choice<T: Copy>(&mut self, name: &str, among: &[(&str, T)]) -> Option<T> {
        let Name { text, span } = self.word(name)?;
        let found = among.iter().find(|choice| choice.0 == text);
        if found.is_none() {
            let error = Diagnostic::new(Code::BadRig, span, format!("there is no {name} `{text}`"));
            self.context.report(
                error.maybe_hint(suggest_choices(&text, among.iter().map(|choice| choice.0))),
            );
        }
        found.map(|choice| choice.1)
    }

    /// From 0 to 1.
    pub(super) fn share(&mut self, name: &str) -> Option<f32> {
        let value = self.read(name, "a number", number)?;
        self.within(name, &[value], 0.0, 1.0).map(|()| value)
    }

    /// A pair, or one number for its first part.
    pub(super) fn along(&mut self, name: &str) -> Option<Vec2> {
        let read = |value: &Expr| point(value).or(number(value).map(|x| Vec2::X * x));
        let value = self.read(name, "a number or a pair", read)?;
        self.sane(name, &value.to_array()).map(|()| value)
    }

    pub(super) fn ticks(&mut self, name: &str, most: f32) -> Option<[f32; 2]> {
        let ends = self
            .read(name, "a number, or a range such as `[8, 12]`", |value| range(value, number))?;
        self.within(name, &ends, 0.0, most).map(|()| ends)
    }

    /// Of pairs or, if `takes_numbers`, also of numbers that stand for both parts.
    pub(super) fn range(&mut self, name: &str, takes_numbers: bool) -> Option<[Vec2; 2]> {
        let what = match takes_numbers {
            true => "a number, or a range such as `[0, 2]`",
            false => "a point, or a range such as `[(-1, 0), (1, 2)]`",
        };
        let end =
            |end: &Expr| point(end).or(number(end).filter(|_| takes_numbers).map(Vec2::splat));
        let ends = self.read(name, what, |value| range(value, end))?;
        self.sane(name, ends.map(|end| end.to_array()).as_flattened()).map(|()| ends)
    }

    pub(super) fn layer(&mut self) -> Option<i32> {
        self.whole("layer", -limits::RIG_MAGNITUDE, limits::RIG_MAGNITUDE)
    }

    pub(super) fn is_additive(&mut self) -> bool {
        self.choice("blend", &[("normal", false), ("add", true)]).unwrap_or(false)
    }
}
