//! Sampling an animation's tracks and subanimations on a given frame.

use glam::Vec4;

use super::{Channel, Ease, Key, Rig, Timing};

/// A sample replaces the value of a discrete channel if its weight is at least this.
const DISCRETE_WEIGHT_THRESHOLD: f32 = 0.5;

/// An animation of a linked rig.
#[derive(Clone, Debug)]
pub struct Animation {
    /// The animation's name. It is empty for an inherited animation that a derived rig has
    /// replaced, and that now only plays as a subanimation of its replacement.
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    pub(crate) subanimations: Vec<Subanimation>,
    pub(crate) tracks: Vec<Track>,
}

/// An animation that plays on some of the bones, as a layer beneath its parent's own tracks.
#[derive(Clone, Debug)]
pub(crate) struct Subanimation {
    /// An index into [`Rig::animations`], so that a derived rig's version of the animation is used.
    pub(crate) animation: usize,
    /// A bit for each bone that the subanimation names. It drives their descendants too.
    pub(crate) bones: u64,
    pub(crate) timing: Timing,
}

/// The keys for one channel of one bone.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub(crate) bone: usize,
    pub(crate) channel: Channel,
    /// The keys in order of frame, of which there is at least one. If the channel
    /// [takes names](Channel::takes_names), each key holds a symbol plus 1, or 0 for `plain`.
    pub(crate) keys: Vec<Key>,
}

/// The values of the keys on each side of a frame, and how far the frame is between them.
#[derive(Clone, Copy)]
pub(super) struct Interpolation {
    pub(super) from: Vec4,
    pub(super) to: Vec4,
    /// The fraction of the way from `from` to `to`, after easing.
    pub(super) progress: f32,
    ease: Ease,
}

impl Interpolation {
    fn value(self) -> Vec4 {
        self.from + (self.to - self.from) * self.progress
    }
}

/// The value of one track on one frame.
pub(super) struct Sample {
    pub(super) bone: usize,
    pub(super) channel: Channel,
    pub(super) keys: Interpolation,
    /// How much the sample counts over those before it, from 0 to 1.
    weight: f32,
}

impl Sample {
    /// Blends the sample over the channel's value so far. A discrete channel is never blended.
    pub(super) fn blend_over(&self, beneath: Vec4) -> Vec4 {
        match self.discrete_value() {
            Some(value) if self.replaces_discrete_value() => value,
            Some(_) => beneath,
            None if self.weight >= 1.0 => self.keys.value(),
            None => beneath + (self.keys.value() - beneath) * self.weight,
        }
    }

    pub(super) fn replaces_discrete_value(&self) -> bool {
        self.weight >= DISCRETE_WEIGHT_THRESHOLD
    }

    /// Returns the value, if the channel is one that changes in steps.
    fn discrete_value(&self) -> Option<Vec4> {
        /// This is added before rounding down, so that a frame that is whole on paper is whole here.
        const EPSILON: f32 = 1e-3;
        match self.channel {
            Channel::Frame if self.keys.ease == Ease::Linear => {
                Some((self.keys.value() + EPSILON).floor())
            }
            Channel::Frame | Channel::Visible | Channel::Layer | Channel::Look => {
                Some(self.keys.from)
            }
            _ => None,
        }
    }
}

impl Animation {
    /// Lists the bone, the channel and the keys of each track, leaving out those of subanimations.
    pub fn tracks(&self) -> impl Iterator<Item = (usize, Channel, &[Key])> {
        self.tracks.iter().map(|track| (track.bone, track.channel, &track.keys[..]))
    }

    /// Returns the value of one channel of one bone on a frame, with all subanimations blended in.
    pub fn sample_channel(&self, rig: &Rig, bone: usize, channel: Channel, frame: f32) -> Vec4 {
        let mut value = channel.rest_value();
        self.sample(rig, frame, &mut |sample| {
            if sample.bone == bone && sample.channel == channel {
                value = sample.blend_over(value);
            }
        });
        value
    }

    /// Calls `visitor` with a sample of each track, in the order that they blend: the subanimations'
    /// first, and then the animation's own. `frame` counts from 1.
    pub(super) fn sample(&self, rig: &Rig, frame: f32, visitor: &mut impl FnMut(Sample)) {
        let all_bones = u64::MAX;
        let full_weight = 1.0;
        self.sample_layer(rig, frame, all_bones, full_weight, visitor);
    }

    /// Samples the tracks of the bones in `bone_mask`, with every weight multiplied by `weight`.
    fn sample_layer(
        &self,
        rig: &Rig,
        frame: f32,
        bone_mask: u64,
        weight: f32,
        visitor: &mut impl FnMut(Sample),
    ) {
        let frame = self.wrap_or_clamp(frame);
        for Subanimation { animation, bones, timing } in &self.subanimations {
            let own_weight = self.interpolate(&timing.weight, frame).value().x.clamp(0.0, 1.0);
            let inner_weight = weight * own_weight;
            if inner_weight > 0.0 {
                let inner_frame = self.subanimation_frame(timing, frame);
                let inner_mask = bone_mask & rig.with_descendants(*bones);
                rig.animations[*animation].sample_layer(
                    rig,
                    inner_frame,
                    inner_mask,
                    inner_weight,
                    visitor,
                );
            }
        }
        for &Track { bone, channel, ref keys } in &self.tracks {
            if bone_mask >> bone & 1 != 0 {
                visitor(Sample { bone, channel, keys: self.interpolate(keys, frame), weight });
            }
        }
    }

    /// Brings a frame into the animation's range, by wrapping it if the animation loops.
    fn wrap_or_clamp(&self, frame: f32) -> f32 {
        let length = self.frames as f32;
        if !self.looping {
            return frame.clamp(1.0, length);
        }
        let elapsed = frame - 1.0;
        elapsed - libm::floorf(elapsed / length) * length + 1.0
    }

    /// Returns the frame that a subanimation is on when this animation is on `frame`. The time keys
    /// give that directly, and after the last of them the speed keys are integrated.
    fn subanimation_frame(&self, timing: &Timing, frame: f32) -> f32 {
        let last_time_key = &timing.time[timing.time.len() - 1];
        if frame < last_time_key.frame as f32 {
            return self.interpolate(&timing.time, frame).value().x;
        }
        // Each speed holds from its own key to the next.
        let ends = timing.speed.iter().skip(1).map(|key| key.frame as f32).chain([frame]);
        let advances = timing.speed.iter().zip(ends).map(|(key, end)| {
            let start = key.frame.max(last_time_key.frame) as f32;
            (end.min(frame) - start).max(0.0) * key.value.x
        });
        last_time_key.value.x + advances.sum::<f32>()
    }

    /// Finds the keys on each side of a frame. Beyond the first or the last key, a looping animation
    /// goes from the last to the first, and any other holds the nearer of the two.
    fn interpolate(&self, keys: &[Key], frame: f32) -> Interpolation {
        let length = self.frames as f32;
        let first = &keys[0];
        let last = &keys[keys.len() - 1];
        let between = |from: &Key, to: &Key, start: f32, end: f32| Interpolation {
            from: from.value,
            to: to.value,
            progress: to.ease.apply((frame - start) / (end - start)),
            ease: to.ease,
        };

        let next_index = keys.partition_point(|key| key.frame as f32 <= frame);
        let is_before_first = next_index == 0;
        if !is_before_first && let Some(next) = keys.get(next_index) {
            let previous = &keys[next_index - 1];
            between(previous, next, previous.frame as f32, next.frame as f32)
        } else if !self.looping {
            let held = if is_before_first { first } else { last };
            // A span that starts on this frame and never ends has made no progress.
            between(held, held, frame, f32::MAX)
        } else if is_before_first {
            between(last, first, last.frame as f32 - length, first.frame as f32)
        } else {
            between(last, first, last.frame as f32, first.frame as f32 + length)
        }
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

    /// Makes an animation of 8 frames that turns the root by 10 degrees on frame 3 and 50 on frame 7.
    fn turning(ease: Ease) -> Animation {
        let key = |frame, degrees: f32| Key { frame, value: Vec4::X * degrees, ease };
        let track =
            Track { bone: 0, channel: Channel::Turn, keys: vec![key(3, 10.0), key(7, 50.0)] };
        Animation {
            name: String::new(),
            frames: 8,
            looping: false,
            subanimations: Vec::new(),
            tracks: vec![track],
        }
    }

    fn degrees_on(animation: &Animation, frame: f32) -> f32 {
        animation.sample_channel(&Rig::root_only(Symbol(0)), 0, Channel::Turn, frame).x
    }

    #[test]
    fn an_animation_holds_its_first_and_last_keys() {
        let animation = turning(Ease::Linear);
        let values = [1.0, 3.0, 4.5, 7.0, 20.0].map(|frame| degrees_on(&animation, frame));
        assert_eq!(values, [10.0, 10.0, 25.0, 50.0, 50.0]);
    }

    #[test]
    fn a_looping_animation_goes_from_its_last_key_to_its_first() {
        let animation = Animation { looping: true, ..turning(Ease::Linear) };
        let values = [7.0, 8.0, 1.0, 2.0, 11.0].map(|frame| degrees_on(&animation, frame));
        assert_eq!(values, [50.0, 40.0, 30.0, 20.0, 10.0]);
    }

    #[test]
    fn easing_shapes_the_approach_to_a_key() {
        assert_eq!(degrees_on(&turning(Ease::Smooth), 4.0), 16.25);
        assert_eq!(degrees_on(&turning(Ease::SlowStart), 4.0), 12.5);
        assert_eq!(degrees_on(&turning(Ease::SlowEnd), 4.0), 27.5);
        assert_eq!(degrees_on(&turning(Ease::Snap), 4.0), 10.0);
        assert_eq!(degrees_on(&turning(Ease::Overshoot), 5.0), 55.0);
    }
}
