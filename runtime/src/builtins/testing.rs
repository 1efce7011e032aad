//! Builtins that only a `test` block can call. They are never in a package, so they have no
//! handlers here: the compiler's `testing` module runs them.

use super::{Builtin, Literal, Parameter};
use crate::bytecode::Type;

/// The entity that a call is about. In a test, `dummy.frame` is `frame` with `dummy` for this
/// parameter.
pub const WHO_PARAMETER: Parameter =
    Parameter::new("who", Type::Entity, "").with_default(Literal::TestedFighter);
const BUTTON_AND_WHO: &[Parameter] = &[Parameter::new("button", Type::Button, ""), WHO_PARAMETER];
const KIND: Parameter = Parameter::new("kind", Type::Kind, "");
const CONDITION: Parameter = Parameter::new("condition", Type::Bool, "");

/// Makes a query that counts something about one entity.
const fn entity_count(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::query(name, doc).takes(&[WHO_PARAMETER]).returns(Type::Int)
}

/// The builtins that set up a test's match, and so belong in its first lines.
pub const SETUP_BUILTINS: [&str; 3] = ["place", "use_stage", "use_rules"];

/// The builtins that only a `test` block can call.
pub const TEST_BUILTINS: &[Builtin] = &[
    Builtin::once(
        "place",
        "Adds a fighter, facing the middle of the stage. Write this in a test's first lines, after \
         `let name =`.",
    )
    .takes(&[
        KIND,
        Parameter::new("at", Type::Vec, "The position of the fighter's feet.")
            .with_default(Literal::Vec(24.0, 0.0)),
    ])
    .returns(Type::Entity),
    Builtin::once(
        "use_stage",
        "Plays the test on another stage. Write this in a test's first lines.",
    )
    .takes(&[
        Parameter::new(
            "name",
            Type::String,
            "A bundled stage, `long_floor`, `wall`, or the path of a Tiled map from the moveset's folder.",
        ),
        Parameter::vec("at", "Where the tested fighter's feet start."),
    ]),
    Builtin::once(
        "use_rules",
        "Plays the test by other rules. Write this in a test's first lines.",
    )
    .takes(&[
        Parameter::int("countdown", 0, "The ticks at the start in which input is ignored.")
            .with_range(0.0, 600.0),
        Parameter::int("input_buffer", 6, "The ticks that a press waits. 1 turns the assist off.")
            .with_range(1.0, 60.0),
        Parameter::int("ledge_forgiveness", 5, "The ticks of coyote time.").with_range(0.0, 60.0),
        Parameter::int("nudge", 5, "The pixels of corner correction.").with_range(0.0, 60.0),
        Parameter::bool("staling", true, "Whether a move that has landed recently does less damage."),
        Parameter::float("launch_rate", 1.0, "Multiplies the speed of every launch.")
            .with_range(0.0, 10.0),
        Parameter::bool("fair_play", false, "Whether the standard fair play limits apply."),
    ]),
    Builtin::once(
        "tap",
        "Holds a button down for the next tick. For a `command`, this plays all its steps, up to the \
         tick before the last.",
    )
    .takes(BUTTON_AND_WHO),
    Builtin::once("press", "Holds a button down until `release`.").takes(BUTTON_AND_WHO),
    Builtin::once("release", "Lets go of a button.").takes(BUTTON_AND_WHO),
    Builtin::once(
        "push_stick",
        "Tilts the stick part of the way. It presses no direction button, so a down air also \
         needs `press(down)`. `(0, 0)` hands control back to the direction buttons.",
    )
    .takes(&[
        Parameter::new("to", Type::Vec, "The tilt, right and up, each from -1 to 1."),
        WHO_PARAMETER,
    ]),
    Builtin::once(
        "wait_until",
        "Plays until a condition is true, and gives how many ticks that took.",
    )
    .takes(&[CONDITION, Parameter::int("within", 600, "The test fails after this many ticks.")])
    .returns(Type::Int),
    Builtin::once("assert", "Fails the test unless a condition is true.").takes(&[CONDITION]),
    Builtin::once(
        "restart",
        "Puts everything back as it was when the test began, apart from the test's own `let`s.",
    ),
    Builtin::property("ticks", Type::Int, "How many ticks the test has played."),
    entity_count("hits", "How many hits a fighter has taken."),
    entity_count(
        "combo",
        "How many hits were in the latest true combo on a fighter (hits with no chance to act \
         between them).",
    ),
    entity_count(
        "knockouts",
        "How often a fighter has been launched through a blast line (the edge of the blast zone).",
    ),
    entity_count(
        "falls",
        "How often a fighter has crossed a blast line, even when a recovery was possible.",
    ),
    entity_count("hitboxes", "How many of an entity's hitboxes were active on the last tick."),
    Builtin::query(
        "can_act",
        "Whether a press on the next tick would start another action. Use this to find the end of \
         hitstun, or a move's IASA frame (interruptible as soon as).",
    )
    .takes(&[WHO_PARAMETER])
    .returns(Type::Bool),
    Builtin::query(
        "loops",
        "How many loops (infinites) the tested fighter has that a victim cannot escape. This runs the \
         search of `passframe combos`, and logs each loop.",
    )
    .takes(&[Parameter::int("depth", 2, "How hard to look: 1 takes seconds, and 2 up to a minute.")
        .with_range(1.0, 4.0)])
    .returns(Type::Int),
    Builtin::query("spawned", "How many entities of a kind have been spawned so far.")
        .takes(&[KIND])
        .returns(Type::Int),
    Builtin::query(
        "newest",
        "The last entity of a kind to be spawned, or `none` if that one is gone.",
    )
    .takes(&[KIND])
    .returns(Type::Entity),
];
