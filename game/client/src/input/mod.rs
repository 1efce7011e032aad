//! Keyboard and gamepad input.
//!
//! The window passes each `InputEvent` to the `InputPoller` as it arrives. Once a tick, the poller
//! maps each [`Device`]'s buttons through that device's `Layout`, and returns an [`InputFrame`].

mod button_state;
mod device;
mod event;
mod frame;
#[cfg(feature = "gamepads")]
mod gamepads;
mod layout;
mod mapper;
mod physical_button;
mod poller;
#[cfg(test)]
mod tests;

pub use device::Device;
pub(crate) use event::InputEvent;
#[cfg(test)]
pub(crate) use event::{GamepadAxis, GamepadEvent};
pub use frame::InputFrame;
pub(crate) use frame::{UiCommand, UiPress};
#[cfg(feature = "gamepads")]
pub(crate) use gamepads::Gamepads;
pub(crate) use layout::{Control, Layout};
#[cfg(test)]
pub(crate) use physical_button::GamepadButton;
pub(crate) use physical_button::PhysicalButton;
pub(crate) use poller::InputPoller;
