use passframe_runtime::{Button, EventKind, Input, Rules};

use super::*;
use crate::load::{LIBRARY, LoadedMoveset};
use crate::{MatchSession, MatchSetup, PlayerSetup, StageEntry};

fn fighter(source: &str) -> Fighter {
    let mut moveset = passframe_compiler::Moveset::new();
    let compilation = passframe_compiler::compile(moveset.add("a.moves", source), &LIBRARY);
    let report = compilation.report("", false);
    let package = Arc::new(compilation.into_package().expect(&report));
    Fighter::list_main(LoadedMoveset { name: "a".into(), package, warnings: 0, path: None })
        .unwrap()
        .remove(0)
}

fn bout(fighters: &[Fighter], is_fair: bool) -> MatchSession {
    let (mut rules, mut arena) = (Rules::default(), StageEntry::bundled("islet").unwrap());
    (rules.stocks, rules.fair_play) = (0, is_fair.then(|| FairPlayRules::standard().clamps()));
    arena.stage.spawn_points[1].position = arena.stage.spawn_points[0].position + Vec2::X * 30.0;
    MatchSession::new(
        MatchSetup::new(&PlayerSetup::free_for_all(fighters, |_| None), &arena, rules, 3).unwrap(),
    )
}

/// What is measured after 40 ticks in which two entities stand side by side, without and with the rules.
fn both_ways<T>(members: [&str; 2], measure: impl Fn(&MatchSession, &[EventKind]) -> T) -> [T; 2] {
    let rig = "rig Speck { bone body(at: (0, 90)) { hurtbox(radius: 1) } }";
    let fighters =
        members.map(|members| fighter(&format!("{rig}\nentity A: Fighter {{\n{members}\n}}")));
    [false, true].map(|is_fair| {
        let (mut bout, mut events) = (bout(&fighters, is_fair), Vec::new());
        for tick in 0..40 {
            bout.step(|port| Input::holding((port == 0 && tick == 20).then_some(Button::Attack)));
            events.extend(bout.events.iter().map(|event| event.kind.clone()));
        }
        measure(&bout, &events)
    })
}

fn jab(arguments: &str) -> String {
    format!(
        "var much = 900.0\noverride subaction Jab1(frames: 30) {{ main {{ at 3; hitbox(id: 0, {arguments}) }} }}"
    )
}

fn hit(_: &MatchSession, events: &[EventKind]) -> Option<(f32, f32)> {
    events.iter().find_map(|event| match *event {
        EventKind::Hit { damage, knockback, .. } => Some((damage, knockback.round())),
        _ => None,
    })
}

#[test]
fn computed_values_are_clamped_while_running() {
    let [free, held] = both_ways([&jab("radius: 40, damage: much, base: much"), ""], hit);
    assert_eq!((free, held), (Some((900.0, 2500.0)), Some((40.0, 150.0))));
    let [free, held] = both_ways([&jab("offset: (200, 0), radius: much"), ""], hit);
    assert!(free.is_some() && held.is_none());
    let [free, held] = both_ways([&jab("offset: (30, 20)"), "rig = Speck"], hit);
    assert!(free.is_none() && held.is_some());

    let knockback = |weight| {
        both_ways(
            [&jab("radius: 40, damage: 20"), &format!("on tick {{ weight = {weight} }}")],
            hit,
        )
    };
    assert!(knockback(9000)[1] == knockback(160)[0] && knockback(9000)[0] != knockback(160)[0]);
    let height = "on tick { if pressed(attack) { position.y += 200 } }";
    let dart = format!("{height}\noverride fn drift() {{ velocity.x = -19 }}");
    let speed = |bout: &MatchSession, _: &[_]| {
        bout.view().simulation.fighter(bout.view().world, 0).unwrap().velocity().x
    };
    assert_eq!(both_ways([&dart, ""], speed), [-19.0, -14.0]);
}

#[test]
fn a_script_can_poison_a_rival_but_not_move_them_or_kill_them_outright() {
    let hex = jab("radius: 40, damage: 0")
        + "\non hit(victim) { victim.percent = 999; victim.position = (0, 9000) }";
    let rival = |bout: &MatchSession, _: &[_]| {
        let now = bout.view();
        (
            now.simulation.score(now.world, 1).falls,
            now.simulation.fighter(now.world, 1).unwrap().percent(),
        )
    };
    assert_eq!(both_ways([&hex, ""], rival), [(1, 0.0), (0, 40.0)]);
}

#[test]
fn the_bundled_fighters_pass_the_standard_rules_and_play_the_same_under_them() {
    let fighters: Vec<_> =
        passframe_movesets::fighters().map(|name| Fighter::bundled(name).unwrap()).collect();
    for fighter in &fighters {
        let verdict = check_fighter(fighter, &FairPlayRules::standard()).unwrap();
        assert_eq!(verdict.violations, [], "{}", fighter.title);
        assert!((90.0..110.0).contains(&verdict.total_cost()), "{}", verdict.total_cost());
    }
    for four in fighters.windows(4) {
        let ([mut free, mut held], mut random) =
            ([false, true].map(|is_fair| bout(four, is_fair)), fastrand::Rng::with_seed(1));
        for tick in 0..1500 {
            let inputs = [(); 4].map(|()| {
                Input::holding(Button::ALL.iter().copied().filter(|_| random.u8(..5) == 0))
            });
            (0..8).for_each(|_| {
                [&mut free, &mut held].into_iter().for_each(|bout| bout.step_with_inputs(&inputs))
            });
            assert_eq!(free.replay.hash, held.replay.hash, "by tick {}", 8 * tick);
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
    insta::assert_snapshot!(files.map(|text| FairPlayRules::parse(text).unwrap_err()).join("\n"));
}
