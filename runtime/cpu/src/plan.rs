//! A few inputs in a row. Once they run out, the fighter drifts, and makes for home if it must.

use passframe_runtime::{Button, EntityView, Input, Simulation, World};

use crate::recovery::Recovery;
use crate::senses::{Footing, footing};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Rest,
    Move,
    Attack,
    Defend,
    Recover,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    pub(crate) purpose: Purpose,
    /// Each input, and the ticks that it is still to be held for.
    steps: [(Input, u8); 5],
    /// What it holds in the air afterwards.
    drift: Input,
    /// The attack that it ends with, to press again.
    pub(crate) button: Option<Button>,
    pub(crate) recovery: Recovery,
}

pub(crate) fn toward(way: f32) -> Button {
    if way < 0.0 { Button::Left } else { Button::Right }
}

impl Plan {
    pub(crate) fn to(purpose: Purpose) -> Plan {
        Plan { purpose, ..Plan::default() }
    }

    pub(crate) fn hold(mut self, input: Input, ticks: u8) -> Plan {
        self.steps
            .iter_mut()
            .find(|step| step.1 == 0)
            .into_iter()
            .for_each(|step| *step = (input, ticks));
        self
    }

    pub(crate) fn press(self, buttons: &[Button], ticks: u8) -> Plan {
        self.hold(Input::holding(buttons.iter().copied()), ticks)
    }

    pub(crate) fn drifting(self, way: f32) -> Plan {
        Plan { drift: Input::holding((way != 0.0).then(|| toward(way))), ..self }
    }

    pub(crate) fn ticks_left(&self) -> u32 {
        self.steps.iter().map(|step| u32::from(step.1)).sum()
    }

    pub(crate) fn is_defence(&self) -> bool {
        self.purpose == Purpose::Defend
    }

    /// It left the stage on purpose.
    pub(crate) fn is_sortie(&self) -> bool {
        matches!(self.purpose, Purpose::Move | Purpose::Attack)
    }

    /// With no thought of home. A fighter in hitlag takes no step.
    pub(crate) fn next_as_planned(&mut self, me: EntityView) -> Input {
        let Some((input, ticks)) = self.steps.iter_mut().find(|step| step.1 > 0) else {
            return if me.on_ground() { Input::default() } else { self.drift };
        };
        *ticks -= u8::from(me.hitlag() == 0);
        *input
    }

    pub(crate) fn next(&mut self, simulation: &Simulation, world: &World, me: EntityView) -> Input {
        if self.ticks_left() > 0 {
            return self.next_as_planned(me);
        }
        match footing(simulation, world, me) {
            Footing::Adrift => self.recovery.next(simulation, world, me),
            Footing::Above if self.recovery.has_begun() => {
                self.recovery.land(simulation, world, me)
            }
            Footing::Above => self.drift,
            Footing::Safe => {
                (self.recovery, self.drift) = Default::default();
                Input::default()
            }
        }
    }
}
