//! Tests of a recording of each fighter's match: its levels, and its timing against the hits.

use std::sync::Arc;

use passframe_cpu::Cpu;
use passframe_runtime::{Event, EventKind, Kind, Program, WorldView};
use passframe_tests::{Scene, roster};

use super::mixer::{mixer_for, record};
use super::{SAMPLES_PER_TICK, peak};
use crate::music::LOUDNESS_DB as MUSIC_DB;
use crate::standard_sounds::synthesize;
use crate::synth::loudness_db;

const MATCH_TICKS: usize = 1200;
const CPU_LEVEL: u8 = 5;
/// `loudness_db` measures a tenth of a second.
const LOUDNESS_TICKS: usize = 6;

/// The sound effects of a match, and of its hits alone.
struct Recording {
    all: Vec<[f32; 2]>,
    hits: Vec<[f32; 2]>,
    /// The ticks, from 0, on which a hit did damage and caused hitstun.
    hit_ticks: Vec<usize>,
}

fn is_hit(event: &Event) -> bool {
    matches!(event.kind, EventKind::Hit { damage: 0.1.., hitstun: 1.., .. })
}

fn record_match(program: &Arc<Program>, fighter: Kind) -> Recording {
    let gap = 60.0;
    let Scene { mut simulation, mut world, .. } = Scene::duel(program.clone(), [fighter; 2], gap);
    let mut cpus = [0, 1].map(|port| Cpu::new(&simulation, port, CPU_LEVEL));
    let mut mixer = mixer_for(program);
    let mut hit_mixer = mixer_for(program);
    let mut recording = Recording { all: Vec::new(), hits: Vec::new(), hit_ticks: Vec::new() };
    for tick in 0..MATCH_TICKS {
        let inputs = cpus.each_mut().map(|cpu| cpu.input(&simulation, &world));
        let mut events = simulation.step(&mut world, &inputs).to_vec();
        let view = WorldView { simulation: &simulation, world: &world };
        mixer.update(view, &events, |_| 0.0);
        events.retain(is_hit);
        hit_mixer.play_events(view, &events, |_| 0.0);
        recording.all.extend(record(&mut mixer, 1));
        recording.hits.extend(record(&mut hit_mixer, 1));
        if !events.is_empty() {
            recording.hit_ticks.push(tick);
        }
    }
    recording
}

fn ticks_of(samples: &[[f32; 2]], first: usize, count: usize) -> &[[f32; 2]] {
    let end = ((first + count) * SAMPLES_PER_TICK).min(samples.len());
    &samples[first * SAMPLES_PER_TICK..end]
}

#[test]
fn each_hit_is_heard_on_its_tick_and_nothing_clips() {
    for (program, fighter) in roster() {
        let name = program.kind_name(fighter);
        let Recording { all, hits, hit_ticks } = record_match(&program, fighter);
        assert!(hit_ticks.len() >= 5, "{name} lands {} hits", hit_ticks.len());
        assert!(peak(&all) < 1.0, "{name}");
        let mut levels = Vec::new();
        for &tick in &hit_ticks {
            let sound = ticks_of(&hits, tick, LOUDNESS_TICKS);
            let level = loudness_db(sound);
            levels.push(level);
            assert!(level > MUSIC_DB, "{name}'s hit on tick {tick} is at {level} dB");
            // A later hit would be the peak, and not this one.
            let is_alone =
                !hit_ticks.iter().any(|other| (tick + 1..tick + LOUDNESS_TICKS).contains(other));
            let is_prompt = peak(ticks_of(&hits, tick, 1)) > peak(sound) / 2.0;
            assert!(is_prompt || !is_alone, "{name}'s hit on tick {tick} is heard late");
        }
        levels.sort_by(f32::total_cmp);
        let median = levels[levels.len() / 2];
        let loudest = levels[levels.len() - 1];
        println!("{name}: peak {:.2}, hits from {:.1} to {loudest:.1} dB", peak(&all), levels[0]);
        assert!(median > MUSIC_DB + 2.0, "{name}'s median hit is at {median} dB");
        assert!(loudest > levels[0] + 2.5, "{name}'s hits are all as loud");
    }
}

/// A move plays its swing's sound on its first active frame or the one before, so a slow swell would come
/// after the hit.
#[test]
fn a_swing_is_loudest_within_two_ticks() {
    for name in ["swing", "swing_heavy"] {
        let samples = synthesize(name).unwrap().samples;
        let energy = |tick: &usize| loudness_db(ticks_of(&samples, *tick, 1));
        let loudest = (0..8).max_by(|a, b| energy(a).total_cmp(&energy(b))).unwrap();
        assert!(loudest <= 2, "{name} is loudest on tick {loudest}");
    }
}
