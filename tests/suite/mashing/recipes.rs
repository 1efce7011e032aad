//! The invariants of random play, for every recipe in the cookbook, and CPU players with each recipe.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use passframe_cpu::Cpu;
use passframe_runtime::{Kind, MatchConfig, Program, TICKS_PER_SECOND};
use passframe_tests::{FourMashers, Scene, build, link};

use super::{check_invariants, check_rollback, check_swapped_ports, gauntlet};
use crate::support::{NOTHING, recipes, seed_count};

/// A fighter who stows and unstows whatever is near, even a partner, and whose shots hit everyone.
const MAGPIE: &str = "entity Magpie: Fighter {
    var kept: entity = none
    on tick {
        for shot in all(Projectile, within: 60) { if kept == none && stow(shot) { kept = shot } }
        for loose in all(Item, within: 60) { if kept == none && stow(loose) { kept = loose } }
        for partner in all(Fighter, within: 20) { if kept == none && stow(partner) { kept = partner } }
        if pressed(jump) { unstow(kept, offset: (70, 30)); kept = none }
    }
    on outgoing { scale_hit(knockback: 1.2) }
    override subaction NeutralSpecial(frames: 20) { main { spawn(Cracker, offset: (90, 20)) } }
}
entity Cracker: Projectile {
    velocity = (-2, 0)
    override subaction Fly(frames: 1, looping: true) { main { hitbox(id: 0, hits_allies: true) } }
}";

fn sources() -> impl Iterator<Item = &'static str> {
    recipes().chain([MAGPIE])
}

/// Four fighters for one match.
struct Lineup {
    program: Arc<Program>,
    fighters: [Kind; 4],
}

/// Every recipe's fighter, in fours. Those that affect others the most also meet themselves, since two
/// players who do the same thing on one tick are what would show a gain from port order.
static LINEUPS: LazyLock<Vec<Lineup>> = LazyLock::new(|| {
    // Random play seldom fills a meter or enters a motion in time, so here both are made easy.
    let packages: Vec<_> = sources()
        .map(|recipe| recipe.replace("power == 1 && ", ""))
        .map(|recipe| recipe.replace("quarter_circle =", "quarter_circle(window: 200) ="))
        .map(|recipe| build(&recipe))
        .collect();
    let program = link(&packages);
    let mut fighters = Vec::new();
    for (index, recipe) in sources().enumerate() {
        // A recipe's first entity is its fighter.
        let declaration = recipe.lines().find_map(|line| line.strip_prefix("entity ")).unwrap();
        let name = declaration.split(':').next().unwrap();
        fighters.push(passframe_tests::find_kind_in(&program, index, name));
    }
    let named = |name| *fighters.iter().find(|&&kind| program.kind_name(kind) == name).unwrap();
    let mut groups = vec![
        ["Bowler", "Bowler", "Mason", "Mason"].map(named),
        ["Singer", "Singer", "Twin", "Bellows"].map(named),
        ["Champion", "Champion", "Shifter", "Viper"].map(named),
        ["Magpie", "Magpie", "Twin", "Bowler"].map(named),
    ];
    for first in (0..fighters.len()).step_by(4) {
        groups.push([0, 1, 2, 3].map(|offset| fighters[(first + offset) % fighters.len()]));
    }
    groups.into_iter().map(|fighters| Lineup { program: program.clone(), fighters }).collect()
});

impl Lineup {
    fn scene(&self, stage_name: &str, edit: impl FnOnce(&mut MatchConfig)) -> Scene {
        let stage = passframe_stages::bundled(stage_name).unwrap_or_else(gauntlet);
        let mut config = MatchConfig::new(stage, self.fighters);
        config.rules.stocks = u8::MAX;
        edit(&mut config);
        Scene::new(self.program.clone(), config)
    }

    fn names(&self) -> String {
        self.fighters.map(|kind| self.program.kind_name(kind)).join(", ")
    }
}

#[test]
fn nobody_faults_enters_a_wall_or_is_unable_to_act() {
    for lineup in &*LINEUPS {
        for seed in 0..seed_count(1) {
            let scene = lineup.scene("gauntlet", |config| config.seed = seed);
            check_invariants(scene, &lineup.names(), seed, 10_000);
        }
    }
}

#[test]
fn a_restored_world_runs_on_to_the_same_hashes_and_events() {
    for lineup in &*LINEUPS {
        check_rollback(|| lineup.scene("quarry", |_| {}), 300);
    }
}

#[test]
fn swapping_port_numbers_gives_the_same_match() {
    for lineup in &*LINEUPS {
        let original = lineup.scene("islet", |_| {});
        let reversed = lineup.scene("islet", |config| config.players.reverse());
        check_swapped_ports(original, reversed, &lineup.names());
    }
}

#[test]
fn random_play_reaches_the_new_mechanics_and_no_tick_allocates() {
    let mut seen = BTreeSet::new();
    for lineup in &*LINEUPS {
        let Scene { mut simulation, mut world, .. } = lineup.scene("islet", |_| {});
        let mut mashers = FourMashers::new(3);
        for tick in 0..6000 {
            let inputs = mashers.inputs();
            let allocations =
                allocation_counter::measure(|| _ = simulation.step(&mut world, &inputs));
            assert_eq!(allocations.count_total, 0, "{}, tick {tick}", lineup.names());
            for entity in simulation.entities(&world) {
                seen.insert(lineup.program.kind_name(entity.kind()).to_owned());
                seen.extend(entity.subaction().map(str::to_owned));
            }
        }
    }
    for name in ["Asleep", "Wall", "ItemThrow", "Giant", "Echo", "Super", "Wave", "Venom", "Taunt"]
    {
        assert!(seen.contains(name), "{name}");
    }
}

#[test]
fn cpu_players_keep_fighting_and_cause_no_fault() {
    const PERIOD_TICKS: u32 = 20 * TICKS_PER_SECOND;
    for lineup in &*LINEUPS {
        let mut scene = lineup.scene("islet", |_| {});
        let mut cpus = [0, 1, 2, 3].map(|port| Cpu::new(&scene.simulation, port, 5));
        for _ in 0..2 {
            let damage_before = [0, 1, 2, 3].map(|port| scene.score(port).damage_dealt);
            for _ in 0..PERIOD_TICKS {
                let inputs = cpus.each_mut().map(|cpu| cpu.input(&scene.simulation, &scene.world));
                scene.step(&inputs);
            }
            for (port, before) in damage_before.into_iter().enumerate() {
                assert!(scene.score(port).damage_dealt > before, "{}: port {port}", lineup.names());
            }
        }
        assert_eq!(scene.faults(), NOTHING, "{}", lineup.names());
    }
}
