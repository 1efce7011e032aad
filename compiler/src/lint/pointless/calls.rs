//! Calls of builtins that do nothing, or always give the same answer.

use passframe_runtime::builtins::{Builtin, Literal, Parameter};

use super::{number, pointless, random};
use crate::diagnostic::Diagnostic;
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Model, Scalar};
use crate::source::Span;

/// Builtins that have no effect when all of the listed arguments are 0, and what those are for.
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

/// A call of a builtin.
pub(super) struct Call<'a> {
    pub(super) builtin: &'static Builtin,
    pub(super) span: Span,
    arguments: &'a [(&'static Parameter, Expr)],
}

impl<'a> Call<'a> {
    pub(super) fn of(value: &'a Expr) -> Option<Call<'a>> {
        let ExprKind::Builtin(builtin, arguments) = &value.kind else { return None };
        Some(Call { builtin, span: value.span, arguments })
    }

    pub(super) fn written(&self, name: &str) -> Option<&'a Expr> {
        let found = self.arguments.iter().find(|(parameter, _)| parameter.name == name);
        found.map(|(_, value)| value)
    }

    /// The value of an argument, if it is a constant or is left to its default.
    pub(super) fn number(&self, name: &str) -> Option<f64> {
        if let Some(value) = self.written(name) {
            return number(value);
        }
        match self.builtin.parameters.iter().find(|parameter| parameter.name == name)?.default? {
            Literal::Int(default) => Some(default.into()),
            Literal::Float(default) => Some(default.into()),
            _ => None,
        }
    }

    fn is_false(&self, name: &str) -> bool {
        self.written(name).and_then(Expr::constant_bool) == Some(false)
    }

    pub(super) fn always_gives(&self, answer: impl std::fmt::Display) -> Diagnostic {
        pointless(self.span, format!("this `{}` always gives {answer}", self.builtin.name))
    }

    fn does_nothing(&self) -> Diagnostic {
        pointless(self.span, format!("this `{}` does nothing", self.builtin.name))
    }
}

pub(super) fn check(model: &Model, value: &Expr) -> Option<Diagnostic> {
    let call = Call::of(value)?;
    match call.builtin.name {
        "random" => random::check_range(value),
        "chance" => chance(&call),
        "clamp" => clamp(model, &call),
        "min" | "max" => crossed_min_and_max(&call),
        "approach" => approach(&call),
        "lerp" => lerp(&call),
        "speed" => speed(&call),
        "impulse" => impulse(&call),
        "nearest" => nearest(&call),
        "offset_to" | "attach" | "join" | "credit_knockout" => needless_handle(&call),
        "wait_until" => wait_until(&call),
        _ => zero_effect(&call),
    }
}

fn chance(call: &Call) -> Option<Diagnostic> {
    let share = call.number("share")?;
    if 0.0 < share && share < 1.0 {
        return None;
    }
    let warning = call.always_gives(if share > 0.0 { "`true`" } else { "`false`" });
    let warning = warning.label(format!("its share is {share}"));
    if 1.0 < share && share < 100.0 {
        let meant = (share / 100.0) as f32;
        let hint = format!("it takes a share from 0 to 1; for {share}%, write `chance({meant})`");
        return Some(warning.hint(hint).fix(call.written("share")?.span, meant.to_string()));
    }
    Some(warning.hint("give a share between 0 and 1, such as 0.25 for one time in four"))
}

fn clamp(model: &Model, call: &Call) -> Option<Diagnostic> {
    let low = call.number("low")?;
    let high = call.number("high").filter(|&high| high <= low)?;
    let warning = call.always_gives(low).label(format!("`low` is {low}, and `high` is {high}"));
    if low == high {
        return Some(warning.hint("make `high` larger than `low`"));
    }
    let mut bounds = [call.written("low")?.span, call.written("high")?.span];
    bounds.sort();
    let [first, second] = bounds;
    let between = Span::new(first.file, first.end..second.start);
    let swapped = [second, between, first].map(|part| model.sources.text(part)).concat();
    let warning = warning.hint("the lower bound comes first, so swap the two");
    Some(warning.fix(first.to(second), swapped))
}

/// `min(max(x, 10), 0)` is a `clamp` with its bounds crossed.
fn crossed_min_and_max(outer: &Call) -> Option<Diagnostic> {
    let constant = |call: &Call| call.number("a").or(call.number("b"));
    let inner = outer.arguments.iter().find_map(|(_, value)| Call::of(value))?;
    let is_crossed = match (outer.builtin.name, inner.builtin.name) {
        ("min", "max") => constant(outer)? <= constant(&inner)?,
        ("max", "min") => constant(outer)? >= constant(&inner)?,
        _ => false,
    };
    let warning = outer.always_gives(constant(outer)?).label("its two bounds leave no room");
    is_crossed.then(|| warning.hint("to keep a number within bounds, write `clamp(x, low, high)`"))
}

fn approach(call: &Call) -> Option<Diagnostic> {
    let step = call.number("step").filter(|&step| step <= 0.0)?;
    let warning = pointless(call.span, "this `approach` takes no notice of its target");
    Some(
        warning
            .label(format!("its `step` is {step}"))
            .hint("give a `step` above 0; it goes toward the target, whether that is up or down"),
    )
}

fn lerp(call: &Call) -> Option<Diagnostic> {
    if let Some(end) = call.number("a").filter(|&a| call.number("b") == Some(a)) {
        let warning = call.always_gives(end).label("its two ends are the same");
        return Some(warning.hint("make `a` and `b` differ"));
    }
    let share = call.number("t").filter(|&t| t == 0.0 || t == 1.0)?;
    let end = if share == 0.0 { "its first argument" } else { "its second argument" };
    let warning = call.always_gives(end).label(format!("its `t` is {share}"));
    Some(warning.hint("`t`, the share of the way from `a` to `b`, comes last: `lerp(a, b, t)`"))
}

fn speed(call: &Call) -> Option<Diagnostic> {
    let rate = call.number("rate").filter(|&rate| rate < 0.0)?;
    let warning = pointless(call.span, "this `speed` stops the move, which cannot play backward");
    Some(
        warning
            .label(format!("{rate} counts as 0"))
            .hint("to show art backward, give a subanimation a `speed` below 0"),
    )
}

fn impulse(call: &Call) -> Option<Diagnostic> {
    let push = call.written("push")?.constant()?;
    let warning = call.does_nothing().label("it adds (0, 0) to `velocity`");
    let is_zero = push.iter().all(|part| *part == Scalar::Float(0.0));
    is_zero.then(|| warning.hint("to stop, write `velocity = (0, 0)`"))
}

fn nearest(call: &Call) -> Option<Diagnostic> {
    let warning = call.always_gives("`none`");
    if call.is_false("allies") && call.is_false("foes") {
        let warning = warning.label("neither allies nor foes count");
        return Some(warning.hint("leave out `allies` or `foes`"));
    }
    let within = call.number("within").filter(|&within| within < 0.0)?;
    let warning = warning.label(format!("nothing is within {within} pixels"));
    Some(warning.hint("`within` is a distance on any side, so give 0 or more"))
}

/// The first argument of these builtins must be another entity.
fn needless_handle(call: &Call) -> Option<Diagnostic> {
    let handle = call.written(call.builtin.parameters.first()?.name)?;
    let is_none = handle.constant() == Some(&[Scalar::None]);
    let is_self = Call::of(handle).is_some_and(|it| it.builtin.name == "self");
    let warning = match call.builtin.name {
        "offset_to" if is_none => pointless(call.span, "this `offset_to` always faults"),
        "offset_to" if is_self => call.always_gives("(0, 0)"),
        "attach" if is_self => call.does_nothing(),
        _ if is_none => call.does_nothing(),
        _ => return None,
    };
    let label = if is_none { "it is given `none`" } else { "it is given this very entity" };
    Some(warning.label(label).hint("give it a handle to another entity"))
}

fn wait_until(call: &Call) -> Option<Diagnostic> {
    let is_true = call.written("condition")?.constant_bool()?;
    let outcome = if is_true { "never waits" } else { "always fails" };
    let warning = pointless(call.span, format!("this `wait_until` {outcome}"));
    Some(
        warning.label(format!("its condition is always {is_true}")).hint(
            "test something that changes in play; to wait a number of ticks, write `wait 10`",
        ),
    )
}

fn zero_effect(call: &Call) -> Option<Diagnostic> {
    let (_, zeros, hint) = NO_EFFECT_AT_ZERO.iter().find(|(builtin, zeros, _)| {
        *builtin == call.builtin.name && zeros.iter().all(|name| call.number(name) == Some(0.0))
    })?;
    let verb = if zeros.len() == 1 { "is" } else { "are" };
    Some(call.does_nothing().label(format!("its `{}` {verb} 0", zeros.join("` and `"))).hint(*hint))
}
