//! The standard sounds, which every moveset can play by name. Each is synthesised from a patch: a
//! few layered voices.
//!
//! A voice's arguments are frequencies in hertz and then a duration in seconds. Those of `envelope`
//! are the attack in seconds and the decay's exponent. [`Voice`] has the details.

use passframe_media::Sound;

use crate::synth::Waveform::{Fm, Saw, Sine, Square, Triangle};
use crate::synth::{MixBuffer, Voice, noise};

/// The loudness of what happens all the time, such as a jump.
pub(crate) const QUIET_DB: f32 = -27.0;
const MEDIUM_DB: f32 = -21.0;
/// The loudness of what decides a stock, such as a hit.
const LOUD_DB: f32 = -15.0;

/// Silence after a patch's last voice, so that rounding cannot wrap that voice round to the start.
const TAIL_SECONDS: f32 = 0.002;

/// Synthesises the standard sound of this name, if there is one.
pub(crate) fn synthesize(name: &str) -> Option<Sound> {
    if name == "hum" {
        return Some(hum());
    }
    patch(name).map(|patch| patch.render())
}

/// Describes each standard sound that plays once, which is all of them but `hum`.
pub(crate) fn patch(name: &str) -> Option<Patch> {
    let patch =
        match name {
            "swing" => {
                Patch::new(QUIET_DB).layer(noise(0.15).band_pass(700.0, 3200.0).envelope(0.02, 1.6))
            }
            "swing_heavy" => Patch::new(MEDIUM_DB)
                .layer(noise(0.28).band_pass(260.0, 1500.0).envelope(0.03, 1.6))
                .layer(Sine.glide(130.0, 70.0, 0.25).envelope(0.03, 2.0).gain(0.2)),
            "shot" => Patch::new(MEDIUM_DB)
                .layer(Square.glide(1500.0, 240.0, 0.17).low_pass(6000.0, 1200.0))
                .layer(noise(0.04).high_pass(2500.0).gain(0.6)),
            "jump" => Patch::new(QUIET_DB)
                .layer(Triangle.glide(190.0, 520.0, 0.13).envelope(0.005, 1.4))
                .layer(noise(0.06).low_pass(1400.0, 500.0)),
            "air_jump" => Patch::new(QUIET_DB)
                .layer(Triangle.glide(300.0, 840.0, 0.17).envelope(0.005, 1.4))
                .layer(noise(0.18).band_pass(900.0, 3000.0).envelope(0.03, 2.0).gain(0.7)),
            "land" => Patch::new(QUIET_DB)
                .layer(thump(170.0, 0.1))
                .layer(noise(0.09).low_pass(1600.0, 300.0)),
            "step" => Patch::new(QUIET_DB - 6.0)
                .layer(thump(220.0, 0.045).gain(0.6))
                .layer(noise(0.05).band_pass(1500.0, 600.0)),
            "skid" => Patch::new(QUIET_DB)
                .layer(noise(0.2).band_pass(2400.0, 1100.0).envelope(0.015, 1.2)),
            "charge" => Patch::new(QUIET_DB)
                .layer(Saw.glide(110.0, 440.0, 0.45).low_pass(400.0, 2600.0).envelope(0.2, 0.6))
                .layer(Sine.glide(440.0, 1320.0, 0.45).envelope(0.25, 0.6).gain(0.3)),
            "hit" => Patch::new(LOUD_DB)
                .layer(thump(330.0, 0.12))
                .layer(noise(0.09).band_pass(2600.0, 700.0).gain(1.6))
                .layer(Square.glide(520.0, 160.0, 0.05).low_pass(3000.0, 900.0).gain(0.4)),
            "hit_heavy" => Patch::new(LOUD_DB + 3.0)
                .layer(thump(210.0, 0.32))
                .layer(noise(0.3).low_pass(6500.0, 350.0).envelope(0.002, 3.5).gain(1.5))
                .layer(Saw.glide(330.0, 70.0, 0.16).low_pass(2600.0, 500.0).gain(0.6))
                .layer(Fm(2.76).note(880.0, 0.35).gain(0.14)),
            "slam" => Patch::new(LOUD_DB)
                .layer(thump(140.0, 0.3))
                .layer(noise(0.32).low_pass(1800.0, 140.0).gain(1.8)),
            "shield" => {
                Patch::new(QUIET_DB).layer(Fm(2.0).glide(330.0, 660.0, 0.14).envelope(0.01, 1.6))
            }
            "shield_hit" => Patch::new(MEDIUM_DB)
                .layer(Fm(1.5).glide(620.0, 440.0, 0.18))
                .layer(noise(0.05).band_pass(3000.0, 1500.0)),
            "shield_break" => Patch::new(LOUD_DB)
                .layer(noise(0.5).high_pass(2800.0))
                .layer(thump(260.0, 0.25))
                .arpeggio(0.06, &[2350.0, 1760.0, 1980.0, 1320.0, 990.0], |hertz| {
                    Fm(2.76).note(hertz, 0.4).gain(0.4)
                }),
            "parry" => Patch::new(LOUD_DB)
                .layer(Fm(3.5).note(1760.0, 0.45))
                .layer(Fm(2.0).glide(880.0, 2640.0, 0.12).gain(0.6))
                .layer(noise(0.05).high_pass(4000.0).gain(1.2))
                .layer(thump(300.0, 0.1).gain(0.7)),
            "clank" => Patch::new(MEDIUM_DB)
                .layer(Fm(2.76).note(1180.0, 0.3))
                .layer(Fm(1.41).note(1870.0, 0.2).gain(0.5))
                .layer(noise(0.03).high_pass(3000.0)),
            "dodge" => Patch::new(QUIET_DB)
                .layer(noise(0.18).band_pass(3600.0, 900.0).envelope(0.025, 1.6)),
            "grab" => Patch::new(MEDIUM_DB)
                .layer(noise(0.05).band_pass(1200.0, 2200.0))
                .layer_at(0.035, thump(280.0, 0.08))
                .layer_at(0.035, noise(0.06).low_pass(2200.0, 600.0)),
            "ledge" => Patch::new(QUIET_DB)
                .arpeggio(0.04, &[420.0, 620.0], |hertz| Triangle.glide(hertz, hertz * 0.7, 0.06)),
            "tech" => Patch::new(MEDIUM_DB)
                .arpeggio(0.045, &[990.0, 1480.0], |hertz| Fm(2.0).note(hertz, 0.18)),
            "crumble" => {
                let debris = |hertz: f32| noise(0.07 + hertz / 4e4).band_pass(hertz, hertz / 2.0);
                let pitches = [1500.0, 800.0, 1900.0, 600.0, 1100.0];
                Patch::new(MEDIUM_DB)
                    .layer(thump(160.0, 0.16).gain(0.6))
                    .arpeggio(0.045, &pitches, debris)
            }
            "finish" => Patch::new(LOUD_DB + 3.0)
                .layer(thump(120.0, 0.8))
                .layer(Fm(1.41).note(587.3, 0.9).gain(0.5))
                .layer(Fm(2.76).note(1174.7, 0.7).gain(0.3))
                .layer(noise(0.7).band_pass(5000.0, 400.0).gain(1.2)),
            "knockout" => Patch::new(LOUD_DB + 3.0)
                .layer(thump(150.0, 0.9))
                .layer(noise(1.2).low_pass(7000.0, 120.0).gain(1.7))
                .layer(Saw.glide(1400.0, 90.0, 0.7).low_pass(5000.0, 400.0).gain(0.35)),

            // The announcements are in D major: an A, then D-A-D as a chord, then a rising
            // arpeggio.
            "count" => Patch::new(MEDIUM_DB)
                .layer(Square.note(440.0, 0.22).low_pass(2400.0, 900.0).envelope(0.004, 1.0)),
            "go" => Patch::new(LOUD_DB).arpeggio(0.0, &[587.3, 880.0, 1174.7], |hertz| {
                Square.note(hertz, 0.6).low_pass(4200.0, 1200.0).envelope(0.004, 1.4)
            }),
            "game" => {
                Patch::new(LOUD_DB).arpeggio(0.09, &[293.7, 440.0, 587.3, 740.0, 880.0], |hertz| {
                    Saw.note(hertz, 0.9).low_pass(3600.0, 700.0).envelope(0.006, 1.6)
                })
            }
            _ => return None,
        };
    Some(patch)
}

/// The low body of an impact: a sine whose pitch drops quickly.
fn thump(hertz: f32, seconds: f32) -> Voice {
    Sine.glide(hertz, hertz / 3.5, seconds)
}

/// A drone that loops. Its swells overlap, and each starts a whole number of cycles after the last,
/// so that they are in phase.
fn hum() -> Sound {
    let mut buffer = MixBuffer::new(0.4);
    for start_seconds in [0.0, 0.1, 0.2, 0.3] {
        buffer.add(start_seconds, Saw.note(110.0, 0.3).low_pass(700.0, 700.0).envelope(0.12, 1.0));
        buffer.add(start_seconds, Sine.note(330.0, 0.3).envelope(0.12, 1.0).gain(0.3));
    }
    buffer.master(QUIET_DB)
}

/// The description of a sound: its voices, and the loudness to which their mix is mastered.
pub(crate) struct Patch {
    pub(crate) loudness_db: f32,
    layers: Vec<Layer>,
}

struct Layer {
    start_seconds: f32,
    voice: Voice,
}

impl Patch {
    fn new(loudness_db: f32) -> Patch {
        Patch { loudness_db, layers: Vec::new() }
    }

    /// Adds a voice at the start of the sound.
    fn layer(self, voice: Voice) -> Patch {
        self.layer_at(0.0, voice)
    }

    fn layer_at(mut self, start_seconds: f32, voice: Voice) -> Patch {
        self.layers.push(Layer { start_seconds, voice });
        self
    }

    /// Adds a voice for each pitch in hertz, with `gap_seconds` between their starts.
    fn arpeggio(
        mut self,
        gap_seconds: f32,
        pitches: &[f32],
        voice_at: impl Fn(f32) -> Voice,
    ) -> Patch {
        for (index, &hertz) in pitches.iter().enumerate() {
            self = self.layer_at(index as f32 * gap_seconds, voice_at(hertz));
        }
        self
    }

    fn render(&self) -> Sound {
        let end_times = self.layers.iter().map(|layer| layer.start_seconds + layer.voice.seconds);
        let mut buffer = MixBuffer::new(end_times.fold(0.0, f32::max) + TAIL_SECONDS);
        for layer in &self.layers {
            buffer.add(layer.start_seconds, layer.voice);
        }
        buffer.master(self.loudness_db)
    }
}
