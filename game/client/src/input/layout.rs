//! One device's bindings: which key or button works each control.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use passframe_runtime::Button;
use passframe_window::KeyCode;
use serde::{Deserialize, Serialize};

use super::device::Device;
use super::physical_button::{GamepadButton, PhysicalButton};

/// Something that a player can bind a button to. The variants' names are keys in `settings.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Control {
    Up,
    Left,
    Down,
    Right,
    Jump,
    ShortHop,
    Attack,
    Special,
    Strong,
    Shield,
    Grab,
    Walk,
    Taunt,
}

impl Control {
    pub(crate) const ALL: [Control; 13] = {
        use Control::*;
        [Up, Left, Down, Right, Jump, ShortHop, Attack, Special, Strong, Shield, Grab, Walk, Taunt]
    };

    pub(crate) fn is_direction(self) -> bool {
        matches!(self, Control::Up | Control::Left | Control::Down | Control::Right)
    }

    /// Returns the control's name in the menus.
    pub(crate) fn label(self) -> String {
        if self == Control::ShortHop { "Short hop".into() } else { format!("{self:?}") }
    }

    /// Returns the button that a moveset sees held. Walking only tilts the stick less, and a short hop
    /// only taps jump.
    pub(super) fn fighter_button(self) -> Option<Button> {
        Some(match self {
            Control::Up => Button::Up,
            Control::Left => Button::Left,
            Control::Down => Button::Down,
            Control::Right => Button::Right,
            Control::Jump => Button::Jump,
            Control::Attack => Button::Attack,
            Control::Special => Button::Special,
            Control::Strong => Button::Strong,
            Control::Shield => Button::Shield,
            Control::Grab => Button::Grab,
            Control::Taunt => Button::Taunt,
            Control::ShortHop | Control::Walk => return None,
        })
    }
}

/// Which of a stick's axes are reversed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Inversion {
    #[default]
    Off,
    Vertical,
    Horizontal,
    Both,
}

impl Inversion {
    pub(crate) const ALL: [Inversion; 4] =
        [Inversion::Off, Inversion::Vertical, Inversion::Horizontal, Inversion::Both];

    pub(super) fn apply(self, stick: Vec2) -> Vec2 {
        match self {
            Inversion::Off => stick,
            Inversion::Vertical => vec2(stick.x, -stick.y),
            Inversion::Horizontal => vec2(-stick.x, stick.y),
            Inversion::Both => -stick,
        }
    }
}

/// What a flick of the right stick does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RightStick {
    #[default]
    Smash,
    Tilt,
}

impl RightStick {
    pub(crate) const ALL: [RightStick; 2] = [RightStick::Smash, RightStick::Tilt];

    /// Returns the control that a flick works.
    pub(crate) fn control(self) -> Control {
        match self {
            RightStick::Smash => Control::Strong,
            RightStick::Tilt => Control::Attack,
        }
    }
}

/// One device's section of the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Layout {
    /// Whether pressing up also jumps.
    pub(crate) tap_jump: bool,
    pub(crate) right_stick: RightStick,
    pub(crate) rumble: bool,
    /// How far a stick moves before it counts, in percent.
    pub(crate) dead_zone: u8,
    pub(crate) invert_left_stick: Inversion,
    pub(crate) invert_right_stick: Inversion,
    /// The bindings that the player has changed. The other controls have their default bindings.
    #[serde(rename = "buttons")]
    overrides: BTreeMap<Control, Binding>,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout {
            tap_jump: false,
            right_stick: RightStick::Smash,
            rumble: true,
            dead_zone: 20,
            invert_left_stick: Inversion::Off,
            invert_right_stick: Inversion::Off,
            overrides: BTreeMap::new(),
        }
    }
}

impl Layout {
    /// Lists the buttons that work a control. A button that the player has bound to another control
    /// no longer works its default one.
    pub(crate) fn buttons(&self, device: Device, control: Control) -> Vec<PhysicalButton> {
        self.buttons_or(control, default_buttons(device, control))
    }

    /// Lists the buttons that work a control, given what its defaults are.
    pub(crate) fn buttons_or(
        &self,
        control: Control,
        mut defaults: Vec<PhysicalButton>,
    ) -> Vec<PhysicalButton> {
        if let Some(binding) = self.overrides.get(&control) {
            return binding.buttons.clone();
        }
        defaults.retain(|&button| self.rebound_buttons().all(|rebound| rebound != button));
        defaults
    }

    /// Finds the control that a button works.
    pub(crate) fn control(&self, device: Device, button: PhysicalButton) -> Option<Control> {
        Control::ALL.into_iter().find(|&control| self.buttons(device, control).contains(&button))
    }

    pub(crate) fn set_buttons(&mut self, control: Control, buttons: Vec<PhysicalButton>) {
        self.overrides.insert(control, Binding { buttons });
    }

    /// Finds a bound button that the device does not have, such as a key in a gamepad's layout.
    pub(crate) fn find_foreign_button(&self, device: Device) -> Option<PhysicalButton> {
        self.rebound_buttons().find(|button| !button.is_on(device))
    }

    fn rebound_buttons(&self) -> impl Iterator<Item = PhysicalButton> {
        self.overrides.values().flat_map(|binding| &binding.buttons).copied()
    }
}

/// The buttons of one control. The settings file stores them by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ButtonNames", into = "ButtonNames")]
struct Binding {
    buttons: Vec<PhysicalButton>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "give a name in quotes, or a list of them, such as [\"Space\", \"X\"]"
)]
enum ButtonNames {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<ButtonNames> for Binding {
    type Error = String;

    fn try_from(names: ButtonNames) -> Result<Binding, String> {
        let names = match names {
            ButtonNames::One(name) => vec![name],
            ButtonNames::Many(names) => names,
        };
        let mut buttons = Vec::new();
        for name in names {
            let Some(button) = PhysicalButton::from_name(&name) else {
                return Err(format!("no key or button that can be bound is called \"{name}\""));
            };
            buttons.push(button);
        }
        Ok(Binding { buttons })
    }
}

impl From<Binding> for ButtonNames {
    fn from(binding: Binding) -> ButtonNames {
        ButtonNames::Many(binding.buttons.iter().map(PhysicalButton::to_string).collect())
    }
}

fn default_buttons(device: Device, control: Control) -> Vec<PhysicalButton> {
    match device {
        Device::Keyboard(0) => {
            default_left_key(control).into_iter().map(PhysicalButton::Key).collect()
        }
        Device::Keyboard(_) => {
            default_right_keys(control).iter().copied().map(PhysicalButton::Key).collect()
        }
        Device::Gamepad(_) => {
            default_gamepad_buttons(control).iter().copied().map(PhysicalButton::Gamepad).collect()
        }
        Device::Touch => touch_button(control).into_iter().map(PhysicalButton::Gamepad).collect(),
    }
}

/// No default key is a modifier. On Windows, Shift opens Sticky Keys and upsets the numpad. In a browser,
/// Ctrl with the other player's W closes the page.
fn default_left_key(control: Control) -> Option<KeyCode> {
    Some(match control {
        Control::Up => KeyCode::W,
        Control::Left => KeyCode::A,
        Control::Down => KeyCode::S,
        Control::Right => KeyCode::D,
        Control::Jump => KeyCode::Space,
        Control::Attack => KeyCode::J,
        Control::Special => KeyCode::K,
        Control::Strong => KeyCode::I,
        Control::Shield => KeyCode::L,
        Control::Grab => KeyCode::U,
        Control::Walk => KeyCode::Z,
        Control::Taunt => KeyCode::T,
        Control::ShortHop => return None,
    })
}

fn default_right_keys(control: Control) -> &'static [KeyCode] {
    match control {
        Control::Up => &[KeyCode::Up],
        Control::Left => &[KeyCode::Left],
        Control::Down => &[KeyCode::Down],
        Control::Right => &[KeyCode::Right],
        Control::Jump => &[KeyCode::Semicolon, KeyCode::Kp0],
        Control::Attack => &[KeyCode::Comma, KeyCode::Kp1],
        Control::Special => &[KeyCode::Period, KeyCode::Kp2],
        Control::Strong => &[KeyCode::Slash, KeyCode::Kp5],
        Control::Shield => &[KeyCode::Apostrophe, KeyCode::Kp3],
        Control::Grab => &[KeyCode::M, KeyCode::Kp4],
        Control::Walk => &[KeyCode::N],
        Control::Taunt => &[KeyCode::B, KeyCode::Kp6],
        Control::ShortHop => &[],
    }
}

fn default_gamepad_buttons(control: Control) -> &'static [GamepadButton] {
    match control {
        Control::Up => &[GamepadButton::Up],
        Control::Left => &[GamepadButton::Left],
        Control::Down => &[GamepadButton::Down],
        Control::Right => &[GamepadButton::Right],
        Control::Jump => &[GamepadButton::West, GamepadButton::North],
        Control::Attack => &[GamepadButton::South],
        Control::Special => &[GamepadButton::East],
        Control::Shield => &[GamepadButton::LeftTrigger, GamepadButton::RightTrigger],
        Control::Grab => &[GamepadButton::LeftBumper, GamepadButton::RightBumper],
        Control::Taunt => &[GamepadButton::Select],
        // The right stick makes strong attacks, and a partial tilt of the left stick walks.
        Control::Strong | Control::Walk | Control::ShortHop => &[],
    }
}

/// Returns the gamepad button that an on-screen button acts as.
fn touch_button(control: Control) -> Option<GamepadButton> {
    match control {
        Control::Attack => Some(GamepadButton::South),
        Control::Special => Some(GamepadButton::East),
        Control::Jump => Some(GamepadButton::West),
        Control::Strong => Some(GamepadButton::North),
        Control::Shield => Some(GamepadButton::LeftTrigger),
        Control::Grab => Some(GamepadButton::RightBumper),
        Control::Taunt => Some(GamepadButton::LeftBumper),
        Control::Up | Control::Left | Control::Down | Control::Right => None,
        Control::ShortHop | Control::Walk => None,
    }
}
