//! What the dummy presses.

use glam::{Vec2, vec2};
use passframe_cpu::Cpu;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Button, Input, TICKS_PER_SECOND};

use super::{DUMMY, DummySettings, PLAYER};

/// The longest recording.
const TAPE: usize = 20 * TICKS_PER_SECOND as usize;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DummyBehaviour {
    #[default]
    Stand,
    Shield,
    Jump,
    Repeat,
    Cpu(u8),
}

/// How it steers a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DiMode {
    #[default]
    None,
    In,
    Away,
    Random,
}

#[derive(Default)]
pub(super) struct Dummy {
    /// As if the player were to its right.
    tape: Vec<Input>,
    is_recording: bool,
    /// Whether the player was to its left when the tape last began.
    is_mirrored: bool,
    cpu: Option<(u8, Cpu)>,
}

fn has_player_to_left(rehearsal: &Sandbox) -> bool {
    rehearsal.fighter(PLAYER).position().x < rehearsal.fighter(DUMMY).position().x
}

impl Dummy {
    /// The same, for another match.
    pub(super) fn twin(&self) -> Dummy {
        Dummy { tape: self.tape.clone(), cpu: None, ..*self }
    }

    pub(super) fn start_recording(&mut self) {
        (self.tape, self.is_recording) = (Vec::new(), true);
    }

    pub(super) fn stop_recording(&mut self) {
        self.is_recording = false;
    }

    pub(super) fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub(super) fn is_full(&self) -> bool {
        self.is_recording && self.tape.len() == TAPE
    }

    /// The tape starts with the first press.
    pub(super) fn record(&mut self, rehearsal: &Sandbox, input: Input) -> Input {
        if self.tape.is_empty() {
            self.is_mirrored = has_player_to_left(rehearsal);
        }
        if !self.tape.is_empty() || input != Input::default() {
            self.tape.push(self.oriented(input));
        }
        input
    }

    fn oriented(&self, input: Input) -> Input {
        let mirror = |button| match button {
            Button::Left => Button::Right,
            Button::Right => Button::Left,
            other => other,
        };
        if self.is_mirrored {
            Input::holding(input.buttons().map(mirror)).with_stick(input.stick() * vec2(-1.0, 1.0))
        } else {
            input
        }
    }

    /// `elapsed` is the ticks since the tape was started.
    pub(super) fn input(
        &mut self,
        rehearsal: &Sandbox,
        drill: DummySettings,
        elapsed: usize,
    ) -> Input {
        let (me, (simulation, world), tally) = (
            rehearsal.fighter(DUMMY),
            rehearsal.simulation_and_world(),
            rehearsal.state.hit_stats[DUMMY],
        );
        let now_and_then =
            |button| Input::holding(world.tick().is_multiple_of(2).then_some(button));
        match (drill.behaviour, me.action()) {
            (DummyBehaviour::Cpu(level), _) => {
                self.cpu.take_if(|cpu| cpu.0 != level);
                self.cpu
                    .get_or_insert_with(|| (level, Cpu::new(simulation, DUMMY, level)))
                    .1
                    .input(simulation, world)
            }
            _ if tally.in_combo && me.launch() != Vec2::ZERO && drill.di != DiMode::None => {
                // The same hit is steered the same way after a rewind.
                let at_random = || {
                    fastrand::Rng::with_seed(
                        u64::from(tally.hits) << 32 | u64::from(me.percent().to_bits()),
                    )
                    .f32()
                        * 2.0
                        - 1.0
                };
                let (across, inward) = (
                    me.launch().normalize().perp(),
                    if has_player_to_left(rehearsal) { -1.0 } else { 1.0 },
                );
                let across = across * (across.x * inward + across.y * 0.01).signum();
                Input::default().with_stick(
                    across
                        * match drill.di {
                            DiMode::In => 1.0,
                            DiMode::Away => -1.0,
                            _ => at_random(),
                        },
                )
            }
            (_, Some("Knockdown" | "Hang")) => now_and_then(Button::Up),
            (DummyBehaviour::Shield, _) if me.on_ground() => Input::holding([Button::Shield]),
            (DummyBehaviour::Jump, Some("JumpSquat")) => Input::holding([Button::Jump]),
            (DummyBehaviour::Jump, _) if me.on_ground() || tally.in_combo => {
                now_and_then(Button::Jump)
            }
            (DummyBehaviour::Repeat, _) if !self.tape.is_empty() => {
                // One tick more than the tape lets go of what it ends on.
                let place = elapsed % (self.tape.len() + 1);
                self.is_mirrored =
                    if place == 0 { has_player_to_left(rehearsal) } else { self.is_mirrored };
                self.oriented(self.tape.get(place).copied().unwrap_or_default())
            }
            _ => Input::default(),
        }
    }
}
