//! The parts of the user interface that more than one tab uses.
//!
//! - `layout` has the panels, `controls` the small controls in them, and `theme` their colours.
//! - `declarations` selects, creates, renames and deletes what the source declares, and `inspector`
//!   edits its arguments.
//! - `viewport` is the picture with its camera and handles, and `skeleton` draws bones in it.
//! - `playback` moves the playhead, and `time_axis` numbers the frames.

pub(crate) mod controls;
pub(crate) mod declarations;
pub(crate) mod fonts;
pub(crate) mod inspector;
pub(crate) mod layout;
pub(crate) mod playback;
pub(crate) mod skeleton;
pub(crate) mod theme;
pub(crate) mod time_axis;
pub(crate) mod viewport;
