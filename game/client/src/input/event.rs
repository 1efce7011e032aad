//! Raw input events, as the operating system reports them.

// Only tests make gamepad events in a build without gamepads.
#![cfg_attr(not(feature = "gamepads"), allow(dead_code))]

use miniquad::KeyCode;

use super::physical_button::GamepadButton;

/// An id that all gamepads of one model share.
pub(crate) type GamepadModel = [u8; 16];

#[derive(Clone, Copy, Debug)]
pub(crate) enum InputEvent {
    KeyDown(KeyCode),
    KeyUp(KeyCode),
    /// The window has lost the focus, so it will not be told when the held keys are released.
    FocusLost,
    /// An event from the gamepad that the system knows by this id.
    Gamepad(usize, GamepadEvent),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GamepadEvent {
    Connected(GamepadModel),
    Disconnected,
    ButtonDown(GamepadButton),
    ButtonUp(GamepadButton),
    /// A stick has moved along an axis, to a value from -1 to 1. Right and up are positive.
    AxisMoved(GamepadAxis, f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GamepadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}
