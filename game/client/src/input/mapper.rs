//! Mapping one device's held buttons and sticks to a fighter's input.

use glam::Vec2;
use passframe_runtime::{Button, Input};

use super::device::Device;
use super::layout::{Control, Layout, RightStick};
use super::physical_button::PhysicalButton;

/// How far a stick is tilted, from 0 to 1, when it presses a direction.
const PRESS_TILT: f32 = 0.55;
/// The tilt below which a stick releases a direction. It is less than [`PRESS_TILT`] so that a
/// trembling thumb does not press the direction again and again.
const RELEASE_TILT: f32 = 0.4;
/// The raw tilt that counts as full, since few sticks reach 1 in every direction.
const FULL_TILT: f32 = 0.95;
/// How long a flick of the right stick overrides the left stick's direction. It is as long as the
/// attack's press can wait in the input buffer.
const FLICK_AIM_TICKS: u32 = 6;

const DIRECTIONS: [(Button, Vec2); 4] = [
    (Button::Up, Vec2::Y),
    (Button::Down, Vec2::NEG_Y),
    (Button::Left, Vec2::NEG_X),
    (Button::Right, Vec2::X),
];

/// The raw positions of a gamepad's sticks, with y up.
#[derive(Clone, Copy, Default)]
pub(super) struct Sticks {
    pub(super) left: Vec2,
    pub(super) right: Vec2,
}

/// A push of the right stick, which makes a smash attack or a tilt.
#[derive(Clone, Copy)]
struct Flick {
    direction: Button,
    /// The way that the stick first pointed, with length 1. It angles a forward tilt.
    aim: Vec2,
    age_ticks: u32,
}

/// Maps one device to a fighter's input, and remembers what that needs from tick to tick.
#[derive(Default)]
pub(super) struct InputMapper {
    /// The directions that the keys, the d-pad or the left stick hold. A flick does not change
    /// them.
    pub(super) held_directions: Vec<Button>,
    flick: Option<Flick>,
    /// Whether holding up is also holding the jump button, as the layout's `tap_jump` allows.
    is_tap_jumping: bool,
    was_holding_short_hop: bool,
}

impl InputMapper {
    /// Returns the fighter's input for this tick. Call it exactly once a tick.
    pub(super) fn map(
        &mut self,
        device: Device,
        layout: &Layout,
        held: &[PhysicalButton],
        sticks: Sticks,
    ) -> Input {
        let mut buttons = Vec::new();
        let mut digital_stick = Vec2::ZERO;
        let mut is_walking = false;
        let mut holds_short_hop = false;
        for control in held.iter().filter_map(|&button| layout.control(device, button)) {
            is_walking |= control == Control::Walk;
            holds_short_hop |= control == Control::ShortHop;
            let Some(button) = control.fighter_button() else { continue };
            // Of two opposite directions, the one that was pressed later wins.
            match button {
                Button::Up => digital_stick.y = 1.0,
                Button::Down => digital_stick.y = -1.0,
                Button::Left => digital_stick.x = -1.0,
                Button::Right => digital_stick.x = 1.0,
                _ => buttons.push(button),
            }
        }
        let mut stick = digital_stick;
        if stick == Vec2::ZERO {
            stick = apply_dead_zone(layout.invert_left_stick.apply(sticks.left), layout.dead_zone);
        }

        let was_holding_up = self.held_directions.contains(&Button::Up);
        self.update_directions(stick);
        if !layout.tap_jump || !self.held_directions.contains(&Button::Up) {
            self.is_tap_jumping = false;
        } else if !was_holding_up {
            // Pressing up while an attack is held aims that attack, and does not jump. The shield
            // is the only button that may be held with a tap jump.
            self.is_tap_jumping = buttons.iter().all(|&button| button == Button::Shield);
        }
        if self.is_tap_jumping {
            buttons.push(Button::Jump);
        }
        // A short hop is a jump that is let go at once.
        if holds_short_hop && !self.was_holding_short_hop {
            buttons.push(Button::Jump);
        }
        self.was_holding_short_hop = holds_short_hop;
        if is_walking {
            stick /= 2.0;
        }

        let right_stick = layout.invert_right_stick.apply(sticks.right);
        self.update_flick(apply_dead_zone(right_stick, layout.dead_zone));
        if let Some(flick) = self.flick {
            buttons.extend(layout.right_stick.control().fighter_button());
            if flick.age_ticks < FLICK_AIM_TICKS {
                buttons.push(flick.direction);
                let input = Input::holding(buttons);
                let is_angled = layout.right_stick == RightStick::Tilt;
                return if is_angled { input.with_stick(flick.aim) } else { input };
            }
        }
        buttons.extend(&self.held_directions);
        Input::holding(buttons).with_stick(stick)
    }

    fn update_directions(&mut self, stick: Vec2) {
        let held_before = std::mem::take(&mut self.held_directions);
        for (direction, axis) in DIRECTIONS {
            let threshold =
                if held_before.contains(&direction) { RELEASE_TILT } else { PRESS_TILT };
            if stick.dot(axis) >= threshold {
                self.held_directions.push(direction);
            }
        }
    }

    /// Starts, ages or ends the flick. A flick keeps its first direction until the stick is
    /// released.
    fn update_flick(&mut self, right_stick: Vec2) {
        let tilt = right_stick.length();
        self.flick = match self.flick {
            Some(flick) if tilt >= RELEASE_TILT => {
                Some(Flick { age_ticks: flick.age_ticks.saturating_add(1), ..flick })
            }
            None if tilt >= PRESS_TILT => {
                let aim = right_stick / tilt;
                nearest_direction(aim).map(|direction| Flick { direction, aim, age_ticks: 0 })
            }
            _ => None,
        };
    }
}

fn nearest_direction(stick: Vec2) -> Option<Button> {
    DIRECTIONS
        .into_iter()
        .max_by(|(_, a), (_, b)| stick.dot(*a).total_cmp(&stick.dot(*b)))
        .map(|(direction, _)| direction)
}

/// Applies a radial dead zone, and rescales the tilt outside it to run from 0 to 1.
fn apply_dead_zone(stick: Vec2, dead_zone_percent: u8) -> Vec2 {
    let dead_zone = f32::from(dead_zone_percent) / 100.0;
    let tilt = (stick.length() - dead_zone) / (FULL_TILT - dead_zone);
    stick.normalize_or_zero() * tilt.clamp(0.0, 1.0)
}
