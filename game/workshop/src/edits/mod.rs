//! The edits of a draft that take more than one small change to its text. None of them needs a user
//! interface.

pub(crate) mod bones;
pub(crate) mod calls;
pub(crate) mod colors;
pub(crate) mod keyframes;
pub(crate) mod sprites;
