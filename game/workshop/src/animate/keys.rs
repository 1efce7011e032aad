//! Changes to the keys of an animation.

use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::{CHANNELS, KEY, Parameters, TIMING};

use crate::draft::{Draft, Edited, relabelled};

/// A row of the dope sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track {
    /// A bone or a subanimation. With none, it is the key's own line.
    pub part: Option<String>,
    /// With none, it is all that the line has.
    pub channel: Option<&'static str>,
}

/// What a track has on one frame.
#[derive(Clone)]
pub(crate) struct Clip {
    track: Track,
    key: SourceNode,
    values: Vec<(String, String)>,
}

/// One animation of a draft.
pub(crate) struct Keys<'d> {
    pub draft: &'d mut Draft,
    pub rig: &'d str,
    pub animation: &'d str,
}

/// Each with its frame.
pub(super) fn all(animation: &SourceNode) -> impl Iterator<Item = (u32, &SourceNode)> {
    let keys = animation.children.iter().filter(|line| line.first_word() == "key");
    keys.filter_map(|key| Some((key.name().parse().ok()?, key)))
}

pub(super) fn on(animation: &SourceNode, frame: u32) -> Option<&SourceNode> {
    all(animation).find(|key| key.0 == frame).map(|key| key.1)
}

impl Track {
    pub(crate) fn of(part: &str) -> Track {
        Track { part: Some(part.into()), channel: None }
    }

    pub(super) fn parameters(&self, animation: &SourceNode) -> Parameters {
        match &self.part {
            None => KEY,
            Some(part) if animation.child("subanimation", part).is_some() => TIMING,
            Some(_) => CHANNELS,
        }
    }

    /// The line of a key that it is written on. Of two for one bone, the later counts.
    pub(super) fn line<'k>(&self, key: &'k SourceNode) -> Option<&'k SourceNode> {
        self.part
            .as_ref()
            .map_or(Some(key), |part| key.children.iter().rfind(|line| line.first_word() == part))
    }

    /// None unless it is written there.
    pub(crate) fn copy(&self, animation: &SourceNode, frame: u32) -> Option<Clip> {
        let key = on(animation, frame)?;
        let (line, parameters) = (self.line(key)?, self.parameters(animation));
        let named = line
            .named_arguments(parameters)
            .filter(|it| self.channel.is_none_or(|channel| channel == it.0));
        let values: Vec<_> = named
            .map(|(name, argument)| (name.into(), line.text(&argument.value).into()))
            .collect();
        (self.channel.is_none() || !values.is_empty()).then(|| Clip {
            track: self.clone(),
            key: key.clone(),
            values,
        })
    }
}

impl Keys<'_> {
    fn line(&self) -> Result<&SourceNode, String> {
        self.draft.need(self.rig, "animation", self.animation)
    }

    /// It goes among the others in order of frame.
    fn insert(&mut self, frame: u32, text: &str) -> Edited {
        let animation = self.line()?;
        if on(animation, frame).is_some() {
            return Err(format!("Frame {frame} has a key already"));
        }
        let is_earlier = |line: &&SourceNode| {
            line.first_word() != "key" || line.name().parse().is_ok_and(|it: u32| it < frame)
        };
        let change = animation.insert_child(animation.children.iter().rfind(is_earlier), text);
        self.draft.apply([change])
    }

    /// Makes the key if there is none.
    pub(crate) fn set(&mut self, frame: u32, track: &Track, values: &[(&str, String)]) -> Edited {
        if on(self.line()?, frame).is_none() {
            self.insert(frame, &format!("key {frame}"))?;
        }
        let animation = self.line()?;
        let key = on(animation, frame).ok_or("The key could not be made")?;
        let changes = match (track.line(key), &track.part) {
            (None, Some(part)) => {
                let arguments: Vec<_> =
                    values.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                vec![key.insert_child(
                    key.children.last(),
                    &format!("{part}({})", arguments.join(", ")),
                )]
            }
            (line, _) => line.unwrap_or(key).set_arguments(track.parameters(animation), values),
        };
        self.draft.apply(changes)
    }

    pub(super) fn set_pose(&mut self, frame: u32, pose: Option<&str>) -> Edited {
        self.set(frame, &Track::default(), &[])?;
        let change = on(self.line()?, frame).map(|key| key.set_base(pose));
        self.draft.apply(change)
    }

    pub(crate) fn delete_subanimation(&mut self, name: &str) -> Edited {
        for frame in Vec::from_iter(all(self.line()?).map(|key| key.0)) {
            self.delete(frame, &Track::of(name))?;
        }
        let change = self.line()?.child("subanimation", name).map(SourceNode::remove);
        self.draft.apply(change)
    }

    /// A key that is left with nothing to do goes too.
    pub(crate) fn delete(&mut self, frame: u32, track: &Track) -> Edited {
        let animation = self.line()?;
        let Some((key, line)) = on(animation, frame).and_then(|key| Some((key, track.line(key)?)))
        else {
            return Ok(());
        };
        let changes = match (&track.part, track.channel) {
            (None, None) => vec![key.remove()],
            (part, Some(channel)) if part.is_none() || line.arguments.len() > 1 => {
                line.remove_argument(track.parameters(animation), channel)
            }
            _ => vec![key.remove_child(line)],
        };
        self.draft.apply(changes)?;
        let is_idle = |key: &&SourceNode| {
            let has_comment = key.to_snippet().contains("//");
            key.base().is_none()
                && key.children.is_empty()
                && key.named_arguments(KEY).all(|it| it.0 == "ease")
                && !has_comment
        };
        let change = on(self.line()?, frame).filter(is_idle).map(SourceNode::remove);
        self.draft.apply(change)
    }

    pub(crate) fn paste(&mut self, frame: u32, Clip { track, key, values }: &Clip) -> Edited {
        if *track == Track::default() {
            return self.insert(frame, &relabelled(key, &frame.to_string()));
        }
        if let Some(ease) = key
            .argument_text(KEY, "ease")
            .filter(|_| self.line().is_ok_and(|it| on(it, frame).is_none()))
        {
            self.set(frame, &Track::default(), &[("ease", ease.into())])?;
        }
        self.set(
            frame,
            track,
            &Vec::from_iter(values.iter().map(|(name, value)| (&name[..], value.clone()))),
        )
    }

    pub(crate) fn shift(&mut self, track: &Track, from: u32, to: u32) -> Edited {
        let animation = self.line()?;
        let Some(clip) = track.copy(animation, from).filter(|_| from != to) else { return Ok(()) };
        let passes_none = all(animation)
            .all(|(frame, _)| frame == from || !(from.min(to)..=from.max(to)).contains(&frame));
        if let Some(label) =
            clip.key.label.as_ref().filter(|_| passes_none && *track == Track::default())
        {
            return self.draft.apply([clip.key.replace(label, to.to_string())]);
        }
        self.paste(to, &clip)?;
        self.delete(from, track)
    }
}
