//! The standard sounds.

use passframe_media::Sound;

use super::synth::Wave::*;
use super::synth::{Tape, Voice, noise};

/// In decibels. What happens all the time is quiet, and what decides a stock is loud.
pub(super) const QUIET: f32 = -27.0;
pub(super) const USUAL: f32 = -21.0;
pub(super) const LOUD: f32 = -15.0;

/// The body of a blow.
fn thump(hertz: f32, length: f32) -> Voice {
    Sine.glide(hertz, hertz / 3.5, length)
}

/// Its loudness, and its voices with their starts.
pub(super) fn recipe(name: &str) -> Option<(f32, Vec<(f32, Voice)>)> {
    let together = |voices: &[Voice]| voices.iter().map(|&voice| (0.0, voice)).collect::<Vec<_>>();
    let in_turn = |gap: f32, pitches: &[f32], voice: &dyn Fn(f32) -> Voice| {
        (0_u8..)
            .zip(pitches)
            .map(|(index, &hertz)| (f32::from(index) * gap, voice(hertz)))
            .collect::<Vec<_>>()
    };
    Some(match name {
        "swing" => (QUIET, together(&[noise(0.15).around(700.0, 3200.0).shaped(0.04, 1.6)])),
        "swing_heavy" => (
            USUAL,
            together(&[
                noise(0.28).around(260.0, 1500.0).shaped(0.08, 1.6),
                Sine.glide(130.0, 70.0, 0.25).shaped(0.07, 2.0).gain(0.2),
            ]),
        ),
        "shot" => (
            USUAL,
            together(&[
                Square.glide(1500.0, 240.0, 0.17).below(6000.0, 1200.0),
                noise(0.04).above(2500.0).gain(0.6),
            ]),
        ),
        "jump" => (
            QUIET,
            together(&[
                Triangle.glide(190.0, 520.0, 0.13).shaped(0.005, 1.4),
                noise(0.06).below(1400.0, 500.0),
            ]),
        ),
        "air_jump" => (
            QUIET,
            together(&[
                Triangle.glide(300.0, 840.0, 0.17).shaped(0.005, 1.4),
                noise(0.18).around(900.0, 3000.0).shaped(0.03, 2.0).gain(0.7),
            ]),
        ),
        "land" => (QUIET, together(&[thump(170.0, 0.1), noise(0.09).below(1600.0, 300.0)])),
        "step" => (
            QUIET - 6.0,
            together(&[thump(220.0, 0.045).gain(0.6), noise(0.05).around(1500.0, 600.0)]),
        ),
        "skid" => (QUIET, together(&[noise(0.2).around(2400.0, 1100.0).shaped(0.015, 1.2)])),
        "charge" => (
            QUIET,
            together(&[
                Saw.glide(110.0, 440.0, 0.45).below(400.0, 2600.0).shaped(0.2, 0.6),
                Sine.glide(440.0, 1320.0, 0.45).shaped(0.25, 0.6).gain(0.3),
            ]),
        ),
        "hit" => (
            LOUD,
            together(&[
                thump(330.0, 0.12),
                noise(0.09).around(2600.0, 700.0).gain(1.6),
                Square.glide(520.0, 160.0, 0.05).below(3000.0, 900.0).gain(0.4),
            ]),
        ),
        "hit_heavy" => (
            LOUD + 3.0,
            together(&[
                thump(210.0, 0.32),
                noise(0.3).below(6500.0, 350.0).shaped(0.002, 3.5).gain(1.5),
                Saw.glide(330.0, 70.0, 0.16).below(2600.0, 500.0).gain(0.6),
                Bell(2.76).note(880.0, 0.35).gain(0.14),
            ]),
        ),
        "slam" => {
            (LOUD, together(&[thump(140.0, 0.3), noise(0.32).below(1800.0, 140.0).gain(1.8)]))
        }
        "shield" => (QUIET, together(&[Bell(2.0).glide(330.0, 660.0, 0.14).shaped(0.01, 1.6)])),
        "shield_hit" => (
            USUAL,
            together(&[Bell(1.5).glide(620.0, 440.0, 0.18), noise(0.05).around(3000.0, 1500.0)]),
        ),
        "shield_break" => (
            LOUD,
            [
                together(&[noise(0.5).above(2800.0), thump(260.0, 0.25)]),
                in_turn(0.06, &[2350.0, 1760.0, 1980.0, 1320.0, 990.0], &|hertz| {
                    Bell(2.76).note(hertz, 0.4).gain(0.4)
                }),
            ]
            .concat(),
        ),
        "clank" => (
            USUAL,
            together(&[
                Bell(2.76).note(1180.0, 0.3),
                Bell(1.41).note(1870.0, 0.2).gain(0.5),
                noise(0.03).above(3000.0),
            ]),
        ),
        "dodge" => (QUIET, together(&[noise(0.18).around(3600.0, 900.0).shaped(0.025, 1.6)])),
        "grab" => (
            USUAL,
            vec![
                (0.0, noise(0.05).around(1200.0, 2200.0)),
                (0.035, thump(280.0, 0.08)),
                (0.035, noise(0.06).below(2200.0, 600.0)),
            ],
        ),
        "ledge" => (
            QUIET,
            in_turn(0.04, &[420.0, 620.0], &|hertz| Triangle.glide(hertz, hertz * 0.7, 0.06)),
        ),
        "tech" => (USUAL, in_turn(0.045, &[990.0, 1480.0], &|hertz| Bell(2.0).note(hertz, 0.18))),
        "crumble" => (
            USUAL,
            [
                together(&[thump(160.0, 0.16).gain(0.6)]),
                in_turn(0.045, &[1500.0, 800.0, 1900.0, 600.0, 1100.0], &|hertz| {
                    noise(0.07 + hertz / 4e4).around(hertz, hertz / 2.0)
                }),
            ]
            .concat(),
        ),
        "knockout" => (
            LOUD + 3.0,
            together(&[
                thump(150.0, 0.9),
                noise(1.2).below(7000.0, 120.0).gain(1.7),
                Saw.glide(1400.0, 90.0, 0.7).below(5000.0, 400.0).gain(0.35),
            ]),
        ),
        "count" => {
            (USUAL, together(&[Square.note(440.0, 0.22).below(2400.0, 900.0).shaped(0.004, 1.0)]))
        }
        "go" => (
            LOUD,
            in_turn(0.0, &[587.3, 880.0, 1174.7], &|hertz| {
                Square.note(hertz, 0.6).below(4200.0, 1200.0).shaped(0.004, 1.4)
            }),
        ),
        "game" => (
            LOUD,
            in_turn(0.09, &[293.7, 440.0, 587.3, 740.0, 880.0], &|hertz| {
                Saw.note(hertz, 0.9).below(3600.0, 700.0).shaped(0.006, 1.6)
            }),
        ),
        _ => return None,
    })
}

pub(super) fn make(name: &str) -> Option<Sound> {
    if name == "hum" {
        return Some(hum());
    }
    recipe(name).map(|(decibels, voices)| Tape::of(&voices).master(decibels))
}

/// For looping: swells that overlap, each a whole number of cycles after the last.
fn hum() -> Sound {
    let mut tape = Tape::new(0.4);
    for start in [0.0, 0.1, 0.2, 0.3] {
        tape.add(start, Saw.note(110.0, 0.3).below(700.0, 700.0).shaped(0.12, 1.0));
        tape.add(start, Sine.note(330.0, 0.3).shaped(0.12, 1.0).gain(0.3));
    }
    tape.master(QUIET)
}
