//! Plans: short sequences of inputs. Once a plan's inputs run out, its fighter drifts, and recovers
//! to the stage if it must.

use glam::Vec2;
use passframe_runtime::{Button, EntityView, Input, Simulation, World};

use crate::perception::{Footing, footing};
use crate::recovery::Recovery;

/// A plan's steps are in an array of this size, so that plans are copied without allocating. It
/// has room for a throw, a chase and a motion input.
const MAX_STEPS: usize = 20;

/// What a plan is meant to achieve.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Intent {
    #[default]
    Wait,
    Move,
    Attack,
    Defend,
    Recover,
}

/// One input, held for some ticks. A step with no ticks left is finished or unused.
#[derive(Clone, Copy, Default)]
struct Step {
    input: Input,
    ticks_left: u8,
}

/// A sequence of inputs, with its progress through them. The default plan presses nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    intent: Intent,
    steps: [Step; MAX_STEPS],
    /// Whether ticks of hitlag, the freeze when a hit lands, advance the steps as other ticks do.
    counts_hitlag: bool,
    /// The input that is held in the air after the last step.
    drift: Input,
    /// Whether the plan starts an attack, or is for the middle of one.
    pub(crate) has_attack: bool,
    recovery: Recovery,
}

/// Returns the left or right button for a direction along `x`.
pub(crate) fn toward(direction: f32) -> Button {
    if direction < 0.0 { Button::Left } else { Button::Right }
}

impl Plan {
    /// Starts a plan with no steps.
    pub(crate) fn new(intent: Intent) -> Plan {
        Plan { intent, ..Plan::default() }
    }

    /// Makes a plan that does nothing but recover.
    pub(crate) fn from_recovery(recovery: Recovery) -> Plan {
        Plan { recovery, ..Plan::new(Intent::Recover) }
    }

    /// Makes an attack that repeats some inputs tick for tick, unless they need too many steps.
    pub(crate) fn from_recording(inputs: &[Input]) -> Option<Plan> {
        let mut plan = Plan::new(Intent::Attack).enter(inputs, false);
        plan.counts_hitlag = true;
        plan.has_attack = true;
        (plan.ticks_left() as usize == inputs.len()).then_some(plan)
    }

    /// Appends a step that holds an input. Steps past [`MAX_STEPS`] are dropped.
    pub(crate) fn hold(mut self, input: Input, ticks: u8) -> Plan {
        if let Some(unused) = self.steps.iter_mut().find(|step| step.ticks_left == 0) {
            *unused = Step { input, ticks_left: ticks };
        }
        self
    }

    /// Appends an input for each tick, as for a command. Equal inputs in a row share a step.
    pub(crate) fn enter(mut self, inputs: &[Input], faces_left: bool) -> Plan {
        for run in inputs.chunk_by(|a, b| a == b) {
            let input = if faces_left { run[0].mirrored() } else { run[0] };
            self = self.hold(input, u8::try_from(run.len()).unwrap_or(u8::MAX));
        }
        self
    }

    /// Appends a step that holds these buttons.
    pub(crate) fn press(self, buttons: &[Button], ticks: u8) -> Plan {
        self.hold(Input::holding(buttons.iter().copied()), ticks)
    }

    /// Appends a step with every button up, so that the next step's buttons count as new presses.
    pub(crate) fn release(self, ticks: u8) -> Plan {
        self.press(&[], ticks)
    }

    /// Sets the direction along `x` to drift in after the last step. A direction of 0 means no
    /// drift. Only the stick moves, since a direction's button would change a move that has just begun.
    pub(crate) fn drifting(self, direction: f32) -> Plan {
        let drift = Input::default().with_stick(Vec2::X * direction);
        Plan { drift, ..self }
    }

    pub(crate) fn ticks_left(&self) -> u32 {
        self.steps.iter().map(|step| u32::from(step.ticks_left)).sum()
    }

    pub(crate) fn is_defensive(&self) -> bool {
        self.intent == Intent::Defend
    }

    /// Whether the plan moves or attacks, so that a fighter who is offstage went there on purpose.
    pub(crate) fn is_proactive(&self) -> bool {
        matches!(self.intent, Intent::Move | Intent::Attack)
    }

    /// Advances the plan by a tick and returns its input. Once the steps have run out, the input
    /// gets the fighter back to the stage.
    pub(crate) fn next_input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
    ) -> Input {
        let input = self.next_intended_input(simulation, world, fighter);
        // A status can swap left and right, and a player who knows that presses the other way.
        if fighter.has_reversed_input() { input.mirrored() } else { input }
    }

    fn next_intended_input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
    ) -> Input {
        if self.ticks_left() > 0 {
            return self.next_input_without_recovery(fighter);
        }
        match footing(simulation, world, fighter) {
            Footing::Offstage => self.recovery.next_input(simulation, world, fighter),
            Footing::AboveFloor if self.recovery.has_begun() => {
                Recovery::landing_input(simulation, world, fighter)
            }
            Footing::AboveFloor => self.drift,
            Footing::Safe => {
                self.recovery = Recovery::default();
                self.drift = Input::default();
                Input::default()
            }
        }
    }

    /// Advances the plan by a tick and returns its input.
    pub(crate) fn next_input_without_recovery(&mut self, fighter: EntityView) -> Input {
        let Some(step) = self.steps.iter_mut().find(|step| step.ticks_left > 0) else {
            return if fighter.on_ground() { Input::default() } else { self.drift };
        };
        if fighter.hitlag() == 0 || self.counts_hitlag {
            step.ticks_left -= 1;
        }
        step.input
    }
}
