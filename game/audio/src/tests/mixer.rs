//! Tests of the mixer's output: a script's sounds, the music and rollbacks.
//!
//! A list is one script on the timeline of a subaction, and its frames count from 1.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kira::backend::{Backend, Renderer};
use passframe_compiler::{Moveset, compile};
use passframe_runtime::{Button, Input, MatchConfig, Program, Simulation, Stage, WorldView};
use passframe_tests::LIBRARY;

use super::{SAMPLES_PER_TICK, peak};
use crate::bank::SoundBank;
use crate::mixer::Mixer;
use crate::synth::{SAMPLE_RATE, loudness_db};

/// A backend that mixes only when [`record`] asks it to.
pub(super) struct Recorder {
    renderer: Option<Renderer>,
}

impl Backend for Recorder {
    type Settings = ();
    type Error = ();

    fn setup(_settings: (), _buffer_size: usize) -> Result<(Recorder, u32), ()> {
        Ok((Recorder { renderer: None }, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.renderer = Some(renderer);
        Ok(())
    }
}

pub(super) fn mixer_for(program: &Program) -> Mixer<Recorder> {
    Mixer::new(SoundBank::load(program).unwrap()).unwrap()
}

/// Mixes the next few ticks' worth of stereo samples.
pub(super) fn record(mixer: &mut Mixer<Recorder>, ticks: usize) -> Vec<[f32; 2]> {
    let renderer = mixer.backend_mut().renderer.as_mut().unwrap();
    let mut samples = vec![[0.0; 2]; ticks * SAMPLES_PER_TICK];
    renderer.on_start_processing();
    let channel_count = 2;
    renderer.process(samples.as_flattened_mut(), channel_count);
    samples
}

/// Sets up a match whose only entity runs one list. The list can play the sound `tone`, which is
/// 440 Hz on the left and 660 Hz on the right.
fn set_up_list(list: &str) -> (Mixer<Recorder>, Simulation) {
    let source = format!(
        "entity A {{
            start = Go
            action Go {{ enter {{ play S }} }}
            subaction S(frames: 99) {{ main {{ {list} }} }}
            subaction Rest(frames: 1) {{}}
        }}"
    );
    let mut moveset = Moveset::new();
    moveset.add("a.moves", source);
    moveset.add("tone.ogg", include_bytes!("../../../../tests/sounds/tone.ogg"));
    let package = compile(&moveset, &LIBRARY).into_package().unwrap();
    let program = Arc::new(Program::link(LIBRARY.package(), [&package]).unwrap());
    let mixer = mixer_for(&program);
    let package_index = 0;
    let config = MatchConfig::new(Stage::flat(), program.kinds(package_index));
    (mixer, Simulation::new(program, config).unwrap())
}

/// Runs a list, and returns the samples of each tick.
fn record_list(list: &str, ticks: usize) -> Vec<Vec<[f32; 2]>> {
    let (mut mixer, mut simulation) = set_up_list(list);
    let mut world = simulation.new_world();
    let mut recording = Vec::new();
    for _ in 0..ticks {
        let events = simulation.step(&mut world, &[]).to_vec();
        mixer.update(WorldView { simulation: &simulation, world: &world }, &events, |_| 0.0);
        recording.push(record(&mut mixer, 1));
    }
    recording
}

#[test]
fn a_sound_starts_on_its_frame() {
    for name in ["hit", "tone"] {
        let samples = record_list(&format!("at 7; sound(\"{name}\")"), 8).concat();
        let start = samples.iter().position(|&[left, _]| left != 0.0).unwrap();
        // Frame 7 starts after six ticks. Nine samples are a fifth of a millisecond.
        let on_time = 6 * SAMPLES_PER_TICK..6 * SAMPLES_PER_TICK + 9;
        assert!(on_time.contains(&start), "{name} starts on sample {start}");
    }
}

/// Records half a second of `tone`, played with these arguments.
fn record_tone(arguments: &str) -> Vec<[f32; 2]> {
    record_list(&format!("sound(\"tone\", {arguments})"), 31)[1..].concat()
}

/// Counts the left channel's cycles, by its rising zero crossings.
fn count_cycles(samples: &[[f32; 2]]) -> usize {
    let left_channel: Vec<f32> = samples.iter().map(|&[left, _]| left).collect();
    left_channel.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
}

#[test]
fn volume_pitch_and_pan_do_as_they_say() {
    let reference = record_tone("volume: 0.4");
    let halved = record_tone("volume: 0.2");
    // Half the amplitude is 6.02 dB quieter.
    assert!((loudness_db(&reference) - loudness_db(&halved) - 6.02).abs() < 0.1);

    // Half a second at 440 Hz has 220 cycles.
    assert!(count_cycles(&reference).abs_diff(220) <= 1);
    assert!(count_cycles(&record_tone("pitch: 2")).abs_diff(440) <= 1);

    let panned_right = record_tone("pan: 1");
    assert!(panned_right.iter().all(|&[left, _]| left == 0.0));
    assert!(peak(&panned_right) > 0.2);
}

#[test]
fn a_looping_sound_goes_on_until_its_move_is_interrupted() {
    let ticks = record_list("loop_sound(\"hum\"); at 70; play Rest", 75);
    assert!(ticks[..69].iter().all(|samples| peak(samples) > 0.01));
    // The fade that starts on tick 70 takes about two ticks.
    assert_eq!(peak(&ticks[72..].concat()), 0.0);
}

#[test]
fn many_loud_sounds_at_once_do_not_clip() {
    let names = ["knockout", "hit_heavy", "slam", "shield_break", "hit", "go"];
    let calls = names.map(|name| format!("sound(\"{name}\"); ")).concat();
    let loudest = peak(&record_list(&format!("repeat 4 {{ {calls} wait 2 }}"), 20).concat());
    assert!((0.3..0.99).contains(&loudest), "{loudest}");
}

/// Asks a new mixer for a tune, calls `while_rendering`, and waits until the tune is rendered.
fn mixer_with_tune(name: &str, while_rendering: impl Fn(&mut Mixer<Recorder>)) -> Mixer<Recorder> {
    let mut mixer = mixer_for(&Program::link(LIBRARY.package(), []).unwrap());
    let start = Instant::now();
    mixer.play_music(name);
    assert!(!mixer.has_rendered_tune(name), "asking for the tune blocked");
    while_rendering(&mut mixer);
    while !mixer.has_rendered_tune(name) {
        assert!(start.elapsed().as_secs() < 120, "{name} is never rendered");
        std::thread::sleep(Duration::from_millis(10));
    }
    mixer
}

#[test]
fn a_tune_starts_by_itself_and_asking_for_it_again_changes_nothing() {
    let mut mixer = mixer_with_tune("lantern", |_| {});
    let mut asked_repeatedly = mixer_with_tune("lantern", |_| {});
    for _ in 0..5 {
        asked_repeatedly.play_music("lantern");
        let samples = record(&mut mixer, 6);
        assert!(peak(&samples) > 0.01);
        assert!(samples == record(&mut asked_repeatedly, 6));
    }
    for silence in ["none", "no such tune"] {
        mixer.play_music(silence);
        // The music's fade takes 18 ticks.
        let after_fade = &record(&mut mixer, 30)[20 * SAMPLES_PER_TICK..];
        assert_eq!(peak(after_fade), 0.0, "{silence}");
        mixer.play_music("lantern");
        assert!(peak(&record(&mut mixer, 6)) > 0.01);
    }
}

#[test]
fn a_tune_that_is_paused_or_replaced_while_it_is_rendered_stays_silent() {
    let mut replaced = mixer_with_tune("lantern", |mixer| mixer.play_music("none"));
    assert_eq!(peak(&record(&mut replaced, 6)), 0.0);

    let mut paused = mixer_with_tune("lantern", |mixer| mixer.set_paused(true));
    assert_eq!(peak(&record(&mut paused, 6)), 0.0);
    paused.set_paused(false);
    assert!(peak(&record(&mut paused, 6)) > 0.01);
}

/// Records ten ticks of a list that plays `tone` when attack is pressed. Attack is first pressed on
/// the predicted tick. On tick 6 the match is rolled back to its start, and is resimulated with the
/// press on the actual tick.
fn record_rollback(predicted_press: Option<u32>, actual_press: Option<u32>) -> Vec<[f32; 2]> {
    let (mut mixer, mut simulation) =
        set_up_list("while !pressed(attack) { wait 1 }; sound(\"tone\")");
    let mut world = simulation.new_world();
    let mut press_tick = predicted_press;
    let mut samples = Vec::new();
    for shown_tick in 1..=10 {
        if shown_tick == 6 {
            world = simulation.new_world();
            mixer.roll_back_to(0);
            press_tick = actual_press;
        }
        while world.tick() < shown_tick {
            let is_pressed = press_tick == Some(world.tick() + 1);
            let input = Input::holding(is_pressed.then_some(Button::Attack));
            let events = simulation.step(&mut world, &[input]).to_vec();
            let view = WorldView { simulation: &simulation, world: &world };
            mixer.play_events(view, &events, |_| 0.0);
        }
        mixer.reconcile(WorldView { simulation: &simulation, world: &world }, |_| 0.0);
        samples.extend(record(&mut mixer, 1));
    }
    samples
}

#[test]
fn a_rollback_never_doubles_a_sound_and_cuts_off_one_that_did_not_happen() {
    let without_rollback = record_list("at 3; sound(\"tone\")", 10).concat();
    assert!(peak(&without_rollback[8 * SAMPLES_PER_TICK..]) > 0.05);
    assert!(record_rollback(Some(3), Some(3)) == without_rollback);
    assert!(record_rollback(Some(3), Some(5)) == without_rollback);

    let cancelled = record_rollback(Some(3), None);
    let rollback_start = 5 * SAMPLES_PER_TICK;
    assert!(cancelled[..rollback_start] == without_rollback[..rollback_start]);
    assert_eq!(peak(&cancelled[7 * SAMPLES_PER_TICK..]), 0.0);

    // A sound that was not predicted starts late, on the tick of the rollback.
    assert!(record_rollback(None, Some(3)) == record_list("at 6; sound(\"tone\")", 10).concat());
}

/// Compiles a moveset in which the sound file has another name.
fn program_with_sound(source: &str, file_name: &str) -> Arc<Program> {
    let mut moveset = Moveset::new();
    moveset.add("a.moves", source);
    moveset.add(file_name, include_bytes!("../../../../tests/sounds/tone.ogg"));
    passframe_tests::link([&passframe_tests::build_with(&moveset, &LIBRARY)])
}

#[test]
fn a_hit_plays_its_own_sound_from_the_attackers_moveset() {
    let source = "entity A: Fighter {
        override subaction Jab1(frames: 9) { main { hitbox(id: 0, radius: 60, sound: \"tone\") } }
    }";
    let program = program_with_sound(source, "tone.ogg");
    let fighters =
        [passframe_tests::find_kind(&program, "A"), passframe_tests::library_fighter(&program)];
    let mut scene = passframe_tests::Scene::duel(program.clone(), fighters, 20.0);
    scene.wait(30).events.clear();
    scene.tap(&[Button::Attack]);
    let mut mixer = mixer_for(&program);
    mixer.update(
        WorldView { simulation: &scene.simulation, world: &scene.world },
        &scene.events,
        |_| 0.0,
    );
    // The standard hit is the same in both channels, and the tone is not.
    assert!(record(&mut mixer, 5).iter().any(|[left, right]| (left - right).abs() > 0.01));
}

#[test]
fn a_victory_theme_plays_until_other_music_starts() {
    let program = program_with_sound("entity A: Fighter {}", "victory.ogg");
    let mut mixer = mixer_for(&program);
    let library_unit = 0;
    mixer.play_victory_theme(library_unit);
    assert_eq!(peak(&record(&mut mixer, 2)), 0.0);

    mixer.play_victory_theme(program.unit_index(passframe_tests::find_kind(&program, "A")));
    mixer.play_results_music();
    assert!(peak(&record(&mut mixer, 5)) > 0.01);

    mixer.play_music("");
    record(&mut mixer, 15);
    assert!(peak(&record(&mut mixer, 2)) < 0.001);
}
