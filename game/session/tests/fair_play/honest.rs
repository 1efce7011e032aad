//! The bundled fighters and the cookbook's recipes never touch a limit.

use std::path::Path;

use passframe_platform::DISK;
use passframe_runtime::Button::{self, Attack, Down, Jump, Left, Right, Shield, Special};
use passframe_runtime::{EventKind, Input, Kind, MatchConfig, Program};
use passframe_session::StandardTestHost;
use passframe_tests::{
    Arena, FourMashers, Scene, build, compile, four_player_match, library_fighter, link,
};

use crate::{limits_reported, standard};

fn recipes() -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../../../docs/cookbook.md").split("```");
    blocks.filter_map(|block| block.strip_prefix("moves"))
}

/// Returns the first fighter that one of a program's packages declares itself.
fn main_fighter(program: &Program, package: usize) -> Kind {
    let is_main =
        |&kind: &Kind| program.is_a(kind, library_fighter(program)) && !program.is_imported(kind);
    program.kinds(package).find(is_main).unwrap()
}

/// Plays random input, and panics at the first limit that acts.
fn assert_no_limit_acts(mut scene: Scene, seed: u64, ticks: u32) {
    let mut mashers = FourMashers::new(seed);
    for _ in 0..ticks {
        scene.events.clear();
        scene.step(&mashers.inputs());
        for event in &scene.events {
            if let EventKind::Limited { port, limit, .. } = event.kind {
                let name = scene.simulation.program().kind_name(event.source);
                let action = scene.action(port);
                panic!("seed {seed}, tick {}: {limit:?} of {name}, in {action}", event.tick);
            }
        }
    }
}

fn rounds() -> u64 {
    std::env::var("PASSFRAME_SEEDS").map_or(1, |count| count.parse().unwrap())
}

#[test]
fn bundled_fighters_touch_no_limit_on_any_stage() {
    let fighters: Vec<_> = passframe_movesets::fighters().collect();
    for (index, stage) in passframe_movesets::STAGES.iter().enumerate() {
        let group = [0, 1, 2, 3].map(|port| fighters[(index + port) % fighters.len()]);
        let simulation = four_player_match(group, stage);
        let mut config = simulation.config().clone();
        standard(&mut config.rules);
        for seed in 0..rounds() {
            assert_no_limit_acts(
                Scene::new(simulation.program().clone(), config.clone()),
                seed,
                20_000,
            );
        }
    }
}

#[test]
fn recipes_touch_no_limit_against_each_other() {
    let packages: Vec<_> = recipes().map(build).collect();
    for round in 0..rounds() {
        for first in (0..packages.len()).step_by(4) {
            // Each round mixes the recipes in another way.
            let indices =
                [0, 1, 2, 3].map(|port| (first + port * (1 + round as usize)) % packages.len());
            let program = link(indices.map(|index| &packages[index]));
            let fighters = [0, 1, 2, 3].map(|package| main_fighter(&program, package));
            let mut config =
                MatchConfig::new(passframe_stages::bundled("islet").unwrap(), fighters);
            standard(&mut config.rules);
            assert_no_limit_acts(Scene::new(program, config), round, 12_000);
        }
    }
}

#[test]
fn each_recipe_passes_its_own_tests_under_the_rules() {
    let host = StandardTestHost::new(DISK, Path::new(""));
    let mut test_count = 0;
    for recipe in recipes() {
        let mut source = String::new();
        for line in recipe.lines() {
            let is_test = line.trim_start().starts_with("test \"");
            source +=
                &format!("{line}{}\n", if is_test { " use_rules(fair_play: true)" } else { "" });
        }
        for test in compile(&source).tests() {
            assert_eq!(test.run_with_host(&host, "", false).failure, None);
            test_count += 1;
        }
    }
    assert!(test_count >= 10, "{test_count}");
}

#[test]
fn a_player_who_only_dodges_shields_or_jumps_touches_no_limit() {
    // Each habit is its inputs, with the ticks that each is held for.
    let habits: [&[(&[Button], u32)]; 5] = [
        &[(&[Shield], 1), (&[Shield, Down], 1)],
        &[(&[Shield], 1), (&[Shield, Left], 1), (&[Shield], 1), (&[Shield, Right], 1)],
        &[(&[Shield], 200), (&[Shield, Down], 2), (&[], 200)],
        &[(&[Jump], 20), (&[], 1)],
        &[(&[Jump], 12), (&[Shield], 2), (&[], 1)],
    ];
    for habit in habits {
        let mut scene = Arena::flat().rules(standard).duel(["Fighter"; 2], 900.0).start("");
        while scene.world.tick() < 3_600 {
            for &(buttons, ticks) in habit {
                scene.hold(ticks, [buttons]);
            }
        }
        assert_eq!(limits_reported(&scene), [].into(), "{habit:?}");
    }
}

#[test]
fn standard_armor_holds_against_a_stream_of_jabs() {
    let defences: [(&str, &[Button]); 3] =
        [("Stone", &[]), ("Fighter", &[Down]), ("Fighter", &[Down, Special])];
    let source = "entity Stone: Fighter { armor = 14 }
        entity Pest: Fighter { on tick { if let foe = nearest(Fighter, allies: false) { position.x = foe.position.x + 22 } } }";
    for (defender, buttons) in defences {
        let mut scene = Arena::flat().rules(standard).duel([defender, "Pest"], 22.0).start(source);
        while scene.hit_count() < 20 {
            scene.hold(1, [buttons, &[Attack]]).hold(20, [&buttons[..buttons.len().min(1)]]);
        }
        assert_eq!(limits_reported(&scene), [].into(), "{defender} {buttons:?}");
    }
}

#[test]
fn every_standard_status_plays_the_same_under_the_rules() {
    for status in ["Slow", "Burn", "Confusion", "Stun", "Sleep", "Bury", "Freeze"] {
        let source = format!(
            "entity Mage: Fighter {{ override subaction Jab1(frames: 20) {{ main {{
                at 3; hitbox(id: 0, offset: (20, 20), hitstun: 0, inflicts: {status}); wait 2; clear_hitboxes()
            }} }} }}
            entity Hurt: Fighter {{ percent = 250 }}"
        );
        let arena = || Arena::flat().duel(["Mage", "Hurt"], 30.0);
        let mut free = arena().rules(|rules| rules.stocks = 0).start(&source);
        let mut limited = arena().rules(standard).start(&source);
        for scene in [&mut free, &mut limited] {
            scene.tap(&[Attack]).hold(500, [&[], &[Right]]);
        }
        assert_eq!(limited.hit_count(), 1, "{status}");
        assert_eq!(limits_reported(&limited), [].into(), "{status}");
        assert_eq!(limited.world_hash(), free.world_hash(), "{status}");
    }
}

#[test]
fn an_absorber_and_a_reflector_can_stop_shots_all_day() {
    for defender in ["Sponge", "Mirror"] {
        let recipe =
            recipes().find(|recipe| recipe.contains(&format!("entity {defender}:"))).unwrap();
        let source = format!(
            "{recipe}
            entity Hurt: {defender} {{ percent = 200 }}
            entity Turret: Fighter {{
                intangible_ticks = 0
                on tick {{ if match_ticks % 40 == 30 {{ spawn(Projectile, offset: (20, 24)).lifetime = 25 }} }}
            }}"
        );
        let mut scene =
            Arena::flat().rules(standard).duel(["Hurt", "Turret"], 150.0).start(&source);
        scene.step(&[Input::holding([Down, Special])]);
        scene.hold(1_200, [&[Special]]);
        assert_eq!(scene.score(0).damage_taken, 0.0, "{defender}");
        assert_eq!(limits_reported(&scene), [].into(), "{defender}");
    }
}
