//! The interpreter against Lua coroutines: a thousand entities in one looping move of three lists.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use glam::vec2;
use passframe_runtime::{
    Button, EventKind, Input, MatchConfig, Simulation, SpawnPoint, Stage, World,
};
use passframe_tests::{build, kind, link};

use crate::{median, ratio};

const ENTITIES: u32 = 1000;
/// Ticks before the clock starts, in which LuaJIT compiles its traces.
const WARM_UP: u32 = 160;
const TICKS: u32 = 480;
const ROUNDS: usize = 15;

const PEERS: [(&str, &str); 2] = [("vm_vs_lua", "lua5.4"), ("vm_vs_luajit", "luajit")];

pub(crate) fn compare() -> Vec<(&'static str, f64)> {
    let answer = Ours::new().checksum();
    let peers: Vec<_> = PEERS
        .into_iter()
        .filter(|(_, lua)| {
            let Some(theirs) = run_lua(lua, "check") else {
                eprintln!("{lua} is not installed, so it is left out");
                return false;
            };
            assert_eq!(theirs, answer, "{lua} gives another answer");
            true
        })
        .collect();

    let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); peers.len()]);
    for _ in 0..ROUNDS {
        ours.push(Ours::new().seconds());
        for ((_, lua), samples) in peers.iter().zip(&mut theirs) {
            samples.extend(run_lua(lua, "time"));
        }
    }

    let report = |name: &str, samples: &[f64]| {
        let nanoseconds = median(samples) * 1e9 / f64::from(ENTITIES * TICKS);
        println!("{name:<10} {nanoseconds:>7.1} ns for one entity and tick");
    };
    report("passframe", &ours);
    peers.iter().zip(&theirs).for_each(|((_, lua), samples)| report(lua, samples));
    peers.iter().zip(&theirs).map(|(&(name, _), samples)| (name, ratio(samples, &ours))).collect()
}

/// Gives the script's checksum or its seconds, or nothing if that Lua is not installed.
fn run_lua(lua: &str, mode: &str) -> Option<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/swing.lua");
    let sizes = [ENTITIES, WARM_UP, TICKS].map(|size| size.to_string());
    let output = Command::new(lua).args([script, mode]).args(sizes).output().ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("the script prints a number"),
    )
}

struct Ours {
    simulation: Simulation,
    world: World,
    /// The keys repeat every seven ticks.
    inputs: Vec<Vec<Input>>,
}

impl Ours {
    fn new() -> Ours {
        let program = link([&build(include_str!("swing.moves"))]);
        let mut stage = Stage::flat();
        let place = |i: u32| SpawnPoint::new(vec2(3.0 * i as f32, (i % 50) as f32), i % 2 == 1);
        stage.spawn_points = (1..=ENTITIES).map(place).collect();
        let config = MatchConfig::new(stage, vec![kind(&program, 0, "Swinger"); ENTITIES as usize]);
        let simulation = Simulation::new(program, config).expect("the match can be played");
        let mut world = simulation.new_world();
        for i in 1..=ENTITIES as usize {
            assert!(simulation.start_with_subaction(&mut world, i - 1, "Swing", 1 + i as u16 % 16));
        }
        let key = |tick: u32, i: u32| {
            Input::holding((tick + i).is_multiple_of(7).then_some(Button::Attack))
        };
        let inputs = (0..7).map(|tick| (1..=ENTITIES).map(|i| key(tick, i)).collect()).collect();
        Ours { simulation, world, inputs }
    }

    fn tick(&mut self) -> &[passframe_runtime::Event] {
        let inputs = &self.inputs[(self.world.tick() as usize + 1) % 7];
        self.simulation.run_scripts(&mut self.world, inputs)
    }

    fn seconds(mut self) -> f64 {
        (0..WARM_UP).for_each(|_| _ = black_box(self.tick()));
        let start = Instant::now();
        (0..TICKS).for_each(|_| _ = black_box(self.tick()));
        start.elapsed().as_secs_f64()
    }

    /// Every event and open hitbox of every tick, weighted by the tick. All are whole numbers.
    fn checksum(mut self) -> f64 {
        let mut sum = 0.0;
        for tick in 1..=WARM_UP {
            let events = self.tick().iter().map(|event| match event.kind {
                EventKind::Particle { position, .. } => f64::from(position.x + 3.0 * position.y),
                EventKind::Sound { position, .. } => f64::from(7.0 * position.x + position.y),
                ref other => panic!("{other:?}"),
            });
            let events: f64 = events.sum();
            let hitboxes = self
                .simulation
                .entities(&self.world)
                .flat_map(|entity| entity.open_hitboxes().collect::<Vec<_>>());
            let hitboxes: f64 =
                hitboxes.map(|(at, damage)| f64::from(at.x + 5.0 * at.y + 11.0 * damage)).sum();
            sum += f64::from(tick) * (events + hitboxes);
        }
        sum
    }
}
