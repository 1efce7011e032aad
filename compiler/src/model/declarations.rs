//! The rows of the model's tables: entities, their members, and the routines that hold their code.
//!
//! Functions, actions and subactions can be overridden. Each override is a row of its own, whose
//! `overridden` is the version that it replaces and whose `original` is the first version. The
//! original's id identifies the whole chain of overrides.

use std::collections::BTreeMap;
use std::sync::Arc;

use passframe_runtime::builtins::{Access, Hook};
use passframe_runtime::bytecode::Timing;

use super::tree::Body;
use super::{Id, NameMap, Scalar, Ty};
use crate::rig::Rig;
use crate::source::Span;
use crate::syntax::ast::Name;

/// An entry in the namespace of types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NamedType {
    Entity(Id<Entity>),
    Enum(Id<Enum>),
}

/// An entry in the namespace of values.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NamedValue {
    Field(Id<Field>),
    Constant(Id<Constant>),
}

/// An `entity` declaration, merged with each `extend` of it.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub(crate) name: Name,
    pub(crate) base: Option<Id<Entity>>,
    /// Whether the entity or one of its bases names a base that could not be resolved. Any name may
    /// then be inherited, so unknown names are not reported.
    pub(crate) has_unresolved_base: bool,
    /// The rig that the entity sets or inherits.
    pub(crate) rig: Option<Id<Rig>>,
    /// The action that the entity's own `start = …` names. An inherited one is not copied here.
    pub(crate) start_action: Option<Id<Action>>,
    pub(crate) members: Members,
    /// The starting values that the entity itself sets: each field, its value, and where it is set.
    pub(crate) initial_values: Vec<(Id<Field>, Vec<Scalar>, Span)>,
    /// Maps each original function that has been overridden to the version that this entity runs.
    pub(crate) function_overrides: BTreeMap<Id<Function>, Id<Function>>,
    /// Maps each original subaction that has been overridden to the version that this entity plays.
    pub(crate) subaction_overrides: BTreeMap<Id<Subaction>, Id<Subaction>>,
}

/// The symbol table of an entity or an action, including what it inherits. Each field is a separate
/// namespace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    pub(crate) values: NameMap<NamedValue>,
    pub(crate) functions: NameMap<Id<Function>>,
    pub(crate) test_functions: NameMap<Id<Function>>,
    pub(crate) actions: NameMap<Id<Action>>,
    pub(crate) subactions: NameMap<Id<Subaction>>,
    /// The last handler that was declared for each hook, which is what an `override on` replaces.
    pub(crate) hooks: NameMap<Id<Routine>>,
    /// An action's `enter`, `step` and `exit` blocks.
    pub(crate) blocks: NameMap<Id<Routine>>,
}

/// The entity and the action that enclose a declaration. Both are `None` at the top level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    pub(crate) entity: Option<Id<Entity>>,
    pub(crate) action: Option<Id<Action>>,
}

impl Owner {
    /// Returns the owner of what is declared directly in an entity, outside its actions.
    pub(crate) fn entity(entity: Id<Entity>) -> Owner {
        Owner { entity: Some(entity), action: None }
    }
}

/// A value in an entity's memory: a `var`, a `flag`, an action's parameter or an engine field.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// Where the field is declared. It is `None` for the engine's fields, which have no source.
    pub(crate) span: Option<Span>,
    pub(crate) owner: Owner,
    pub(crate) access: Access,
    pub(crate) ty: Ty,
}

impl Field {
    /// Whether the compiler made the field, for a behaviour tree. Its name then has a dot, which no
    /// name in source can have.
    pub(crate) fn is_generated(&self) -> bool {
        self.name.contains('.')
    }
}

/// A `const`, a `command` or a `preset`. Its type is unknown until it has been evaluated without error.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub(crate) name: Name,
    /// The keyword that declares the constant.
    pub(crate) keyword: &'static str,
    pub(crate) owner: Owner,
    pub(crate) ty: Ty,
    pub(crate) value: Vec<Scalar>,
}

/// An `enum` declaration. A member's value is its name, so the order of members is not kept.
#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub(crate) name: Name,
    pub(crate) members: NameMap<Span>,
}

/// One version of a `fn` or a `test fn`.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) overridden: Option<Id<Function>>,
    pub(crate) original: Id<Function>,
    /// The checked signature, or `None` before it is checked or if it failed to parse.
    pub(crate) signature: Option<Arc<Signature>>,
    pub(crate) routine: Id<Routine>,
}

/// The parameters and the result type of a function or an action.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) result: Ty,
}

/// A parameter of a function or an action. One with no default is required.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) ty: Ty,
    pub(crate) default: Option<Vec<Scalar>>,
}

/// One version of an action, which is a state in its entity's state machine.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) entity: Id<Entity>,
    pub(crate) overridden: Option<Id<Action>>,
    pub(crate) original: Id<Action>,
    /// The checked signature, or `None` before it is checked or if it failed to parse.
    pub(crate) signature: Option<Arc<Signature>>,
    /// The fields that hold the arguments. An override has none, and uses those of the original.
    pub(crate) parameters: Vec<Id<Field>>,
    pub(crate) members: Members,
}

/// One version of a subaction, which is a timeline of frames. Its lists are the scripts that run
/// along it side by side.
#[derive(Clone, Debug)]
pub(crate) struct Subaction {
    pub(crate) name: Name,
    pub(crate) entity: Id<Entity>,
    /// Whether the declaration says `override`, even if there was nothing to override.
    pub(crate) is_override: bool,
    pub(crate) overridden: Option<Id<Subaction>>,
    pub(crate) original: Id<Subaction>,
    /// The parent that is named after the `:`, whose lists and length this subaction shares. A
    /// subaction with a parent is called a variant.
    pub(crate) variant_of: Option<Id<Subaction>>,
    /// The length and looping. A variant has `None`, because it takes both from its parent.
    pub(crate) timing: Option<Timing>,
    pub(crate) animation: Option<String>,
    /// The animation that plays on a rig that lacks `animation`.
    pub(crate) fallback: Option<String>,
    /// The lists that this declaration writes, without those that it shares.
    pub(crate) lists: Vec<Id<Routine>>,
}

/// A body of statements, such as that of a function, a list or a hook.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub(crate) name: Name,
    pub(crate) owner: Owner,
    pub(crate) kind: RoutineKind,
    /// Whether the routine is a `test` or a `test fn`, and so is left out of the package.
    pub(crate) is_test_only: bool,
    /// Whether the body may call `super()`. It may even if there is nothing for that to run.
    pub(crate) allows_super: bool,
    /// The routine that `super()` runs.
    pub(crate) overridden: Option<Id<Routine>>,
    /// The checked body, which is empty until `check` has run.
    pub(crate) body: Arc<Body>,
}

/// What a routine is the body of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RoutineKind {
    Function(Id<Function>),
    List,
    Test,
    /// An `on` handler. The hook is `None` if the engine has none of that name.
    Hook(Option<Hook>),
    /// The routine that the compiler generates to initialise an action's variables.
    Setup,
    Enter,
    Step,
    Exit,
}

impl Routine {
    /// Creates a routine that has an empty body and overrides nothing.
    pub(crate) fn new(name: &Name, owner: Owner, kind: RoutineKind) -> Routine {
        Routine {
            name: name.clone(),
            owner,
            kind,
            is_test_only: kind == RoutineKind::Test,
            allows_super: false,
            overridden: None,
            body: Arc::default(),
        }
    }
}
