//! Arguments of `hitbox` and `throw` that cancel each other, and elements that look misspelt.

use passframe_runtime::builtins::STANDARD_ELEMENTS;

use super::calls::BuiltinCall;
use super::pointless_warning;
use crate::diagnostic::wording::closest_match;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Scalar;
use crate::model::tree::Expr;

/// The arguments that have no effect on a windbox.
const IGNORED_BY_WIND: &[&str] = &[
    "damage",
    "hitstun",
    "shield_damage",
    "shield_stun",
    "sdi",
    "unblockable",
    "sound",
    "particle",
];

pub(super) fn check(call: &BuiltinCall) -> Option<Diagnostic> {
    check_box(call)
        .or_else(|| check_wind(call))
        .or_else(|| check_targets(call))
        .or_else(|| check_element(call))
}

fn check_box(call: &BuiltinCall) -> Option<Diagnostic> {
    let size = call.argument("box")?;
    // A box of no size leaves the hitbox a circle or a capsule, so a computed one may be meant to.
    let is_box = size.constant()?.iter().any(|side| *side != Scalar::Float(0.0));
    let name = ["along", "radius"].into_iter().find(|name| is_box && is_written(call, name))?;
    let warning = pointless_warning(call.argument(name)?.span, format!("a box has no `{name}`"));
    Some(
        warning
            .label("this is ignored")
            .hint("remove it, or remove `box` to get a circle or a capsule"),
    )
}

fn check_wind(call: &BuiltinCall) -> Option<Diagnostic> {
    if call.argument("wind").and_then(Expr::constant_bool) != Some(true) {
        return None;
    }
    let is_ignored = |name: &&&str| is_written(call, name) && call.number(name) != Some(0.0);
    let name = IGNORED_BY_WIND.iter().find(is_ignored)?;
    let warning = pointless_warning(call.argument(name)?.span, format!("wind has no `{name}`"));
    let hint = "wind only pushes; for damage with no flinch, add a hitbox with `hitstun: 0` \
                in another `group`";
    Some(warning.label("this is ignored").hint(hint))
}

fn check_targets(call: &BuiltinCall) -> Option<Diagnostic> {
    let hits_nobody = call.is_constant_false("ground") && call.is_constant_false("air");
    hits_nobody.then(|| {
        pointless_warning(call.span, "this hitbox hits nobody, on the ground or in the air").hint(
            "`air: false` alone hits only grounded victims, and `ground: false` only airborne ones",
        )
    })
}

fn check_element(call: &BuiltinCall) -> Option<Diagnostic> {
    let element = call.argument("element")?;
    let [Scalar::Name(name)] = element.constant()? else { return None };
    if STANDARD_ELEMENTS.contains(&name.as_str()) {
        return None;
    }
    let meant = closest_match(name, STANDARD_ELEMENTS.iter().copied())?;
    let message = format!("`{}` is not the standard element `{meant}`", name.escape_debug());
    let warning = Diagnostic::new(Code::UnknownElement, element.span, message);
    Some(
        warning
            .label("other fighters will not recognise this")
            .hint(format!("write `\"{meant}\"`")),
    )
}

/// Whether a call has an argument of its own. One from a preset shares its span with the preset's
/// other arguments, and may be there for other hitboxes.
fn is_written(call: &BuiltinCall, name: &str) -> bool {
    let Some(argument) = call.argument(name) else { return false };
    let others = call.builtin.parameters.iter().filter(|parameter| parameter.name != name);
    others
        .filter_map(|parameter| call.argument(parameter.name))
        .all(|other| other.span != argument.span)
}
