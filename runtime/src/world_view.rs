//! A read-only view of a match, for whatever shows it, plays its sounds or reports on it.

use crate::modes::Mode;
use crate::{EntityView, Event, EventKind, Handle, Simulation, Symbol, World};

/// A world just after a tick, together with the simulation that gives its numbers a meaning.
#[derive(Clone, Copy, Debug)]
pub struct WorldView<'a> {
    pub simulation: &'a Simulation,
    pub world: &'a World,
}

impl<'a> WorldView<'a> {
    pub fn mode(self) -> Mode {
        self.simulation.config().mode()
    }

    /// Lists every entity that is in play.
    pub fn entities(self) -> impl Iterator<Item = EntityView<'a>> {
        self.simulation.entities(self.world)
    }

    /// Finds an entity, unless it has left the match.
    pub fn find(self, handle: Handle) -> Option<EntityView<'a>> {
        self.entities().find(|entity| entity.handle() == handle)
    }

    /// Lists the players' fighters that are in play, in order of port.
    pub fn fighters(self) -> impl Iterator<Item = EntityView<'a>> {
        (0..self.player_count()).filter_map(move |port| self.simulation.fighter(self.world, port))
    }

    pub fn player_count(self) -> usize {
        self.simulation.config().players.len()
    }

    /// Returns the text of a string in a script, such as the name of a sound.
    pub fn name(self, symbol: Symbol) -> &'a str {
        self.simulation.program().name(symbol)
    }

    /// Returns the index of the unit whose sounds, particles and grades an event names: 0 for the
    /// library, and then one for each package (compiled moveset). A hit uses the attacker's unit.
    pub fn unit(self, event: &Event) -> usize {
        let kind = match event.kind {
            EventKind::Hit { attacker_kind, .. } => attacker_kind,
            _ => event.source,
        };
        self.simulation.program().unit_index(kind)
    }
}
