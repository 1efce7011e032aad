//! Whose controls each device uses: a named player's, or else the device's own, which are a guest's.

use passframe_net::MAX_NAME_CHARS;
use serde::{Deserialize, Serialize};

use super::{MAX_DEAD_ZONE_PERCENT, Settings, check_maximum};
use crate::input::{Control, Device, Layout, PhysicalButton};

/// A named player's controls. One layout serves every gamepad. The halves of the keyboard have different
/// keys, so each has its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlayerControls {
    keyboard_1: Layout,
    keyboard_2: Layout,
    gamepad: Layout,
}

impl PlayerControls {
    fn layout(&self, device: Device) -> &Layout {
        match device {
            Device::Keyboard(0) => &self.keyboard_1,
            Device::Keyboard(_) => &self.keyboard_2,
            Device::Gamepad(_) | Device::Touch => &self.gamepad,
        }
    }

    fn layout_mut(&mut self, device: Device) -> &mut Layout {
        match device {
            Device::Keyboard(0) => &mut self.keyboard_1,
            Device::Keyboard(_) => &mut self.keyboard_2,
            Device::Gamepad(_) | Device::Touch => &mut self.gamepad,
        }
    }
}

/// What happens to a control's old buttons when a new one is bound to it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BindMode {
    Replace,
    Add,
}

/// Returns a device's key in `settings.toml`. The on-screen controls have none.
fn device_key(device: Device) -> Option<&'static str> {
    const KEYS: [&str; Device::BINDABLE.len()] =
        ["keyboard_1", "keyboard_2", "gamepad_1", "gamepad_2", "gamepad_3", "gamepad_4"];
    KEYS.get(device.index()).copied()
}

impl Settings {
    /// Returns the layout that a device is using.
    pub(crate) fn layout(&self, device: Device) -> &Layout {
        match self.player_on(device) {
            Some(name) => self.players[name].layout(device),
            None => self.guest_layout(device),
        }
    }

    pub(crate) fn layout_mut(&mut self, device: Device) -> &mut Layout {
        if let Some(name) = self.player_on(device).map(str::to_owned) {
            return self.players.entry(name).or_default().layout_mut(device);
        }
        match device {
            Device::Keyboard(0) => &mut self.keyboard_1,
            Device::Keyboard(_) => &mut self.keyboard_2,
            Device::Gamepad(0) => &mut self.gamepad_1,
            Device::Gamepad(1) => &mut self.gamepad_2,
            Device::Gamepad(2) => &mut self.gamepad_3,
            Device::Gamepad(_) => &mut self.gamepad_4,
            Device::Touch => &mut self.touch,
        }
    }

    fn guest_layout(&self, device: Device) -> &Layout {
        match device {
            Device::Keyboard(0) => &self.keyboard_1,
            Device::Keyboard(_) => &self.keyboard_2,
            Device::Gamepad(0) => &self.gamepad_1,
            Device::Gamepad(1) => &self.gamepad_2,
            Device::Gamepad(2) => &self.gamepad_3,
            Device::Gamepad(_) => &self.gamepad_4,
            Device::Touch => &self.touch,
        }
    }

    /// Returns the name of the player whose controls a device is using, or `None` for a guest.
    pub(crate) fn player_on(&self, device: Device) -> Option<&str> {
        let name = self.last_player.get(device_key(device)?)?;
        self.players.contains_key(name).then_some(name)
    }

    /// Lists who could use a device: a guest, and then each named player.
    pub(crate) fn player_choices(&self, device: Device) -> Vec<Option<&str>> {
        let mut choices = vec![None];
        if device_key(device).is_some() {
            choices.extend(self.players.keys().map(|name| Some(name.as_str())));
        }
        choices
    }

    /// Has a device use a named player's controls, or with `None` a guest's.
    pub(crate) fn set_player(&mut self, device: Device, name: Option<String>) {
        let Some(key) = device_key(device) else { return };
        match name {
            Some(name) => self.last_player.insert(key.into(), name),
            None => self.last_player.remove(key),
        };
    }

    /// Has a device use a player's controls. A new player starts with the controls that are in use.
    pub(crate) fn add_player(&mut self, device: Device, name: &str) {
        let gamepad = if device.is_gamepad() { device } else { Device::Gamepad(0) };
        let controls = PlayerControls {
            keyboard_1: self.layout(Device::Keyboard(0)).clone(),
            keyboard_2: self.layout(Device::Keyboard(1)).clone(),
            gamepad: self.layout(gamepad).clone(),
        };
        self.players.entry(name.into()).or_insert(controls);
        self.set_player(device, Some(name.into()));
    }

    pub(crate) fn remove_player(&mut self, name: &str) {
        self.players.remove(name);
        self.last_player.retain(|_, last| last != name);
    }

    /// Finds a key that both halves of the keyboard use, which two players' layouts can cause.
    pub(crate) fn find_shared_key(&self) -> Option<PhysicalButton> {
        let [first, second] = [0, 1].map(Device::Keyboard);
        let controls = Control::ALL.into_iter();
        let mut keys = controls.flat_map(|control| self.layout(first).buttons(first, control));
        keys.find(|&key| self.layout(second).control(second, key).is_some())
    }

    /// Binds a button to a control, and unbinds it from any other, even on the other half of the
    /// keyboard. A control that loses its last button gets this control's old buttons in exchange,
    /// so that nobody is left unable to work a menu.
    pub(crate) fn bind(
        &mut self,
        device: Device,
        control: Control,
        button: PhysicalButton,
        mode: BindMode,
    ) {
        let mut old_buttons = self.layout(device).buttons(device, control);
        old_buttons.retain(|&old| old != button);
        for other in Device::ALL.into_iter().filter(|&other| other == device || other.is_keyboard())
        {
            let layout = self.layout_mut(other);
            let Some(displaced) = layout.control(other, button) else { continue };
            let mut remaining = layout.buttons(other, displaced);
            remaining.retain(|&old| old != button);
            if remaining.is_empty() {
                remaining = std::mem::take(&mut old_buttons);
            }
            layout.set_buttons(displaced, remaining);
        }
        let mut buttons = match mode {
            BindMode::Replace => Vec::new(),
            BindMode::Add => old_buttons,
        };
        buttons.push(button);
        self.layout_mut(device).set_buttons(control, buttons);
    }

    /// Restores a device's default layout. The halves of the keyboard may have swapped keys, so
    /// they are reset together.
    pub(crate) fn reset_layout(&mut self, device: Device) {
        for other in Device::ALL {
            if other == device || (other.is_keyboard() && device.is_keyboard()) {
                *self.layout_mut(other) = Layout::default();
            }
        }
    }

    /// Checks every layout and every player's name, and describes the first problem.
    pub(super) fn validate_controls(&self) -> Result<(), String> {
        for &device in Device::BINDABLE {
            validate_layout(self.guest_layout(device), device)?;
            for (name, controls) in &self.players {
                validate_layout(controls.layout(device), device)
                    .map_err(|problem| format!("for the player \"{name}\", {problem}"))?;
            }
        }
        let is_valid = |name: &str| (1..=MAX_NAME_CHARS).contains(&name.trim().chars().count());
        if let Some(name) = self.players.keys().find(|name| !is_valid(name)) {
            return Err(format!("the name \"{name}\" must have 1 to {MAX_NAME_CHARS} characters"));
        }
        let is_device = |key: &str| Device::ALL.into_iter().any(|it| device_key(it) == Some(key));
        match self.last_player.keys().find(|key| !is_device(key)) {
            Some(key) => Err(format!("`last_player` has `{key}`, which is not a device")),
            None => Ok(()),
        }
    }
}

fn validate_layout(layout: &Layout, device: Device) -> Result<(), String> {
    check_maximum("dead_zone", layout.dead_zone, MAX_DEAD_ZONE_PERCENT)?;
    match layout.find_foreign_button(device) {
        Some(button) => Err(format!("{device} has no \"{button}\"")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use passframe_runtime::{Button, Input};
    use passframe_window::KeyCode;

    use super::*;
    use crate::input::{InputEvent, InputPoller};

    #[test]
    fn binding_a_key_that_is_in_use_swaps_it_even_across_the_keyboard() {
        let mut settings = Settings::default();
        for (control, key, mode) in [
            (Control::Jump, KeyCode::J, BindMode::Replace),
            (Control::Grab, KeyCode::Up, BindMode::Replace),
            (Control::Shield, KeyCode::X, BindMode::Add),
        ] {
            settings.bind(Device::Keyboard(0), control, PhysicalButton::Key(key), mode);
        }

        let mut poller = InputPoller::default();
        let mut hold_only = |keys: [KeyCode; 3]| {
            poller.handle_event(InputEvent::FocusLost);
            for key in keys {
                poller.handle_event(InputEvent::KeyDown(key));
            }
            let frame = poller.poll(|device| settings.layout(device));
            [frame.fighter_input(Device::Keyboard(0)), frame.fighter_input(Device::Keyboard(1))]
        };
        assert_eq!(
            hold_only([KeyCode::J, KeyCode::Up, KeyCode::L]),
            [Input::holding([Button::Jump, Button::Grab, Button::Shield]), Input::default()]
        );
        assert_eq!(
            hold_only([KeyCode::Space, KeyCode::U, KeyCode::X]),
            [Input::holding([Button::Attack, Button::Shield]), Input::holding([Button::Up])]
        );
    }
}
