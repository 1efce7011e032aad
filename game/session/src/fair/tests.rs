//! Tests of the limits that fair play clamps values to in a match, of the bundled fighters under
//! the standard rules, and of mistakes in rules files.

use std::sync::Arc;

use glam::Vec2;
use passframe_compiler::{Moveset, compile};
use passframe_runtime::fair::Clamps;
use passframe_runtime::{Button, EventKind, Input, Rules};

use super::{FairPlayRules, check_fighter};
use crate::load::{LIBRARY, LoadedMoveset};
use crate::{Fighter, MatchSession, MatchSetup, PlayerSetup, StageEntry};

const SEED: u64 = 3;
/// The ports, or player indices, of the two fighters in a duel.
const ATTACKER: usize = 0;
const VICTIM: usize = 1;

/// A rig (a skeleton) whose only hurtbox is tiny, and far above a jab.
const SPECK_RIG: &str = "rig Speck { bone body(at: (0, 90)) { hurtbox(radius: 1) } }";

/// Compiles a fighter whose declaration has these members.
fn fighter_with(members: &str) -> Fighter {
    let mut moveset = Moveset::new();
    moveset.add("a.moves", format!("{SPECK_RIG}\nentity A: Fighter {{\n{members}\n}}"));
    let compilation = compile(&moveset, &LIBRARY);
    let has_color = false;
    let report = compilation.report("", has_color);
    let package = Arc::new(compilation.into_package().expect(&report));
    Fighter::list_main(LoadedMoveset::from_package("a", package)).unwrap().remove(0)
}

/// Returns the members for a jab with these hitbox arguments. They can use `much`, a variable of 900.
fn jab(arguments: &str) -> String {
    format!(
        "var much = 900.0\noverride subaction Jab1(frames: 30) {{ main {{ at 3; hitbox(id: 0, {arguments}) }} }}"
    )
}

/// Starts an endless match in which the first two fighters stand side by side.
fn start_match(fighters: &[Fighter], clamps: Option<Clamps>) -> MatchSession {
    let mut rules = Rules::default();
    rules.stocks = 0;
    rules.fair_play = clamps;
    let mut stage_entry = StageEntry::bundled("islet").unwrap();
    let spawn_points = &mut stage_entry.stage.spawn_points;
    spawn_points[1].position = spawn_points[0].position + Vec2::X * 30.0;
    let players = PlayerSetup::free_for_all(fighters, |_| None);
    MatchSession::new(MatchSetup::new(&players, &stage_entry, rules, SEED).unwrap())
}

/// A match of 40 ticks, in the middle of which the attacker has pressed attack once.
struct Duel {
    session: MatchSession,
    /// The damage and the rounded knockback of the first hit.
    first_hit: Option<(f32, f32)>,
}

impl Duel {
    fn play(fighters: &[Fighter], clamps: Option<Clamps>) -> Duel {
        let mut session = start_match(fighters, clamps);
        let mut hits = Vec::new();
        for tick in 0..40 {
            session.step(|port| {
                let attacks = port == ATTACKER && tick == 20;
                if attacks { Input::holding([Button::Attack]) } else { Input::default() }
            });
            for event in &session.events {
                if let EventKind::Hit { damage, knockback, .. } = event.kind {
                    hits.push((damage, knockback.round()));
                }
            }
        }
        Duel { session, first_hit: hits.first().copied() }
    }

    fn attacker_velocity(&self) -> Vec2 {
        let view = self.session.view();
        view.simulation.fighter(view.world, ATTACKER).unwrap().velocity()
    }

    fn victim_falls_and_percent(&self) -> (u32, f32) {
        let view = self.session.view();
        let falls = view.simulation.score(view.world, VICTIM).falls;
        (falls, view.simulation.fighter(view.world, VICTIM).unwrap().percent())
    }
}

/// The same duel with no fair play rules, and under the standard ones.
struct Comparison {
    unclamped: Duel,
    clamped: Duel,
}

fn compare(attacker_members: &str, victim_members: &str) -> Comparison {
    let fighters = [fighter_with(attacker_members), fighter_with(victim_members)];
    Comparison {
        unclamped: Duel::play(&fighters, None),
        clamped: Duel::play(&fighters, Some(FairPlayRules::standard().clamps())),
    }
}

#[test]
fn computed_values_are_clamped_while_running() {
    // The clamped figures in this test are the limits in `standard.rules.toml`.
    let strong_hit = compare(&jab("radius: 40, damage: much, base: much"), "");
    assert_eq!(strong_hit.unclamped.first_hit, Some((900.0, 2500.0)));
    assert_eq!(strong_hit.clamped.first_hit, Some((40.0, 150.0)));

    let large_hitbox = compare(&jab("offset: (200, 0), radius: much"), "");
    assert!(large_hitbox.unclamped.first_hit.is_some());
    assert!(large_hitbox.clamped.first_hit.is_none());

    let tiny_victim = compare(&jab("offset: (30, 20)"), "rig = Speck");
    assert!(tiny_victim.unclamped.first_hit.is_none());
    assert!(tiny_victim.clamped.first_hit.is_some());

    let attacker = jab("radius: 40, damage: 20");
    let overweight = compare(&attacker, "on tick { weight = 9000 }");
    let heaviest_allowed = compare(&attacker, "on tick { weight = 160 }");
    assert_eq!(overweight.clamped.first_hit, heaviest_allowed.unclamped.first_hit);
    assert_ne!(overweight.unclamped.first_hit, heaviest_allowed.unclamped.first_hit);

    let rise = "on tick { if pressed(attack) { position.y += 200 } }";
    let fast_drift = compare(&format!("{rise}\noverride fn drift() {{ velocity.x = -19 }}"), "");
    assert_eq!(fast_drift.unclamped.attacker_velocity().x, -19.0);
    assert_eq!(fast_drift.clamped.attacker_velocity().x, -14.0);
}

#[test]
fn a_script_can_poison_a_rival_but_not_move_them_or_kill_them_outright() {
    let attacker = jab("radius: 40, damage: 0")
        + "\non hit(victim) { victim.percent = 999; victim.position = (0, 9000) }";
    let Comparison { unclamped, clamped } = compare(&attacker, "");
    assert_eq!(unclamped.victim_falls_and_percent(), (1, 0.0));
    assert_eq!(clamped.victim_falls_and_percent(), (0, 40.0));
}

/// Holds each button with a chance of one in five.
fn random_input(random: &mut fastrand::Rng) -> Input {
    Input::holding(Button::ALL.iter().copied().filter(|_| random.u8(..5) == 0))
}

#[test]
fn the_bundled_fighters_pass_the_standard_rules_and_play_the_same_under_them() {
    const TICKS_PER_INPUT: u32 = 8;
    let rules = FairPlayRules::standard();
    let fighters: Vec<_> =
        passframe_movesets::fighters().map(|name| Fighter::bundled(name).unwrap()).collect();
    for fighter in &fighters {
        let report = check_fighter(fighter, &rules).unwrap();
        assert_eq!(report.violations, [], "{}", fighter.title);
        assert!((90.0..115.0).contains(&report.total_cost()), "{}", report.total_cost());
    }

    // A match has at most four players.
    for group in fighters.windows(4) {
        let mut unclamped = start_match(group, None);
        let mut clamped = start_match(group, Some(rules.clamps()));
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..1500 {
            let inputs: [Input; 4] = std::array::from_fn(|_| random_input(&mut random));
            for _ in 0..TICKS_PER_INPUT {
                unclamped.step_with_inputs(&inputs);
                clamped.step_with_inputs(&inputs);
            }
            let tick = TICKS_PER_INPUT * round;
            assert_eq!(unclamped.replay.hash, clamped.replay.hash, "by tick {tick}");
        }
    }
}

#[test]
fn a_mistake_in_a_rules_file_is_named() {
    let files = [
        "[damage]\nmost = 3",
        "\n[damge]",
        "damage = 30",
        "speed.max = -1",
        "speed.max = nan",
        "[weight]\nmin = 9\nmax = 8",
        "budget = 100",
        "",
        "version = 2\nnew = 1",
        "[speed]\nmax = 4,5",
    ];
    let errors = files.map(|text| FairPlayRules::parse(text).unwrap_err());
    insta::assert_snapshot!(errors.join("\n"));
}
