//! Reading the arguments of a rig's node. They are plain literals, so that an editor can rewrite
//! them.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::parameters::Parameters;
use crate::context::Context;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

/// The bounds on every number in a rig.
const ANY_NUMBER: RangeInclusive<f32> = -limits::RIG_MAGNITUDE..=limits::RIG_MAGNITUDE;

/// A node's arguments, matched to its parameters, with a getter for each type of value.
///
/// A getter returns `None` for an argument that is left out. It also does for one that is invalid,
/// after reporting that.
pub(super) struct Settings<'c, 'n> {
    context: &'c mut Context,
    /// Each argument, with the name of its parameter.
    arguments: Vec<(&'static str, &'n Expr)>,
}

impl<'c, 'n> Settings<'c, 'n> {
    /// Matches a node's arguments to `parameters`, and reports any that are unknown or missing.
    pub(super) fn new(context: &'c mut Context, node: &'n RigNode, parameters: Parameters) -> Self {
        let mut signature = Vec::new();
        for parameter in parameters {
            let is_required = !parameter.ends_with('?');
            signature.push((parameter.trim_end_matches('?'), is_required));
        }
        let (matched, _) = context.match_settings(&node.first_word, &signature, &node.arguments);
        let mut arguments = Vec::new();
        for (parameter_index, value) in matched {
            let (parameter, _) = signature[parameter_index];
            arguments.push((parameter, value));
        }
        Settings { context, arguments }
    }

    /// Returns an argument as it is written, unchecked.
    pub(super) fn argument(&self, parameter: &str) -> Option<&'n Expr> {
        self.arguments.iter().find(|(name, _)| *name == parameter).map(|&(_, value)| value)
    }

    pub(super) fn number(&mut self, parameter: &str) -> Option<f32> {
        self.number_in(parameter, ANY_NUMBER)
    }

    pub(super) fn non_negative(&mut self, parameter: &str) -> Option<f32> {
        self.number_in(parameter, 0.0..=limits::RIG_MAGNITUDE)
    }

    /// Reads a number from 0 to 1.
    pub(super) fn fraction(&mut self, parameter: &str) -> Option<f32> {
        self.number_in(parameter, 0.0..=1.0)
    }

    /// Reads a whole number from 1 to `max`.
    pub(super) fn positive_int(&mut self, parameter: &str, max: f32) -> Option<u32> {
        self.int_in(parameter, 1.0..=max).map(i32::cast_unsigned)
    }

    pub(super) fn layer(&mut self) -> Option<i32> {
        self.int_in("layer", ANY_NUMBER)
    }

    pub(super) fn point(&mut self, parameter: &str) -> Option<Vec2> {
        self.vec2(parameter, "a point, such as `(0, 4)`", parse_point)
    }

    /// Reads a pair of numbers, or one number that stands for both.
    pub(super) fn pair(&mut self, parameter: &str) -> Option<Vec2> {
        self.vec2(parameter, "a number or a pair", parse_pair)
    }

    /// Reads a pair of numbers, or one number for `x` with 0 for `y`.
    pub(super) fn pair_or_x(&mut self, parameter: &str) -> Option<Vec2> {
        self.vec2(parameter, "a number or a pair", |value| match parse_number(value) {
            Some(x) => Some(Vec2::X * x),
            None => parse_point(value),
        })
    }

    pub(super) fn points(&mut self, parameter: &str) -> Option<Vec<Vec2>> {
        let expected = "points, such as `[(0, 0), (4, 0), (0, 4)]`";
        let points: Vec<_> = self.parse(parameter, expected, |value| match &value.kind {
            ExprKind::Array(items) => items.iter().map(parse_point).collect(),
            _ => None,
        })?;
        self.check_bounds(parameter, points.iter().flat_map(Vec2::to_array), ANY_NUMBER)?;
        Some(points)
    }

    /// Reads a range whose ends are numbers of ticks, from 0 to `max`.
    pub(super) fn tick_range(&mut self, parameter: &str, max: f32) -> Option<[f32; 2]> {
        let expected = "a number, or a range such as `[8, 12]`";
        let ends = self.parse(parameter, expected, |value| parse_range(value, parse_number))?;
        self.check_bounds(parameter, ends, 0.0..=max)?;
        Some(ends)
    }

    /// Reads a range whose ends are points.
    pub(super) fn point_range(&mut self, parameter: &str) -> Option<[Vec2; 2]> {
        self.vec2_range(parameter, "a point, or a range such as `[(-1, 0), (1, 2)]`", parse_point)
    }

    /// Reads a range whose ends are each a pair of numbers, or one number that stands for both.
    pub(super) fn pair_range(&mut self, parameter: &str) -> Option<[Vec2; 2]> {
        self.vec2_range(parameter, "a number, or a range such as `[0, 2]`", parse_pair)
    }

    pub(super) fn bool(&mut self, parameter: &str) -> Option<bool> {
        self.parse(parameter, "`true` or `false`", |value| match value.kind {
            ExprKind::Bool(value) => Some(value),
            _ => None,
        })
    }

    pub(super) fn name(&mut self, parameter: &str) -> Option<Name> {
        self.parse(parameter, "a name, without quotes", parse_name)
    }

    /// Reads an array of names, or a single name.
    pub(super) fn names(&mut self, parameter: &str) -> Option<Vec<Name>> {
        self.parse(parameter, "names in `[ ]`, without quotes", |value| {
            parse_list(value, parse_name)
        })
    }

    /// Reads a quoted string, with its span.
    pub(super) fn string(&mut self, parameter: &str) -> Option<Name> {
        self.parse(parameter, "in quotes", parse_string)
    }

    /// Reads an array of quoted strings, or a single one.
    pub(super) fn strings(&mut self, parameter: &str) -> Option<Vec<Name>> {
        self.parse(parameter, "in quotes, or several in `[ ]`", |value| {
            parse_list(value, parse_string)
        })
    }

    /// Reads an array of numbers, or a single number.
    pub(super) fn numbers_in(
        &mut self,
        parameter: &str,
        bounds: RangeInclusive<f32>,
    ) -> Option<Vec<f32>> {
        let expected = "a number, or several in `[ ]`";
        let numbers = self.parse(parameter, expected, |value| parse_list(value, parse_number))?;
        self.check_bounds(parameter, numbers.iter().copied(), bounds)?;
        Some(numbers)
    }

    /// Reads an array of whole numbers from 1 up, or a single one.
    pub(super) fn positive_ints(&mut self, parameter: &str) -> Option<Vec<u32>> {
        let expected = "a whole number, or several in `[ ]`";
        let numbers =
            self.parse(parameter, expected, |value| parse_list(value, parse_whole_number))?;
        self.check_bounds(parameter, numbers.iter().copied(), 1.0..=limits::RIG_MAGNITUDE)?;
        Some(numbers.into_iter().map(|number| number as u32).collect())
    }

    /// Reads one of the names in `choices`, and returns the value that goes with it.
    pub(super) fn choice<T: Copy>(&mut self, parameter: &str, choices: &[(&str, T)]) -> Option<T> {
        let Name { text, span } = self.name(parameter)?;
        if let Some(&(_, value)) = choices.iter().find(|(name, _)| *name == text) {
            return Some(value);
        }
        let error =
            Diagnostic::new(Code::BadRig, span, format!("there is no {parameter} `{text}`"))
                .maybe_hint(suggest_choices(&text, choices.iter().map(|&(name, _)| name)));
        self.context.report(error);
        None
    }

    /// Whether a shape's `blend` is `add`.
    pub(super) fn is_additive(&mut self) -> bool {
        self.choice("blend", &[("normal", false), ("add", true)]).unwrap_or(false)
    }

    fn number_in(&mut self, parameter: &str, bounds: RangeInclusive<f32>) -> Option<f32> {
        let number = self.parse(parameter, "a number", parse_number)?;
        self.check_bounds(parameter, [number], bounds)?;
        Some(number)
    }

    pub(super) fn int_in(&mut self, parameter: &str, bounds: RangeInclusive<f32>) -> Option<i32> {
        let number = self.parse(parameter, "a whole number", parse_whole_number)?;
        self.check_bounds(parameter, [number], bounds)?;
        Some(number as i32)
    }

    fn vec2(&mut self, parameter: &str, expected: &str, parser: Parser<Vec2>) -> Option<Vec2> {
        let pair = self.parse(parameter, expected, parser)?;
        self.check_bounds(parameter, pair.to_array(), ANY_NUMBER)?;
        Some(pair)
    }

    fn vec2_range(
        &mut self,
        parameter: &str,
        expected: &str,
        parse_end: Parser<Vec2>,
    ) -> Option<[Vec2; 2]> {
        let ends = self.parse(parameter, expected, |value| parse_range(value, parse_end))?;
        self.check_bounds(parameter, ends.iter().flat_map(Vec2::to_array), ANY_NUMBER)?;
        Some(ends)
    }

    /// Converts an argument with `parser`. If that fails, this reports that it must be `expected`.
    fn parse<T>(
        &mut self,
        parameter: &str,
        expected: &str,
        parser: impl FnOnce(&Expr) -> Option<T>,
    ) -> Option<T> {
        let value = self.argument(parameter)?;
        let parsed = parser(value);
        if parsed.is_none() {
            let error = Diagnostic::new(
                Code::BadRig,
                value.span,
                format!("`{parameter}` must be {expected}"),
            );
            self.context.report(error.hint("a rig takes plain values, with no constants or sums"));
        }
        parsed
    }

    /// Reports an argument, and returns `None`, unless all of its `numbers` are within `bounds`.
    fn check_bounds(
        &mut self,
        parameter: &str,
        numbers: impl IntoIterator<Item = f32>,
        bounds: RangeInclusive<f32>,
    ) -> Option<()> {
        if numbers.into_iter().all(|number| bounds.contains(&number)) {
            return Some(());
        }
        let message = format!("`{parameter}` must be from {} to {}", bounds.start(), bounds.end());
        let span = self.argument(parameter)?.span;
        self.context.report(Diagnostic::new(Code::OutOfRange, span, message));
        None
    }
}

/// Converts a literal to a value, if it has the right form.
type Parser<T> = fn(&Expr) -> Option<T>;

fn parse_number(value: &Expr) -> Option<f32> {
    match &value.kind {
        ExprKind::Int(number) => Some(*number as f32),
        ExprKind::Float(number) => Some(*number),
        // Subtracting, unlike negating, reads `-0` as positive zero, so that it gives the same
        // bytes in a package as `0` does.
        ExprKind::Negate(operand) => Some(0.0 - parse_number(operand)?),
        _ => None,
    }
}

fn parse_whole_number(value: &Expr) -> Option<f32> {
    parse_number(value).filter(|number| number.fract() == 0.0)
}

fn parse_point(value: &Expr) -> Option<Vec2> {
    let ExprKind::Vec(components) = &value.kind else { return None };
    Some(Vec2::new(parse_number(&components[0])?, parse_number(&components[1])?))
}

/// Parses a point, or one number that stands for both of its components.
fn parse_pair(value: &Expr) -> Option<Vec2> {
    match parse_number(value) {
        Some(number) => Some(Vec2::splat(number)),
        None => parse_point(value),
    }
}

fn parse_name(value: &Expr) -> Option<Name> {
    let ExprKind::Name(text) = &value.kind else { return None };
    Some(Name { text: text.clone(), span: value.span })
}

fn parse_string(value: &Expr) -> Option<Name> {
    let ExprKind::Str(text) = &value.kind else { return None };
    Some(Name { text: text.clone(), span: value.span })
}

/// Parses an array, or one value that stands for an array of it alone.
fn parse_list<T>(value: &Expr, parse_item: Parser<T>) -> Option<Vec<T>> {
    match &value.kind {
        ExprKind::Array(items) => items.iter().map(parse_item).collect(),
        _ => Some(vec![parse_item(value)?]),
    }
}

/// Parses `[min, max]`, or one value that stands for both ends.
fn parse_range<T: Copy>(value: &Expr, parse_end: Parser<T>) -> Option<[T; 2]> {
    match &value.kind {
        ExprKind::Array(ends) if ends.len() == 2 => {
            Some([parse_end(&ends[0])?, parse_end(&ends[1])?])
        }
        _ => Some([parse_end(value)?; 2]),
    }
}
