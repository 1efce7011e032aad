//! The players of a match who are on this machine, and their inputs.
//!
//! A CPU runs only on the machine of the member who added it, and its inputs travel like a person's.

use passframe_cpu::Cpu;
use passframe_runtime::{Input, WorldView};
use passframe_session::MatchSetup;

pub(super) struct LocalPlayers {
    players: Vec<LocalPlayer>,
    /// The tick for which the players' inputs were last read.
    input_tick: Option<u32>,
}

struct LocalPlayer {
    port: usize,
    cpu: Option<Cpu>,
    input: Input,
}

impl LocalPlayers {
    pub(super) fn new(
        ports: impl Iterator<Item = usize>,
        setup: &MatchSetup,
        view: WorldView,
    ) -> LocalPlayers {
        let new_player = |port: usize| LocalPlayer {
            port,
            cpu: setup.cpu_levels[port].map(|level| Cpu::new(view.simulation, port, level)),
            input: Input::default(),
        };
        LocalPlayers { players: ports.map(new_player).collect(), input_tick: None }
    }

    pub(super) fn has_port(&self, port: usize) -> bool {
        self.players.iter().any(|player| player.port == port)
    }

    /// Returns each player's port and input. The inputs are read once for each tick of the world, and
    /// `read_input` is called with each person's port.
    pub(super) fn inputs(
        &mut self,
        view: WorldView,
        mut read_input: impl FnMut(usize, WorldView) -> Input,
    ) -> impl Iterator<Item = (usize, Input)> {
        let tick = view.world.tick();
        if self.input_tick.replace(tick) != Some(tick) {
            for player in &mut self.players {
                player.input = match &mut player.cpu {
                    Some(cpu) => cpu.input(view.simulation, view.world),
                    None => read_input(player.port, view),
                };
            }
        }
        self.players.iter().map(|player| (player.port, player.input))
    }
}
