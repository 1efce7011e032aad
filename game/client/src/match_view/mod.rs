//! What the screens that show a match share, whether it is local, online, training or a replay.
//!
//! `presenter` passes a match's ticks to the picture and the sound, `port_inputs` routes devices to
//! its players, `live_reload` picks up its files when they are saved, the `inspector` shows the
//! state of an entity's script, and `input_history` what a player has pressed.

mod input_history;
mod inspector;
mod live_reload;
mod port_inputs;
mod presenter;

pub(crate) use input_history::draw_input_history;
pub(crate) use inspector::Inspector;
pub(crate) use live_reload::LiveReload;
pub(crate) use port_inputs::PortInputs;
pub(crate) use presenter::MatchPresenter;
