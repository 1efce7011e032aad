//! Where a rig's bones are at a moment of an animation.

use glam::{Affine2, Vec2};

use super::{Animation, Channel, Ease, Key, Rig};
use crate::limits::BONES;

/// The transform of each bone, from its own space to the stage's.
#[derive(Clone, Debug)]
pub struct Pose {
    bones: [Affine2; BONES],
}

impl Pose {
    /// `placement` puts the entity on the stage. `frame` counts from 1, and may have a fraction.
    pub fn new(rig: &Rig, animation: Option<&Animation>, frame: f32, placement: Affine2) -> Pose {
        let mut turns = [0.0; BONES];
        let mut moves = [Vec2::ZERO; BONES];
        let mut scales = [Vec2::ONE; BONES];
        if let Some(animation) = animation {
            for track in &animation.tracks {
                let value = animation.sample(&track.keys, frame);
                match track.channel {
                    Channel::Turn => turns[track.bone] = value.x,
                    Channel::Move => moves[track.bone] = value,
                    Channel::Scale => scales[track.bone] = value,
                }
            }
        }
        // The root is its own parent, so it starts from `placement`.
        let mut bones = [placement; BONES];
        for (index, bone) in rig.bones.iter().enumerate() {
            let angle = (bone.angle + turns[index]).to_radians();
            let joint = bone.at + moves[index];
            let local = Affine2::from_scale_angle_translation(scales[index], angle, joint);
            bones[index] = bones[bone.parent] * local;
        }
        Pose { bones }
    }

    /// `index` is into [`Rig::bones`].
    pub fn bone(&self, index: usize) -> Affine2 {
        self.bones[index]
    }
}

impl Animation {
    fn sample(&self, keys: &[Key], frame: f32) -> Vec2 {
        let length = self.frames as f32;
        let frame = if self.looping { libm::fmodf(frame - 1.0, length) + 1.0 } else { frame };
        let (first, last) = (&keys[0], &keys[keys.len() - 1]);
        let at = |key: &Key| key.frame as f32;
        let next = keys.partition_point(|key| at(key) <= frame);
        let (from, start, to, end) = match (next.checked_sub(1).map(|i| &keys[i]), keys.get(next)) {
            (Some(from), Some(to)) => (from, at(from), to, at(to)),
            (None, _) if self.looping => (last, at(last) - length, first, at(first)),
            (_, None) if self.looping => (last, at(last), first, at(first) + length),
            (None, _) => return first.value,
            (_, None) => return last.value,
        };
        from.value.lerp(to.value, to.ease.apply((frame - start) / (end - start)))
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
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(looping: bool, ease: Ease, frame: f32) -> f32 {
        let key = |frame, x| Key { frame, value: Vec2::new(x, 0.0), ease };
        let animation = Animation { name: String::new(), frames: 8, looping, tracks: Vec::new() };
        animation.sample(&[key(3, 10.0), key(7, 50.0)], frame).x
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
    }
}
