//! Reading the system's gamepads, and making them rumble, through `gilrs`.

use std::collections::BTreeMap;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, Event, EventType, Gilrs, GilrsBuilder, MappingSource};
use passframe_platform::console::eprint_line;

use super::event::{GamepadAxis, GamepadEvent, InputEvent};
use super::inverted_axes::is_inverted;
use super::physical_button::GamepadButton;
use super::poller::InputPoller;
use super::rumble::Rumble;

/// How far an analogue trigger is pulled, from 0 to 1, when it counts as pressed. It is low so that
/// a trigger acts early in its pull.
const TRIGGER_PRESS_THRESHOLD: f32 = 0.3;
const TRIGGER_RELEASE_THRESHOLD: f32 = 0.2;

/// The source of gamepad events.
pub(crate) struct Gamepads {
    gilrs: Gilrs,
    /// Each gamepad's latest rumble, by the system's id. An effect stops when it is dropped.
    effects: BTreeMap<usize, Effect>,
}

impl Gamepads {
    /// Starts reading gamepads, and tells the poller of those that are plugged in already. If the
    /// system cannot read gamepads, this prints a note and returns `None`.
    pub(crate) fn open(poller: &mut InputPoller) -> Option<Gamepads> {
        // The default filters would add a dead zone on top of the one in the player's settings.
        // `forward_events` applies the one filter that is needed, and so updates the state itself.
        let builder = GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .set_axis_to_btn(TRIGGER_PRESS_THRESHOLD, TRIGGER_RELEASE_THRESHOLD);
        let gilrs = match builder.build() {
            Ok(gilrs) => gilrs,
            Err(error) => {
                eprint_line(format_args!("note: gamepads cannot be read: {error}"));
                return None;
            }
        };
        // `gilrs` sends no event for a gamepad that was plugged in before it started.
        for (id, gamepad) in gilrs.gamepads() {
            let event = GamepadEvent::Connected(gamepad.uuid());
            poller.handle_event(InputEvent::Gamepad(id.into(), event));
        }
        Some(Gamepads { gilrs, effects: BTreeMap::new() })
    }

    /// Passes the poller every event that has arrived since the last call.
    pub(crate) fn forward_events(&mut self, poller: &mut InputPoller) {
        while let Some(event) =
            self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs)
        {
            self.gilrs.update(&event);
            if let Some(converted) = self.convert_event(&event) {
                poller.handle_event(InputEvent::Gamepad(event.id.into(), converted));
            }
        }
    }

    /// Starts a rumble in place of its gamepad's last. A gamepad that cannot rumble, as none can in a
    /// browser, does nothing.
    pub(crate) fn rumble(&mut self, poller: &InputPoller, rumble: Rumble) {
        let Some(system_id) = poller.system_id(rumble.device) else { return };
        let mut ids = self.gilrs.gamepads().map(|(id, _)| id);
        let Some(id) = ids.find(|&id| usize::from(id) == system_id) else { return };

        let duration = Ticks::from_ms(rumble.milliseconds);
        let magnitude = (rumble.strength * f32::from(u16::MAX)) as u16;
        let scheduling = Replay { play_for: duration, ..Replay::default() };
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
        }
        builder.gamepads(&[id]).repeat(Repeat::For(duration));
        if let Ok(effect) = builder.finish(&mut self.gilrs)
            && effect.play().is_ok()
        {
            self.effects.insert(system_id, effect);
        }
    }

    fn convert_event(&self, event: &Event) -> Option<GamepadEvent> {
        Some(match event.event {
            EventType::Connected => GamepadEvent::Connected(self.gilrs.gamepad(event.id).uuid()),
            EventType::Disconnected => GamepadEvent::Disconnected,
            EventType::ButtonPressed(button, _) => {
                GamepadEvent::ButtonDown(convert_button(button)?)
            }
            EventType::ButtonReleased(button, _) => GamepadEvent::ButtonUp(convert_button(button)?),
            EventType::AxisChanged(axis, value, _) => {
                let axis = convert_axis(axis)?;
                let gamepad = self.gilrs.gamepad(event.id);
                let is_backwards = gamepad.mapping_source() == MappingSource::SdlMappings
                    && is_inverted(std::env::consts::OS, gamepad.uuid(), axis);
                GamepadEvent::AxisMoved(axis, if is_backwards { -value } else { value })
            }
            _ => return None,
        })
    }
}

fn convert_axis(axis: Axis) -> Option<GamepadAxis> {
    Some(match axis {
        Axis::LeftStickX => GamepadAxis::LeftX,
        Axis::LeftStickY => GamepadAxis::LeftY,
        Axis::RightStickX => GamepadAxis::RightX,
        Axis::RightStickY => GamepadAxis::RightY,
        _ => return None,
    })
}

fn convert_button(button: Button) -> Option<GamepadButton> {
    Some(match button {
        Button::South => GamepadButton::South,
        Button::East => GamepadButton::East,
        Button::West => GamepadButton::West,
        Button::North => GamepadButton::North,
        // `gilrs` calls the bumpers triggers, and the true triggers `Trigger2`.
        Button::LeftTrigger => GamepadButton::LeftBumper,
        Button::RightTrigger | Button::Z => GamepadButton::RightBumper,
        Button::LeftTrigger2 => GamepadButton::LeftTrigger,
        Button::RightTrigger2 => GamepadButton::RightTrigger,
        Button::DPadLeft => GamepadButton::Left,
        Button::DPadRight => GamepadButton::Right,
        Button::DPadUp => GamepadButton::Up,
        Button::DPadDown => GamepadButton::Down,
        Button::Start => GamepadButton::Start,
        Button::Select => GamepadButton::Select,
        Button::LeftThumb => GamepadButton::LeftStickClick,
        Button::RightThumb => GamepadButton::RightStickClick,
        _ => return None,
    })
}
