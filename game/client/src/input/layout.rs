//! Which key or button does what, for one device.

use std::collections::BTreeMap;
use std::fmt;

use miniquad::KeyCode;
use passframe_runtime::Button;
use serde::{Deserialize, Serialize};

use super::{PadButton, Switch};

/// What one person plays with. A keyboard has room for two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    Keyboard(usize),
    /// By its slot, which it keeps while it is unplugged.
    Gamepad(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Up,
    Left,
    Down,
    Right,
    Jump,
    Attack,
    Special,
    Strong,
    Shield,
    Grab,
    Walk,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// Up also jumps.
    pub tap_jump: bool,
    /// How far a stick goes before it counts, in percent.
    pub dead_zone: u8,
    /// Only those that the player has changed.
    buttons: BTreeMap<Control, Bound>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Names", into = "Names")]
struct Bound(Vec<Switch>);

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "give a name in quotes, or a list of them, such as [\"Space\", \"X\"]"
)]
enum Names {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<Names> for Bound {
    type Error = String;

    fn try_from(names: Names) -> Result<Bound, String> {
        let names = match names {
            Names::One(name) => vec![name],
            Names::Many(names) => names,
        };
        let find = |name: &String| {
            Switch::named(name)
                .ok_or(format!("no key or button that can be bound is called \"{name}\""))
        };
        names.iter().map(find).collect::<Result<_, _>>().map(Bound)
    }
}

impl From<Bound> for Names {
    fn from(bound: Bound) -> Names {
        Names::Many(bound.0.iter().map(Switch::to_string).collect())
    }
}

impl Device {
    pub const ALL: [Device; 6] = [
        Device::Keyboard(0),
        Device::Keyboard(1),
        Device::Gamepad(0),
        Device::Gamepad(1),
        Device::Gamepad(2),
        Device::Gamepad(3),
    ];

    /// Its place in [`Device::ALL`].
    pub fn index(self) -> usize {
        match self {
            Device::Keyboard(half) => half,
            Device::Gamepad(slot) => 2 + slot,
        }
    }

    pub fn is_pad(self) -> bool {
        matches!(self, Device::Gamepad(_))
    }

    fn usual(self, control: Control) -> Vec<Switch> {
        let keys = |keys: &[KeyCode]| keys.iter().copied().map(Switch::Key).collect();
        match self {
            Device::Keyboard(0) => {
                use KeyCode::*;
                keys(&[[W, A, S, D, Space, J, K, I, L, U, LeftShift][control as usize]])
            }
            Device::Keyboard(_) => {
                use KeyCode::*;
                #[rustfmt::skip]
                let all: [&[_]; 11] = [
                    &[Up], &[Left], &[Down], &[Right],
                    &[RightControl, Kp0], &[Comma, Kp1], &[Period, Kp2], &[Slash, Kp5], &[RightShift, Kp3], &[M, Kp4], &[N],
                ];
                keys(all[control as usize])
            }
            Device::Gamepad(_) => {
                use PadButton::*;
                #[rustfmt::skip]
                let all: [&[_]; 11] = [
                    &[Up], &[Left], &[Down], &[Right],
                    &[West, North], &[South], &[East], &[], &[LeftTrigger, RightTrigger], &[LeftBumper, RightBumper], &[],
                ];
                all[control as usize].iter().copied().map(Switch::Pad).collect()
            }
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Device::Keyboard(half) => write!(f, "Keyboard {}", half + 1),
            Device::Gamepad(slot) => write!(f, "Gamepad {}", slot + 1),
        }
    }
}

impl Control {
    pub const ALL: [Control; 11] = {
        use Control::*;
        [Up, Left, Down, Right, Jump, Attack, Special, Strong, Shield, Grab, Walk]
    };

    /// Walking is no button to a script: it only tilts the stick less.
    pub(super) fn button(self) -> Option<Button> {
        use Button::*;
        [Up, Left, Down, Right, Jump, Attack, Special, Strong, Shield, Grab]
            .get(self as usize)
            .copied()
    }
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { tap_jump: false, dead_zone: 20, buttons: BTreeMap::new() }
    }
}

impl Layout {
    /// A switch that the player has given another job no longer does its usual one.
    pub fn switches(&self, device: Device, control: Control) -> Vec<Switch> {
        let is_free =
            |switch: &Switch| self.buttons.values().all(|bound| !bound.0.contains(switch));
        match self.buttons.get(&control) {
            Some(bound) => bound.0.clone(),
            None => device.usual(control).into_iter().filter(is_free).collect(),
        }
    }

    pub fn control(&self, device: Device, switch: Switch) -> Option<Control> {
        Control::ALL.into_iter().find(|&control| self.switches(device, control).contains(&switch))
    }

    pub fn set(&mut self, control: Control, switches: Vec<Switch>) {
        self.buttons.insert(control, Bound(switches));
    }

    /// A key that was bound on a pad, or a pad's button on a keyboard.
    pub fn misfit(&self, device: Device) -> Option<Switch> {
        let mut all = self.buttons.values().flat_map(|bound| &bound.0).copied();
        all.find(|switch| matches!(switch, Switch::Pad(_)) != device.is_pad())
    }
}
