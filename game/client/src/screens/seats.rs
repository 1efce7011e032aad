//! Which devices work which port.

use passframe_runtime::{Button, Input};

use crate::input::{Device, InputFrame};

#[derive(Clone)]
pub(super) struct Seats {
    /// For each port, the one that was touched last comes first.
    pub(super) devices: Vec<Vec<Device>>,
    inputs: Vec<Input>,
    /// For each port, what has been held since before the match went on. It was meant for a menu.
    stale: Vec<Vec<Button>>,
    /// The match is waiting for its next tick, so a press is kept until then.
    pub(super) is_sticky: bool,
    /// Ports whose pad is gone.
    pub(super) unplugged: Vec<usize>,
}

impl Seats {
    pub(super) fn new(devices: Vec<Vec<Device>>) -> Seats {
        let mut seats = Seats {
            inputs: vec![Input::default(); devices.len()],
            devices,
            stale: Vec::new(),
            is_sticky: false,
            unplugged: Vec::new(),
        };
        seats.let_go();
        seats
    }

    /// Buttons that are down now count only once they have been pressed afresh.
    pub(super) fn let_go(&mut self) {
        self.stale = vec![vec![Button::Jump, Button::Attack, Button::Special]; self.devices.len()];
    }

    /// Call it once a tick. It gives the port that the match should be paused for, if any.
    pub(super) fn watch(&mut self, hands: &InputFrame) -> Option<usize> {
        for ((devices, input), stale) in
            self.devices.iter_mut().zip(&mut self.inputs).zip(&mut self.stale)
        {
            devices.sort_by_key(|&device| hands.input(device) == Input::default());
            let held = devices.first().map(|&device| hands.input(device)).unwrap_or_default();
            stale.retain(|&button| held.holds(button));
            let kept =
                if self.is_sticky && held.buttons().next().is_none() { *input } else { held };
            *input = Input::holding(kept.buttons().filter(|button| !stale.contains(button)))
                .with_stick(kept.stick());
        }
        let ports = 0..self.devices.len();
        let gone = ports.clone().filter(|&port| {
            self.device(port).is_some_and(|device| hands.unplugged.contains(&device))
        });
        let gone = gone.collect();
        let before = std::mem::replace(&mut self.unplugged, gone);
        let asked = hands.presses.iter().find(|press| press.pauses());
        let asked = asked.map(|press| {
            ports.into_iter().find(|&port| self.devices[port].contains(&press.device)).unwrap_or(0)
        });
        self.unplugged.iter().copied().find(|port| !before.contains(port)).or(asked)
    }

    pub(super) fn input(&self, port: usize) -> Input {
        self.inputs[port]
    }

    pub(super) fn device(&self, port: usize) -> Option<Device> {
        self.devices[port].first().copied()
    }
}
