//! Inherited moves, on rigs that they were not written for.

use glam::Vec2;
use passframe_compiler::{Moveset, compile};
use passframe_runtime::Button::{self, *};
use passframe_runtime::{MatchConfig, Package, Stage};
use passframe_tests::files::Aseprite;
use passframe_tests::{Arena, LIBRARY, Scene, build, build_with, kind, link, moveset};

const STANDARD: &str = "entity A: Fighter {}";
const BONELESS: &str = "rig R { bone body { hurtbox(from: (0, 20), radius: 10) } }
    entity A: Fighter { rig = R }";
const IN_SPRITES: &str = "rig R: Humanoid { bone body { sprite(\"art.aseprite\") } }
    entity A: Fighter { rig = R }";

/// A moveset with a sprite whose one tag loops over two cels of three frames each.
fn with_tag(source: &str, tag: &str) -> Moveset {
    let art = Aseprite::new([8, 8], 32, &[50, 50]).layer(1, 0, 0).tag(tag, [0, 1], 0, 0);
    let mut moveset = moveset(source);
    moveset.add("art.aseprite", art.to_bytes());
    moveset
}

/// A fighter whose animation of this name is empty, and has this length.
fn shortened(animation: &str, frames: u32, members: &str) -> Package {
    build(&format!(
        "rig R: Humanoid {{ animation {animation}(frames: {frames}) {{}} }}
         entity A: Fighter {{ rig = R; {members} }}"
    ))
}

/// The fighter `A` on the first frame of a subaction.
fn begin(package: &Package, subaction: &str) -> Scene {
    let program = link([package]);
    let fighter = kind(&program, 0, "A");
    let mut scene = Scene::new(program, MatchConfig::new(Stage::flat(), [fighter]));
    assert!(scene.simulation.start_with_subaction(&mut scene.world, 0, subaction, 1));
    scene.wait(1);
    scene
}

/// The middles of the hitboxes, from the feet, on each frame of a subaction.
fn hitboxes(package: &Package, subaction: &str) -> Vec<Vec<Vec2>> {
    let mut scene = begin(package, subaction);
    let mut frames = Vec::new();
    loop {
        let fighter = scene.fighter(0);
        if fighter.done() || fighter.frame() as usize != frames.len() + 1 {
            return frames;
        }
        let middles = fighter.placed_hitboxes().map(|(_, bone, at, _)| bone.transform_point2(at));
        frames.push(middles.map(|middle| middle - fighter.position()).collect());
        scene.wait(1);
    }
}

fn length(package: &Package, subaction: &str) -> usize {
    hitboxes(package, subaction).len()
}

#[track_caller]
fn assert_same_places(found: &[Vec<Vec2>], wanted: &[Vec<Vec2>], name: &str) {
    assert_eq!(
        Vec::from_iter(found.iter().map(Vec::len)),
        Vec::from_iter(wanted.iter().map(Vec::len)),
        "{name}"
    );
    // These two hit from the root, which only the standard art moves.
    let tolerance = if ["DownSpecial", "Pummel"].contains(&name) { 5.0 } else { 0.05 };
    for (found, wanted) in found.iter().flatten().zip(wanted.iter().flatten()) {
        assert!(found.distance(*wanted) < tolerance, "{name}: {found} should be {wanted}");
    }
}

/// Each of `Fighter`'s moves that has a hitbox, with its animation and its hitboxes.
fn standard_attacks() -> Vec<(String, String, Vec<Vec<Vec2>>)> {
    let package = build(STANDARD);
    let program = link([&package]);
    let fighter = kind(&program, 0, "A");
    let mut attacks = Vec::new();
    for name in program.subaction_names(fighter) {
        let frames = hitboxes(&package, name);
        if frames.iter().any(|open| !open.is_empty()) {
            let animation = program.animation(fighter, name).unwrap().name.clone();
            attacks.push((name.to_owned(), animation, frames));
        }
    }
    assert!(attacks.len() >= 20, "{}", attacks.len());
    attacks
}

#[test]
fn a_short_tag_leaves_every_inherited_attack_its_hitboxes_in_their_places() {
    for (name, animation, wanted) in standard_attacks() {
        let moveset = with_tag(IN_SPRITES, &animation);
        assert_eq!(compile(&moveset, &LIBRARY).report("", false), "");
        let found = hitboxes(&build_with(&moveset, &LIBRARY), &name);
        // The jabs' hitboxes are over by frame 6, so their art is long enough.
        let frames = if found.len() == 6 && name.starts_with("Jab") { 6 } else { wanted.len() };
        assert_same_places(&found, &wanted[..frames], &name);
    }
}

#[test]
fn short_art_plays_once_and_stays_on_its_last_cel() {
    let package = build_with(&with_tag(IN_SPRITES, "Forward Smash"), &LIBRARY);
    let mut scene = begin(&package, "ForwardSmash");
    let mut cels = Vec::new();
    for _ in 0..12 {
        cels.push(scene.fighter(0).appearance().bones.last().unwrap().frame as u32);
        scene.wait(1);
    }
    assert_eq!(cels, [1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2]);
}

#[test]
fn art_that_cuts_off_what_a_move_does_leaves_the_move_its_length() {
    let standard = build(STANDARD);
    for (subaction, animation, frames) in [
        ("ForwardSmash", "forward_smash", 15),
        ("ForwardThrow", "forward_throw", 11),
        ("NeutralSpecial", "shoot", 8),
        ("UpSpecial", "up_special", 4),
        ("SpotDodge", "spot_dodge", 10),
        ("RollForward", "roll_forward", 18),
        ("TechForward", "tech", 10),
    ] {
        let found = length(&shortened(animation, frames, ""), subaction);
        assert_eq!(found, length(&standard, subaction), "{subaction}");
    }
    let with_sound = "override subaction UpSmash: UpSmash { sfx { at 30; sound(\"hum\") } }";
    assert_eq!(
        length(&shortened("up_smash", 5, with_sound), "UpSmash"),
        length(&standard, "UpSmash")
    );
}

#[test]
fn art_that_leaves_room_for_what_a_move_does_still_sets_its_length() {
    for (subaction, animation, frames) in [
        ("ForwardSmash", "forward_smash", 16),
        ("ForwardSmash", "forward_smash", 60),
        ("ForwardTilt", "forward_tilt", 12),
        ("NeutralAir", "neutral_air", 18),
        ("Skid", "skid", 2),
    ] {
        assert_eq!(
            length(&shortened(animation, frames, ""), subaction),
            frames as usize,
            "{subaction}"
        );
    }
    let own = "subaction Poke(animation: \"forward_smash\") {}";
    assert_eq!(length(&shortened("forward_smash", 5, own), "Poke"), 5);
    let replaced = "override subaction ForwardSmash { main { at 2; hitbox(id: 0) } }";
    assert_eq!(length(&shortened("forward_smash", 5, replaced), "ForwardSmash"), 5);
}

#[test]
fn an_action_still_reaches_the_frame_that_it_waits_for() {
    let mut scene = Arena::flat().fighter("A", 0.0, 0.0).start_with(&shortened("shield", 1, ""));
    assert_eq!(scene.wait(5).hold(10, [&[Shield]]).action(0), "Shield");
    assert_eq!(scene.wait(30).action(0), "Idle");
}

#[test]
fn a_rig_without_the_standard_bones_hits_where_the_standard_one_does() {
    let package = Package::from_bytes(&build(BONELESS).to_bytes()).unwrap();
    for (name, _, wanted) in standard_attacks() {
        assert_same_places(&hitboxes(&package, &name), &wanted, &name);
    }
}

#[test]
fn a_rig_without_the_standard_bones_grabs_and_throws_as_the_standard_one_does() {
    let path = |source: &str| {
        let mut scene =
            Arena::flat().fighter("A", 0.0, 0.0).fighter("Fighter", 28.0, 0.0).start(source);
        scene.wait(5).tap(&[Grab]).wait_for(0, "Holding");
        scene.wait(2).tap(&[Button::Up]);
        Vec::from_iter((0..20).map(|_| scene.wait(1).position(1)))
    };
    assert_same_places(&[path(BONELESS)], &[path(STANDARD)], "the victim");
}

#[test]
fn a_bone_stands_in_for_that_of_any_base_however_it_is_named() {
    let package = build(
        "rig Long {
             bone tip(at: (30, 5), angle: 90); bone tail(at: (-9, 0))
             animation poke(frames: 9) { key 1 { tail(move: (0, 7)) } }
         }
         rig Plain { bone own(at: (1, 1)); animation poke(frames: 2) {} }
         entity Base {
             rig = Long
             var rear: bone = tail
             fn strike(with: bone) { hitbox(id: 0, bone: with, offset: (2, 0)) }
             subaction Poke(animation: \"poke\") { main { at 4; strike(tip); hitbox(id: 1, bone: rear) } }
         }
         entity Middle: Base { rig = Plain }
         entity A: Middle {}",
    );
    let mut wanted = vec![Vec::new(); 3];
    wanted.resize(9, vec![Vec2::new(30.0, 7.0), Vec2::new(-9.0, 7.0)]);
    assert_same_places(&hitboxes(&package, "Poke"), &wanted, "Poke");
}

#[test]
fn a_wearers_own_bones_and_hitboxes_stay_where_it_puts_them() {
    let own_hand = BONELESS.replace("rig R {", "rig R { bone hand_l(at: (40, 3));");
    assert_eq!(hitboxes(&build(&own_hand), "ForwardSmash")[13], [Vec2::new(40.0, 3.0)]);

    let jab = "override subaction Jab1 { main { hitbox(id: 0, bone: hand_l) } }";
    let source = IN_SPRITES.replace("rig = R", &format!("rig = R; {jab}"));
    let frames = hitboxes(&build_with(&with_tag(&source, "jab1"), &LIBRARY), "Jab1");
    assert_eq!(frames, vec![frames[0].clone(); 6]);
}

#[test]
fn a_rig_that_has_what_its_moves_need_is_left_alone() {
    assert_eq!(shortened("jab1", 30, "").rigs().len(), 1);
    assert_eq!(build(BONELESS).rigs().len(), 2);
    assert_eq!(build(&format!("{BONELESS}\nentity B: A {{}}")).rigs().len(), 2);
}
