//! Warnings about statuses, transformations and imported fighters that would not do what they seem to.

use passframe_runtime::builtins::{Hook, NEXT_ENTITY};
use passframe_runtime::well_known::FIGHTER;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind, StatementKind, all_expressions, all_statements};
use crate::model::{Entity, Field, Id, Model, Routine, RoutineKind, Scalar};

/// The library's base of statuses.
const STATUS: &str = "Status";

/// The function of a status that its `modify` hook calls.
const MODIFY: &str = "modify";

/// The variables that change all the time in play, so that a lasting change to one is usual.
const RUNNING_STATE: [&str; 4] = ["percent", "position", "velocity", "launch"];

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (_, routine) in model.all::<Routine>() {
        let Some(entity) = routine.owner.entity else { continue };
        if !model.is_in_moveset(routine.name.span) || routine.is_test_only {
            continue;
        }
        for statement in all_statements(&routine.body.statements) {
            if let StatementKind::Assign { target, .. } = &statement.kind {
                warnings.extend(check_change(model, entity, routine, target));
            }
        }
        for expr in all_expressions(&routine.body.statements) {
            warnings.extend(check_become(model, entity, expr));
            warnings.extend(check_imported_fighter(model, expr));
        }
    }
    warnings
}

/// Warns of a change to another entity that is undone although it should last, or the reverse.
fn check_change(
    model: &Model,
    entity: Id<Entity>,
    routine: &Routine,
    target: &Expr,
) -> Option<Diagnostic> {
    let (handle, field) = foreign_field(target)?;
    let name = &model[field].name;
    let is_status = model.is_built_on(entity, STATUS);
    let is_temporary = match routine.kind {
        RoutineKind::Hook(hook) => hook == Some(Hook::Modify),
        // Any other function may be called from `modify`.
        RoutineKind::Function(_) if is_status && routine.name.text == MODIFY => true,
        RoutineKind::Function(_) => return None,
        _ => false,
    };
    if is_temporary && name == "percent" {
        let message = "this damage is undone on the next tick";
        let warning = Diagnostic::new(Code::MisplacedChange, target.span, message);
        return Some(warning.hint("a change in `modify` lasts one tick; deal damage in `on tick`"));
    }
    let is_victim = matches!(handle.kind, ExprKind::Field(id) if model[id].name == "victim");
    if is_temporary || !is_status || !is_victim || RUNNING_STATE.contains(&name.as_str()) {
        return None;
    }
    let message = format!("this change to `{name}` stays after the status has ended");
    let warning = Diagnostic::new(Code::MisplacedChange, target.span, message);
    Some(warning.hint("make it in `override fn modify() { … }`, which undoes it by itself"))
}

/// Returns the handle and the field, if an assignment's target is all or part of another entity's field.
fn foreign_field(target: &Expr) -> Option<(&Expr, Id<Field>)> {
    match &target.kind {
        ExprKind::ForeignField(handle, field) => Some((handle, *field)),
        ExprKind::Projection(whole, _) => foreign_field(whole),
        _ => None,
    }
}

/// Warns of a fighter that becomes something which is not one, and so can no longer be played.
fn check_become(model: &Model, entity: Id<Entity>, expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Builtin(builtin, arguments) = &expr.kind else { return None };
    let (_, kind) = arguments.first().filter(|_| builtin.name == "become")?;
    let &[Scalar::EntityKind(form)] = kind.constant()? else { return None };
    if !model.is_built_on(entity, FIGHTER) || model.is_built_on(form, FIGHTER) {
        return None;
    }
    let form = &model[form].name.text;
    let message = format!("`{form}` is not a fighter, so the player would lose their moves");
    let hint = format!("declare it as `entity {form}: {}`, or `spawn` it", model[entity].name.text);
    Some(Diagnostic::new(Code::MisplacedChange, kind.span, message).hint(hint))
}

/// Warns of a check for an imported fighter. In a match, the real one comes from its own package, and
/// so is another kind.
fn check_imported_fighter(model: &Model, expr: &Expr) -> Option<Diagnostic> {
    let sought = match &expr.kind {
        ExprKind::Narrow(_, entity) => (*entity)?,
        ExprKind::Binary { operands, .. } => operands.iter().find_map(named_entity)?,
        ExprKind::Builtin(builtin, arguments)
            if matches!(builtin.name, "nearest" | NEXT_ENTITY) =>
        {
            arguments.iter().find_map(|(_, argument)| named_entity(argument))?
        }
        _ => return None,
    };
    let name = &model[sought].name;
    if !model.is_imported(name.span)
        || !model.is_built_on(sought, FIGHTER)
        || has_instances(model, sought)
    {
        return None;
    }
    let name = &name.text;
    let message = format!("another player's `{name}` is not the `{name}` that is imported here");
    let warning =
        Diagnostic::new(Code::Pointless, expr.span, message).label("this never finds one");
    Some(warning.hint(format!("compare names instead, as in `name_of(other) == \"{name}\"`")))
}

fn named_entity(expr: &Expr) -> Option<Id<Entity>> {
    match expr.constant()? {
        &[Scalar::EntityKind(entity)] => Some(entity),
        _ => None,
    }
}

/// Whether the moveset builds on an imported entity, or may spawn it or become it.
fn has_instances(model: &Model, imported: Id<Entity>) -> bool {
    let has_heir = model.all::<Entity>().any(|(id, entity)| {
        !model.is_imported(entity.name.span)
            && model.inheritance_chain(id).any(|base| base == imported)
    });
    let makes_one = |expr: &Expr| match &expr.kind {
        ExprKind::Builtin(builtin, arguments) if matches!(builtin.name, "spawn" | "become") => {
            arguments.iter().any(|(_, argument)| named_entity(argument) == Some(imported))
        }
        _ => false,
    };
    let mut routines = model.all::<Routine>();
    has_heir
        || routines.any(|(_, routine)| {
            all_expressions(&routine.body.statements).into_iter().any(makes_one)
        })
}
