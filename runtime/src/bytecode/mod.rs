//! What a package holds: portable, symbolic bytecode.
//!
//! Nothing here is an address. Code names the variables, functions and builtins that it uses, and
//! the linker finds them when a match loads. That is what lets two authors share one `Fighter`,
//! and an old package run on a newer engine.
//!
//! A package's file is written from these types, by position. So any change to them needs a new
//! format version: see [`crate::format`].

mod arithmetic;
mod instruction;
pub(crate) mod verify;

use serde::{Deserialize, Serialize};

pub use arithmetic::{ArithmeticError, BinaryOp, UnaryOp};
pub use instruction::{Argument, Callee, Constant, Instruction, Operand, Place, Region};

/// The unit of an entity's memory. Every value is one word, except vectors and arrays.
pub type Word = u32;

/// An index into [`Code::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameId(pub u32);

/// An index into [`Code::references`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefId(pub u32);

/// An index into [`Code::routines`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoutineId(pub u32);

/// The type of a value that crosses into the engine. Inside bytecode, words have no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Int,
    Float,
    Bool,
    Vec,
    String,
    Enum,
    Button,
    Bone,
    Sound,
    Particle,
    Action,
    Subaction,
    /// A handle to a live entity.
    Entity,
    /// An entity's declaration, as `spawn` takes it.
    Kind,
    Palette,
    Grade,
    /// As its text, `#rrggbb`.
    Color,
}

impl Type {
    pub const fn words(self) -> usize {
        if matches!(self, Type::Vec) { 2 } else { 1 }
    }

    /// Whether it is written as a string, which the compiler checks.
    pub const fn is_asset(self) -> bool {
        matches!(self, Type::Sound | Type::Particle | Type::Palette | Type::Grade | Type::Color)
    }

    /// As an author writes it.
    pub const fn name(self) -> &'static str {
        match self {
            Type::Int => "int",
            Type::Float => "float",
            Type::Bool => "bool",
            Type::Vec => "vec",
            Type::String => "string",
            Type::Enum => "enum",
            Type::Button => "button",
            Type::Bone => "bone",
            Type::Sound => "sound",
            Type::Particle => "particle",
            Type::Palette => "palette",
            Type::Grade => "grade",
            Type::Color => "color",
            Type::Action => "action",
            Type::Subaction => "subaction",
            Type::Entity => "entity",
            Type::Kind => "entity name",
        }
    }
}

/// The code section of a package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// Source files, relative to the moveset, with `/` between folders.
    pub files: Vec<String>,
    pub names: Vec<String>,
    pub references: Vec<Reference>,
    pub functions: Vec<Function>,
    /// Bases come before the entities built on them.
    pub entities: Vec<Entity>,
    pub routines: Vec<Routine>,
}

/// Where a declaration lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Home {
    Engine,
    Library,
    Own,
}

/// A declaration, by name. Its use says whether it is an entity, a variable, a function and so on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reference {
    pub home: Home,
    /// The entity that it is a member of.
    pub entity: Option<String>,
    /// The action, for an action's own variable.
    pub action: Option<String>,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub name: String,
    pub base: Option<RefId>,
    pub rig: Option<RefId>,
    pub start: Option<RefId>,
    pub fields: Vec<Field>,
    /// Starting values of variables and flags, its own and inherited ones.
    pub values: Vec<(RefId, Vec<Constant>)>,
    pub functions: Vec<Function>,
    pub hooks: Vec<Function>,
    pub actions: Vec<Action>,
    pub subactions: Vec<Subaction>,
}

/// A `var` or a `flag`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub flag: bool,
    /// For an array, the type of its innermost items.
    pub ty: Type,
    pub words: u16,
}

/// A function or a hook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub overrides: bool,
    pub routine: RoutineId,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub name: String,
    pub overrides: bool,
    /// Empty in an override, which keeps the parameters that it inherits.
    pub parameters: Vec<Field>,
    pub variables: Vec<Field>,
    /// Gives `variables` their first values, before `enter`.
    pub setup: Option<RoutineId>,
    pub enter: Option<RoutineId>,
    pub step: Option<RoutineId>,
    pub exit: Option<RoutineId>,
    pub hooks: Vec<Function>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subaction {
    pub name: String,
    pub overrides: bool,
    pub timing: Timing,
    /// With none, it keeps the animation of what it varies or replaces.
    pub animation: Option<String>,
    pub lists: Vec<(String, RoutineId)>,
}

/// Where a subaction's length and looping come from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Timing {
    Fixed {
        frames: u32,
        looping: bool,
    },
    /// As long as the animation in the rig of whichever entity plays it, or `frames` if that rig
    /// has no such animation.
    Animation {
        frames: u32,
        looping: bool,
    },
    VariantOf(RefId),
    /// As in the subaction that it replaces.
    Replaced {
        looping: Option<bool>,
    },
}

/// The body of a function, a hook, a list or an action's block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    /// An index into [`Code::files`].
    pub file: u32,
    /// Words of arguments, which arrive in the first registers.
    pub parameters: u16,
    /// Words returned.
    pub result: u16,
    pub registers: u16,
    pub code: Vec<LocatedInstruction>,
}

/// An instruction, with its place in the source and on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocatedInstruction {
    pub instruction: Instruction,
    /// Counts from 1.
    pub line: u32,
    /// Only for the events of a list, and only where they can run.
    pub stamps: Option<Stamps>,
}

/// The frames on which an instruction can run: `first`, `first + step` and so on up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamps {
    pub first: u32,
    /// Unknown after a timer whose length only the match can tell.
    pub last: Option<u32>,
    pub step: u32,
}

/// The doc comment of an entity, an action or a subaction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doc {
    pub entity: String,
    pub topic: DocTopic,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DocTopic {
    Entity,
    Action(String),
    Subaction(String),
    /// An action's behaviour tree: a line for each node, indented by its depth. The states of the nodes
    /// are in the variable that [`tree_variable`] names.
    Tree(String),
}

/// No script can spell it.
pub fn tree_state_variable(entity: &str, action: &str) -> String {
    format!("tree.{entity}.{action}")
}

/// The state of a node of a behaviour tree, as that variable holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeState {
    Waiting,
    Running,
    Succeeded,
    Failed,
}

impl Code {
    pub fn name(&self, id: NameId) -> &str {
        &self.names[id.0 as usize]
    }

    pub fn reference(&self, id: RefId) -> &Reference {
        &self.references[id.0 as usize]
    }

    pub fn routine(&self, id: RoutineId) -> &Routine {
        &self.routines[id.0 as usize]
    }
}
