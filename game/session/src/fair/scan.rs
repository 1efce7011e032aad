//! The numbers that are written out in a fighter's code, and in that of all it can spawn. They count
//! whether or not a tap of a button reaches them.

use std::collections::BTreeSet;

use passframe_compiler::ViolationSite;
use passframe_runtime::builtins::{self, Literal};
use passframe_runtime::bytecode::{
    Argument, Code, Constant, Entity, Home, Instruction, Operand, Place, RoutineId,
};
use passframe_runtime::{Kind, Program, Rules};

use super::{SPEEDS, Stat};

pub(super) struct Written {
    pub(super) thing: Stat,
    pub(super) value: f32,
    /// "this hitbox"
    pub(super) what: &'static str,
    pub(super) spot: ViolationSite,
}

#[derive(Default)]
pub(super) struct Scan<'c> {
    pub(super) written: Vec<Written>,
    /// For each hitbox of a subaction, what of it only playing can tell.
    hitboxes: Vec<(&'c str, Stat, ViolationSite)>,
}

fn constant(operand: &Operand) -> Option<f32> {
    match *operand {
        Operand::Constant(Constant::Float(value)) => Some(value),
        Operand::Constant(Constant::Int(value)) => Some(value as f32),
        Operand::Constant(Constant::Bool(value)) => Some(value.into()),
        _ => None,
    }
}

/// Each with the subaction that it is a list of.
fn routines(entity: &Entity) -> impl Iterator<Item = (&str, RoutineId)> {
    let hooks = entity.actions.iter().flat_map(|action| &action.hooks);
    let functions = entity.functions.iter().chain(&entity.hooks).chain(hooks).map(|it| it.routine);
    let blocks =
        entity.actions.iter().flat_map(|it| [it.setup, it.enter, it.step, it.exit]).flatten();
    let lists =
        entity.subactions.iter().flat_map(|it| it.lists.iter().map(|list| (&it.name[..], list.1)));
    functions.chain(blocks).map(|routine| ("", routine)).chain(lists)
}

impl<'c> Scan<'c> {
    /// `code` is that of the program's first package.
    pub(super) fn new(code: &'c Code, program: &Program, fighter: Kind) -> Scan<'c> {
        let (mut family, mut parents) = (BTreeSet::from([fighter]), vec![fighter]);
        while let Some(parent) = parents.pop() {
            parents.extend(
                program
                    .kinds(0)
                    .filter(|&kind| program.spawns(parent, kind) && family.insert(kind)),
            );
        }
        let mut scan = Scan::default();
        code.functions
            .iter()
            .for_each(|function| scan.routine(code, ("", function.routine), false));
        for (kind, entity) in program.kinds(0).zip(&code.entities) {
            if family.iter().any(|&member| program.is_a(member, kind)) {
                routines(entity).for_each(|it| scan.routine(code, it, program.is_a(fighter, kind)));
            }
        }
        scan
    }

    /// The line that most likely gave a move a value that it was seen to have.
    pub(super) fn blame(&self, subaction: Option<&str>, thing: Stat) -> ViolationSite {
        let found = self.hitboxes.iter().find(|it| (Some(it.0), it.1) == (subaction, thing));
        found.map_or(ViolationSite::Fighter, |hitbox| hitbox.2.clone())
    }

    fn routine(
        &mut self,
        code: &'c Code,
        (subaction, id): (&'c str, RoutineId),
        is_fighters: bool,
    ) {
        let routine = code.routine(id);
        for located in &routine.code {
            let (what, values) = match &located.instruction {
                Instruction::Builtin { name, arguments, .. } => match code.name(*name) {
                    "hitbox" => ("this hitbox", blow(code, "hitbox", arguments)),
                    "throw" => ("this throw", blow(code, "throw", arguments)),
                    _ => continue,
                },
                Instruction::Move { to: Place::Field(field, 0), from } if is_fighters => {
                    let (field, value) = (code.reference(*field), from.first().and_then(constant));
                    let thing = match &field.name[..] {
                        _ if field.home == Home::Own => continue,
                        "weight" => Stat::Weight,
                        name if name == "velocity" || SPEEDS.contains(&name) => Stat::Speed,
                        _ => continue,
                    };
                    ("this line", vec![(thing, value.map(f32::abs))])
                }
                _ => continue,
            };
            let spot = |thing: Stat| ViolationSite::Line {
                file: code.files[routine.file as usize].clone(),
                line: located.line,
                highlight: thing.parameter(),
            };
            let written = values.iter().filter_map(|&(thing, value)| {
                Some(Written { thing, value: value?, what, spot: spot(thing) })
            });
            self.written.extend(written);
            if what == "this hitbox" {
                let computed = values.iter().filter(|value| value.1.is_none()).map(|value| value.0);
                self.hitboxes.extend(
                    computed.chain([Stat::Startup]).map(|thing| (subaction, thing, spot(thing))),
                );
            }
        }
    }
}

/// What a call of `hitbox` or `throw` has, or none of it where that is worked out in the match.
fn blow(code: &Code, builtin: &str, arguments: &[Argument]) -> Vec<(Stat, Option<f32>)> {
    let parameters = builtins::find(builtin).map_or(&[][..], |builtin| builtin.parameters);
    let number = |name: &str| match arguments.iter().find(|given| code.name(given.name) == name) {
        Some(given) => given.value.first().and_then(constant),
        None => match parameters.iter().find(|parameter| parameter.name == name)?.default? {
            Literal::Float(value) => Some(value),
            _ => None,
        },
    };
    let knockback = || {
        let forces = [number("base")?, number("growth")?, number("set_knockback")?];
        Some(Rules::default().reference_knockback(number("damage")?, forces))
    };
    let size = (builtin == "hitbox").then(|| (Stat::HitboxSize, number("radius")));
    let hurt = [(Stat::Damage, number("damage")), (Stat::Knockback, knockback())];
    hurt.into_iter().filter(|_| number("grab") != Some(1.0)).chain(size).collect()
}
