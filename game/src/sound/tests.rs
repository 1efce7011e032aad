//! Measuring the standard sounds, and the mix of a match.

use std::sync::Arc;

use kira::backend::{Backend, Renderer};
use passframe_compiler::Moveset;
use passframe_media::Sound;
use passframe_runtime::builtins::SOUNDS;
use passframe_runtime::{MatchConfig, Program, Simulation, Stage};

use super::synth::{RATE, loudness};
use super::*;
use crate::load::LIBRARY;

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

/// Each tick's samples, for a list that plays alone. The sound `tone` is 440 Hz left and 660 right.
fn mix(list: &str, ticks: usize) -> Vec<Vec<[f32; 2]>> {
    let mut moveset = Moveset::new();
    let source = format!(
        "entity A {{ start = Go; action Go {{ enter {{ play S }} }} subaction S(frames: 99) {{ main {{ {list} }} }} subaction Rest(frames: 1) {{}} }}"
    );
    moveset
        .add("a.moves", source)
        .add("tone.ogg", include_bytes!("../../../tests/sounds/tone.ogg"));
    let package = passframe_compiler::compile(&moveset, &LIBRARY).into_package().unwrap();
    let program = Arc::new(Program::link(LIBRARY.package(), [&package]).unwrap());
    let mut speaker = Speaker::<Recorder>::new(Bank::load(&program).unwrap(), &[]).unwrap();
    let config = MatchConfig::new(Stage::flat(), program.kinds(0));
    let mut simulation = Simulation::new(program, config).unwrap();
    let mut world = simulation.new_world();
    let tick = |_| {
        let events = simulation.step(&mut world, &[]).to_vec();
        speaker.follow(Moment { simulation: &simulation, world: &world }, &events, |_| 0.0);
        let (renderer, mut samples) =
            (speaker.manager.backend_mut().0.as_mut().unwrap(), vec![[0.0; 2]; TICK]);
        renderer.on_start_processing();
        renderer.process(samples.as_flattened_mut(), 2);
        samples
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
    for &name in SOUNDS {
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
fn every_tune_is_evenly_loud_and_neither_clips_nor_has_a_seam() {
    for tune in Tune::ALL {
        let sound = tune.make();
        assert!(peak(&sound.samples) < 0.9 && has_no_seam(&sound), "{tune:?}");
        for stretch in sound.samples.chunks_exact(2 * RATE as usize) {
            assert!(
                (-4.0..0.5).contains(&(loudness(stretch) - music::LOUDNESS)),
                "{tune:?}: {}",
                loudness(stretch)
            );
        }
    }
}
