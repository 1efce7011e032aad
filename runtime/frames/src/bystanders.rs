//! Telling the entities that a move has spawned from those that are no part of it.

use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Handle, Input, Kind};

use crate::harness::{ATTACKER, MoveStart, protect_dummy};

/// The entities that were there before a move, and those that would have been spawned without it, such
/// as a turret's shots. To find the latter, the same frames are played with no press, as a control.
pub(crate) struct Bystanders {
    handles: Vec<Handle>,
    /// The latest entity of each slot, as of the last frame.
    occupants: Vec<(Kind, Handle)>,
    control: SandboxState,
    /// The frames that the control has played. It catches up only when something is spawned.
    control_frames: u32,
}

impl Bystanders {
    /// Starts with every entity but the attacker. The sandbox must be in the state before the move.
    pub(crate) fn new(sandbox: &Sandbox) -> Bystanders {
        let attacker = sandbox.fighter(ATTACKER).handle();
        let entities = sandbox.entities().map(|entity| entity.handle());
        Bystanders {
            handles: entities.filter(|&handle| handle != attacker).collect(),
            occupants: sandbox.slot_occupants().collect(),
            control: sandbox.state.clone(),
            control_frames: 0,
        }
    }

    pub(crate) fn handles(&self) -> &[Handle] {
        &self.handles
    }

    /// Adds each entity that was spawned on the frame just played, if the control spawns its kind then too.
    pub(crate) fn update(&mut self, sandbox: &mut Sandbox, start: &MoveStart, frame: u32) {
        let mut spawned = new_occupants(sandbox, &self.occupants);
        self.occupants = sandbox.slot_occupants().collect();
        if spawned.is_empty() {
            return;
        }
        for (kind, _) in self.play_control(sandbox, start, frame) {
            if let Some(index) = spawned.iter().rposition(|&(other, _)| other == kind) {
                let (_, handle) = spawned.remove(index);
                self.handles.push(handle);
            }
        }
    }

    /// Plays the control up to a frame, and returns what it spawns on that frame.
    fn play_control(
        &mut self,
        sandbox: &mut Sandbox,
        start: &MoveStart,
        frame: u32,
    ) -> Vec<(Kind, Handle)> {
        std::mem::swap(&mut sandbox.state, &mut self.control);
        let mut occupants = Vec::new();
        while self.control_frames < frame {
            occupants = sandbox.slot_occupants().collect();
            protect_dummy(sandbox);
            sandbox.step(&[Input::default(), start.dummy_input]);
            self.control_frames += 1;
        }
        let spawned = new_occupants(sandbox, &occupants);
        std::mem::swap(&mut sandbox.state, &mut self.control);
        spawned
    }
}

/// Lists the entities that have been spawned since the slots had some earlier occupants.
fn new_occupants(sandbox: &Sandbox, earlier: &[(Kind, Handle)]) -> Vec<(Kind, Handle)> {
    let is_new = |handle| earlier.iter().all(|&(_, other)| other != handle);
    sandbox.slot_occupants().filter(|&(_, handle)| is_new(handle)).collect()
}
