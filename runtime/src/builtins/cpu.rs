//! The builtin by which a moveset advises CPU players. It does not affect the match.

use super::{Builtin, Parameter};
use crate::EventKind;
use crate::bytecode::Type;
use crate::vm::{CallSite, Machine, ScriptResult};

/// The most that one hint can be worth, either way, in percent of damage. A stock is worth more.
const MAX_WORTH: f32 = 50.0;

pub(crate) const CPU_HINT: &str = "cpu_hint";

pub(super) const BUILTINS: &[Builtin] = &[Builtin::once(
    CPU_HINT,
    "Tells a CPU player what it gains by getting to this line, for a move whose use does not show as \
     damage or knockback. Put it in one of the move's lists, and in an `if` to say when the move is worth using.",
)
.takes(&[Parameter::new(
    "worth",
    Type::Float,
    "The gain, as if it were this much damage dealt. Below 0, the CPU avoids the move.",
)
.with_range(-MAX_WORTH, MAX_WORTH)])
.runs(cpu_hint)];

fn cpu_hint(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let worth: f32 = machine.arguments(site).first();
    machine.emit_event(EventKind::CpuHint { worth: worth.clamp(-MAX_WORTH, MAX_WORTH) });
    Ok(())
}
