//! Rig fitting: inherited moves, played on rigs that they were not written for.

use glam::{Vec2, vec2};
use passframe_compiler::{Moveset, compile};
use passframe_runtime::Button::{Grab, Shield, Up};
use passframe_runtime::Package;
use passframe_tests::files::aseprite::{Aseprite, Layer};
use passframe_tests::{
    Arena, LIBRARY, Scene, build, build_with, find_kind, link, moveset, plain_report,
};

// Each of these sources declares a fighter named `A`.

/// A fighter with the library's rig.
const STANDARD: &str = "entity A: Fighter {}";
/// A fighter whose rig has none of the library's bones.
const BONELESS: &str = "rig R { bone body { hurtbox(from: (0, 20), radius: 10) } }
    entity A: Fighter { rig = R }";
/// A fighter whose animations come from the tags of an Aseprite file.
const WITH_SPRITES: &str = "rig R: Humanoid { bone body { sprite(\"art.aseprite\") } }
    entity A: Fighter { rig = R }";

/// The centre of each open hitbox, relative to the fighter's feet, on each frame of a subaction.
type HitboxTimeline = Vec<Vec<Vec2>>;

/// Makes a moveset with a sprite whose only tag loops over two cels of three frames each.
fn moveset_with_tag(source: &str, tag: &str) -> Moveset {
    let art = Aseprite::rgba([8, 8], &[50, 50]).layer(Layer::PLAIN).tag(tag, [0, 1]);
    let mut moveset = moveset(source);
    moveset.add("art.aseprite", art.to_bytes());
    moveset
}

/// Builds a fighter with these members, whose rig replaces one animation with an empty one of this
/// length.
fn build_with_animation(animation: &str, frames: u32, members: &str) -> Package {
    build(&format!(
        "rig R: Humanoid {{ animation {animation}(frames: {frames}) {{}} }}
         entity A: Fighter {{ rig = R; {members} }}"
    ))
}

/// Plays the first frame of one of the fighter's subactions.
fn start_subaction(package: &Package, subaction: &str) -> Scene {
    let mut scene = Scene::solo(package, "A");
    scene.start_with_subaction(subaction);
    scene.wait(1);
    scene
}

/// Plays a subaction until it ends or starts again, and records its hitboxes.
fn hitbox_timeline(package: &Package, subaction: &str) -> HitboxTimeline {
    let mut scene = start_subaction(package, subaction);
    let mut timeline = Vec::new();
    loop {
        let fighter = scene.fighter(0);
        if fighter.done() || fighter.frame() as usize != timeline.len() + 1 {
            return timeline;
        }
        let centres = fighter.placed_hitboxes().map(|hitbox| {
            hitbox.bone_to_stage.transform_point2(hitbox.offset) - fighter.position()
        });
        timeline.push(centres.collect());
        scene.wait(1);
    }
}

fn frame_count(package: &Package, subaction: &str) -> usize {
    hitbox_timeline(package, subaction).len()
}

#[track_caller]
fn assert_same_positions(actual: &[Vec<Vec2>], expected: &[Vec<Vec2>], name: &str) {
    let counts = |frames: &[Vec<Vec2>]| frames.iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!(counts(actual), counts(expected), "{name}");
    // These two moves hit from the root bone, which only the library's animations move.
    let tolerance = if ["DownSpecial", "Pummel"].contains(&name) { 5.0 } else { 0.05 };
    for (actual, expected) in actual.iter().flatten().zip(expected.iter().flatten()) {
        assert!(actual.distance(*expected) < tolerance, "{name}: {actual} should be {expected}");
    }
}

/// One of the library's subactions that opens a hitbox.
struct StandardAttack {
    name: String,
    animation: String,
    hitboxes: HitboxTimeline,
}

fn standard_attacks() -> Vec<StandardAttack> {
    let package = build(STANDARD);
    let program = link([&package]);
    let fighter = find_kind(&program, "A");
    let mut attacks = Vec::new();
    for name in program.subaction_names(fighter) {
        let hitboxes = hitbox_timeline(&package, name);
        if hitboxes.iter().any(|open| !open.is_empty()) {
            let animation = program.animation(fighter, name).unwrap().name.clone();
            attacks.push(StandardAttack { name: name.to_owned(), animation, hitboxes });
        }
    }
    assert!(attacks.len() >= 20, "{}", attacks.len());
    attacks
}

#[test]
fn a_short_tag_leaves_every_inherited_attack_its_hitboxes_in_their_places() {
    for StandardAttack { name, animation, hitboxes: expected } in standard_attacks() {
        let moveset = moveset_with_tag(WITH_SPRITES, &animation);
        assert_eq!(plain_report(&compile(&moveset, &LIBRARY)), "");

        let actual = hitbox_timeline(&build_with(&moveset, &LIBRARY), &name);
        // A jab's hitboxes are over by frame 6, so the tag is long enough to set its length.
        let length = if actual.len() == 6 && name.starts_with("Jab") { 6 } else { expected.len() };
        assert_same_positions(&actual, &expected[..length], &name);
    }
}

#[test]
fn short_art_plays_once_and_stays_on_its_last_cel() {
    let package = build_with(&moveset_with_tag(WITH_SPRITES, "Forward Smash"), &LIBRARY);
    let mut scene = start_subaction(&package, "ForwardSmash");
    let mut cels = Vec::new();
    for _ in 0..12 {
        cels.push(scene.fighter(0).appearance().bones.last().unwrap().frame as u32);
        scene.wait(1);
    }
    // The tag's two cels, or pictures, have three frames each, and the smash outlasts them.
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
        let package = build_with_animation(animation, frames, "");
        assert_eq!(
            frame_count(&package, subaction),
            frame_count(&standard, subaction),
            "{subaction}"
        );
    }

    let with_sound = "override subaction UpSmash: UpSmash { sfx { at 30; sound(\"hum\") } }";
    let package = build_with_animation("up_smash", 5, with_sound);
    assert_eq!(frame_count(&package, "UpSmash"), frame_count(&standard, "UpSmash"));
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
        let package = build_with_animation(animation, frames, "");
        assert_eq!(frame_count(&package, subaction), frames as usize, "{subaction}");
    }
}

#[test]
fn art_sets_the_length_of_a_move_that_is_not_inherited() {
    for (subaction, declaration) in [
        ("Poke", "subaction Poke(animation: \"forward_smash\") {}"),
        ("ForwardSmash", "override subaction ForwardSmash { main { at 2; hitbox(id: 0) } }"),
    ] {
        let package = build_with_animation("forward_smash", 5, declaration);
        assert_eq!(frame_count(&package, subaction), 5, "{subaction}");
    }
}

#[test]
fn an_action_still_reaches_the_frame_that_it_waits_for() {
    // The action `Shield` cannot end until its subaction is past frame 3, and this art has one
    // frame.
    let package = build_with_animation("shield", 1, "");
    let mut scene = Arena::flat().fighter("A", 0.0, 0.0).start_with(&package);
    scene.wait(5).hold(10, [&[Shield]]);
    assert_eq!(scene.action(0), "Shield");
    scene.wait(30);
    assert_eq!(scene.action(0), "Idle");
}

#[test]
fn a_rig_without_the_standard_bones_hits_where_the_standard_one_does() {
    let package = Package::from_bytes(&build(BONELESS).to_bytes()).unwrap();
    for attack in standard_attacks() {
        let actual = hitbox_timeline(&package, &attack.name);
        assert_same_positions(&actual, &attack.hitboxes, &attack.name);
    }
}

#[test]
fn a_rig_without_the_standard_bones_grabs_and_throws_as_the_standard_one_does() {
    let victim_path = |source: &str| {
        let mut scene =
            Arena::flat().fighter("A", 0.0, 0.0).fighter("Fighter", 28.0, 0.0).start(source);
        scene.wait(5).tap(&[Grab]).wait_for(0, "Holding");
        scene.wait(2).tap(&[Up]);
        (0..20).map(|_| scene.wait(1).position(1)).collect::<Vec<_>>()
    };
    assert_same_positions(&[victim_path(BONELESS)], &[victim_path(STANDARD)], "the victim");
}

#[test]
fn a_missing_bone_of_any_base_gets_a_stand_in_however_the_code_refers_to_it() {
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
    // The hitboxes are open from frame 4 to frame 9.
    let mut expected = vec![Vec::new(); 3];
    expected.resize(9, vec![vec2(30.0, 7.0), vec2(-9.0, 7.0)]);
    assert_same_positions(&hitbox_timeline(&package, "Poke"), &expected, "Poke");
}

#[test]
fn fitting_does_not_move_a_bone_that_the_rig_has() {
    let source = BONELESS.replace("rig R {", "rig R { bone hand_l(at: (40, 3));");
    let timeline = hitbox_timeline(&build(&source), "ForwardSmash");
    // The library's smash has its hitbox open on frames 13 to 16.
    assert_eq!(timeline[13], [vec2(40.0, 3.0)]);
}

#[test]
fn fitting_does_not_move_a_hitbox_that_the_fighter_declares() {
    let jab = "override subaction Jab1 { main { hitbox(id: 0, bone: hand_l) } }";
    let source = WITH_SPRITES.replace("rig = R", &format!("rig = R; {jab}"));
    let package = build_with(&moveset_with_tag(&source, "jab1"), &LIBRARY);
    let timeline = hitbox_timeline(&package, "Jab1");
    // The tag is six frames long, and the hitbox stays where it is through all of them.
    assert_eq!(timeline, vec![timeline[0].clone(); 6]);
}

#[test]
fn a_fitted_rig_is_added_only_where_one_is_needed() {
    assert_eq!(build_with_animation("jab1", 30, "").rigs().len(), 1);
    assert_eq!(build(BONELESS).rigs().len(), 2);
    assert_eq!(build(&format!("{BONELESS}\nentity B: A {{}}")).rigs().len(), 2);
}
