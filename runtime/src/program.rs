//! A linked program: the immutable code and data that every entity of a match shares.
//!
//! An *action* is a state of an entity's state machine. A *subaction* is an animation with timed
//! scripts, which are its *lists*. A *move* is either an action or a subaction. A *package* is a
//! compiled moveset, and a *unit* is a package or the standard library.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::builtins::Hook;
use crate::builtins::fields::MAX_SPAWNS;
use crate::bytecode::{DocTopic, Type, Word};
use crate::media::Media;
use crate::rig::{Animation, Rig};
use crate::value::MemoryValue;
use crate::vm::{LinkedCode, Pc};
use crate::{Command, Symbol, Value, limits};

/// The packages of a match, linked with the standard library and ready to run.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) code: LinkedCode,
    /// The class of each entity declaration, indexed by [`Kind`].
    pub(crate) classes: Vec<Class>,
    pub(crate) rigs: Vec<Rig>,
    /// The library's media, followed by each package's.
    pub(crate) media: Vec<Arc<Media>>,
    /// The text of each [`Symbol`].
    pub(crate) symbols: Vec<String>,
    /// The names of all actions and subactions. A script holds an action or a subaction as its
    /// index here plus 1, which leaves 0 for `none`.
    pub(crate) move_names: Vec<String>,
    /// The command that each symbol stands for, if its text is the notation of one.
    pub(crate) commands: BTreeMap<Symbol, Command>,
}

/// Identifies an entity declaration in a program, such as a fighter or its projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind(pub(crate) u32);

impl Kind {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the kind as a script stores it: its index plus 1, which leaves 0 for `none`.
    #[doc(hidden)]
    pub fn word(self) -> Word {
        self.0 + 1
    }

    /// Reverses [`word`](Self::word). The kind that it gives may not be in the program.
    #[doc(hidden)]
    pub fn from_word(word: Word) -> Option<Kind> {
        word.checked_sub(1).map(Kind)
    }
}

/// The linked form of an entity declaration, with everything that it inherits resolved.
#[derive(Debug)]
pub(crate) struct Class {
    pub(crate) name: String,
    /// The name as a script's string.
    pub(crate) name_symbol: Symbol,
    /// The index of the declaring package among those that were linked, or `None` for the library.
    pub(crate) package: Option<usize>,
    /// Whether the package took the entity from another moveset, with `import`.
    pub(crate) is_imported: bool,
    pub(crate) base: Option<Kind>,
    /// An index into [`Program::rigs`].
    pub(crate) rig: usize,
    pub(crate) layout: Layout,
    /// The starting values of all variables and flags, laid out as in an entity's memory.
    pub(crate) initial_fields: Vec<Word>,
    /// Every flag of the class: the engine's, then the inherited ones, then its own.
    pub(crate) flags: Vec<Variable>,
    /// The variables and flags that the class declares itself, without the inherited ones.
    pub(crate) declared_variables: Vec<Variable>,
    /// An entry for the entity and for each move that it declares, with the doc comment if any.
    pub(crate) docs: Vec<(DocTopic, Option<String>)>,
    pub(crate) start_action: Option<ActionIndex>,
    pub(crate) actions: Vec<Action>,
    pub(crate) subactions: Vec<Subaction>,
    /// Maps an action, as a script holds it, to this class's version of that action.
    pub(crate) action_by_value: BTreeMap<Word, ActionIndex>,
    /// Maps a subaction, as a script holds it, to this class's version of that subaction.
    pub(crate) subaction_by_value: BTreeMap<Word, SubactionIndex>,
    pub(crate) hooks: Hooks,
    /// How many hitboxes an entity of this class can have open at once.
    pub(crate) hitbox_capacity: usize,
    /// The work that each tick of an entity's life costs, before it runs any script.
    pub(crate) upkeep: u32,
    pub(crate) features: UsedFeatures,
    pub(crate) spawnable_kinds: BTreeSet<Kind>,
    /// The kinds that the code can `become`.
    pub(crate) forms: BTreeSet<Kind>,
    /// The symbol of each command that the code names.
    pub(crate) commands: BTreeSet<Symbol>,
}

/// The optional engine features that a class's code uses. A match pays only for those in use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UsedFeatures {
    /// The code may read other entities' fields, so each phase needs a snapshot of them.
    pub(crate) reads_other_entities: bool,
    /// The code calls `nearest` or `all`, so the snapshot must also list the entities in play.
    pub(crate) lists_entities: bool,
    /// The code attaches, detaches or bends an entity, or reads `parent`.
    pub(crate) joints: bool,
    /// The code uses `way_to` or `has_way`.
    pub(crate) pathfinding: bool,
    /// The class has a `modify` hook, or one of its actions does.
    pub(crate) modifiers: bool,
    /// The class starts with an `input_delay`, and so needs a controller of its own.
    pub(crate) delayed_input: bool,
}

impl UsedFeatures {
    pub(crate) fn union(self, other: UsedFeatures) -> UsedFeatures {
        UsedFeatures {
            reads_other_entities: self.reads_other_entities || other.reads_other_entities,
            lists_entities: self.lists_entities || other.lists_entities,
            joints: self.joints || other.joints,
            pathfinding: self.pathfinding || other.pathfinding,
            modifiers: self.modifiers || other.modifiers,
            delayed_input: self.delayed_input || other.delayed_input,
        }
    }
}

/// An index into [`Class::actions`].
pub(crate) type ActionIndex = u16;

/// An index into [`Class::subactions`].
pub(crate) type SubactionIndex = u16;

/// The address at which each part of an entity's memory begins, in words. The parts lie in the
/// order of these fields, so each ends where the next begins.
///
/// Variables and flags start at address 0, with a base's before those of the entities derived from
/// it. So a field has the same address in every kind that has it, and a handle can reach it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The running action's parameters and variables.
    pub(crate) action_variables: usize,
    /// The [`LastSetter`](crate::vm::LastSetter) of each flag.
    pub(crate) flag_setters: usize,
    /// Each list's cursor: its stamp (the frame that it runs or waits for), and the op at which it
    /// resumes.
    pub(crate) list_cursors: usize,
    /// The locals: one area that actions and hooks share, and then one area for each list.
    pub(crate) registers: usize,
    /// For each hitbox that can be open, the values of the arguments that its call computed.
    pub(crate) hitbox_arguments: usize,
    pub(crate) total_words: usize,
    /// The size of one hitbox's part of `hitbox_arguments`.
    pub(crate) words_per_hitbox: usize,
}

impl Layout {
    /// Gives the addresses of the running action's parameters and variables.
    pub(crate) fn action_variable_addresses(self) -> Range<usize> {
        self.action_variables..self.flag_setters
    }

    /// Adds room at the end for the computed arguments of `capacity` hitboxes.
    pub(crate) fn with_hitboxes(self, capacity: usize, words_per_hitbox: usize) -> Layout {
        let total_words = self.hitbox_arguments + capacity * words_per_hitbox;
        Layout { total_words, words_per_hitbox, ..self }
    }

    /// Gives the addresses of the computed arguments of the hitbox at `index` in the entity's slot.
    #[inline]
    pub(crate) fn hitbox_argument_addresses(&self, index: usize) -> Range<usize> {
        let start = self.hitbox_arguments + index * self.words_per_hitbox;
        start..start + self.words_per_hitbox
    }
}

/// A named `var` or `flag` in an entity's memory.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) addresses: Range<usize>,
}

/// The first op of each block that handles a hook, indexed by [`Hook`]. A base's blocks come first.
pub(crate) type Hooks = [Vec<Pc>; Hook::COUNT];

/// A linked action. Each block is given by its first op.
#[derive(Debug)]
pub(crate) struct Action {
    /// The word that stands for this action in a script.
    pub(crate) value: Word,
    /// The kind that last declared or overrode the action.
    pub(crate) declared_in: Kind,
    pub(crate) parameter_words: usize,
    /// The parameters and the variables, with addresses from [`Layout::action_variables`].
    pub(crate) variables: Vec<Variable>,
    /// The blocks that run on entering the action: its variables' initialisers, and then `enter`.
    pub(crate) entry_blocks: Vec<Pc>,
    pub(crate) step: Option<Pc>,
    pub(crate) exit: Option<Pc>,
    pub(crate) hooks: Hooks,
}

/// A linked subaction.
#[derive(Debug)]
pub(crate) struct Subaction {
    /// The word that stands for this subaction in a script.
    pub(crate) value: Word,
    /// The kind that last declared or overrode the subaction.
    pub(crate) declared_in: Kind,
    pub(crate) frames: u32,
    pub(crate) looping: bool,
    /// An index into the animations of the class's rig.
    pub(crate) animation: Option<usize>,
    pub(crate) lists: Vec<List>,
}

/// One script on a subaction's timeline.
///
/// Two subactions share a list exactly when they have the same `start` at the same list index.
#[derive(Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) start: Pc,
}

impl Program {
    /// Lists the entities that one of the linked packages declares. Each base comes before the
    /// entities derived from it.
    pub fn kinds(&self, package: usize) -> impl Iterator<Item = Kind> {
        self.kinds_declared_in(Some(package))
    }

    /// Finds an entity of the standard library by name.
    pub fn library_kind(&self, name: &str) -> Option<Kind> {
        self.kinds_declared_in(None).find(|&kind| self.kind_name(kind) == name)
    }

    fn kinds_declared_in(&self, package: Option<usize>) -> impl Iterator<Item = Kind> {
        let all_kinds = (0..self.classes.len() as u32).map(Kind);
        all_kinds.filter(move |&kind| self.class(kind).package == package)
    }

    /// Gives the name that a kind is declared with.
    pub fn kind_name(&self, kind: Kind) -> &str {
        &self.class(kind).name
    }

    /// Checks whether `kind` is `base` or inherits from it.
    pub fn is_a(&self, kind: Kind, base: Kind) -> bool {
        self.inheritance_chain(kind).any(|ancestor| ancestor == base)
    }

    /// Lists `kind`, its base, that base's base, and so on.
    fn inheritance_chain(&self, kind: Kind) -> impl Iterator<Item = Kind> {
        std::iter::successors(Some(kind), |&kind| self.class(kind).base)
    }

    /// Checks whether the code of `kind` can spawn `other`.
    pub fn spawns(&self, kind: Kind, other: Kind) -> bool {
        self.class(kind).spawnable_kinds.contains(&other)
    }

    /// Checks whether the code of `kind` can `become` `other`.
    pub fn becomes(&self, kind: Kind, other: Kind) -> bool {
        self.class(kind).forms.contains(&other)
    }

    /// Checks whether a package took a kind from another moveset, with `import`.
    pub fn is_imported(&self, kind: Kind) -> bool {
        self.class(kind).is_imported
    }

    /// Lists the commands, such as motion inputs, that a kind's code names.
    #[doc(hidden)]
    pub fn commands(&self, kind: Kind) -> impl Iterator<Item = &Command> {
        self.class(kind).commands.iter().map(|symbol| &self.commands[symbol])
    }

    /// Finds the command that a script's `button` stands for, unless that is a plain button.
    #[doc(hidden)]
    pub fn command(&self, word: Word) -> Option<&Command> {
        self.commands.get(&Symbol(word))
    }

    /// Returns `kind`, and every kind that it can become by any number of transformations.
    #[doc(hidden)]
    pub fn forms_of(&self, kind: Kind) -> BTreeSet<Kind> {
        let mut forms = BTreeSet::new();
        let mut unvisited = vec![kind];
        while let Some(form) = unvisited.pop() {
            if forms.insert(form) {
                unvisited.extend(&self.class(form).forms);
            }
        }
        forms
    }

    /// Returns how many spawned entities a player with this fighter may have at once.
    pub(crate) fn max_spawns(&self, fighter: Kind) -> usize {
        MAX_SPAWNS.get(&self.class(fighter).initial_fields).clamp(0, limits::SPAWNS as i32) as usize
    }

    /// Finds the nearest kind that both `a` and `b` are, or inherit from.
    pub(crate) fn common_base(&self, a: Kind, b: Kind) -> Option<Kind> {
        self.inheritance_chain(a).find(|&base| self.is_a(b, base))
    }

    /// Lists a kind's actions, with the inherited ones first.
    pub fn action_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.class(kind).actions.iter().map(|action| self.move_name(action.value))
    }

    /// Lists a kind's subactions, with the inherited ones first.
    pub fn subaction_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.class(kind).subactions.iter().map(|subaction| self.move_name(subaction.value))
    }

    /// Gives the text of a symbol, or an empty string if this program has no such symbol.
    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.get(symbol.0 as usize).map_or("", String::as_str)
    }

    /// Gives the media of each linked unit: the library first, and then the packages.
    #[doc(hidden)]
    pub fn media(&self) -> &[Arc<Media>] {
        &self.media
    }

    /// Gives the index into [`Program::media`] of the moveset that declares a kind.
    #[doc(hidden)]
    pub fn unit_index(&self, kind: Kind) -> usize {
        self.class(kind).package.map_or(0, |package| package + 1)
    }

    #[doc(hidden)]
    pub fn rig(&self, kind: Kind) -> &Rig {
        &self.rigs[self.class(kind).rig]
    }

    /// Finds the animation that a kind's subaction plays.
    #[doc(hidden)]
    pub fn animation(&self, kind: Kind, subaction: &str) -> Option<&Animation> {
        let index = Program::move_index(self.subaction_names(kind), subaction)?;
        let animation = self.class(kind).subactions[usize::from(index)].animation?;
        Some(&self.rig(kind).animations[animation])
    }

    /// Finds the doc comment of the first of `topics` that has one.
    ///
    /// Only the most derived entity that declares any of the topics is searched, because what a
    /// base says about a move is no longer true once the move has been overridden.
    #[doc(hidden)]
    pub fn doc(&self, kind: Kind, topics: &[DocTopic]) -> Option<&str> {
        let docs = self
            .inheritance_chain(kind)
            .map(|ancestor| &self.class(ancestor).docs)
            .find(|docs| docs.iter().any(|(declared, _)| topics.contains(declared)))?;
        topics.iter().find_map(|topic| {
            let (_, text) = docs.iter().find(|(declared, _)| declared == topic)?;
            text.as_deref()
        })
    }

    pub(crate) fn class(&self, kind: Kind) -> &Class {
        &self.classes[kind.index()]
    }

    /// Finds the index of `name` among a kind's action or subaction names. The last match wins, so
    /// an entity's own move hides an inherited one of the same name.
    pub(crate) fn move_index<'a>(names: impl Iterator<Item = &'a str>, name: &str) -> Option<u16> {
        names.zip(0..).filter(|&(candidate, _)| candidate == name).map(|(_, index)| index).last()
    }

    /// Gives the name of the action or subaction that a word stands for, or else an empty string.
    pub(crate) fn move_name(&self, value: Word) -> &str {
        self.move_names.get((value as usize).wrapping_sub(1)).map_or("", String::as_str)
    }

    /// Turns the words of a script value into a readable [`Value`]. Only the world can resolve a
    /// handle, so here every handle decodes as `none`.
    pub(crate) fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        let text = |text: &str| Value::Text(text.to_owned());
        match ty {
            Type::Int => Value::Int(i32::load(words)),
            Type::Float => Value::Float(f32::load(words)),
            Type::Bool => Value::Bool(bool::load(words)),
            Type::Vec => Value::Vec(Vec2::load(words).to_array()),
            Type::Color | Type::Sound | Type::Particle if words[0] == 0 => Value::None,
            Type::Button if let Some(command) = self.command(words[0]) => text(&command.name),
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
                match Kind::from_word(words[0]).and_then(|kind| self.classes.get(kind.index())) {
                    Some(class) => text(&class.name),
                    None => Value::None,
                }
            }
            Type::Action | Type::Subaction | Type::Entity => Value::None,
        }
    }
}
