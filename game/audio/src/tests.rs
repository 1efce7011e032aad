//! Measuring the standard sounds, and the mix of a match.

use std::sync::Arc;
use std::time::Instant;

use kira::backend::{Backend, Renderer};
use passframe_compiler::Moveset;
use passframe_media::Sound;
use passframe_runtime::builtins::STANDARD_SOUNDS;
use passframe_runtime::{Button, Input, MatchConfig, Program, Simulation, Stage};
use passframe_tests::LIBRARY;

use super::synth::{RATE, loudness};
use super::*;

const TICK: usize = RATE as usize / 60;

/// It mixes only when it is asked to.
struct Recorder(Option<Renderer>);

impl Backend for Recorder {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Recorder, u32), ()> {
        Ok((Recorder(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn record(speaker: &mut Mixer<Recorder>, ticks: usize) -> Vec<[f32; 2]> {
    let (renderer, mut samples) =
        (speaker.manager.backend_mut().0.as_mut().unwrap(), vec![[0.0; 2]; ticks * TICK]);
    renderer.on_start_processing();
    renderer.process(samples.as_flattened_mut(), 2);
    samples
}

/// For a list that plays alone. The sound `tone` is 440 Hz left and 660 right.
fn stage(list: &str) -> (Mixer<Recorder>, Simulation) {
    let mut moveset = Moveset::new();
    let source = format!(
        "entity A {{ start = Go; action Go {{ enter {{ play S }} }} subaction S(frames: 99) {{ main {{ {list} }} }} subaction Rest(frames: 1) {{}} }}"
    );
    moveset
        .add("a.moves", source)
        .add("tone.ogg", include_bytes!("../../../tests/sounds/tone.ogg"));
    let package = passframe_compiler::compile(&moveset, &LIBRARY).into_package().unwrap();
    let program = Arc::new(Program::link(LIBRARY.package(), [&package]).unwrap());
    let speaker = Mixer::<Recorder>::new(SoundBank::load(&program).unwrap()).unwrap();
    let config = MatchConfig::new(Stage::flat(), program.kinds(0));
    (speaker, Simulation::new(program, config).unwrap())
}

/// Each tick's samples.
fn mix(list: &str, ticks: usize) -> Vec<Vec<[f32; 2]>> {
    let (mut speaker, mut simulation) = stage(list);
    let mut world = simulation.new_world();
    let tick = |_| {
        let events = simulation.step(&mut world, &[]).to_vec();
        speaker.update(WorldView { simulation: &simulation, world: &world }, &events, |_| 0.0);
        record(&mut speaker, 1)
    };
    (0..ticks).map(tick).collect()
}

fn peak(samples: &[[f32; 2]]) -> f32 {
    samples.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn a_sound_starts_on_its_frame() {
    for name in ["hit", "tone"] {
        let samples = mix(&format!("at 7; sound(\"{name}\")"), 8).concat();
        let start = samples.iter().position(|sample| sample[0] != 0.0).unwrap();
        // Within a fifth of a millisecond.
        assert!((6 * TICK..6 * TICK + 9).contains(&start), "{name} starts on sample {start}");
    }
}

#[test]
fn volume_pitch_and_pan_do_as_they_say() {
    let tone = |settings: &str| mix(&format!("sound(\"tone\", {settings})"), 31)[1..].concat();
    let rises = |samples: &[[f32; 2]]| {
        samples.windows(2).filter(|s| s[0][0] < 0.0 && s[1][0] >= 0.0).count()
    };
    let (usual, quiet) = (tone("volume: 0.4"), tone("volume: 0.2"));
    assert!((loudness(&usual) - loudness(&quiet) - 6.02).abs() < 0.1);
    assert!(rises(&usual).abs_diff(220) <= 1 && rises(&tone("pitch: 2")).abs_diff(440) <= 1);
    let right = tone("pan: 1");
    assert!(right.iter().all(|sample| sample[0] == 0.0) && peak(&right) > 0.2);
}

#[test]
fn a_looping_sound_goes_on_until_its_move_is_interrupted() {
    let ticks = mix("loop_sound(\"hum\"); at 70; play Rest", 75);
    assert!(ticks[..69].iter().all(|tick| peak(tick) > 0.01));
    assert_eq!(peak(&ticks[72..].concat()), 0.0);
}

#[test]
fn many_loud_sounds_at_once_do_not_clip() {
    let loud = ["knockout", "hit_heavy", "slam", "shield_break", "hit", "go"];
    let list: String = loud.map(|name| format!("sound(\"{name}\"); ")).concat();
    let loudest = peak(&mix(&format!("repeat 4 {{ {list} wait 2 }}"), 20).concat());
    assert!((0.3..0.99).contains(&loudest), "{loudest}");
}

/// The step from its last sample to its first is no greater than those near it.
fn has_no_seam(Sound { samples, .. }: &Sound) -> bool {
    let step = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs());
    let before = samples[samples.len() - TICK..].windows(2).map(|pair| step(pair[0], pair[1]));
    step(samples[samples.len() - 1], samples[0]) <= before.fold(0.0, f32::max)
}

#[test]
fn every_standard_sound_has_its_loudness_and_neither_clips_nor_clicks() {
    for &name in STANDARD_SOUNDS {
        let sound = effects::make(name).unwrap_or_else(|| panic!("nothing makes {name}"));
        let wanted = effects::recipe(name).map_or(effects::QUIET, |recipe| recipe.0);
        assert!(
            (loudness(&sound.samples) - wanted).abs() < 1.0,
            "{name}: {}",
            loudness(&sound.samples)
        );
        assert!(peak(&sound.samples) < 0.9, "{name}");
        let ends = [sound.samples[0], sound.samples[sound.samples.len() - 1]];
        assert!(if name == "hum" { has_no_seam(&sound) } else { peak(&ends) == 0.0 }, "{name}");
    }
}

#[test]
fn every_tune_is_its_own_and_evenly_loud_and_neither_clips_nor_has_a_seam() {
    let mut lengths = Vec::new();
    for &name in passframe_movesets::TUNES.iter().filter(|&&name| name != "none") {
        let sound = music::tune(name).unwrap_or_else(|| panic!("nothing makes {name}"));
        assert!(peak(&sound.samples) < 0.9 && has_no_seam(&sound), "{name}");
        for stretch in sound.samples.chunks_exact(2 * RATE as usize) {
            let level = loudness(stretch);
            assert!((-4.0..0.5).contains(&(level - music::LOUDNESS)), "{name}: {level}");
        }
        assert!(!lengths.contains(&sound.samples.len()), "{name}");
        lengths.push(sound.samples.len());
    }
}

/// A speaker that has been asked for a tune, and has made it while `meanwhile` was done.
fn playing(name: &str, meanwhile: impl Fn(&mut Mixer<Recorder>)) -> Mixer<Recorder> {
    let program = Program::link(LIBRARY.package(), []).unwrap();
    let mut speaker = Mixer::<Recorder>::new(SoundBank::load(&program).unwrap()).unwrap();
    let started = Instant::now();
    speaker.play_music(name);
    assert!(!speaker.jukebox.is_ready(name), "it waited for the tune");
    meanwhile(&mut speaker);
    while !speaker.jukebox.is_ready(name) {
        assert!(started.elapsed().as_secs() < 120, "{name} is never made");
        std::thread::sleep(Duration::from_millis(10));
    }
    speaker
}

#[test]
fn a_tune_starts_by_itself_and_asking_for_it_again_changes_nothing() {
    let [mut once, mut often] = [(); 2].map(|()| playing("lantern", |_| {}));
    for _ in 0..5 {
        often.play_music("lantern");
        let heard = record(&mut once, 6);
        assert!(peak(&heard) > 0.01 && heard == record(&mut often, 6));
    }
    for silence in ["none", "no such tune"] {
        once.play_music(silence);
        assert_eq!(peak(&record(&mut once, 30)[20 * TICK..]), 0.0, "{silence}");
        once.play_music("lantern");
        assert!(peak(&record(&mut once, 6)) > 0.01);
    }
}

#[test]
fn a_tune_that_is_paused_or_dropped_while_it_is_made_stays_silent() {
    assert_eq!(peak(&record(&mut playing("lantern", |it| it.play_music("none")), 6)), 0.0);
    let mut speaker = playing("lantern", |speaker| speaker.set_paused(true));
    assert_eq!(peak(&record(&mut speaker, 6)), 0.0);
    speaker.set_paused(false);
    assert!(peak(&record(&mut speaker, 6)) > 0.01);
}

/// The samples of ten ticks of a shout that is made by pressing attack. It is first played with the press
/// on `guessed`, and on the sixth tick is taken back and played again with the press on `real`.
fn shout(guessed: u32, real: u32) -> Vec<[f32; 2]> {
    let (mut speaker, mut simulation) = stage("while !pressed(attack) { wait 1 }; sound(\"tone\")");
    let (mut world, mut samples) = (simulation.new_world(), Vec::new());
    for tick in 1..=10 {
        if tick == 6 {
            world = simulation.new_world();
            speaker.roll_back_to(0);
        }
        while world.tick() < tick {
            let presses = world.tick() + 1 == if tick < 6 { guessed } else { real };
            let events = simulation
                .step(&mut world, &[Input::holding(presses.then_some(Button::Attack))])
                .to_vec();
            speaker.play_events(
                WorldView { simulation: &simulation, world: &world },
                &events,
                |_| 0.0,
            );
        }
        speaker.reconcile(WorldView { simulation: &simulation, world: &world }, |_| 0.0);
        samples.extend(record(&mut speaker, 1));
    }
    samples
}

#[test]
fn a_rollback_never_doubles_a_sound_and_cuts_off_one_that_did_not_happen() {
    let once = mix("at 3; sound(\"tone\")", 10).concat();
    assert!(peak(&once[8 * TICK..]) > 0.05);
    assert!(shout(3, 3) == once && shout(3, 5) == once);
    let withdrawn = shout(3, 0);
    assert!(withdrawn[..5 * TICK] == once[..5 * TICK] && peak(&withdrawn[7 * TICK..]) == 0.0);
    assert!(shout(0, 3) == mix("at 6; sound(\"tone\")", 10).concat());
}
