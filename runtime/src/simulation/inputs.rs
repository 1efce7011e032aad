//! Giving each tick's inputs to the controllers that scripts read.

use super::Tick;
use crate::Input;
use crate::builtins::fields::{FACING, INPUT_DELAY, REVERSES_INPUT};
use crate::bytecode::Word;
use crate::input::{Controller, InputLog, WaitingPresses};
use crate::world::Entity;

/// Gives each player's input to their controller, and to what they have spawned. `inputs` are in
/// order of port, and are ignored during the countdown.
pub(super) fn receive(tick: &mut Tick, inputs: &[Input]) {
    let Tick { setup, world, .. } = tick;
    let inputs = if world.tick <= setup.config.rules.countdown { &[] } else { inputs };
    for (player, state) in setup.players().iter().zip(&mut world.participants) {
        state.input_log.record(world.tick, inputs.get(player.port).copied().unwrap_or_default());
        let feed = Feed { log: &state.input_log, tick: world.tick };
        let memory_of = |slot| &world.memory[setup.memory_range(slot)];
        let fighter = &world.entities[player.fighter_slot];
        let new_presses =
            feed.update(&mut state.controller, fighter, memory_of(player.fighter_slot));
        if new_presses.is_empty() && world.delayed_controllers.is_empty() {
            continue;
        }
        for slot in player.spawn_slots.clone() {
            let spawned = &mut world.entities[slot];
            match spawned.own_controller {
                Some(index) => {
                    let controller = &mut world.delayed_controllers[usize::from(index)];
                    feed.update(controller, spawned, memory_of(slot));
                }
                None => spawned.waiting_presses.add(new_presses),
            }
        }
    }
}

/// One player's inputs, up to this tick's.
struct Feed<'a> {
    log: &'a InputLog,
    tick: u32,
}

impl Feed<'_> {
    /// Gives a controller the input that its entity sees on this tick, and returns the new presses.
    fn update(
        &self,
        controller: &mut Controller,
        entity: &Entity,
        memory: &[Word],
    ) -> WaitingPresses {
        if !entity.is_paused() {
            controller.age(entity.timeline.between_frames);
        }
        let input = self.log.delayed(self.tick, INPUT_DELAY.get(memory));
        let input = if REVERSES_INPUT.get(memory) { input.mirrored() } else { input };
        controller.receive(input, FACING.get(memory) < 0.0)
    }
}
