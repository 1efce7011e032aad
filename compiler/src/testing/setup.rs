//! Finding a test's fighters before it runs, since a world is sized when it is made.

use glam::{Vec2, vec2};
use passframe_runtime::{Kind, Program};

use super::builtins::find_argument;
use super::values::linked_kind;
use crate::model::tree::{ExprKind, Statement, StatementKind};
use crate::model::{Entity, Id, Model, Routine, Scalar};

/// The index of `at` among the parameters of `place`.
const PLACE_POSITION_PARAMETER: usize = 1;

/// A fighter that is in the world when a test starts.
pub(super) struct StartingFighter {
    pub(super) kind: Kind,
    pub(super) position: Vec2,
    /// The heading of the fighter's column in the timeline.
    pub(super) title: String,
}

/// Lists a test's fighters in order of port (player index): the entity under test, and then one for
/// each `place` call that the test opens with.
pub(super) fn starting_fighters(
    model: &Model,
    program: &Program,
    test: &Routine,
) -> Vec<StartingFighter> {
    let fighter = |entity, position, variable: Option<&str>| {
        let kind = linked_kind(model, program, entity);
        let title = variable.unwrap_or(program.kind_name(kind)).to_owned();
        StartingFighter { kind, position, title }
    };
    let mut fighters = Vec::new();
    if let Some(entity) = test.owner.entity {
        let variable = None;
        fighters.push(fighter(entity, Vec2::ZERO, variable));
    }
    for statement in &test.body.statements {
        let Some((entity, position)) = place_arguments(statement) else { break };
        fighters.push(fighter(entity, position, let_name(model, statement)));
    }
    fighters
}

/// Returns the entity and the position that a statement passes to `place`, if it is such a call.
fn place_arguments(statement: &Statement) -> Option<(Id<Entity>, Vec2)> {
    let (StatementKind::Let(_, call) | StatementKind::Call(call)) = &statement.kind else {
        return None;
    };
    let ExprKind::Builtin(builtin, arguments) = &call.kind else { return None };
    if builtin.name != "place" {
        return None;
    }
    let constant_argument = |name| find_argument(arguments, name)?.constant();
    let Some(&[Scalar::EntityKind(entity)]) = constant_argument("kind") else { return None };
    let position = match constant_argument("at") {
        Some(&[Scalar::Float(x), Scalar::Float(y)]) => vec2(x, y),
        _ => {
            let default = builtin.parameters[PLACE_POSITION_PARAMETER].default?;
            Vec2::from(default.to_words().map(f32::from_bits))
        }
    };
    Some((entity, position))
}

/// Reads the name that a `let` declares from its source, since checked code keeps no local's name.
fn let_name<'m>(model: &'m Model, statement: &Statement) -> Option<&'m str> {
    let StatementKind::Let(..) = statement.kind else { return None };
    let keyword_and_name = model.sources.text(statement.span).split(['=', ':']).next()?;
    keyword_and_name.split_whitespace().nth(1)
}
