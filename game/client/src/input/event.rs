//! Raw input events, as the operating system reports them.

use glam::Vec2;
use passframe_window::KeyCode;

use super::physical_button::GamepadButton;

/// An id that all gamepads of one model share.
pub(crate) type GamepadModel = [u8; 16];

#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    KeyDown(KeyCode),
    KeyUp(KeyCode),
    Text(TextEdit),
    /// The left mouse button has gone down at a point of UI space.
    Click(Vec2),
    /// The mouse has moved to a point of UI space with its left button down.
    Drag(Vec2),
    /// The window has lost the focus, so it will not be told when the held keys are released.
    FocusLost,
    /// The page has been hidden, so a match must pause.
    Hidden,
    /// An event from the gamepad that the system knows by this id.
    Gamepad(usize, GamepadEvent),
    /// An event from the on-screen controls.
    Touch(GamepadEvent),
}

/// What a key press does in a text field.
#[derive(Clone, Copy, Debug)]
pub enum TextEdit {
    Insert(char),
    Backspace,
}

#[derive(Clone, Copy, Debug)]
pub enum GamepadEvent {
    Connected(GamepadModel),
    Disconnected,
    ButtonDown(GamepadButton),
    ButtonUp(GamepadButton),
    /// A stick has moved along an axis, to a value from -1 to 1. Right and up are positive.
    AxisMoved(GamepadAxis, f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GamepadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}
