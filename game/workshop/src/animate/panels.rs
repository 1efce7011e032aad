//! The panels beside an animation: the list of them, and the settings of it, of a key and of a bone.

use egui::{RichText, Ui};
use passframe_compiler::editing::parameters::{ANIMATION, KEY, SUBANIMATION, TIMING};
use passframe_compiler::editing::{EASES, SourceNode};
use passframe_render::RigPreview;
use passframe_runtime::rig::Rig;

use super::keys::{self, Track};
use super::{edit, present_value};
use crate::Desk;
use crate::bones::{rename_or_delete, rig_menu};
use crate::draft::{check_name, relabelled};
use crate::inspector::{Inspector, missing, starting_value};
use crate::style::{self, FAINT};

fn declare(desk: &mut Desk, rig: &Rig, label: &str, name: String, text: String) {
    let is_taken = rig.animation_index(&name).is_some() && name != desk.focus.animation;
    desk.refuse_unless(!is_taken, "The rig has an animation of that name");
    desk.focus.animation.clone_from(&name);
    let rig = rig.name.clone();
    desk.edit(label, move |draft| {
        check_name(&name).and_then(|()| draft.declare(&rig, "animation", &text))
    });
}

pub(super) fn list(ui: &mut Ui, desk: &mut Desk, rig: &Rig) {
    let draft = &desk.built.draft;
    rig_menu(ui, desk);
    if let Some(name) = style::ask_name(ui, "New animation…", "") {
        // It starts and ends in the pose that most of the rig's animations start in.
        let all = draft.all(&rig.name, "animation");
        let starts: Vec<_> =
            all.iter().filter_map(|line| keys::all(line).next()?.1.base()).collect();
        let stance =
            starts.iter().max_by_key(|&pose| starts.iter().filter(|&it| it == pose).count());
        let keys = stance
            .map(|pose| format!("\n    key 1: {pose}\n    key 30: {pose}\n"))
            .unwrap_or_default();
        declare(
            desk,
            rig,
            "New animation",
            name.clone(),
            format!("animation {name}(frames: 30) {{{keys}}}"),
        );
    }
    let own = draft.lines(&rig.name, "animation");
    let names =
        rig.animations.iter().map(|it| &it.name[..]).filter(|name| check_name(name).is_ok());
    let mut names: Vec<_> =
        names.map(|name| (own.iter().all(|line| line.name() != name), name)).collect();
    names.sort_unstable();
    style::scrolling(ui, |ui| {
        for (is_inherited, name) in names {
            if style::item(ui, name, name == desk.focus.animation, !is_inherited) {
                desk.focus.animation = name.into();
            }
        }
    });
}

/// For one that the rig has no line of its own for.
pub(super) fn inherited(
    ui: &mut Ui,
    desk: &mut Desk,
    sitter: RigPreview,
    line: Option<&SourceNode>,
) {
    let Some(animation) = sitter.animation else { return };
    let name = &animation.name;
    style::heading(ui, name);
    style::hint(
        ui,
        if line.is_some() {
            "This animation is inherited."
        } else {
            "This animation comes from a sprite's tag."
        },
    );
    if let Some(line) = line.filter(|_| ui.button("Copy it here, to edit").clicked()) {
        declare(desk, sitter.rig, "Copy an animation", name.clone(), line.to_snippet());
    }
    if ui
        .button("Lay keys over it")
        .on_hover_text("It plays on beneath them, as a subanimation")
        .clicked()
    {
        let looping = if animation.looping { ", looping: true" } else { "" };
        let text = format!(
            "animation {name}(frames: {}{looping}) {{\n    subanimation {name}\n}}",
            animation.frames
        );
        declare(desk, sitter.rig, "Build on an animation", name.clone(), text);
    }
}

pub(super) fn animation(ui: &mut Ui, desk: &mut Desk, rig: &Rig, line: &SourceNode) {
    style::heading(ui, line.name());
    ui.horizontal(|ui| {
        desk.focus.animation =
            rename_or_delete(ui, desk, line).unwrap_or(desk.focus.animation.clone());
        if let Some(name) = style::ask_name(ui, "Duplicate…", line.name()) {
            declare(desk, rig, "Duplicate an animation", name.clone(), relabelled(line, &name));
        }
    });
    Inspector { desk, rig: Some(rig) }.arguments(ui, line, ANIMATION, &["looping"]);
    ui.horizontal(|ui| {
        let mut loops = line.argument_text(ANIMATION, "looping") == Some("true");
        if ui.checkbox(&mut loops, "looping").changed() {
            let changes = if loops {
                line.set_arguments(ANIMATION, &[("looping", "true".into())])
            } else {
                line.remove_argument(ANIMATION, "looping")
            };
            desk.change("Change looping", changes);
        }
        let mut others: Vec<_> = rig
            .animations
            .iter()
            .map(|it| &it.name[..])
            .filter(|&name| name != line.name() && check_name(name).is_ok())
            .collect();
        others.sort_unstable();
        if let Some(other) = style::offer(ui, "Add a subanimation…", &others) {
            let is_taken = |name: &String| {
                line.child("subanimation", name).is_some() || desk.built.bones(rig).contains(name)
            };
            let free = [other.into()]
                .into_iter()
                .chain((2..).map(|count| format!("{other}_{count}")))
                .find(|name| !is_taken(name));
            desk.focus.bone = free.unwrap_or_default();
            let played =
                if desk.focus.bone == other { String::new() } else { format!(": {other}") };
            let last = line.children.iter().rfind(|it| it.first_word() == "subanimation");
            desk.change(
                "Add a subanimation",
                vec![line.insert_child(last, &format!("subanimation {}{played}", desk.focus.bone))],
            );
        }
    });
}

pub(super) fn key(ui: &mut Ui, desk: &mut Desk, rig: &Rig, animation: &SourceNode, frame: u32) {
    let key = keys::on(animation, frame);
    style::heading(
        ui,
        format!("{} frame {frame}", if key.is_some() { "Key on" } else { "No key on" }),
    );
    let mut poses: Vec<_> =
        desk.built.draft.all(&rig.name, "pose").iter().map(|pose| pose.name().to_owned()).collect();
    poses.sort_unstable();
    poses.dedup();
    poses.insert(0, "none".into());
    let set = |desk: &mut Desk, name: &'static str, value: String| {
        edit(desk, format!("Change {name}"), move |keys| {
            keys.set(frame, &Track::default(), &[(name, value)])
        });
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new("pose").color(FAINT));
        if let Some(pose) =
            style::choose(ui, "pose", key.and_then(SourceNode::base).unwrap_or("none"), &poses)
        {
            edit(desk, "Change a key's pose", move |keys| {
                keys.set_pose(frame, Some(&pose[..]).filter(|&pose| pose != "none"))
            });
        }
        ui.label(RichText::new("ease").color(FAINT));
        let (ease, eases) = (
            key.and_then(|key| key.argument_text(KEY, "ease")),
            EASES.map(|ease| ease.0.to_owned()),
        );
        style::choose(ui, "ease", ease.unwrap_or(&eases[0]), &eases)
            .into_iter()
            .for_each(|ease| set(desk, "ease", ease));
    });
    if let Some(key) = key {
        Inspector { desk, rig: Some(rig) }.arguments(ui, key, KEY, &["ease"]);
    }
    let more = ["palette", "cycle"]
        .into_iter()
        .filter(|name| key.is_none_or(|key| key.argument(KEY, name).is_none()));
    if let Some(name) = style::offer(ui, "Key the colours…", &Vec::from_iter(more)) {
        set(desk, name, starting_value("key", name).into());
    }
}

/// The chosen bone or subanimation, on this frame.
pub(super) fn part(
    ui: &mut Ui,
    desk: &mut Desk,
    sitter: RigPreview,
    animation: &SourceNode,
    frame: u32,
) {
    let (name, bones) = (desk.focus.bone.clone(), desk.built.bones(sitter.rig));
    let (inner, bone) =
        (animation.child("subanimation", &name), bones.iter().position(|bone| *bone == name));
    if inner.is_none() && bone.is_none() {
        ui.add_space(10.0);
        return style::hint(
            ui,
            "Drag a bone's dot to pose it. That makes a key on this frame. Hold Shift for finer steps.",
        );
    }
    if let Some(inner) = inner {
        style::heading(ui, format!("Subanimation {name}"));
        Inspector { desk, rig: Some(sitter.rig) }.line(ui, inner, SUBANIMATION);
        if ui.button("Delete it, with its keys").clicked() {
            let name = name.clone();
            edit(desk, "Delete a subanimation", move |keys| keys.delete_subanimation(&name));
        }
    }
    style::heading(ui, format!("{name} on frame {frame}"));
    let track = Track::of(&name);
    let (line, parameters) =
        (keys::on(animation, frame).and_then(|key| track.line(key)), track.parameters(animation));
    ui.push_id("part", |ui| {
        line.into_iter().for_each(|line| {
            Inspector { desk, rig: Some(sitter.rig) }.arguments(ui, line, parameters, &[])
        });
    });
    let offered = line
        .map_or(parameters.iter().map(|it| it.trim_end_matches('?')).collect(), |line| {
            missing(line, parameters)
        });
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new("Key its").color(FAINT));
        for channel in offered
            .into_iter()
            .filter(|channel| ui.small_button(*channel).clicked())
            .collect::<Vec<_>>()
        {
            let present = bone
                .filter(|_| parameters != TIMING)
                .and_then(|bone| present_value(sitter, bone, channel));
            let (value, track) =
                (present.unwrap_or(starting_value("key", channel).into()), track.clone());
            edit(desk, format!("Key {channel}"), move |keys| {
                keys.set(frame, &track, &[(channel, value)])
            });
        }
    });
}
