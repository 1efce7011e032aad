//! Checks the prices of the work budget. For each kind of work, four players spend their whole
//! budgets on it, and the benchmark times the longest rollback.
//!
//! `cargo bench --bench budget -- [WORD]` runs the rows whose names have that word in them.

use std::time::{Duration, Instant};

use passframe_runtime::limits::WORK_PER_PLAYER;
use passframe_runtime::{EventKind, MatchConfig, Simulation, TICKS_PER_SECOND};
use passframe_tests::{FourMashers, build, find_kind, four_player_match, link};

/// A frame that rolls back 12 ticks plays those, the new one, and one tick of the confirmed world.
const TICKS_IN_WORST_FRAME: u32 = 14;
const WARM_UP_TICKS: u32 = 80;
const ROUNDS: usize = 15;
/// The stage with the most terrain, which makes rays and casts slowest.
const STAGE: &str = "quarry";

const DECLARATIONS: &str = "
command circle = down, down + forward, forward, up + forward, up, up + back, back, attack
entity Mote { collides = false }
entity Spark { on tick { despawn() } }
entity Boulder { size = (100, 100); on tick { position = (0, -60); velocity = (256, -256) } }
entity Thorn {
    rig = Orb
    start = Sit
    action Sit { enter { play Sit } }
    subaction Sit(frames: 1) { main { for i in 0..6 { hitbox(id: i, radius: 300, damage: 0, hitstun: 0, hitlag: 0) }; hold while true } }
}
entity Burr: Thorn {
    subaction Sit(frames: 1) { main { hitbox(id: 0, radius: 300, damage: 0, hitstun: 0, hitlag: 0, rehit: 1); hold while true } }
}";

/// Each row's name, and a statement that a fighter repeats until its budget is spent.
const STATEMENTS: [(&str, &str); 22] = [
    ("sums", "x = x * 0.5 + i"),
    ("division", "x = (x + 3) / 7 % 5"),
    ("calls", "x = half(x)"),
    ("array items", "table[i % 256] = table[(i + 1) % 256]"),
    ("array copies", "copy = table"),
    ("reading a foe", "x = foe.percent"),
    ("writing to a foe", "foe.max_tilt = 20"),
    ("min", "x = min(x, i)"),
    ("sin", "x = sin(x + i * 1000)"),
    ("angle_of", "x = angle_of((x, i))"),
    ("random", "x = random(0.0, 1.0)"),
    ("take", "take(attack)"),
    ("command", "if pressed(motion) { x = 1 }"),
    ("hitbox", "hitbox(id: i % 16, offset: (x, 900), damage: x)"),
    ("intangible_bone", "intangible_bone(thigh_l, on: false)"),
    ("particle", "particle(\"spark\")"),
    ("log", "log(x)"),
    ("nearest", "foe = nearest(Fighter)"),
    ("all", "for other in all(Mote) { x = 1 }"),
    ("ray", "x = ray((-500, 60), along: (1000, -90))"),
    ("free_place", "x = free_place((900, -80), through_walls: false).x"),
    ("spawn", "spawn(Spark, offset: (200, -40))"),
];

/// Each row's name, and what a fighter spawns on every tick.
const CROWDS: [(&str, &str); 4] = [
    ("spawned fighters", "Fighter"),
    ("a pile of hitboxes", "Thorn"),
    ("a pile of rehits", "Burr"),
    ("bodies in walls", "Boulder"),
];

fn main() {
    let filter = std::env::args().skip(1).find(|argument| argument != "--bench");
    let is_wanted = |name: &str| filter.as_ref().is_none_or(|word| name.contains(word));
    println!(
        "{:20} {:>10} {:>15} {:>17}",
        "work", "per player", "ns for each unit", "share of a frame"
    );
    for (name, statement) in STATEMENTS {
        if is_wanted(name) {
            run_row(name, &format!("while i < 1000000 {{ {statement}; i += 1 }}"));
        }
    }
    for (name, kind) in CROWDS {
        if is_wanted(name) {
            run_row(name, &format!("for n in 0..4 {{ spawn({kind}) }}"));
        }
    }
    print_bundled_work();
}

/// Plays four fighters whose `tick` hook ends with some code, and prints the time of a rollback.
fn run_row(name: &str, code: &str) {
    // The loop runs in a spawned entity, whose fault leaves the fighter playing.
    let is_crowd = !code.starts_with("while");
    let (fighter_code, worker_code) = if is_crowd { (code, "") } else { ("spawn(Worker)", code) };
    let motes = if is_crowd { "" } else { "if match_ticks < 42 { spawn(Mote) }" };
    let source = format!(
        "{DECLARATIONS}
        fn half(x: float) -> float {{ return x / 2 }}
        entity Heavy: Fighter {{
            max_spawns = 64
            on tick {{ {motes}; {fighter_code} }}
        }}
        entity Worker {{
            rig = Humanoid
            var x = 0.0
            var i = 0
            var table = [0.0; 256]
            var copy = [0.0; 256]
            var foe: Fighter = none
            var motion: button = circle
            on tick {{ foe = nearest(Fighter, allies: false) as Fighter; {worker_code} }}
        }}"
    );
    let program = link([&build(&source)]);
    let fighters = [find_kind(&program, "Heavy"); 4];
    let stage = passframe_stages::bundled(STAGE).expect("the stage is bundled");
    let mut config = MatchConfig::new(stage, fighters);
    config.rules.stocks = 0;
    let mut simulation = Simulation::new(program, config).expect("the match can be played");
    let mut world = simulation.new_world();
    let mut ran_out = false;
    for _ in 0..WARM_UP_TICKS {
        for event in simulation.step(&mut world, &[]) {
            ran_out |= matches!(&event.kind, EventKind::Fault(fault) if fault.is_out_of_work());
        }
    }
    assert!(ran_out, "{name} does not use up the budget");

    let work_before = simulation.work_done();
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..TICKS_IN_WORST_FRAME {
            simulation.step(&mut world, &[]);
        }
        times.push(start.elapsed());
    }
    times.sort();
    let time = times[ROUNDS / 2];
    let frame_work = (simulation.work_done() - work_before) as f64 / ROUNDS as f64;
    let per_player = frame_work / f64::from(4 * TICKS_IN_WORST_FRAME);
    let nanoseconds = time.as_nanos() as f64 / frame_work;
    let share = time.div_duration_f64(Duration::from_secs(1) / TICKS_PER_SECOND);
    println!("{name:20} {per_player:10.0} {nanoseconds:15.2} {:16.0}%", 100.0 * share);
}

/// Prints the most work that any bundled fighter does on one tick of random play.
fn print_bundled_work() {
    let mut most_work = 0;
    let names: Vec<_> = passframe_movesets::fighters().collect();
    for group in names.array_windows::<4>() {
        let mut simulation = four_player_match(*group, STAGE);
        for seed in 0..20 {
            let mut world = simulation.new_world();
            let mut mashers = FourMashers::new(seed);
            while world.outcome().is_none() {
                simulation.step(&mut world, &mashers.inputs());
                most_work = (0..4).map(|port| simulation.last_work(port)).fold(most_work, u32::max);
            }
        }
    }
    println!("\nA bundled fighter's busiest tick is {most_work} of a budget of {WORK_PER_PLAYER}.");
}
