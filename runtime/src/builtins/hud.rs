//! Builtins that show meters, counters and icons above a player's damage. None affects the match.

use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{EventKind, Handle, HudWidget, Symbol, VisualEffect};

const LABEL: Parameter = Parameter::new(
    "label",
    Type::String,
    "The caption. A player has one row for each label, and at most four rows.",
);

const COLOR: Parameter =
    Parameter::optional("color", Type::Color, "The colour. The default is the player's colour.");

const WHO: Parameter = Parameter::optional(
    "who",
    Type::Entity,
    "An entity of the player who gets the row. The default is this entity's own player.",
);

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::once(
        "hud_meter",
        "Shows a bar above the player's damage. Call it on every tick, as in `on tick`. Like any \
         row of the HUD, it fades out once the calls stop.",
    )
    .takes(&[
        LABEL,
        Parameter::new("fill", Type::Float, "How full the bar is, from 0 to 1.")
            .with_range(0.0, 1.0),
        COLOR,
        WHO,
    ])
    .runs(hud_meter),
    Builtin::once("hud_counter", "Shows a number above the player's damage.")
        .takes(&[LABEL, Parameter::new("count", Type::Int, "The number."), COLOR, WHO])
        .runs(hud_counter),
    Builtin::once("hud_icon", "Shows icons above the player's damage.")
        .takes(&[
            LABEL,
            Parameter::new("icon", Type::Particle, "A particle effect, whose art is the icon."),
            Parameter::int("count", 1, "How many icons to show, as for ammunition."),
            WHO,
        ])
        .runs(hud_icon),
];

fn hud_meter(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let label = arguments.next();
    let fill = arguments.next();
    let color = arguments.next();
    let who = arguments.next();
    show(machine, label, HudWidget::Meter { fill, color }, who)
}

fn hud_counter(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let label = arguments.next();
    let count = arguments.next();
    let color = arguments.next();
    let who = arguments.next();
    show(machine, label, HudWidget::Counter { count, color }, who)
}

fn hud_icon(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let label = arguments.next();
    let particle = arguments.next();
    let count = arguments.next();
    let who = arguments.next();
    show(machine, label, HudWidget::Icons { particle, count }, who)
}

fn show(machine: &mut Machine, label: Symbol, widget: HudWidget, who: Handle) -> ScriptResult {
    let who = if who == Handle::NONE { machine.handle() } else { who };
    machine.emit_event(EventKind::VisualEffect(VisualEffect::Hud { label, widget, who }));
    Ok(())
}
