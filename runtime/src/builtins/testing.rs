//! What only a `test` block can call. These are never in a package, so they have no handlers here:
//! the compiler's `testing` module carries them out.

use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::bytecode::Type;

/// Whom a call is about. In a test, `dummy.frame` is `frame` with this.
pub const WHO_PARAMETER: Parameter = Parameter::new("who", Type::Entity, "").or(Literal::Tested);
const BUTTON: &[Parameter] = &[Parameter::new("button", Type::Button, ""), WHO_PARAMETER];
const KIND: Parameter = Parameter::new("kind", Type::Kind, "");
const CONDITION: Parameter = Parameter::new("condition", Type::Bool, "");

const fn does(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::new(BuiltinClass::Once, name, doc)
}

const fn counts(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::new(BuiltinClass::Query, name, doc).takes(&[WHO_PARAMETER]).gives(Type::Int)
}

pub const TEST_BUILTINS: &[Builtin] = &[
    does("place", "Adds a fighter, who faces the middle. It belongs in a test's first lines, after `let name =`.")
        .takes(&[
            KIND,
            Parameter::new("at", Type::Vec, "Where its feet are.").or(Literal::Vec(24.0, 0.0)),
        ])
        .gives(Type::Entity),
    does("tap", "Holds a button down for the next tick.").takes(BUTTON),
    does("press", "Holds a button down until `release`.").takes(BUTTON),
    does("release", "Lets a button go.").takes(BUTTON),
    does("push_stick", "Holds the stick part of the way. `(0, 0)` leaves it to the direction buttons.")
        .takes(&[Parameter::new("to", Type::Vec, "Right and up, each from -1 to 1."), WHO_PARAMETER]),
    does("wait_until", "Plays ticks until something is so, and gives how many that took.")
        .takes(&[
            CONDITION,
            Parameter::new("within", Type::Int, "After this many, the test fails.").or(Literal::Int(600)),
        ])
        .gives(Type::Int),
    does("assert", "Fails the test unless something is so.").takes(&[CONDITION]),
    does("restart", "Puts everything back as it was when the test began, apart from the test's own `let`s."),
    Builtin::property("ticks", Type::Int, "How many ticks the test has played."),
    counts("hits", "How many hits a fighter has taken."),
    counts("combo", "The hits in the latest true combo on a fighter: it had no chance to act between them."),
    counts("knockouts", "How often a fighter has been launched through a blast line."),
    counts("falls", "How often a fighter has crossed a blast line, even if it could have recovered."),
    counts("hitboxes", "How many of an entity's hitboxes took part in the last tick."),
    counts("can_act", "Whether a press on the next tick would start another action.").gives(Type::Bool),
    counts("spawned", "How many of a kind have been spawned so far.").takes(&[KIND]),
    counts("newest", "The latest of a kind to be spawned, or `none` if that is gone.").takes(&[KIND]).gives(Type::Entity),
];
