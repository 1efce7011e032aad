//! What an animation's tracks and subanimations give at a moment.

use glam::Vec4;

use super::{Channel, Ease, Key, Rig, Timing};

#[derive(Clone, Debug)]
pub struct Animation {
    /// Empty in an inherited one that an heir has replaced, and plays inside its own.
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    pub(crate) subanimations: Vec<Subanimation>,
    pub(crate) tracks: Vec<Track>,
}

#[derive(Clone, Debug)]
pub(crate) struct Subanimation {
    /// An index into [`Rig::animations`], so an heir's version takes over.
    pub(crate) animation: usize,
    /// A bit for each bone that it names.
    pub(crate) bones: u64,
    pub(crate) timing: Timing,
}

/// Where the channel takes names, each key holds a symbol.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub(crate) bone: usize,
    pub(crate) channel: Channel,
    /// Never empty, and in order of frame.
    pub(crate) keys: Vec<Key>,
}

/// A moment between two keys.
#[derive(Clone, Copy)]
pub(super) struct Between {
    pub(super) from: Vec4,
    pub(super) to: Vec4,
    /// The eased share of the way.
    pub(super) share: f32,
    ease: Ease,
}

/// What one track gives, and how much that counts over what came before it.
pub(super) struct Sample {
    pub(super) bone: usize,
    pub(super) channel: Channel,
    pub(super) keys: Between,
    pub(super) weight: f32,
}

impl Between {
    fn value(self) -> Vec4 {
        self.from + (self.to - self.from) * self.share
    }
}

impl Sample {
    /// Lays it over a value. A channel with nothing between its values changes at each key.
    pub(super) fn over(&self, beneath: Vec4) -> Vec4 {
        let whole = match self.channel {
            // A hair is added so that a frame that is whole on paper is whole here.
            Channel::Frame if self.keys.ease == Ease::Linear => (self.keys.value() + 1e-3).floor(),
            Channel::Frame | Channel::Visible | Channel::Layer | Channel::Look => self.keys.from,
            _ if self.weight >= 1.0 => return self.keys.value(),
            _ => return beneath + (self.keys.value() - beneath) * self.weight,
        };
        if self.weight >= 0.5 { whole } else { beneath }
    }
}

impl Animation {
    /// The bone and the channel of each of its own tracks, with its keys.
    pub fn tracks(&self) -> impl Iterator<Item = (usize, Channel, &[Key])> {
        self.tracks.iter().map(|track| (track.bone, track.channel, &track.keys[..]))
    }

    /// What it makes one channel of a bone, subanimations and all.
    pub fn sample_channel(&self, rig: &Rig, bone: usize, channel: Channel, frame: f32) -> Vec4 {
        let mut value = channel.rest_value();
        self.play(rig, frame, &mut |sample| {
            if (sample.bone, sample.channel) == (bone, channel) {
                value = sample.over(value);
            }
        });
        value
    }

    /// Gives its subanimations' samples in order, and then its own. `frame` counts from 1.
    pub(super) fn play(&self, rig: &Rig, frame: f32, each: &mut impl FnMut(Sample)) {
        self.play_part(rig, frame, u64::MAX, 1.0, each);
    }

    fn play_part(
        &self,
        rig: &Rig,
        frame: f32,
        bones: u64,
        weight: f32,
        each: &mut impl FnMut(Sample),
    ) {
        let length = self.frames as f32;
        let lap = (frame - 1.0) - libm::floorf((frame - 1.0) / length) * length;
        let frame = if self.looping { lap + 1.0 } else { frame.clamp(1.0, length) };
        for Subanimation { animation, bones: named, timing } in &self.subanimations {
            let weight = weight * self.between(&timing.weight, frame).value().x.clamp(0.0, 1.0);
            if weight > 0.0 {
                let (time, bones) =
                    (self.inner_time(timing, frame), bones & rig.with_descendants(*named));
                rig.animations[*animation].play_part(rig, time, bones, weight, each);
            }
        }
        for &Track { bone, channel, ref keys } in &self.tracks {
            if bones >> bone & 1 != 0 {
                each(Sample { bone, channel, keys: self.between(keys, frame), weight });
            }
        }
    }

    fn inner_time(&self, Timing { time, speed, .. }: &Timing, frame: f32) -> f32 {
        let last = &time[time.len() - 1];
        if frame < last.frame as f32 {
            return self.between(time, frame).value().x;
        }
        let ends = speed.iter().skip(1).map(|key| key.frame as f32).chain([frame]);
        let stretches = speed.iter().zip(ends).map(|(key, end)| {
            (end.min(frame) - key.frame.max(last.frame) as f32).max(0.0) * key.value.x
        });
        last.value.x + stretches.sum::<f32>()
    }

    fn between(&self, keys: &[Key], frame: f32) -> Between {
        let (first, last, length) = (&keys[0], &keys[keys.len() - 1], self.frames as f32);
        let at = |key: &Key| key.frame as f32;
        let next = keys.partition_point(|key| at(key) <= frame);
        let (from, start, to, end) = match (next.checked_sub(1).map(|i| &keys[i]), keys.get(next)) {
            (Some(from), Some(to)) => (from, at(from), to, at(to)),
            (None, _) if self.looping => (last, at(last) - length, first, at(first)),
            (_, None) if self.looping => (last, at(last), first, at(first) + length),
            (None, _) => (first, frame, first, f32::MAX),
            (_, None) => (last, frame, last, f32::MAX),
        };
        let share = to.ease.apply((frame - start) / (end - start));
        Between { from: from.value, to: to.value, share, ease: to.ease }
    }
}

impl Ease {
    /// Maps time to progress, both from 0 to 1.
    fn apply(self, t: f32) -> f32 {
        match self {
            Ease::Linear => t,
            Ease::Smooth => t * t * (3.0 - 2.0 * t),
            Ease::SlowStart => t * t,
            Ease::SlowEnd => t * (2.0 - t),
            Ease::Snap => 0.0,
            Ease::Overshoot => 1.0 + (t - 1.0) * (t - 1.0) * (3.0 * t - 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Symbol;

    fn sample(looping: bool, ease: Ease, frame: f32) -> f32 {
        let keys = [(3, 10.0), (7, 50.0)].map(|(frame, x)| Key { frame, value: Vec4::X * x, ease });
        let tracks = vec![Track { bone: 0, channel: Channel::Turn, keys: keys.into() }];
        let (name, subanimations) = Default::default();
        let (animation, mut value) =
            (Animation { name, frames: 8, looping, subanimations, tracks }, 0.0);
        animation.play(&Rig::root_only(Symbol(0)), frame, &mut |sample| {
            value = sample.over(Vec4::ZERO).x
        });
        value
    }

    #[test]
    fn an_animation_holds_its_first_and_last_keys() {
        let values = [1.0, 3.0, 4.5, 7.0, 20.0].map(|frame| sample(false, Ease::Linear, frame));
        assert_eq!(values, [10.0, 10.0, 25.0, 50.0, 50.0]);
    }

    #[test]
    fn a_looping_animation_goes_from_its_last_key_to_its_first() {
        let values = [7.0, 8.0, 1.0, 2.0, 11.0].map(|frame| sample(true, Ease::Linear, frame));
        assert_eq!(values, [50.0, 40.0, 30.0, 20.0, 10.0]);
    }

    #[test]
    fn easing_shapes_the_way_to_a_key() {
        let eases = [Ease::Smooth, Ease::SlowStart, Ease::SlowEnd, Ease::Snap];
        assert_eq!(eases.map(|ease| sample(false, ease, 4.0)), [16.25, 12.5, 27.5, 10.0]);
        assert_eq!(sample(false, Ease::Overshoot, 5.0), 55.0);
    }
}
