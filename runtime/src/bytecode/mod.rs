//! The portable, symbolic bytecode that a package (a compiled moveset) holds.
//!
//! Nothing here is an address. Code names the variables, functions and builtins that it uses, and
//! the linker resolves them when a match loads. That is what lets two authors share one `Fighter`,
//! and an old package run on a newer engine.
//!
//! A package's file stores the fields and variants of these types by position. So any change to
//! them needs a new format version: see [`crate::format`].
//!
//! `instruction` has the instruction set, `arithmetic` its operators, and `verify` checks untrusted
//! code.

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
    /// An entity declaration, such as the first argument of `spawn`.
    Kind,
    Palette,
    Grade,
    /// A colour, held as the symbol of its text, `#rrggbb`.
    Color,
}

impl Type {
    /// Gives the size of one value of this type, in words.
    pub const fn words(self) -> usize {
        if matches!(self, Type::Vec) { 2 } else { 1 }
    }

    /// Checks whether a value of this type is written as a string that the compiler validates.
    pub const fn is_asset(self) -> bool {
        matches!(self, Type::Sound | Type::Particle | Type::Palette | Type::Grade | Type::Color)
    }

    /// Gives the type's name as an author writes it.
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
            Type::Kind => "kind",
        }
    }
}

/// The code section of a package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// The paths of the source files, relative to the moveset, with `/` between folders.
    pub files: Vec<String>,
    /// The string table, which [`NameId`]s index.
    pub names: Vec<String>,
    /// The declarations that the code uses, which [`RefId`]s index.
    pub references: Vec<Reference>,
    /// The functions that are declared outside any entity.
    pub functions: Vec<Function>,
    /// The entity declarations. Each base comes before the entities derived from it.
    pub entities: Vec<Entity>,
    pub routines: Vec<Routine>,
}

/// Where a referenced name is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Home {
    Engine,
    Library,
    /// The package that holds the reference.
    Own,
}

/// A symbolic reference to a declaration. The place where the reference is used decides whether it
/// means an entity, a variable, a function and so on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reference {
    pub home: Home,
    /// The entity that the declaration is a member of, if it is a member.
    pub entity: Option<String>,
    /// The action that the declaration belongs to, if it is an action's variable.
    pub action: Option<String>,
    pub name: String,
}

/// An entity declaration, without the members that it inherits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub name: String,
    pub base: Option<RefId>,
    pub rig: Option<RefId>,
    /// The action that the entity starts in.
    pub start: Option<RefId>,
    pub fields: Vec<Field>,
    /// The starting values that the entity gives to its own and its inherited variables and flags.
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
    /// Whether the field is a `flag`, which resets on `play` and when the subaction loops.
    pub flag: bool,
    /// The field's type or, for an array, the type of its innermost items.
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

/// The declaration of an action, which is a state of the entity's state machine. An override
/// replaces only the blocks that it has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub name: String,
    pub overrides: bool,
    /// The parameters. An override lists none, and keeps those that it inherits.
    pub parameters: Vec<Field>,
    pub variables: Vec<Field>,
    /// The routine that initialises `variables`, before `enter` runs.
    pub setup: Option<RoutineId>,
    pub enter: Option<RoutineId>,
    pub step: Option<RoutineId>,
    pub exit: Option<RoutineId>,
    pub hooks: Vec<Function>,
}

/// The declaration of a subaction: an animation, and the timed scripts (*lists*) that run along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subaction {
    pub name: String,
    pub overrides: bool,
    pub timing: Timing,
    /// The animation's name. `None` keeps the animation of the subaction that this one is a variant
    /// of, or overrides. The name may be followed by [`FALLBACK_SEPARATOR`] and that of a fallback.
    pub animation: Option<String>,
    /// The name and the code of each list, in the order that they run.
    pub lists: Vec<(String, RoutineId)>,
}

/// What stands between a subaction's animation and the one that a rig without it plays instead.
pub const FALLBACK_SEPARATOR: &str = " or ";

/// The source of a subaction's length, and of whether it loops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Timing {
    Fixed {
        frames: u32,
        looping: bool,
    },
    /// The subaction is as long as its animation in the rig of whichever entity plays it, or
    /// `frames` long if that rig has no such animation.
    Animation {
        frames: u32,
        looping: bool,
    },
    /// The subaction is a variant, and has the length and looping of this parent.
    VariantOf(RefId),
    /// The subaction has the length of the one that it overrides, and by default its looping.
    Replaced {
        looping: Option<bool>,
    },
}

/// The body of a function, a hook, a list or an action's block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    /// An index into [`Code::files`].
    pub file: u32,
    /// The size of the arguments, in words. They arrive in the first registers.
    pub parameters: u16,
    /// The size of the return value, in words.
    pub result: u16,
    /// How many registers the routine uses, its parameters included.
    pub registers: u16,
    pub code: Vec<LocatedInstruction>,
}

/// An instruction, with its position in the source and on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocatedInstruction {
    pub instruction: Instruction,
    /// The source line, counted from 1.
    pub line: u32,
    /// The frames on which the instruction runs. Only the reachable events of a list have these.
    pub stamps: Option<Stamps>,
}

/// The frames on which an instruction can run: `first`, `first + step` and so on up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamps {
    pub first: u32,
    /// The last frame, or `None` after a timer whose length is only known at run time.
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

/// The part of an entity that a [`Doc`] describes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DocTopic {
    Entity,
    Action(String),
    Subaction(String),
    /// An action's behaviour tree. The text has a line for each node, indented by its depth. The
    /// nodes' states are in the variable that [`tree_state_variable`] names.
    Tree(String),
}

/// Names the hidden variable that holds the [`NodeState`]s of an action's behaviour tree. The name
/// has dots in it, so no script can refer to it.
pub fn tree_state_variable(entity: &str, action: &str) -> String {
    format!("tree.{entity}.{action}")
}

/// The state of one node of a behaviour tree. The tree's state variable holds the discriminant.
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
