//! Input from keyboards, gamepads and touch screens.
//!
//! The window passes each `InputEvent` to the `InputPoller` as it arrives. Once a tick, the poller
//! maps each [`Device`]'s buttons through that device's `Layout`, and returns an [`InputFrame`].

mod button_state;
mod device;
mod event;
mod frame;
#[cfg(feature = "gamepads")]
mod gamepads;
#[cfg(feature = "gamepads")]
mod inverted_axes;
mod layout;
mod mapper;
mod physical_button;
mod poller;
mod rumble;
#[cfg(test)]
mod tests;

pub use device::Device;
pub use event::{GamepadAxis, GamepadEvent, InputEvent, TextEdit};
pub use frame::InputFrame;
pub(crate) use frame::{UiCommand, UiPress};
#[cfg(feature = "gamepads")]
pub(crate) use gamepads::Gamepads;
pub(crate) use layout::{Control, Inversion, Layout, RightStick};
pub use physical_button::GamepadButton;
pub(crate) use physical_button::PhysicalButton;
pub(crate) use poller::InputPoller;
pub(crate) use rumble::Rumble;
