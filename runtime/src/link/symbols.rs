//! The table of interned strings, which all the packages of a program share.

use std::collections::BTreeMap;

use crate::{Button, Symbol, rig};

/// The symbol of the root bone. Symbol 0 is the empty string, which also stands for an omitted
/// name. The buttons have the next symbols, and the root bone has the one after those.
pub(crate) const ROOT_BONE: Symbol = Symbol(Button::ALL.len() as u32 + 1);

/// Gives equal texts equal symbols, whichever package they come from.
pub(super) struct SymbolTable {
    by_text: BTreeMap<String, Symbol>,
}

impl SymbolTable {
    /// Makes a table that holds only the symbols with fixed numbers.
    pub(super) fn new() -> SymbolTable {
        let mut table = SymbolTable { by_text: BTreeMap::new() };
        table.intern("");
        for button in Button::ALL {
            table.intern(button.name());
        }
        table.intern(rig::ROOT);
        table
    }

    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        let next_symbol = Symbol(self.by_text.len() as u32);
        *self.by_text.entry(text.to_owned()).or_insert(next_symbol)
    }

    /// Gives the texts in order of symbol.
    pub(super) fn into_texts(self) -> Vec<String> {
        let mut entries: Vec<_> = self.by_text.into_iter().collect();
        entries.sort_by_key(|&(_, symbol)| symbol);
        entries.into_iter().map(|(text, _)| text).collect()
    }
}
