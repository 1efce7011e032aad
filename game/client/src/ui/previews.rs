//! Loading the fighters that a menu shows.

use std::rc::Rc;

use passframe_render::{Art, ColorScheme, FighterPreview};
use passframe_runtime::{Kind, Program};
use passframe_session::{Fighter, LinkedFighters};

use crate::error::Result;

/// The fighters that a menu is showing. A frame can use only one texture atlas, so they are all
/// linked into one program.
#[derive(Default)]
pub(crate) struct FighterPreviews {
    /// The index of each loaded fighter in the list that was given to [`FighterPreviews::load`].
    fighter_indices: Vec<usize>,
    /// Each loaded fighter's entity type in `program`, in the same order.
    kinds: Vec<Kind>,
    program: Program,
    art: Rc<Art>,
}

impl FighterPreviews {
    /// Loads the fighters at some indices, unless all of them are loaded already. An index past the
    /// end is ignored. If they cannot be linked, there are no previews until other fighters are
    /// asked for.
    pub(crate) fn load(
        &mut self,
        fighters: &[Fighter],
        indices: impl IntoIterator<Item = usize>,
    ) -> Result {
        let fighter_indices: Vec<_> =
            indices.into_iter().filter(|&index| index < fighters.len()).collect();
        if fighter_indices.iter().all(|index| self.fighter_indices.contains(index)) {
            return Ok(());
        }
        let to_link: Vec<_> = fighter_indices.iter().map(|&index| &fighters[index]).collect();
        // The indices are stored first, so that a failure is not repeated on every tick.
        *self = FighterPreviews { fighter_indices, ..FighterPreviews::default() };
        let other_movesets = &[];
        let LinkedFighters { program, kinds, .. } = LinkedFighters::new(&to_link, other_movesets)?;
        self.art = Art::load(&program)?;
        self.program = program;
        self.kinds = kinds;
        Ok(())
    }

    /// Returns a fighter's preview, if that fighter is loaded.
    pub(crate) fn get(
        &self,
        fighter_index: usize,
        scheme: ColorScheme,
    ) -> Option<FighterPreview<'_>> {
        let position = self.fighter_indices.iter().position(|&index| index == fighter_index)?;
        let kind = *self.kinds.get(position)?;
        Some(FighterPreview { program: &self.program, art: &self.art, kind, scheme })
    }
}
