//! Tests that an old package keeps the defaults of the release that built it.

use std::sync::Arc;

use super::{Defaults, add_starting_value};
use crate::builtins::Literal;
use crate::bytecode::{
    Action, Argument, Code, Constant, Entity, Home, Instruction, LocatedInstruction, NameId,
    Operand, RefId, Reference, Routine, RoutineId, Type,
};
use crate::media::Media;
use crate::{EventKind, MatchConfig, Package, Program, Simulation, Stage, VisualEffect};

/// An imagined release, in which `shake()` was stronger and entities started with damage.
const EARLIER: Defaults = Defaults {
    arguments: &[("shake", "pixels", Literal::Float(9.0))],
    variables: &[("percent", Literal::Float(30.0))],
};

/// Builds the code of `entity Probe { start = Run; action Run { enter { shake(); shake(1) } } }`.
fn probe() -> Code {
    let locate = |instruction| LocatedInstruction { instruction, line: 1, stamps: None };
    // Each `NameId` is an index into `names` below.
    let shake =
        |arguments| locate(Instruction::Builtin { name: NameId(0), arguments, result: None });
    let one_pixel = Argument {
        name: NameId(1),
        ty: Type::Float,
        value: vec![Operand::Constant(Constant::Float(1.0))],
    };
    let end = locate(Instruction::Return { value: vec![] });
    let enter =
        Routine { code: vec![shake(vec![]), shake(vec![one_pixel]), end], ..Routine::default() };
    let run = Action { name: "Run".into(), enter: Some(RoutineId(0)), ..Action::default() };
    Code {
        files: vec!["probe.moves".into()],
        names: vec!["shake".into(), "pixels".into()],
        references: vec![Reference {
            home: Home::Own,
            entity: Some("Probe".into()),
            action: None,
            name: "Run".into(),
        }],
        functions: vec![],
        entities: vec![Entity {
            name: "Probe".into(),
            start: Some(RefId(0)),
            actions: vec![run],
            ..Entity::default()
        }],
        routines: vec![enter],
    }
}

/// Plays the probe's first tick, and gives its percent and the size of each shake.
fn play(code: Code) -> (f32, Vec<f32>) {
    let package = Package::new(code, vec![], vec![], Media::default()).unwrap();
    let program = Arc::new(Program::link(&package, []).unwrap());
    let config = MatchConfig::new(Stage::flat(), program.library_kind("Probe"));
    let mut simulation = Simulation::new(program, config).unwrap();
    let mut world = simulation.new_world();
    let mut shakes = Vec::new();
    for event in simulation.step(&mut world, &[]) {
        if let EventKind::VisualEffect(VisualEffect::Shake { pixels }) = event.kind {
            shakes.push(pixels);
        }
    }
    (simulation.fighter(&world, 0).unwrap().percent(), shakes)
}

#[test]
fn a_stored_package_keeps_the_defaults_of_its_release() {
    let mut code = probe();
    // Today an entity starts at 0 percent, and `shake()` is 4 pixels.
    assert_eq!(play(code.clone()), (0.0, vec![4.0, 1.0]));
    EARLIER.preserve_in(&mut code);
    assert_eq!(play(code), (30.0, vec![9.0, 1.0]));
}

#[test]
fn a_starting_value_that_the_author_wrote_still_wins() {
    let mut code = probe();
    add_starting_value(&mut code, "percent", Literal::Float(55.0));
    EARLIER.preserve_in(&mut code);
    let (percent, _) = play(code);
    assert_eq!(percent, 55.0);
}
