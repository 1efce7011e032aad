//! A canvas in a web page.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::System;
use crate::layout::{KeyboardLayout, character_keys};

thread_local! {
    /// What each position types, by its label on a US keyboard.
    static CHARACTERS: RefCell<BTreeMap<char, char>> = const { RefCell::new(BTreeMap::new()) };
}

/// Records what the key in the place of a US keyboard's `us_label` types. Only the page's script can
/// find that out.
pub fn set_key_label(us_label: char, character: char) {
    CHARACTERS.with_borrow_mut(|characters| characters.insert(us_label, character));
}

pub(crate) struct Native;

impl System for Native {
    fn attach() -> Native {
        Native
    }

    fn keyboard_layout(&self) -> KeyboardLayout {
        KeyboardLayout::new(|position| {
            let key = character_keys().find(|key| key.position == position)?;
            CHARACTERS.with_borrow(|characters| characters.get(&key.us_label).copied())
        })
    }
}
