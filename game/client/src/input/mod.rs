//! Keyboards and gamepads: signals in as they come, and once a tick, what each player is doing.

#[cfg(feature = "gamepads")]
mod gamepads;
mod hand;
mod layout;
mod switch;
#[cfg(test)]
mod tests;

#[cfg(feature = "gamepads")]
pub use gamepads::Gamepads;
use glam::Vec2;
use hand::{Hand, Switches};
pub use layout::{Control, Device, Layout};
use miniquad::KeyCode;
use passframe_runtime::{Button, Input};
pub use switch::{PadButton, Switch};

use crate::settings::Settings;

/// Ticks for which a direction is held before it repeats in a menu, and between repeats.
const REPEAT: (u32, u32) = (22, 5);
const PADS: usize = 4;

/// Something that the system has reported.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gamepads"), allow(dead_code))]
pub enum Signal {
    Key(KeyCode, bool),
    /// The window will not hear of keys coming up.
    FocusLost,
    /// With the system's number for the pad.
    Pad(usize, PadSignal),
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gamepads"), allow(dead_code))]
pub enum PadSignal {
    /// With an id that pads of one model share.
    Plugged([u8; 16]),
    Unplugged,
    Button(PadButton, bool),
    /// The left or the right stick, its x or its y, and a value from -1 to 1 for right or up.
    Axis(usize, usize, f32),
}

/// What a press means outside the fight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    Start,
    Hitboxes,
    Freeze,
    Rewind,
    Step,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    pub device: Device,
    pub cue: Cue,
    /// It is a key, such as Enter, that belongs to neither half of the keyboard. `device` is a guess.
    pub is_shared: bool,
}

impl Press {
    /// Start or Esc.
    pub fn pauses(self) -> bool {
        self.cue == Cue::Start || self.cue == Cue::Back && self.is_shared
    }
}

/// All that the players did on one tick.
#[derive(Default)]
pub struct InputFrame {
    inputs: [Input; Device::ALL.len()],
    pub presses: Vec<Press>,
    /// Those that went down, whatever they mean.
    pub switches: Vec<Switch>,
    /// Pads that have a slot, and are gone from it.
    pub unplugged: Vec<Device>,
}

impl InputFrame {
    pub fn input(&self, device: Device) -> Input {
        self.inputs[device.index()]
    }
}

#[derive(Default)]
struct Pad {
    /// `None` while it is unplugged.
    number: Option<usize>,
    /// Its number and its model when it was last plugged in.
    known_as: (usize, [u8; 16]),
    switches: Switches,
    sticks: [Vec2; 2],
}

#[derive(Default)]
pub struct Devices {
    keys: Switches,
    /// In order of slot.
    pads: Vec<Pad>,
    hands: [Hand; Device::ALL.len()],
    /// The half of the keyboard that was used last.
    half: usize,
    /// With the ticks that each has been held for.
    held: Vec<(Press, u32)>,
}

impl Devices {
    pub fn feed(&mut self, signal: Signal) {
        match signal {
            Signal::Key(key, pressed) => self.keys.change(Switch::Key(key), pressed),
            Signal::FocusLost => self.keys = Switches::default(),
            Signal::Pad(number, signal) => {
                match (signal, self.pads.iter_mut().find(|pad| pad.number == Some(number))) {
                    (PadSignal::Plugged(model), None) => self.plug(number, model),
                    (PadSignal::Unplugged, Some(pad)) => {
                        *pad = Pad { known_as: pad.known_as, ..Pad::default() }
                    }
                    (PadSignal::Button(button, pressed), Some(pad)) => {
                        pad.switches.change(Switch::Pad(button), pressed)
                    }
                    (PadSignal::Axis(stick, axis, value), Some(pad)) => {
                        pad.sticks[stick][axis] = value
                    }
                    _ => {}
                }
            }
        }
    }

    /// A pad goes back to its own slot if that can be told. Any other fills a gap, so that a spare can
    /// stand in for one whose battery has died.
    fn plug(&mut self, number: usize, model: [u8; 16]) {
        let pad = Pad { number: Some(number), known_as: (number, model), ..Pad::default() };
        let has_room = self.pads.len() < PADS;
        let gaps = self.pads.iter_mut().filter(|gap| gap.number.is_none());
        match gaps.min_by_key(|gap| (gap.known_as.1 != model, gap.known_as.0 != number)) {
            Some(gap) => *gap = pad,
            None => self.pads.extend(has_room.then_some(pad)),
        }
    }

    /// Call it once a tick.
    pub fn poll(&mut self, settings: &Settings) -> InputFrame {
        let (mut hands, mut held) =
            (InputFrame { switches: self.keys.tick(), ..InputFrame::default() }, Vec::new());
        hands.switches.extend(self.pads.iter_mut().flat_map(|pad| pad.switches.tick()));
        for (device, hand) in Device::ALL.into_iter().zip(&mut self.hands) {
            let (down, sticks) = match device {
                Device::Keyboard(_) => (&self.keys.down, [Vec2::ZERO; 2]),
                Device::Gamepad(slot) => {
                    let Some(pad) = self.pads.get(slot) else { continue };
                    hands.unplugged.extend(pad.number.is_none().then_some(device));
                    (&pad.switches.down, pad.sticks)
                }
            };
            let layout = settings.layout(device);
            hands.inputs[device.index()] = hand.read(device, layout, down, sticks);
            let ways = hand.ways.iter().map(|way| match way {
                Button::Up => Cue::Up,
                Button::Down => Cue::Down,
                Button::Left => Cue::Left,
                _ => Cue::Right,
            });
            let cues = ways.chain(
                down.iter().filter_map(|&switch| own_cue(switch, layout.control(device, switch))),
            );
            held.extend(cues.map(|cue| Press { device, cue, is_shared: false }));
        }
        let shared = self.keys.down.iter().filter_map(|&switch| shared_cue(switch));
        // While it is held it keeps one device, or it would count as a new press.
        held.extend(shared.map(|cue| Press { device: Device::Keyboard(0), cue, is_shared: true }));

        let age = |press| {
            self.held.iter().find(|held| held.0 == press).map_or(0, |held| held.1.saturating_add(1))
        };
        self.held = held.into_iter().map(|press| (press, age(press))).collect();
        for &(mut press, age) in &self.held {
            let repeats = matches!(
                press.cue,
                Cue::Up | Cue::Down | Cue::Left | Cue::Right | Cue::Rewind | Cue::Step
            );
            if age == 0 || repeats && age >= REPEAT.0 && (age - REPEAT.0).is_multiple_of(REPEAT.1) {
                match press.device {
                    _ if press.is_shared => press.device = Device::Keyboard(self.half),
                    Device::Keyboard(half) => self.half = half,
                    Device::Gamepad(_) => {}
                }
                hands.presses.push(press);
            }
        }
        hands
    }
}

/// A pad's buttons mean the same in menus however they are bound.
fn own_cue(switch: Switch, control: Option<Control>) -> Option<Cue> {
    Some(match (switch, control) {
        (Switch::Pad(PadButton::South), _)
        | (Switch::Key(_), Some(Control::Attack | Control::Jump)) => Cue::Confirm,
        (Switch::Pad(PadButton::East), _) | (Switch::Key(_), Some(Control::Special)) => Cue::Back,
        (Switch::Pad(PadButton::Start), _) => Cue::Start,
        (Switch::Pad(PadButton::Select), _) => Cue::Rewind,
        (Switch::Pad(PadButton::LeftClick), _) => Cue::Freeze,
        (Switch::Pad(PadButton::RightClick), _) => Cue::Step,
        _ => return None,
    })
}

fn shared_cue(switch: Switch) -> Option<Cue> {
    Some(match switch {
        Switch::Key(KeyCode::Enter | KeyCode::KpEnter) => Cue::Confirm,
        Switch::Key(KeyCode::Escape) => Cue::Back,
        Switch::Key(KeyCode::F1) => Cue::Hitboxes,
        Switch::Key(KeyCode::F2) => Cue::Freeze,
        Switch::Key(KeyCode::F3) => Cue::Rewind,
        Switch::Key(KeyCode::F4) => Cue::Step,
        Switch::Key(KeyCode::F5) => Cue::Reset,
        _ => return None,
    })
}
