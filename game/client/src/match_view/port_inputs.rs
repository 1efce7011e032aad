//! Routing input devices to the ports of a match. A port is a player's index in the match.

use passframe_runtime::{Button, Event, Input, WorldView};

use crate::context::GameContext;
use crate::input::{Device, InputFrame, Rumble};

/// The fighter's buttons that also confirm or go back in menus, or reset training.
const MENU_BUTTONS: [Button; 4] = [Button::Jump, Button::Attack, Button::Special, Button::Taunt];

/// The devices that control each port of a match, and each port's current input.
pub(crate) struct PortInputs {
    ports: Vec<Port>,
    /// Whether an input is kept after its buttons are released. It is set while the match waits for
    /// its next tick, so that a press in the meantime is not lost.
    pub(crate) is_latching: bool,
}

struct Port {
    /// The port's devices, with the one that was used last first. Only that one is read.
    devices: Vec<Device>,
    input: Input,
    /// The buttons that have been held since a menu closed. They count only once they are pressed
    /// again.
    ignored_buttons: Vec<Button>,
    /// Whether the device that is being read is an unplugged gamepad.
    is_unplugged: bool,
}

impl PortInputs {
    /// Takes the devices of each port. A CPU's port has none.
    pub(crate) fn new(port_devices: Vec<Vec<Device>>) -> PortInputs {
        let ports = port_devices.into_iter().map(Port::new).collect();
        PortInputs { ports, is_latching: false }
    }

    /// Ignores any menu button that is down now, until it is pressed again.
    pub(crate) fn ignore_held_buttons(&mut self) {
        for port in &mut self.ports {
            port.ignored_buttons = MENU_BUTTONS.to_vec();
        }
    }

    /// Reads a tick's input. It returns the port for which the match should pause, if a gamepad has
    /// just been unplugged, the page has been hidden or someone has pressed pause. What belongs to no
    /// port pauses for port 0.
    pub(crate) fn update(&mut self, frame: &InputFrame) -> Option<usize> {
        let mut newly_unplugged = None;
        for (index, port) in self.ports.iter_mut().enumerate() {
            let was_unplugged = port.is_unplugged;
            port.update(frame, self.is_latching);
            if port.is_unplugged && !was_unplugged && newly_unplugged.is_none() {
                newly_unplugged = Some(index);
            }
        }
        if newly_unplugged.is_some() {
            return newly_unplugged;
        }
        if frame.was_hidden {
            return Some(0);
        }
        let pause = frame.presses.iter().find(|press| press.is_pause())?;
        Some(self.ports.iter().position(|port| port.devices.contains(&pause.device)).unwrap_or(0))
    }

    pub(crate) fn input(&self, port: usize) -> Input {
        self.ports[port].input
    }

    /// Lists a port's devices, with the one that was used last first.
    pub(crate) fn devices(&self, port: usize) -> &[Device] {
        &self.ports[port].devices
    }

    /// Returns the device that a port used last.
    pub(crate) fn active_device(&self, port: usize) -> Option<Device> {
        self.devices(port).first().copied()
    }

    /// Copies the devices of every port, for another match.
    pub(crate) fn port_devices(&self) -> Vec<Vec<Device>> {
        self.ports.iter().map(|port| port.devices.clone()).collect()
    }

    /// Asks each port's gamepad to rumble for what a tick has done to its fighter.
    pub(crate) fn rumble(&self, context: &mut GameContext, view: WorldView, events: &[Event]) {
        for port in 0..self.ports.len() {
            if let Some(device) = self.active_device(port).filter(|device| device.is_gamepad())
                && context.settings.layout(device).rumble
                && let Some(fighter) = view.simulation.fighter(view.world, port)
                && let Some(rumble) = Rumble::of_events(device, fighter.handle(), events)
            {
                context.rumbles.retain(|earlier| earlier.device != device);
                context.rumbles.push(rumble);
            }
        }
    }

    pub(crate) fn first_unplugged_port(&self) -> Option<usize> {
        self.ports.iter().position(|port| port.is_unplugged)
    }
}

impl Port {
    fn new(devices: Vec<Device>) -> Port {
        Port {
            devices,
            input: Input::default(),
            ignored_buttons: MENU_BUTTONS.to_vec(),
            is_unplugged: false,
        }
    }

    fn update(&mut self, frame: &InputFrame, is_latching: bool) {
        // Devices that are in use move to the front, since `false` sorts first. The sort is stable,
        // so they stay there when idle.
        self.devices.sort_by_key(|&device| frame.fighter_input(device) == Input::default());
        let device = self.devices.first().copied();
        self.is_unplugged = device.is_some_and(|device| frame.unplugged.contains(&device));

        let held = device.map(|device| frame.fighter_input(device)).unwrap_or_default();
        self.ignored_buttons.retain(|&button| held.holds(button));
        let is_released = held.buttons().next().is_none();
        let input = if is_latching && is_released { self.input } else { held };
        let buttons = input.buttons().filter(|button| !self.ignored_buttons.contains(button));
        self.input = Input::holding(buttons).with_stick(input.stick());
    }
}
