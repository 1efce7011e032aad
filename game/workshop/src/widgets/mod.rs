//! The parts of the user interface that more than one tab uses.

pub(crate) mod controls;
pub(crate) mod declarations;
pub(crate) mod inspector;
pub(crate) mod layout;
pub(crate) mod playback;
pub(crate) mod skeleton;
pub(crate) mod theme;
pub(crate) mod time_axis;
pub(crate) mod viewport;
