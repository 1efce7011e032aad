//! Scanning bytecode for the stats that are written as constants, in a fighter and in all that it can
//! spawn. This finds them even in code that playing each move once would not reach.
//!
//! A *package* is a compiled moveset, and a *routine* is one compiled body of code in it. A
//! *subaction* is the timeline of a move, and its *lists* are the scripts that run side by side
//! along it.

use std::collections::BTreeSet;

use passframe_compiler::ViolationSite;
use passframe_runtime::builtins::{self, Literal};
use passframe_runtime::bytecode::{
    Argument, Code, Constant, Entity, Home, Instruction, Operand, Place, RefId, RoutineId,
};
use passframe_runtime::{Kind, Program, Rules};

use super::stat::{OTHER_SPEEDS, RUN_SPEED, Stat};
use crate::load::FIRST_PACKAGE;

/// A stat whose value is a constant in the code.
pub(super) struct ConstantStat {
    pub(super) stat: Stat,
    pub(super) value: f32,
    /// What a diagnostic says has the value, such as "this hitbox".
    pub(super) subject: &'static str,
    pub(super) site: ViolationSite,
}

/// A stat of one of a subaction's hitboxes, whose value only playing the move can show.
struct ComputedStat<'a> {
    subaction: &'a str,
    stat: Stat,
    site: ViolationSite,
}

/// The places in a package's code that set a fighter's stats.
pub(super) struct CodeScan<'a> {
    code: &'a Code,
    pub(super) constants: Vec<ConstantStat>,
    computed: Vec<ComputedStat<'a>>,
}

/// What a routine belongs to.
#[derive(Clone, Copy, Default)]
struct RoutineOwner<'a> {
    /// Whether the routine is declared in the fighter or in one of its bases, so that the fields
    /// that it sets are the fighter's.
    is_fighter: bool,
    /// The subaction that the routine is a list of, if it is a list.
    subaction: Option<&'a str>,
}

/// A source line of a package.
#[derive(Clone, Copy)]
struct SourceLine<'a> {
    file: &'a str,
    line: u32,
}

impl SourceLine<'_> {
    fn site_of(self, stat: Stat) -> ViolationSite {
        ViolationSite::Line {
            file: self.file.into(),
            line: self.line,
            highlight: stat.source_word(),
        }
    }
}

impl<'a> CodeScan<'a> {
    /// Scans a package's free functions, a fighter, all that the fighter can spawn, and their bases.
    /// `code` must be that of the program's first package.
    pub(super) fn new(code: &'a Code, program: &Program, fighter: Kind) -> CodeScan<'a> {
        let mut scan = CodeScan { code, constants: Vec::new(), computed: Vec::new() };
        for function in &code.functions {
            scan.scan_routine(function.routine, RoutineOwner::default());
        }
        let reachable = reachable_kinds(program, fighter);
        // A package's kinds are in the same order as the entities in its code.
        for (kind, entity) in program.kinds(FIRST_PACKAGE).zip(&code.entities) {
            if reachable.iter().any(|&derived| program.is_a(derived, kind)) {
                let owner =
                    RoutineOwner { is_fighter: program.is_a(fighter, kind), subaction: None };
                scan.scan_entity(entity, owner);
            }
        }
        scan
    }

    /// Whether any line sets a stat to exactly this constant.
    pub(super) fn has_constant(&self, stat: Stat, value: f32) -> bool {
        self.constants.iter().any(|constant| constant.stat == stat && constant.value == value)
    }

    /// Returns the line that most likely gave a move a stat that playing it has measured. With no such
    /// line, the site is the fighter as a whole.
    pub(super) fn likely_site(&self, subaction: Option<&str>, stat: Stat) -> ViolationSite {
        for computed in &self.computed {
            if Some(computed.subaction) == subaction && computed.stat == stat {
                return computed.site.clone();
            }
        }
        ViolationSite::Fighter
    }

    fn scan_entity(&mut self, entity: &'a Entity, owner: RoutineOwner<'a>) {
        let action_hooks = entity.actions.iter().flat_map(|action| &action.hooks);
        for function in entity.functions.iter().chain(&entity.hooks).chain(action_hooks) {
            self.scan_routine(function.routine, owner);
        }
        for action in &entity.actions {
            let blocks = [action.setup, action.enter, action.step, action.exit];
            for routine in blocks.into_iter().flatten() {
                self.scan_routine(routine, owner);
            }
        }
        for subaction in &entity.subactions {
            let owner = RoutineOwner { subaction: Some(&subaction.name), ..owner };
            for &(_, routine) in &subaction.lists {
                self.scan_routine(routine, owner);
            }
        }
    }

    fn scan_routine(&mut self, id: RoutineId, owner: RoutineOwner<'a>) {
        let code = self.code;
        let routine = code.routine(id);
        for located in &routine.code {
            let line = SourceLine { file: &code.files[routine.file as usize], line: located.line };
            match &located.instruction {
                Instruction::Builtin { name, arguments, .. } => {
                    let call = BuiltinCall { code, name: code.name(*name), arguments };
                    match call.name {
                        "hitbox" => self.scan_hitbox(&call, owner.subaction, line),
                        "throw" => self.scan_throw(&call, line),
                        _ => {}
                    }
                }
                // The first word of `velocity` is its sideways part, which is all that rules limit.
                Instruction::Move { to: Place::Field(field, 0), from } if owner.is_fighter => {
                    self.scan_assignment(*field, from, line);
                }
                _ => {}
            }
        }
    }

    fn scan_hitbox(&mut self, call: &BuiltinCall, subaction: Option<&'a str>, line: SourceLine) {
        let mut stats = call.hit_stats();
        stats.push((Stat::HitboxSize, call.constant_argument("radius")));
        // Startup depends on when the line runs, so it is never a constant.
        stats.push((Stat::Startup, None));
        for (stat, value) in stats {
            if let Some(value) = value {
                self.add_constant(stat, value, "this hitbox", line);
            } else if let Some(subaction) = subaction {
                self.computed.push(ComputedStat { subaction, stat, site: line.site_of(stat) });
            }
        }
    }

    fn scan_throw(&mut self, call: &BuiltinCall, line: SourceLine) {
        for (stat, value) in call.hit_stats() {
            if let Some(value) = value {
                self.add_constant(stat, value, "this throw", line);
            }
        }
    }

    fn scan_assignment(&mut self, field: RefId, operands: &[Operand], line: SourceLine) {
        let field = self.code.reference(field);
        // A variable that the package itself declares is no stat, whatever its name.
        if field.home == Home::Own {
            return;
        }
        let stat = match field.name.as_str() {
            "weight" => Stat::Weight,
            "velocity" | RUN_SPEED => Stat::Speed,
            name if OTHER_SPEEDS.contains(&name) => Stat::Speed,
            _ => return,
        };
        if let Some(value) = operands.first().and_then(constant_value) {
            self.add_constant(stat, value.abs(), "this line", line);
        }
    }

    fn add_constant(&mut self, stat: Stat, value: f32, subject: &'static str, line: SourceLine) {
        self.constants.push(ConstantStat { stat, value, subject, site: line.site_of(stat) });
    }
}

/// Returns a fighter, and each entity of the first package that it can spawn or become, directly
/// or through another.
fn reachable_kinds(program: &Program, fighter: Kind) -> BTreeSet<Kind> {
    let mut reachable = BTreeSet::from([fighter]);
    let mut pending = vec![fighter];
    while let Some(spawner) = pending.pop() {
        for kind in program.kinds(FIRST_PACKAGE) {
            let is_used = program.spawns(spawner, kind) || program.becomes(spawner, kind);
            if is_used && reachable.insert(kind) {
                pending.push(kind);
            }
        }
    }
    reachable
}

/// A call of a builtin in the bytecode.
struct BuiltinCall<'a> {
    code: &'a Code,
    name: &'a str,
    arguments: &'a [Argument],
}

impl BuiltinCall<'_> {
    /// Lists the damage and the knockback of a `hitbox` or a `throw`, each with its value if that is
    /// a constant. A grab has neither.
    fn hit_stats(&self) -> Vec<(Stat, Option<f32>)> {
        // A constant `true` reads as 1.
        if self.constant_argument("grab") == Some(1.0) {
            return Vec::new();
        }
        vec![
            (Stat::Damage, self.constant_argument("damage")),
            (Stat::Knockback, self.constant_knockback()),
        ]
    }

    fn constant_knockback(&self) -> Option<f32> {
        let damage = self.constant_argument("damage")?;
        let base = self.constant_argument("base")?;
        let growth = self.constant_argument("growth")?;
        let set_knockback = self.constant_argument("set_knockback")?;
        Some(Rules::default().reference_knockback(damage, [base, growth, set_knockback]))
    }

    /// Returns an argument's value if it is a constant, or its default if the call leaves it out.
    fn constant_argument(&self, name: &str) -> Option<f32> {
        match self.arguments.iter().find(|argument| self.code.name(argument.name) == name) {
            Some(argument) => argument.value.first().and_then(constant_value),
            None => self.default_value(name),
        }
    }

    /// Returns a parameter's default, if that is a float.
    fn default_value(&self, name: &str) -> Option<f32> {
        let builtin = builtins::find(self.name)?;
        let parameter = builtin.parameters.iter().find(|parameter| parameter.name == name)?;
        match parameter.default? {
            Literal::Float(value) => Some(value),
            _ => None,
        }
    }
}

/// Returns an operand's value, if it is a constant number or `bool`. `true` is 1.
fn constant_value(operand: &Operand) -> Option<f32> {
    match *operand {
        Operand::Constant(Constant::Float(value)) => Some(value),
        Operand::Constant(Constant::Int(value)) => Some(value as f32),
        Operand::Constant(Constant::Bool(value)) => Some(value.into()),
        _ => None,
    }
}
