//! What the screens that show a match share, whether it is local, online, training or a replay.

mod live_reload;
mod port_inputs;
mod presenter;

pub(crate) use live_reload::LiveReload;
pub(crate) use port_inputs::PortInputs;
pub(crate) use presenter::MatchPresenter;
