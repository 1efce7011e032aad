//! A linked program: the code and data that every entity of a match shares, and never changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::builtins::Hook;
use crate::bytecode::{DocTopic, Type, Word};
use crate::media::Media;
use crate::rig::{Animation, Rig};
use crate::value::MemoryValue;
use crate::vm::{Code, Pc};
use crate::{Symbol, Value};

/// Packages and the library, linked for a match.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) classes: Vec<Class>,
    pub(crate) rigs: Vec<Rig>,
    /// The library's, and then each package's.
    pub(crate) media: Vec<Arc<Media>>,
    /// The text of each [`Symbol`].
    pub(crate) symbols: Vec<String>,
    /// The names of actions and subactions. As a value, each is its index plus 1.
    pub(crate) moves: Vec<String>,
}

/// One of the entities that a program declares, such as a fighter or its projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind(pub(crate) u32);

impl Kind {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A kind, with everything that it inherits resolved.
#[derive(Debug)]
pub(crate) struct Class {
    pub(crate) name: String,
    /// An index into the packages that were linked. The library has none.
    pub(crate) package: Option<usize>,
    pub(crate) base: Option<Kind>,
    pub(crate) rig: usize,
    pub(crate) layout: Layout,
    /// Its variables and flags at their starting values.
    pub(crate) initial_fields: Vec<Word>,
    pub(crate) flags: Vec<Variable>,
    /// The variables and flags that it declares itself.
    pub(crate) declared_variables: Vec<Variable>,
    /// Itself and each move that it declares, with any doc comment.
    pub(crate) docs: Vec<(DocTopic, Option<String>)>,
    pub(crate) start: Option<ActionIndex>,
    pub(crate) actions: Vec<Action>,
    pub(crate) subactions: Vec<Subaction>,
    /// From an action or a subaction as a value to this class's version of it.
    pub(crate) action_index: BTreeMap<Word, ActionIndex>,
    pub(crate) subaction_index: BTreeMap<Word, SubactionIndex>,
    pub(crate) hooks: Hooks,
    /// How many hitboxes it can have open.
    pub(crate) hitbox_capacity: usize,
    pub(crate) features: UsedFeatures,
    pub(crate) spawnable_kinds: BTreeSet<Kind>,
}

/// What a kind's code does that a match must be ready for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UsedFeatures {
    /// It looks at other entities.
    pub(crate) reads_other_entities: bool,
    pub(crate) nearest: bool,
    pub(crate) joints: bool,
    pub(crate) pathfinding: bool,
}

impl UsedFeatures {
    pub(crate) fn union(self, more: UsedFeatures) -> UsedFeatures {
        UsedFeatures {
            reads_other_entities: self.reads_other_entities || more.reads_other_entities,
            nearest: self.nearest || more.nearest,
            joints: self.joints || more.joints,
            pathfinding: self.pathfinding || more.pathfinding,
        }
    }
}

pub(crate) type ActionIndex = u16;
pub(crate) type SubactionIndex = u16;

/// Where the parts of an entity's memory begin, in words.
///
/// Variables and flags come first, a base's before its heir's, so that a handle finds a field at
/// the same address in every kind that has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The running action's parameters and variables.
    pub(crate) action: usize,
    /// Who last wrote each flag.
    pub(crate) flag_setters: usize,
    /// Each list's stamp, and where it resumes.
    pub(crate) list_cursors: usize,
    /// Locals: those of actions and hooks, then each list's own.
    pub(crate) registers: usize,
    pub(crate) total_words: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) addresses: Range<usize>,
}

/// For each hook, the blocks that answer it, a base's first.
pub(crate) type Hooks = [Vec<Pc>; Hook::COUNT];

#[derive(Debug)]
pub(crate) struct Action {
    pub(crate) value: Word,
    pub(crate) parameter_words: usize,
    /// The setting up of its variables, then `enter`.
    pub(crate) entry: Vec<Pc>,
    pub(crate) step: Option<Pc>,
    pub(crate) exit: Option<Pc>,
    pub(crate) hooks: Hooks,
}

#[derive(Debug)]
pub(crate) struct Subaction {
    pub(crate) value: Word,
    pub(crate) frames: u32,
    pub(crate) looping: bool,
    pub(crate) animation: Option<usize>,
    pub(crate) lists: Vec<List>,
}

/// Two subactions share a list exactly when they have the same `start` in the same place.
#[derive(Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) start: Pc,
}

impl Program {
    /// The entities that one of the linked packages declares, each base before its heirs.
    pub fn kinds(&self, package: usize) -> impl Iterator<Item = Kind> {
        self.kinds_from(Some(package))
    }

    /// An entity of the library, by name.
    pub fn library_kind(&self, name: &str) -> Option<Kind> {
        self.kinds_from(None).find(|&kind| self.kind_name(kind) == name)
    }

    fn kinds_from(&self, package: Option<usize>) -> impl Iterator<Item = Kind> {
        let all = (0..).map(Kind).zip(&self.classes);
        all.filter(move |(_, class)| class.package == package).map(|(kind, _)| kind)
    }

    pub fn kind_name(&self, kind: Kind) -> &str {
        &self.class(kind).name
    }

    /// Whether `kind` is `base`, or is built on it.
    pub fn is_a(&self, kind: Kind, base: Kind) -> bool {
        std::iter::successors(Some(kind), |&kind| self.class(kind).base).any(|kind| kind == base)
    }

    /// Whether the code of `kind` can spawn `other`.
    pub fn spawns(&self, kind: Kind, other: Kind) -> bool {
        self.class(kind).spawnable_kinds.contains(&other)
    }

    /// The actions of a kind, inherited ones first.
    pub fn action_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.class(kind).actions.iter().map(|action| self.move_name(action.value))
    }

    /// The subactions of a kind, inherited ones first.
    pub fn subaction_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.class(kind).subactions.iter().map(|subaction| self.move_name(subaction.value))
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.get(symbol.0 as usize).map_or("", String::as_str)
    }

    /// Those of each unit: the library, and then the packages.
    #[doc(hidden)]
    pub fn media(&self) -> &[Arc<Media>] {
        &self.media
    }

    /// The place in [`Program::media`] of the moveset that declares a kind.
    #[doc(hidden)]
    pub fn unit_index(&self, kind: Kind) -> usize {
        self.class(kind).package.map_or(0, |package| package + 1)
    }

    #[doc(hidden)]
    pub fn rig(&self, kind: Kind) -> &Rig {
        &self.rigs[self.class(kind).rig]
    }

    /// The one that a subaction plays.
    #[doc(hidden)]
    pub fn animation(&self, kind: Kind, subaction: &str) -> Option<&Animation> {
        let index = Program::move_index(self.subaction_names(kind), subaction)?;
        Some(&self.rig(kind).animations[self.class(kind).subactions[usize::from(index)].animation?])
    }

    /// The first doc comment of these topics, in the nearest entity that declares any of them. What a
    /// base says of a move that has been replaced is no longer true.
    #[doc(hidden)]
    pub fn doc(&self, kind: Kind, topics: &[DocTopic]) -> Option<&str> {
        let line = std::iter::successors(Some(kind), |&kind| self.class(kind).base);
        let docs = line
            .map(|kind| &self.class(kind).docs)
            .find(|docs| docs.iter().any(|doc| topics.contains(&doc.0)))?;
        topics.iter().find_map(|topic| docs.iter().find(|doc| doc.0 == *topic)?.1.as_deref())
    }

    pub(crate) fn class(&self, kind: Kind) -> &Class {
        &self.classes[kind.index()]
    }

    /// The place of a name among actions or subactions. An entity's own hides its base's.
    pub(crate) fn move_index<'a>(names: impl Iterator<Item = &'a str>, name: &str) -> Option<u16> {
        names.zip(0..).filter(|found| found.0 == name).map(|(_, index)| index).last()
    }

    pub(crate) fn move_name(&self, value: Word) -> &str {
        self.moves.get((value as usize).wrapping_sub(1)).map_or("", String::as_str)
    }

    /// Makes a value readable. A handle needs the world, so here it reads as `none`.
    pub(crate) fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        let text = |text: &str| Value::Text(text.to_owned());
        match ty {
            Type::Int => Value::Int(i32::load(words)),
            Type::Float => Value::Float(f32::load(words)),
            Type::Bool => Value::Bool(bool::load(words)),
            Type::Vec => Value::Vec(Vec2::load(words).to_array()),
            // No colour has the first symbol, which is how one is left out.
            Type::Color if words[0] == 0 => Value::None,
            Type::String
            | Type::Enum
            | Type::Button
            | Type::Bone
            | Type::Sound
            | Type::Particle
            | Type::Palette
            | Type::Grade
            | Type::Color => text(self.name(Symbol::load(words))),
            Type::Action | Type::Subaction if words[0] != 0 => text(self.move_name(words[0])),
            Type::Kind => {
                self.classes.get(words[0] as usize).map_or(Value::None, |c| text(&c.name))
            }
            Type::Action | Type::Subaction | Type::Entity => Value::None,
        }
    }
}
