//! Looking up a program's variables, moves and lists by name, for tools and for levels.
//!
//! A *move* is an action or a subaction, and a *list* is one of a subaction's timed scripts.

use std::ops::Range;

use crate::builtins::fields::ALL_FIELDS;
use crate::builtins::{CPU_HINT, HITBOX, THROW};
use crate::bytecode::{DocTopic, Type, Word};
use crate::rig::Rig;
use crate::{Kind, Program, well_known};

impl Program {
    /// Lists `kind`, its base, and so on up. The list is empty if there is no kind.
    pub(crate) fn kind_and_bases(&self, kind: Option<Kind>) -> impl Iterator<Item = Kind> {
        std::iter::successors(kind, |&kind| self.class(kind).base)
    }

    /// Returns the type and the addresses of the variable or flag that `kind` has by this name. With
    /// no kind, only the engine's own are searched.
    #[doc(hidden)]
    pub fn find_variable(&self, kind: Option<Kind>, name: &str) -> Option<(Type, Range<usize>)> {
        let mut declared =
            self.kind_and_bases(kind).flat_map(|kind| &self.class(kind).declared_variables);
        match declared.find(|variable| variable.name == name) {
            Some(variable) => Some((variable.ty, variable.addresses.clone())),
            None => find_engine_field(name),
        }
    }

    /// Returns the words that a kind's variable or flag starts with.
    #[doc(hidden)]
    pub fn starting_value(&self, kind: Kind, name: &str) -> Option<&[Word]> {
        let (_, addresses) = self.find_variable(Some(kind), name)?;
        self.class(kind).initial_fields.get(addresses)
    }

    /// Returns the value that stands for one of a kind's actions in a script, if `ty` is
    /// [`Type::Action`], or else for one of its subactions.
    #[doc(hidden)]
    pub fn move_word(&self, kind: Kind, ty: Type, name: &str) -> Option<Word> {
        let class = self.class(kind);
        if ty == Type::Action {
            let index = Program::move_index(self.action_names(kind), name)?;
            Some(class.actions[usize::from(index)].value)
        } else {
            let index = Program::move_index(self.subaction_names(kind), name)?;
            Some(class.subactions[usize::from(index)].value)
        }
    }

    /// Returns the name of each list of a subaction, with a number that two subactions have in common
    /// only if they share that list.
    #[doc(hidden)]
    pub fn subaction_lists(&self, kind: Kind, subaction: &str) -> Vec<(&str, u32)> {
        let Some(index) = Program::move_index(self.subaction_names(kind), subaction) else {
            return Vec::new();
        };
        let lists = &self.class(kind).subactions[usize::from(index)].lists;
        lists.iter().map(|list| (list.name.as_str(), list.start)).collect()
    }

    /// Lists those of a subaction's lists that can open a hitbox or throw. Each is given by the file
    /// and the line at which it starts, which are the same in every kind that inherits it.
    #[doc(hidden)]
    pub fn attacking_lists(&self, kind: Kind, subaction: &str) -> Vec<(u32, u32)> {
        let starts = self.lists_that_call(kind, subaction, &[HITBOX, THROW]);
        let locations = starts.into_iter().map(|start| self.code.locations[start as usize]);
        locations.map(|location| (location.file, location.line)).collect()
    }

    /// Whether one of a subaction's lists can call `cpu_hint`.
    #[doc(hidden)]
    pub fn has_cpu_hint(&self, kind: Kind, subaction: &str) -> bool {
        !self.lists_that_call(kind, subaction, &[CPU_HINT]).is_empty()
    }

    fn lists_that_call(&self, kind: Kind, subaction: &str, names: &[&str]) -> Vec<u32> {
        let mut starts = Vec::new();
        for (_, start) in self.subaction_lists(kind, subaction) {
            let builtins = self.code.reachable_builtins(start);
            if builtins.iter().any(|builtin| names.contains(&builtin.name)) {
                starts.push(start);
            }
        }
        starts
    }

    /// Whether a subaction's name is a moveset's own idea, and not one that every fighter has.
    #[doc(hidden)]
    pub fn is_original_subaction(&self, name: &str) -> bool {
        let standard = self.library_kind(well_known::FIGHTER);
        standard.is_none_or(|kind| self.subaction_names(kind).all(|other| other != name))
    }

    /// Lists the kinds that a kind's own code can spawn.
    #[doc(hidden)]
    pub fn spawnable_kinds(&self, kind: Kind) -> impl Iterator<Item = Kind> {
        self.class(kind).spawnable_kinds.iter().copied()
    }

    /// Whether a kind has a subaction straight from the library, with no moveset overriding it.
    #[doc(hidden)]
    pub fn is_library_subaction(&self, kind: Kind, subaction: &str) -> bool {
        let classes = self.kind_and_bases(Some(kind)).map(|kind| self.class(kind));
        let moveset_classes = classes.filter(|class| class.package.is_some());
        // A class has an entry in `docs` for each move that it declares, with or without a comment.
        let mut declarations = moveset_classes.flat_map(|class| &class.docs);
        !declarations
            .any(|(topic, _)| matches!(topic, DocTopic::Subaction(name) if name == subaction))
    }

    /// Returns every rig, with the library's first.
    #[doc(hidden)]
    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    /// Returns the text of each symbol, indexed by the symbol's word.
    #[doc(hidden)]
    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }
}

/// Returns the type and the addresses of one of the variables or flags that every entity has.
fn find_engine_field(name: &str) -> Option<(Type, Range<usize>)> {
    let mut start = 0;
    for field in ALL_FIELDS {
        let end = start + field.ty.words();
        if field.name == name {
            return Some((field.ty, start..end));
        }
        start = end;
    }
    None
}
