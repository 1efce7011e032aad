//! Collecting input events as they arrive, and turning them into one [`InputFrame`] a tick.

use glam::Vec2;
use passframe_runtime::Button;
use passframe_window::KeyCode;

use super::button_state::ButtonState;
use super::device::Device;
use super::event::{GamepadAxis, GamepadEvent, GamepadModel, InputEvent, TextEdit};
use super::frame::{InputFrame, UiCommand, UiPress};
use super::layout::{Control, Layout};
use super::mapper::{InputMapper, Sticks};
use super::physical_button::{GamepadButton, PhysicalButton};

/// How long a command is held before it starts to auto-repeat.
const REPEAT_DELAY_TICKS: u32 = 22;
const REPEAT_INTERVAL_TICKS: u32 = 5;

/// The state of the keyboard and of every gamepad.
#[derive(Default)]
pub(crate) struct InputPoller {
    keyboard: ButtonState,
    /// The gamepads that have been seen, indexed by slot.
    gamepads: Vec<GamepadSlot>,
    touch: GamepadState,
    text_edits: Vec<TextEdit>,
    click: Option<Vec2>,
    drag: Option<Vec2>,
    was_hidden: bool,
    /// A mapper for each device, in the order of [`Device::ALL`].
    mappers: [InputMapper; Device::ALL.len()],
    /// The half of the keyboard that was used last, which is credited with shared keys.
    last_keyboard_half: usize,
    held_commands: Vec<HeldCommand>,
}

/// A gamepad's state. Its id and model outlast an unplugging, so that it can be recognised again.
struct GamepadSlot {
    system_id: usize,
    model: GamepadModel,
    is_connected: bool,
    state: GamepadState,
}

#[derive(Default)]
struct GamepadState {
    buttons: ButtonState,
    sticks: Sticks,
}

struct HeldCommand {
    press: UiPress,
    /// The ticks since the command was pressed, which is 0 on the first.
    age_ticks: u32,
}

impl InputPoller {
    pub(crate) fn handle_event(&mut self, event: InputEvent) {
        match event {
            InputEvent::KeyDown(key) => self.keyboard.queue_press(PhysicalButton::Key(key)),
            InputEvent::KeyUp(key) => self.keyboard.queue_release(PhysicalButton::Key(key)),
            InputEvent::Text(edit) => self.text_edits.push(edit),
            InputEvent::Click(point) => {
                self.click = Some(point);
                self.drag = Some(point);
            }
            InputEvent::Drag(point) => self.drag = Some(point),
            InputEvent::Hidden => self.was_hidden = true,
            InputEvent::Touch(event) => self.touch.handle_event(event),
            InputEvent::FocusLost => self.keyboard = ButtonState::default(),
            InputEvent::Gamepad(system_id, event) => self.handle_gamepad_event(system_id, event),
        }
    }

    fn handle_gamepad_event(&mut self, system_id: usize, event: GamepadEvent) {
        let mut slots = self.gamepads.iter_mut();
        if let Some(slot) = slots.find(|slot| slot.is_connected && slot.system_id == system_id) {
            slot.is_connected = !matches!(event, GamepadEvent::Disconnected);
            slot.state.handle_event(event);
        } else if let GamepadEvent::Connected(model) = event {
            self.connect_gamepad(system_id, model);
        }
    }

    /// Gives a gamepad a slot. It returns to its old slot if it can be recognised. Otherwise it
    /// takes any vacated slot before a new one, so that a spare can stand in for a gamepad whose
    /// battery has died.
    fn connect_gamepad(&mut self, system_id: usize, model: GamepadModel) {
        let gamepad =
            GamepadSlot { system_id, model, is_connected: true, state: GamepadState::default() };
        let vacated = self.gamepads.iter_mut().filter(|slot| !slot.is_connected);
        // `false` sorts first, so the same model is preferred, and then the same system id.
        let best_match =
            vacated.min_by_key(|slot| (slot.model != model, slot.system_id != system_id));
        if let Some(slot) = best_match {
            *slot = gamepad;
        } else if self.gamepads.len() < Device::MAX_GAMEPADS {
            self.gamepads.push(gamepad);
        }
    }

    /// Returns the system's id for a device, if that is a gamepad that is plugged in.
    #[cfg(feature = "gamepads")]
    pub(super) fn system_id(&self, device: Device) -> Option<usize> {
        let Device::Gamepad(slot) = device else { return None };
        let gamepad = self.gamepads.get(slot)?;
        gamepad.is_connected.then_some(gamepad.system_id)
    }

    /// Returns this tick's input. Call it exactly once a tick.
    pub(crate) fn poll<'a>(&mut self, layout_of: impl Fn(Device) -> &'a Layout) -> InputFrame {
        let mut frame = InputFrame {
            pressed_buttons: self.keyboard.tick(),
            text_edits: std::mem::take(&mut self.text_edits),
            click: self.click.take(),
            drag: self.drag.take(),
            was_hidden: std::mem::take(&mut self.was_hidden),
            ..InputFrame::default()
        };
        for gamepad in &mut self.gamepads {
            frame.pressed_buttons.extend(gamepad.state.buttons.tick());
        }
        // The on-screen buttons cannot be bound, so they are not listed as pressed.
        self.touch.buttons.tick();

        let mut held_presses = Vec::new();
        for (device, mapper) in Device::ALL.into_iter().zip(&mut self.mappers) {
            let (held_buttons, sticks) = match device {
                Device::Keyboard(_) => (&self.keyboard.held, Sticks::default()),
                Device::Gamepad(slot) => {
                    let Some(gamepad) = self.gamepads.get(slot) else { continue };
                    if !gamepad.is_connected {
                        frame.unplugged.push(device);
                    }
                    (&gamepad.state.buttons.held, gamepad.state.sticks)
                }
                Device::Touch => (&self.touch.buttons.held, self.touch.sticks),
            };
            let layout = layout_of(device);
            frame.fighter_inputs[device.index()] = mapper.map(device, layout, held_buttons, sticks);

            let directions = mapper.held_directions.iter().copied().map(direction_command);
            let others =
                held_buttons.iter().filter_map(|&button| device_command(device, layout, button));
            for command in directions.chain(others) {
                held_presses.push(UiPress { device, command, is_shared_key: false });
            }
        }
        // A shared key, which belongs to neither half of the keyboard, must keep one device while
        // it is held, or a change would count as a new press. `fire_commands` replaces this device.
        let free_keys = self.keyboard.held.iter().filter(|&&key| !works_menus(key, &layout_of));
        for command in free_keys.copied().filter_map(shared_key_command) {
            held_presses.push(UiPress {
                device: Device::Keyboard(0),
                command,
                is_shared_key: true,
            });
        }

        self.update_held_commands(held_presses);
        frame.presses = self.fire_commands();
        frame
    }

    fn update_held_commands(&mut self, held_presses: Vec<UiPress>) {
        let held_before = std::mem::take(&mut self.held_commands);
        for press in held_presses {
            let age_ticks = match held_before.iter().find(|held| held.press == press) {
                Some(held) => held.age_ticks.saturating_add(1),
                None => 0,
            };
            self.held_commands.push(HeldCommand { press, age_ticks });
        }
    }

    /// Lists the held commands that fire on this tick, and works out whose each shared key is.
    fn fire_commands(&mut self) -> Vec<UiPress> {
        let mut presses = Vec::new();
        for held in self.held_commands.iter().filter(|held| held.fires()) {
            let mut press = held.press;
            if press.is_shared_key {
                press.device = Device::Keyboard(self.last_keyboard_half);
            } else if let Device::Keyboard(half) = press.device {
                self.last_keyboard_half = half;
            }
            presses.push(press);
        }
        presses
    }
}

impl GamepadState {
    fn handle_event(&mut self, event: GamepadEvent) {
        match event {
            GamepadEvent::Connected(_) => {}
            GamepadEvent::Disconnected => *self = GamepadState::default(),
            GamepadEvent::ButtonDown(button) => {
                self.buttons.queue_press(PhysicalButton::Gamepad(button))
            }
            GamepadEvent::ButtonUp(button) => {
                self.buttons.queue_release(PhysicalButton::Gamepad(button))
            }
            GamepadEvent::AxisMoved(axis, value) => match axis {
                GamepadAxis::LeftX => self.sticks.left.x = value,
                GamepadAxis::LeftY => self.sticks.left.y = value,
                GamepadAxis::RightX => self.sticks.right.x = value,
                GamepadAxis::RightY => self.sticks.right.y = value,
            },
        }
    }
}

impl HeldCommand {
    /// Whether the command has just been pressed, or is due to auto-repeat.
    fn fires(&self) -> bool {
        let is_repeat_due = self.age_ticks >= REPEAT_DELAY_TICKS
            && (self.age_ticks - REPEAT_DELAY_TICKS).is_multiple_of(REPEAT_INTERVAL_TICKS);
        self.age_ticks == 0 || (is_repeat_due && self.press.command.auto_repeats())
    }
}

fn direction_command(direction: Button) -> UiCommand {
    match direction {
        Button::Up => UiCommand::Up,
        Button::Down => UiCommand::Down,
        Button::Left => UiCommand::Left,
        _ => UiCommand::Right,
    }
}

/// Returns the command that one of a device's own buttons sends. A key's command follows its
/// binding, but a gamepad's buttons mean the same in menus however they are bound.
fn device_command(device: Device, layout: &Layout, button: PhysicalButton) -> Option<UiCommand> {
    match button {
        PhysicalButton::Key(_) => match layout.control(device, button)? {
            Control::Attack | Control::Jump => Some(UiCommand::Confirm),
            Control::Special => Some(UiCommand::Back),
            _ => None,
        },
        PhysicalButton::Gamepad(button) => match button {
            GamepadButton::South => Some(UiCommand::Confirm),
            GamepadButton::East => Some(UiCommand::Back),
            GamepadButton::Start => Some(UiCommand::Start),
            GamepadButton::North => Some(UiCommand::Browse),
            GamepadButton::LeftBumper => Some(UiCommand::PreviousPage),
            GamepadButton::RightBumper => Some(UiCommand::NextPage),
            GamepadButton::Select => Some(UiCommand::Rewind),
            GamepadButton::LeftStickClick => Some(UiCommand::Freeze),
            GamepadButton::RightStickClick => Some(UiCommand::FrameAdvance),
            _ => None,
        },
    }
}

/// Whether either half of the keyboard has a key bound to a control that works the menus. Such a key
/// then sends no shared command, as Tab otherwise would.
fn works_menus<'a>(key: PhysicalButton, layout_of: impl Fn(Device) -> &'a Layout) -> bool {
    use Control::*;
    let halves = (0..Device::KEYBOARD_HALVES).map(Device::Keyboard);
    let mut controls = halves.filter_map(|half| layout_of(half).control(half, key));
    controls.any(|control| matches!(control, Up | Down | Left | Right | Attack | Jump | Special))
}

/// Returns the command of a key that belongs to neither half of the keyboard.
fn shared_key_command(button: PhysicalButton) -> Option<UiCommand> {
    let PhysicalButton::Key(key) = button else { return None };
    match key {
        KeyCode::Enter | KeyCode::KpEnter => Some(UiCommand::Confirm),
        KeyCode::Escape => Some(UiCommand::Back),
        KeyCode::Tab => Some(UiCommand::Browse),
        KeyCode::PageUp => Some(UiCommand::PreviousPage),
        KeyCode::PageDown => Some(UiCommand::NextPage),
        KeyCode::F1 => Some(UiCommand::ToggleHitboxes),
        KeyCode::F2 => Some(UiCommand::Freeze),
        KeyCode::F3 => Some(UiCommand::Rewind),
        KeyCode::F4 => Some(UiCommand::FrameAdvance),
        KeyCode::F5 => Some(UiCommand::Reset),
        KeyCode::F6 => Some(UiCommand::InspectNext),
        KeyCode::F7 => Some(UiCommand::InspectPrevious),
        KeyCode::F8 => Some(UiCommand::NextInspectorPage),
        KeyCode::F9 => Some(UiCommand::SavePosition),
        _ => None,
    }
}
