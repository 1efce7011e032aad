//! The animation editor: posing by dragging, and keys on a dope sheet.

pub(super) mod keys;
mod panels;
mod sheet;

use egui::{Button, Context, Ui};
use glam::{Vec2, Vec4Swizzles};
use keys::{Clip, Keys, Track};
use passframe_compiler::editing::{SourceNode, format_number, format_point};
use passframe_render::{Canvas, RigPreview, rgb};
use passframe_runtime::rig::{Animation, Channel, Rig};
use sheet::{Act, Sheet};

use super::bones::framing;
use super::bones::skeleton::{self, Drag, Tool};
use super::draft::Edited;
use super::transport::Transport;
use super::view::{Camera, Scenery, View};
use super::{Command, Desk, style};

#[derive(Default)]
pub(super) struct Animations {
    pub(super) transport: Transport,
    camera: Camera,
    tool: Tool,
    /// Its part is always the focus's bone.
    track: Track,
    copied: Option<Clip>,
    hides_onion_skins: bool,
    hides_bones: bool,
}

/// As a key spells it.
fn channel_name(channel: Channel) -> String {
    format!("{channel:?}").to_lowercase()
}

fn written(channel: Channel, value: Vec2) -> String {
    let is_pair = match channel {
        Channel::Move => true,
        Channel::Scale => value.x != value.y,
        _ => channel == Channel::Skew && value.y != 0.0,
    };
    if is_pair { format_point(value) } else { format_number(value.x) }
}

/// What a channel that holds numbers is now, so that a new key of it changes nothing on its frame.
fn present_value(sitter: RigPreview, bone: usize, name: &str) -> Option<String> {
    use Channel::*;
    let channel = [Turn, Move, Scale, Skew, Alpha, Layer, Frame]
        .into_iter()
        .find(|&it| channel_name(it) == name)?;
    let value = sitter.animation?.sample_channel(sitter.rig, bone, channel, sitter.frame).xy();
    let steps = if matches!(channel, Scale | Alpha) { 100.0 } else { 10.0 };
    Some(written(channel, (value * steps).round() / steps))
}

/// Changes the keys of the animation that is in focus.
fn edit(
    desk: &mut Desk,
    label: impl Into<String>,
    change: impl FnOnce(&mut Keys) -> Edited + 'static,
) {
    let (rig, animation) = (desk.focus.rig.clone(), desk.focus.animation.clone());
    desk.edit(label, move |draft| match draft.own(&rig, "animation", &animation) {
        Some(_) => change(&mut Keys { draft, rig: &rig, animation: &animation }),
        None => Err("This animation is not the rig's own; copy it first, on the right".into()),
    });
}

impl Animations {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        desk: &mut Desk,
        rig: &Rig,
    ) {
        let (built, draft) = (desk.built, &desk.built.draft);
        if rig.animation_index(&desk.focus.animation).is_none() || desk.focus.animation.is_empty() {
            let first = draft.lines(&rig.name, "animation").first().map(|line| line.name());
            let any = || rig.animations.iter().map(|it| &it.name[..]).find(|name| !name.is_empty());
            desk.focus.animation = first.or_else(any).unwrap_or_default().into();
        }
        let (name, bones) = (desk.focus.animation.clone(), built.bones(rig));
        style::left_panel(context, |ui| panels::list(ui, desk, rig));
        let own = draft.own(&rig.name, "animation", &name);
        let line = draft.all(&rig.name, "animation").into_iter().find(|line| line.name() == name);
        let length = built.sitter(rig, &name, 1.0).animation.map_or(1, |it| it.frames);
        let frame = self.transport.at().min(length);
        let sitter = built.sitter(rig, &name, frame as f32);
        let part = Some(desk.focus.bone.clone()).filter(|bone| !bone.is_empty());
        if self.track.part != part {
            self.track = Track { part, channel: None };
        }
        style::right_panel(context, |ui| match own {
            Some(own) => {
                panels::animation(ui, desk, rig, own);
                panels::key(ui, desk, rig, own, frame);
                panels::part(ui, desk, sitter, own, frame);
            }
            None => panels::inherited(ui, desk, sitter, line),
        });
        if let Some(animation) = sitter.animation {
            style::bottom_panel(context, |ui| {
                ui.horizontal(|ui| {
                    self.transport.show(ui, length, desk.command);
                    ui.separator();
                    self.buttons(ui, desk, sitter, line, frame);
                });
                let sheet = Sheet {
                    animation,
                    line,
                    bones: &bones,
                    chosen: &self.track,
                    frame: self.transport.at(),
                };
                sheet.show(ui).into_iter().for_each(|act| self.act(desk, line, act));
            });
        }
        let sitter = RigPreview { frame: self.transport.moment(), ..sitter };
        self.picture(context, canvas, desk, sitter, line);
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        sitter: RigPreview,
        line: Option<&SourceNode>,
        frame: u32,
    ) {
        let (here, track) =
            (line.and_then(|line| self.track.copy(line, frame)), self.track.clone());
        let buttons = [
            (
                "Add key",
                "Keep the chosen bone, or the whole pose, as it is on this frame (K)",
                true,
                Command::Key,
            ),
            ("Copy", "Ctrl+C. Or hold Shift as you drag a key", here.is_some(), Command::Copy),
            ("Paste", "Ctrl+V", self.copied.is_some(), Command::Paste),
            ("Delete", "Delete", here.is_some(), Command::Delete),
        ];
        let clicked = buttons.map(|(name, tip, is_on, meant)| {
            ui.add_enabled(is_on, Button::new(name)).on_hover_text(tip).clicked().then_some(meant)
        });
        match (clicked.into_iter().flatten().next().or(desk.command), self.copied.clone()) {
            (Some(Command::Key), _) => add_key(desk, sitter, &track, frame),
            (Some(Command::Copy), copied) => self.copied = here.or(copied),
            (Some(Command::Paste), Some(clip)) => {
                edit(desk, "Paste a key", move |keys| keys.paste(frame, &clip))
            }
            (Some(Command::Delete), _) if here.is_some() => {
                edit(desk, "Delete a key", move |keys| keys.delete(frame, &track))
            }
            _ => {}
        }
    }

    fn act(&mut self, desk: &mut Desk, line: Option<&SourceNode>, act: Act) {
        match act {
            Act::Scrub(frame) => self.transport.stop_at(frame),
            Act::Pick(track, frame) => {
                desk.focus.bone = track.part.clone().unwrap_or_default();
                self.track = track;
                frame.into_iter().for_each(|frame| self.transport.stop_at(frame));
            }
            Act::Drop { track, from, to, copies } => {
                self.transport.stop_at(to);
                match line.and_then(|line| track.copy(line, from)).filter(|_| copies) {
                    Some(clip) => edit(desk, "Copy a key", move |keys| keys.paste(to, &clip)),
                    None => edit(desk, "Move a key", move |keys| keys.shift(&track, from, to)),
                }
            }
        }
    }

    fn picture(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        desk: &mut Desk,
        sitter: RigPreview,
        line: Option<&SourceNode>,
    ) {
        let (frame, at_rest) = (self.transport.at(), RigPreview { animation: None, ..sitter });
        self.camera.reset_for(&sitter.rig.name);
        self.camera.show(
            context,
            canvas,
            desk.command,
            (Scenery::PLAIN, || framing(at_rest)),
            |view, canvas| {
                let is_still = !self.transport.is_playing;
                let frames = || {
                    line.into_iter()
                        .flat_map(keys::all)
                        .map(|key| key.0)
                        .filter(|_| is_still && !self.hides_onion_skins)
                };
                let (before, after) = (
                    frames().filter(|&it| it < frame).max(),
                    frames().filter(|&it| it > frame).min(),
                );
                for (frame, color) in [(before, 0xd8203c), (after, 0x1258e8)] {
                    frame.into_iter().for_each(|it| {
                        RigPreview { frame: it as f32, ..sitter }
                            .draw_onion_skin(canvas, rgb(color))
                    });
                }
                sitter.draw(canvas);
                let drag = (is_still && !self.hides_bones)
                    .then(|| skeleton::show(view, desk, sitter, self.tool))
                    .flatten();
                if let Some((drag, animation)) = drag.zip(sitter.animation) {
                    pose(view, desk, (sitter, animation), self.tool, drag);
                }
                view.toolbar(|ui| {
                    skeleton::tools(
                        ui,
                        &mut self.tool,
                        &[(Tool::Turn, "Turn"), (Tool::Move, "Move"), (Tool::Scale, "Scale")],
                    );
                    self.hides_bones ^= ui.checkbox(&mut !self.hides_bones, "Bones").changed();
                    let skins = ui.checkbox(&mut !self.hides_onion_skins, "Onion skins");
                    self.hides_onion_skins ^= skins
                        .on_hover_text("The key before in red, and the key after in blue")
                        .changed();
                });
            },
        );
    }
}

fn pose(
    view: &View,
    desk: &mut Desk,
    (sitter, animation): (RigPreview, &Animation),
    tool: Tool,
    Drag { bone, by }: Drag,
) {
    let channel = [Channel::Turn, Channel::Move, Channel::Scale][tool as usize];
    let old = animation.sample_channel(sitter.rig, bone, channel, sitter.frame).xy();
    let new = match tool {
        Tool::Scale => (view.snap(old * by * 10.0) / 10.0).map(|it| it.abs().max(0.1).copysign(it)),
        _ => view.snap(old + by),
    };
    let (track, frame) = (Track::of(&desk.built.bones(sitter.rig)[bone]), sitter.frame as u32);
    edit(desk, "Pose a bone", move |keys| {
        keys.set(frame, &track, &[(&channel_name(channel), written(channel, new))])
    });
}

/// Keys what is moving as it is now: the chosen bone, or with none chosen, all of them.
fn add_key(desk: &mut Desk, sitter: RigPreview, track: &Track, frame: u32) {
    let bones = desk.built.bones(sitter.rig);
    let mut tracks: Vec<_> = sitter
        .animation
        .iter()
        .flat_map(|it| it.tracks())
        .map(|it| (it.0, channel_name(it.1)))
        .collect();
    let chosen = bones.iter().position(|bone| Some(bone) == track.part.as_ref());
    tracks.retain(|(bone, channel)| {
        track.part.is_none()
            || chosen == Some(*bone) && track.channel.is_none_or(|it| it == channel)
    });
    tracks.extend(chosen.filter(|_| tracks.is_empty()).map(|bone| (bone, "turn".into())));
    let values = tracks.into_iter().filter_map(|(bone, channel)| {
        Some((Track::of(&bones[bone]), present_value(sitter, bone, &channel)?, channel))
    });
    let values = Vec::from_iter(values);
    desk.refuse_unless(
        track.part.is_none() || chosen.is_some(),
        "Key a subanimation's time, speed or weight on the right",
    );
    edit(desk, "Add a key", move |keys| {
        keys.set(frame, &Track::default(), &[])?;
        values
            .into_iter()
            .try_for_each(|(track, value, channel)| keys.set(frame, &track, &[(&channel, value)]))
    });
}
