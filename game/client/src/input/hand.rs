//! From the switches that are down, and where the sticks are, to one player's input.

use glam::Vec2;
use passframe_runtime::{Button, Input};

use super::{Control, Device, Layout, Switch};

/// A stick presses a direction past the first of these, and lets go of it inside the second. The gap
/// keeps a trembling thumb from pressing it again and again.
const PUSHED: f32 = 0.55;
const RELEASED: f32 = 0.4;
/// Few sticks reach 1 in every direction.
const RIM: f32 = 0.95;
/// Ticks for which a flick of the right stick steers too: as long as its press can wait in the buffer.
const FLICK: u32 = 6;

const WAYS: [(Button, Vec2); 4] = [
    (Button::Up, Vec2::Y),
    (Button::Down, Vec2::NEG_Y),
    (Button::Left, Vec2::NEG_X),
    (Button::Right, Vec2::X),
];

/// The switches of a keyboard or a pad.
#[derive(Default)]
pub(super) struct Switches {
    /// The latest last.
    pub(super) down: Vec<Switch>,
    /// Presses (true) and releases that no tick has seen yet.
    waiting: Vec<(Switch, bool)>,
}

impl Switches {
    pub(super) fn change(&mut self, switch: Switch, pressed: bool) {
        self.waiting.push((switch, pressed));
    }

    /// Gives those that went down. A switch changes at most once a tick, so the quickest tap is seen.
    pub(super) fn tick(&mut self) -> Vec<Switch> {
        let (mut changed, before) = (Vec::new(), self.down.clone());
        self.waiting.retain(|&(switch, pressed)| {
            let later = changed.contains(&switch);
            if !later {
                changed.push(switch);
                self.down.retain(|&down| down != switch);
                self.down.extend(pressed.then_some(switch));
            }
            later
        });
        self.down.iter().copied().filter(|switch| !before.contains(switch)).collect()
    }
}

#[derive(Default)]
pub(super) struct Hand {
    /// The directions that are held, before the right stick has its say.
    pub(super) ways: Vec<Button>,
    /// Where the right stick was flicked, and how many ticks ago.
    flick: Option<(Button, u32)>,
    is_tap_jumping: bool,
}

impl Hand {
    /// Call it once a tick. The sticks are the left and the right.
    pub(super) fn read(
        &mut self,
        device: Device,
        layout: &Layout,
        down: &[Switch],
        sticks: [Vec2; 2],
    ) -> Input {
        let controls: Vec<_> =
            down.iter().filter_map(|&switch| layout.control(device, switch)).collect();
        let (ways, mut buttons): (Vec<_>, Vec<_>) = controls
            .iter()
            .filter_map(|control| control.button())
            .partition(|&button| way(button).is_some());
        // Of two opposite directions, the later wins.
        let digital = ways
            .iter()
            .filter_map(|&button| way(button))
            .fold(Vec2::ZERO, |stick, way| Vec2::select(way.cmpeq(Vec2::ZERO), stick, way));
        let [left, right] = sticks.map(|stick| live(stick, layout.dead_zone));
        let mut stick = if digital == Vec2::ZERO { left } else { digital };

        let was_up = self.ways.contains(&Button::Up);
        let is_held = |&(button, way): &(Button, Vec2)| {
            stick.dot(way) >= if self.ways.contains(&button) { RELEASED } else { PUSHED }
        };
        self.ways = WAYS.into_iter().filter(is_held).map(|way| way.0).collect();
        // Up with an attack means that attack.
        self.is_tap_jumping = layout.tap_jump
            && self.ways.contains(&Button::Up)
            && if was_up {
                self.is_tap_jumping
            } else {
                buttons.iter().all(|&button| button == Button::Shield)
            };
        buttons.extend(self.is_tap_jumping.then_some(Button::Jump));
        if controls.contains(&Control::Walk) {
            stick /= 2.0;
        }

        self.flick = match self.flick {
            Some((button, age)) => {
                (right.length() >= RELEASED).then_some((button, age.saturating_add(1)))
            }
            None => WAYS
                .into_iter()
                .max_by(|a, b| right.dot(a.1).total_cmp(&right.dot(b.1)))
                .filter(|_| right.length() >= PUSHED)
                .map(|way| (way.0, 0)),
        };
        buttons.extend(self.flick.map(|_| Button::Strong));
        match self.flick {
            Some((button, ..FLICK)) => Input::holding(buttons.into_iter().chain([button])),
            _ => Input::holding(buttons.iter().chain(&self.ways).copied()).with_stick(stick),
        }
    }
}

fn way(button: Button) -> Option<Vec2> {
    WAYS.into_iter().find(|way| way.0 == button).map(|way| way.1)
}

/// The dead zone is round, and what is outside it is stretched to start from 0.
fn live(stick: Vec2, dead_zone: u8) -> Vec2 {
    let dead = f32::from(dead_zone) / 100.0;
    stick.normalize_or_zero() * ((stick.length() - dead) / (RIM - dead)).clamp(0.0, 1.0)
}
