//! The system's gamepads, as signals.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use passframe_platform::console::eprint_line;

use super::{Devices, PadButton, PadSignal, Signal};

pub struct Gamepads(Gilrs);

impl Gamepads {
    /// Where the system has no way to read pads, it says so and gives none.
    pub fn open(devices: &mut Devices) -> Option<Gamepads> {
        // The usual filters would add a dead zone to the player's own. A trigger acts early in its pull.
        let builder = GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .set_axis_to_btn(0.3, 0.2);
        let gilrs = builder
            .with_force_feedback(false)
            .build()
            .map_err(|error| eprint_line(format_args!("note: gamepads cannot be read: {error}")))
            .ok()?;
        // Those that are plugged in already are not announced.
        for (id, pad) in gilrs.gamepads() {
            devices.feed(Signal::Pad(id.into(), PadSignal::Plugged(pad.uuid())));
        }
        Some(Gamepads(gilrs))
    }

    pub fn feed(&mut self, devices: &mut Devices) {
        while let Some(event) = self.0.next_event().filter_ev(&axis_dpad_to_button, &mut self.0) {
            self.0.update(&event);
            let signal = match event.event {
                EventType::Connected => Some(PadSignal::Plugged(self.0.gamepad(event.id).uuid())),
                EventType::Disconnected => Some(PadSignal::Unplugged),
                EventType::ButtonPressed(pressed, _) => {
                    button(pressed).map(|it| PadSignal::Button(it, true))
                }
                EventType::ButtonReleased(released, _) => {
                    button(released).map(|it| PadSignal::Button(it, false))
                }
                EventType::AxisChanged(axis, value, _) => {
                    let axes =
                        [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
                    axes.iter()
                        .position(|&known| known == axis)
                        .map(|at| PadSignal::Axis(at / 2, at % 2, value))
                }
                _ => None,
            };
            signal
                .into_iter()
                .for_each(|signal| devices.feed(Signal::Pad(event.id.into(), signal)));
        }
    }
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger | Button::Z => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Select,
        Button::LeftThumb => PadButton::LeftClick,
        Button::RightThumb => PadButton::RightClick,
        _ => return None,
    })
}
