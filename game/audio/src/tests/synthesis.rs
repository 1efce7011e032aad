//! Tests of the loudness, peaks and ends of the standard sounds and the tunes.

use passframe_movesets::TUNES;
use passframe_runtime::builtins::STANDARD_SOUNDS;

use super::{SAMPLES_PER_TICK, peak};
use crate::music::{self, NO_MUSIC};
use crate::standard_sounds::{self, QUIET_DB};
use crate::synth::{SAMPLE_RATE, loudness_db};

/// The greater of the two channels' changes between two samples.
fn jump([left, right]: [f32; 2], [next_left, next_right]: [f32; 2]) -> f32 {
    (left - next_left).abs().max((right - next_right).abs())
}

/// Whether the jump from the last sample to the first is no greater than those just before it.
fn loops_seamlessly(samples: &[[f32; 2]]) -> bool {
    let ending = &samples[samples.len() - SAMPLES_PER_TICK..];
    let max_jump = ending.windows(2).map(|pair| jump(pair[0], pair[1])).fold(0.0, f32::max);
    jump(samples[samples.len() - 1], samples[0]) <= max_jump
}

#[test]
fn every_standard_sound_has_its_loudness_and_neither_clips_nor_clicks() {
    for &name in STANDARD_SOUNDS {
        let sound =
            standard_sounds::synthesize(name).unwrap_or_else(|| panic!("nothing makes {name}"));
        let samples = &sound.samples;
        let target_db = standard_sounds::patch(name).map_or(QUIET_DB, |patch| patch.loudness_db);
        let measured_db = loudness_db(samples);
        assert!((measured_db - target_db).abs() < 1.0, "{name}: {measured_db}");
        assert!(peak(samples) < 0.9, "{name}");
        if name == "hum" {
            assert!(loops_seamlessly(samples), "{name}");
        } else {
            assert_eq!(peak(&[samples[0], samples[samples.len() - 1]]), 0.0, "{name}");
        }
    }
}

#[test]
fn every_tune_is_distinct_and_evenly_loud_and_neither_clips_nor_has_a_seam() {
    let mut lengths = Vec::new();
    for &name in TUNES.iter().filter(|&&name| name != NO_MUSIC) {
        let sound = music::render_tune(name).unwrap_or_else(|| panic!("nothing makes {name}"));
        let samples = &sound.samples;
        assert!(peak(samples) < 0.9, "{name}");
        assert!(loops_seamlessly(samples), "{name}");
        for two_seconds in samples.chunks_exact(2 * SAMPLE_RATE as usize) {
            let measured_db = loudness_db(two_seconds);
            let excess_db = measured_db - music::LOUDNESS_DB;
            assert!((-4.0..0.5).contains(&excess_db), "{name}: {measured_db}");
        }
        assert!(!lengths.contains(&samples.len()), "{name}");
        lengths.push(samples.len());
    }
}
