//! Calls of builtins that do nothing, or always give the same answer.

use std::fmt::Display;

use passframe_runtime::builtins::{Builtin, Literal, Parameter};

use super::{constant_number, hitboxes, pointless_warning, random};
use crate::diagnostic::Diagnostic;
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Model, Scalar};
use crate::source::Span;

/// Builtins that have no effect if certain arguments are all 0. Each row has the builtin, those
/// arguments, and the hint.
const NO_EFFECT_AT_ZERO: [(&str, &[&str], &str); 9] = [
    ("sound", &["volume"], "1 is as loud as it was recorded"),
    ("particle", &["scale"], "1 is its usual size"),
    ("trail", &["frames"], "give the frames that it lasts"),
    ("trail", &["radius"], "give half of its width, in pixels"),
    ("shake", &["pixels"], "give the size of the first jump, up to 12"),
    ("overlay", &["alpha"], "1 gives a silhouette; an overlay fades away by itself"),
    ("overlay", &["ticks", "fade"], "give the ticks that it stays, or that it takes to go"),
    ("grade", &["ticks", "fade"], "give the ticks that it stays"),
    ("add_gems", &["count"], "give how many to add"),
];

/// A call of a builtin, whose arguments can be looked up by name.
pub(super) struct BuiltinCall<'a> {
    pub(super) builtin: &'static Builtin,
    pub(super) span: Span,
    arguments: &'a [(&'static Parameter, Expr)],
}

impl<'a> BuiltinCall<'a> {
    pub(super) fn from_expr(expr: &'a Expr) -> Option<BuiltinCall<'a>> {
        let ExprKind::Builtin(builtin, arguments) = &expr.kind else { return None };
        Some(BuiltinCall { builtin, span: expr.span, arguments })
    }

    /// Returns an argument, unless it is left to its default.
    pub(super) fn argument(&self, name: &str) -> Option<&'a Expr> {
        let (_, argument) = self.arguments.iter().find(|(parameter, _)| parameter.name == name)?;
        Some(argument)
    }

    /// Returns the value of a numeric argument, if it is a constant or is left to its default.
    pub(super) fn number(&self, name: &str) -> Option<f64> {
        if let Some(argument) = self.argument(name) {
            return constant_number(argument);
        }
        let parameter = self.builtin.parameters.iter().find(|parameter| parameter.name == name)?;
        match parameter.default? {
            Literal::Int(default) => Some(default.into()),
            Literal::Float(default) => Some(default.into()),
            _ => None,
        }
    }

    pub(super) fn is_constant_false(&self, name: &str) -> bool {
        self.argument(name).and_then(Expr::constant_bool) == Some(false)
    }

    pub(super) fn constant_result_warning(&self, result: impl Display) -> Diagnostic {
        pointless_warning(self.span, format!("this `{}` always gives {result}", self.builtin.name))
    }

    fn no_effect_warning(&self) -> Diagnostic {
        pointless_warning(self.span, format!("this `{}` does nothing", self.builtin.name))
    }
}

pub(super) fn check(model: &Model, expr: &Expr) -> Option<Diagnostic> {
    let call = BuiltinCall::from_expr(expr)?;
    match call.builtin.name {
        "random" => random::check_range(expr),
        "chance" => check_chance(&call),
        "clamp" => check_clamp(model, &call),
        "min" | "max" => check_nested_min_max(&call),
        "approach" => check_approach(&call),
        "lerp" => check_lerp(&call),
        "speed" => check_speed(&call),
        "impulse" => check_impulse(&call),
        "hitbox" | "throw" => hitboxes::check(&call),
        "nearest" => check_nearest(&call),
        "offset_to" | "attach" | "attach_to" | "join" | "credit_knockout" => {
            check_other_entity(&call)
        }
        "wait_until" => check_wait_until(&call),
        _ => check_zero_arguments(&call),
    }
}

fn check_chance(call: &BuiltinCall) -> Option<Diagnostic> {
    let share = call.number("share")?;
    if 0.0 < share && share < 1.0 {
        return None;
    }
    let result = if share > 0.0 { "`true`" } else { "`false`" };
    let warning = call.constant_result_warning(result).label(format!("its share is {share}"));
    let looks_like_percentage = 1.0 < share && share < 100.0;
    if looks_like_percentage {
        let intended = (share / 100.0) as f32;
        let hint =
            format!("it takes a share from 0 to 1; for {share}%, write `chance({intended})`");
        return Some(warning.hint(hint).fix(call.argument("share")?.span, intended.to_string()));
    }
    Some(warning.hint("give a share between 0 and 1, such as 0.25 for one time in four"))
}

fn check_clamp(model: &Model, call: &BuiltinCall) -> Option<Diagnostic> {
    let low = call.number("low")?;
    let high = call.number("high").filter(|&high| high <= low)?;
    let warning =
        call.constant_result_warning(low).label(format!("`low` is {low}, and `high` is {high}"));
    if low == high {
        return Some(warning.hint("make `high` larger than `low`"));
    }
    // Named arguments can be written in either order.
    let low_span = call.argument("low")?.span;
    let high_span = call.argument("high")?.span;
    let first = low_span.min(high_span);
    let second = low_span.max(high_span);
    let between = Span::new(first.file, first.end..second.start);
    let sources = &model.sources;
    let swapped = [sources.text(second), sources.text(between), sources.text(first)].concat();
    Some(
        warning.hint("the lower bound comes first, so swap the two").fix(first.to(second), swapped),
    )
}

/// Warns of a hand-written clamp whose bounds are crossed, such as `min(max(x, 10), 0)`.
fn check_nested_min_max(outer: &BuiltinCall) -> Option<Diagnostic> {
    let bound = |call: &BuiltinCall| call.number("a").or(call.number("b"));
    let inner =
        outer.arguments.iter().find_map(|(_, argument)| BuiltinCall::from_expr(argument))?;
    let outer_bound = bound(outer)?;
    let is_crossed = match (outer.builtin.name, inner.builtin.name) {
        ("min", "max") => outer_bound <= bound(&inner)?,
        ("max", "min") => outer_bound >= bound(&inner)?,
        _ => false,
    };
    if !is_crossed {
        return None;
    }
    let warning = outer
        .constant_result_warning(outer_bound)
        .label("its two bounds leave no room")
        .hint("to keep a number within bounds, write `clamp(x, low, high)`");
    Some(warning)
}

fn check_approach(call: &BuiltinCall) -> Option<Diagnostic> {
    let step = call.number("step").filter(|&step| step <= 0.0)?;
    let warning = pointless_warning(call.span, "this `approach` takes no notice of its target")
        .label(format!("its `step` is {step}"))
        .hint("give a `step` above 0; it goes toward the target, whether that is up or down");
    Some(warning)
}

fn check_lerp(call: &BuiltinCall) -> Option<Diagnostic> {
    if let Some(a) = call.number("a")
        && call.number("b") == Some(a)
    {
        let warning = call.constant_result_warning(a).label("its two ends are the same");
        return Some(warning.hint("make `a` and `b` differ"));
    }
    let t = call.number("t").filter(|&t| t == 0.0 || t == 1.0)?;
    let result = if t == 0.0 { "its first argument" } else { "its second argument" };
    let warning = call.constant_result_warning(result).label(format!("its `t` is {t}"));
    Some(warning.hint("`t`, the share of the way from `a` to `b`, comes last: `lerp(a, b, t)`"))
}

fn check_speed(call: &BuiltinCall) -> Option<Diagnostic> {
    let rate = call.number("rate").filter(|&rate| rate < 0.0)?;
    let message = "this `speed` stops the move, which cannot play backward";
    let warning = pointless_warning(call.span, message)
        .label(format!("{rate} counts as 0"))
        .hint("to show art backward, give a subanimation a `speed` below 0");
    Some(warning)
}

fn check_impulse(call: &BuiltinCall) -> Option<Diagnostic> {
    let push = call.argument("push")?.constant()?;
    if push.iter().any(|component| *component != Scalar::Float(0.0)) {
        return None;
    }
    let warning = call.no_effect_warning().label("it adds (0, 0) to `velocity`");
    Some(warning.hint("to stop, write `velocity = (0, 0)`"))
}

fn check_nearest(call: &BuiltinCall) -> Option<Diagnostic> {
    let warning = call.constant_result_warning("`none`");
    if call.is_constant_false("allies") && call.is_constant_false("foes") {
        let warning = warning.label("neither allies nor foes count");
        return Some(warning.hint("leave out `allies` or `foes`"));
    }
    let within = call.number("within").filter(|&within| within < 0.0)?;
    let warning = warning.label(format!("nothing is within {within} pixels"));
    Some(warning.hint("`within` is a distance on any side, so give 0 or more"))
}

/// Checks a builtin whose first argument should be another entity, and not `none` or `self`.
fn check_other_entity(call: &BuiltinCall) -> Option<Diagnostic> {
    let handle = call.argument(call.builtin.parameters.first()?.name)?;
    let is_none = handle.constant() == Some(&[Scalar::None]);
    let is_self = BuiltinCall::from_expr(handle).is_some_and(|inner| inner.builtin.name == "self");
    let warning = match call.builtin.name {
        "offset_to" if is_none => pointless_warning(call.span, "this `offset_to` always faults"),
        "offset_to" if is_self => call.constant_result_warning("(0, 0)"),
        "attach" if is_self => call.no_effect_warning(),
        _ if is_none => call.no_effect_warning(),
        _ => return None,
    };
    let label = if is_none { "it is given `none`" } else { "it is given this very entity" };
    Some(warning.label(label).hint("give it a handle to another entity"))
}

fn check_wait_until(call: &BuiltinCall) -> Option<Diagnostic> {
    let condition = call.argument("condition")?.constant_bool()?;
    let outcome = if condition { "never waits" } else { "always fails" };
    let warning = pointless_warning(call.span, format!("this `wait_until` {outcome}"))
        .label(format!("its condition is always {condition}"))
        .hint("test something that changes in play; to wait a number of ticks, write `wait 10`");
    Some(warning)
}

/// Checks a call against [`NO_EFFECT_AT_ZERO`].
fn check_zero_arguments(call: &BuiltinCall) -> Option<Diagnostic> {
    for (builtin, names, hint) in NO_EFFECT_AT_ZERO {
        if builtin == call.builtin.name && names.iter().all(|name| call.number(name) == Some(0.0)) {
            let verb = if names.len() == 1 { "is" } else { "are" };
            let label = format!("its `{}` {verb} 0", names.join("` and `"));
            return Some(call.no_effect_warning().label(label).hint(hint));
        }
    }
    None
}
