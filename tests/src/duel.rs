//! Whole matches between CPU players, and the simple players that they must beat.

use std::sync::Arc;

use passframe_compiler::Moveset;
use passframe_cpu::Cpu;
use passframe_runtime::*;

use crate::{LIBRARY, Masher, build_with, bundled, link};

#[derive(Clone, Copy, Debug)]
pub enum Contender {
    Level(u8),
    Random,
    /// It goes up to its rival and presses these again and again. Off the stage it recovers as a
    /// level 9 would, so that it loses only by its one move.
    Repeats(&'static [Button]),
}

pub struct Duel {
    /// The index of a contender.
    pub winner: Option<usize>,
    pub scores: [Score; 2],
    pub ticks: u32,
    pub faults: usize,
}

/// The bundled fighters, and then the one that `passframe new` makes.
pub fn roster() -> impl Iterator<Item = (Arc<Program>, Kind)> {
    let mut rookie = Moveset::new();
    // Not `include_str!`: `cargo package` builds this crate with no other beside it.
    for file in ["fighter.moves", "art.rig"] {
        let path = format!("{}/../game/template/{file}", env!("CARGO_MANIFEST_DIR"));
        rookie.add(file, std::fs::read(path).unwrap());
    }
    passframe_movesets::fighters().map(bundled).chain([rookie]).map(|moveset| {
        let program = link([&build_with(&moveset, &LIBRARY)]);
        let fighter = program
            .kinds(0)
            .find(|&kind| program.is_a(kind, program.library_kind("Fighter").unwrap()));
        (program, fighter.unwrap())
    })
}

impl Duel {
    /// The seed also picks the stage, and who starts where. After eight minutes it is a draw.
    pub fn play(
        program: &Arc<Program>,
        fighter: Kind,
        contenders: [Contender; 2],
        stocks: u8,
        seed: u64,
    ) -> Duel {
        let stages: Vec<_> = passframe_stages::names().collect();
        let stage = passframe_stages::bundled(stages[seed as usize / 2 % stages.len()]).unwrap();
        let mut config = MatchConfig::new(stage, [fighter; 2]);
        (config.seed, config.rules.stocks) = (seed, stocks);
        config.players.rotate_left(seed as usize % 2);
        let mut simulation = Simulation::new(program.clone(), config).unwrap();
        let (mut world, mut masher, mut faults) = (simulation.new_world(), Masher::new(seed), 0);
        let mut cpus = [0, 1].map(|port| {
            Cpu::new(
                &simulation,
                port,
                if let Contender::Level(level) = contenders[port] { level } else { 9 },
            )
        });

        while world.outcome().is_none() && world.tick() < 8 * 60 * TICKS_PER_SECOND {
            let inputs = [0, 1].map(|port| match contenders[port] {
                Contender::Level(_) => cpus[port].input(&simulation, &world),
                Contender::Random => masher.input(),
                Contender::Repeats(buttons) => repeat(&simulation, &world, port, buttons)
                    .unwrap_or_else(|| cpus[port].input(&simulation, &world)),
            });
            faults += simulation
                .step(&mut world, &inputs)
                .iter()
                .filter(|event| matches!(event.kind, EventKind::Fault(_)))
                .count();
        }
        let winner =
            if let Some(Outcome::Winner(port)) = world.outcome() { Some(port) } else { None };
        Duel {
            winner,
            scores: [0, 1].map(|port| simulation.score(&world, port)),
            ticks: world.tick(),
            faults,
        }
    }
}

/// Gives nothing when it needs help to get back.
fn repeat(
    simulation: &Simulation,
    world: &World,
    port: usize,
    buttons: &[Button],
) -> Option<Input> {
    let [me, rival] = [port, 1 - port].map(|port| simulation.fighter(world, port));
    let (me, apart) = (me?, rival?.position() - me?.position());
    if me.position().x.abs() > 190.0 && !me.on_ground()
        || matches!(me.action(), Some("Holding" | "Hang" | "Knockdown"))
    {
        return None;
    }
    let ahead = if apart.x < 0.0 { Button::Left } else { Button::Right };
    let is_far = apart.x.abs() > if buttons == [Button::Special] { 220.0 } else { 48.0 };
    let can_step = (me.position().x + apart.x.signum() * 20.0).abs() < 180.0;
    Some(match () {
        () if is_far && can_step || me.on_ground() && me.facing() * apart.x < 0.0 => {
            Input::holding([ahead])
        }
        () if world.tick().is_multiple_of(2) => Input::default(),
        () => Input::holding(
            buttons.iter().map(|&button| if button == Button::Right { ahead } else { button }),
        ),
    })
}
