//! One tick's input from every device, both for fighters and for menus.

use glam::Vec2;
use passframe_runtime::Input;

use super::device::Device;
use super::event::TextEdit;
use super::physical_button::PhysicalButton;

/// What a press means to the user interface, as opposed to a fighter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UiCommand {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    Start,
    /// Opens the grid of all fighters, and there starts or ends a search.
    Browse,
    PreviousPage,
    NextPage,
    // The rest are tools for studying a match. Five of them control time in training.
    ToggleHitboxes,
    Freeze,
    Rewind,
    FrameAdvance,
    Reset,
    SavePosition,
    InspectNext,
    InspectPrevious,
    NextInspectorPage,
}

impl UiCommand {
    /// Whether holding the command's button sends it again and again.
    pub(super) fn auto_repeats(self) -> bool {
        use UiCommand::*;
        matches!(
            self,
            Up | Down
                | Left
                | Right
                | PreviousPage
                | NextPage
                | Rewind
                | FrameAdvance
                | InspectNext
                | InspectPrevious
        )
    }
}

/// A [`UiCommand`] and the device that sent it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UiPress {
    pub(crate) device: Device,
    pub(crate) command: UiCommand,
    /// Whether the press came from a key that, like Enter, belongs to neither half of the keyboard.
    /// `device` is then the half that was used last.
    pub(crate) is_shared_key: bool,
}

impl UiPress {
    /// Whether this is a gamepad's Start button or the Esc key.
    pub(crate) fn is_pause(self) -> bool {
        self.command == UiCommand::Start || (self.command == UiCommand::Back && self.is_shared_key)
    }
}

/// Everything that the players did on one tick.
#[derive(Default)]
pub struct InputFrame {
    /// Each device's input for a fighter, in the order of [`Device::ALL`].
    pub(super) fighter_inputs: [Input; Device::ALL.len()],
    /// The commands that were pressed or that auto-repeated on this tick.
    pub(crate) presses: Vec<UiPress>,
    /// The keys and buttons that went down on this tick, whatever they are bound to.
    pub(crate) pressed_buttons: Vec<PhysicalButton>,
    /// What has been typed since the last tick.
    pub(crate) text_edits: Vec<TextEdit>,
    /// The point of UI space where the mouse button has gone down since the last tick.
    pub(crate) click: Option<Vec2>,
    /// The last point of UI space that the mouse has clicked or dragged to since the last tick.
    pub(crate) drag: Option<Vec2>,
    /// Whether the page has been hidden since the last tick.
    pub(crate) was_hidden: bool,
    /// The gamepads that have a slot but are now unplugged.
    pub(crate) unplugged: Vec<Device>,
}

impl InputFrame {
    pub(crate) fn fighter_input(&self, device: Device) -> Input {
        self.fighter_inputs[device.index()]
    }

    pub(crate) fn is_pause_pressed(&self) -> bool {
        self.presses.iter().any(|press| press.is_pause())
    }
}
