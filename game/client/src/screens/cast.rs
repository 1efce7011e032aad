//! The fighters that a menu is showing. A frame has one atlas, so they are linked into one program.

use std::rc::Rc;

use passframe_render::{Art, ColorScheme, FighterPreview};
use passframe_runtime::{Kind, Program};
use passframe_session::{Fighter, link_fighters};

use crate::error::Result;

#[derive(Default)]
pub(super) struct Cast {
    /// Places in the list of fighters that it is called from.
    members: Vec<usize>,
    kinds: Vec<Kind>,
    program: Program,
    art: Rc<Art>,
}

impl Cast {
    /// It does nothing if it has them all already. If they cannot be linked, it shows nobody.
    pub(super) fn call(
        &mut self,
        fighters: &[Fighter],
        wanted: impl Iterator<Item = usize>,
    ) -> Result {
        let members: Vec<_> = wanted.filter(|&place| place < fighters.len()).collect();
        if !members.iter().all(|member| self.members.contains(member)) {
            *self = Cast { members, ..Cast::default() };
            let (program, _, kinds) = link_fighters(
                &self.members.iter().map(|&place| &fighters[place]).collect::<Vec<_>>(),
                &[],
            )?;
            (self.art, self.program, self.kinds) = (Art::load(&program)?, program, kinds);
        }
        Ok(())
    }

    pub(super) fn model(&self, place: usize, wear: ColorScheme) -> Option<FighterPreview<'_>> {
        let kind = *self.kinds.get(self.members.iter().position(|&member| member == place)?)?;
        Some(FighterPreview { program: &self.program, art: &self.art, kind, scheme: wear })
    }
}
