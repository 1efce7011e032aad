//! The side panels of the Animations tab: the list of animations, and the settings of the selected
//! animation, keyframe and bone.
//!
//! A rig's own animations are those that it declares. Any other is inherited from a base rig, or
//! comes from a tag, which is a named run of frames in a sprite's Aseprite file. A subanimation is
//! an animation that plays inside another.

use egui::Ui;
use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::{ANIMATION, KEY, SUBANIMATION, TIMING};
use passframe_render::RigPreview;
use passframe_runtime::rig::Rig;

use super::channels::current_value;
use super::keying::edit_keyframes;
use crate::draft::{Draft, check_name, snippet_with_label};
use crate::edits::keyframes::{Track, keyframe_at, keyframes};
use crate::tab_context::TabContext;
use crate::widgets::declarations::{rename_and_delete_buttons, rig_menu};
use crate::widgets::inspector::schema::{initial_value, omitted_parameters, parameter_names};
use crate::widgets::inspector::{Inspector, easing_names};
use crate::widgets::{controls, layout};

const NEW_ANIMATION_FRAMES: u32 = 30;
/// The entry in the list of poses for a keyframe that names no pose.
const NO_POSE: &str = "none";

/// Shows the menu of rigs, a button that adds an animation, and the list of animations. The rig's own
/// animations come before the inherited ones.
pub(super) fn show_list(ui: &mut Ui, tab: &mut TabContext, rig: &Rig) {
    let draft = &tab.build.draft;
    rig_menu(ui, tab);
    if let Some(name) = controls::name_prompt(ui, "New animation…", "") {
        let snippet = new_animation_snippet(draft, rig, &name);
        add_animation(tab, rig, "New animation", name, snippet);
    }

    let own_nodes = draft.own_nodes(&rig.name, "animation");
    let is_own = |name: &str| own_nodes.iter().any(|node| node.name() == name);
    let mut names = animation_names(rig);
    names.sort_by_cached_key(|name| !is_own(name));
    layout::scroll_area(ui, |ui| {
        for name in names {
            if controls::list_row(ui, name, name == tab.selection.animation, is_own(name)) {
                tab.selection.animation = name.into();
            }
        }
    });
}

/// Lists the animations that source code can name, in order of name.
fn animation_names(rig: &Rig) -> Vec<&str> {
    let mut names: Vec<_> =
        rig.animations.iter().map(|animation| animation.name.as_str()).collect();
    names.retain(|name| check_name(name).is_ok());
    names.sort_unstable();
    names
}

/// Returns the source of a new animation. It starts and ends in the pose that most of the rig's
/// animations start in.
fn new_animation_snippet(draft: &Draft, rig: &Rig, name: &str) -> String {
    let mut first_poses = Vec::new();
    for animation in draft.all_nodes(&rig.name, "animation") {
        if let Some((_, first_keyframe)) = keyframes(animation).next()
            && let Some(pose) = first_keyframe.base()
        {
            first_poses.push(pose);
        }
    }
    let count_uses = |pose: &str| first_poses.iter().filter(|&&other| other == pose).count();
    let body = match first_poses.iter().max_by_key(|pose| count_uses(pose)) {
        Some(pose) => format!("\n    key 1: {pose}\n    key {NEW_ANIMATION_FRAMES}: {pose}\n"),
        None => String::new(),
    };
    format!("animation {name}(frames: {NEW_ANIMATION_FRAMES}) {{{body}}}")
}

/// Asks for an animation to be declared, and selects it. The selected animation's name may be used
/// again, since that is how an inherited animation is overridden.
fn add_animation(tab: &mut TabContext, rig: &Rig, label: &str, name: String, snippet: String) {
    let is_name_taken = rig.animation_index(&name).is_some() && name != tab.selection.animation;
    tab.selection.animation.clone_from(&name);
    if is_name_taken {
        tab.reject("The rig already has an animation with that name");
        return;
    }
    let rig_name = rig.name.clone();
    tab.request_edit(label, move |draft| {
        check_name(&name)?;
        draft.add_to_rig(&rig_name, "animation", &snippet)
    });
}

/// Shows the ways to override an animation that is not the rig's own. `node` is its node in a base,
/// or `None` if it comes from a sprite's tag.
pub(super) fn show_read_only(
    ui: &mut Ui,
    tab: &mut TabContext,
    preview: RigPreview,
    node: Option<&SourceNode>,
) {
    let Some(animation) = preview.animation else { return };
    let name = &animation.name;
    controls::heading(ui, name);
    if let Some(node) = node {
        controls::hint(ui, "This animation is inherited.");
        if ui.button("Make an editable copy").clicked() {
            add_animation(tab, preview.rig, "Copy animation", name.clone(), node.to_snippet());
        }
    } else if tab.build.sprite_layouts(&preview.rig.name).iter().any(|layout| layout.name == *name)
    {
        controls::hint(
            ui,
            "This animation comes from a file. Line it up and time it on the Sprites tab.",
        );
    } else {
        controls::hint(ui, "This animation comes from an Aseprite tag.");
    }

    let tooltip = "The original keeps playing underneath, as a subanimation";
    if ui.button("Layer keyframes on top").on_hover_text(tooltip).clicked() {
        let frames = animation.frames;
        let looping = if animation.looping { ", looping: true" } else { "" };
        let snippet =
            format!("animation {name}(frames: {frames}{looping}) {{\n    subanimation {name}\n}}");
        add_animation(tab, preview.rig, "Layer over animation", name.clone(), snippet);
    }
}

/// Shows the settings of one of the rig's own animations.
pub(super) fn show_animation(ui: &mut Ui, tab: &mut TabContext, rig: &Rig, animation: &SourceNode) {
    controls::heading(ui, animation.name());
    ui.horizontal(|ui| {
        if let Some(new_name) = rename_and_delete_buttons(ui, tab, animation) {
            tab.selection.animation = new_name;
        }
        if let Some(name) = controls::name_prompt(ui, "Duplicate…", animation.name()) {
            let snippet = snippet_with_label(animation, &name);
            add_animation(tab, rig, "Duplicate animation", name, snippet);
        }
    });
    Inspector::for_rig(tab, rig).show_arguments(ui, animation, ANIMATION, &["looping"]);
    ui.horizontal(|ui| {
        show_looping_checkbox(ui, tab, animation);
        let mut others = animation_names(rig);
        others.retain(|&name| name != animation.name());
        if let Some(played) = controls::option_menu(ui, "Add subanimation…", &others) {
            add_subanimation(tab, rig, animation, played);
        }
    });
}

fn show_looping_checkbox(ui: &mut Ui, tab: &mut TabContext, animation: &SourceNode) {
    let mut is_looping = animation.argument_text(ANIMATION, "looping") == Some("true");
    if ui.checkbox(&mut is_looping, "looping").changed() {
        let changes = if is_looping {
            animation.set_arguments(ANIMATION, &[("looping", "true".into())])
        } else {
            animation.remove_argument(ANIMATION, "looping")
        };
        tab.request_changes("Change looping", changes);
    }
}

/// Asks for a subanimation that plays the animation `played`, and selects it. It is named after that
/// animation, with a number if a bone or another subanimation has the name.
fn add_subanimation(tab: &mut TabContext, rig: &Rig, animation: &SourceNode, played: &str) {
    let bone_names = tab.build.bone_names(rig);
    let mut name = played.to_owned();
    let mut number = 2;
    while animation.child("subanimation", &name).is_some() || bone_names.contains(&name) {
        name = format!("{played}_{number}");
        number += 1;
    }

    let base = if name == played { String::new() } else { format!(": {played}") };
    let last = animation.children.iter().rfind(|child| child.first_word() == "subanimation");
    let change = animation.insert_child(last, &format!("subanimation {name}{base}"));
    tab.request_changes("Add subanimation", vec![change]);
    tab.selection.bone = name;
}

/// Shows the settings of the keyframe on a frame. Changing one adds the keyframe if there is none.
pub(super) fn show_keyframe(
    ui: &mut Ui,
    tab: &mut TabContext,
    rig: &Rig,
    animation: &SourceNode,
    frame: u32,
) {
    let keyframe = keyframe_at(animation, frame);
    let title = if keyframe.is_some() { "Keyframe on" } else { "No keyframe on" };
    controls::heading(ui, format!("{title} frame {frame}"));
    ui.horizontal(|ui| {
        show_pose_dropdown(ui, tab, rig, keyframe, frame);
        show_easing_dropdown(ui, tab, keyframe, frame);
    });

    let mut addable = vec!["palette", "cycle"];
    if let Some(keyframe) = keyframe {
        Inspector::for_rig(tab, rig).show_arguments(ui, keyframe, KEY, &["ease"]);
        addable.retain(|name| keyframe.argument(KEY, name).is_none());
    }
    if let Some(name) = controls::option_menu(ui, "Animate colours…", &addable) {
        set_keyframe_argument(tab, frame, name, initial_value("key", name).into());
    }
}

fn show_pose_dropdown(
    ui: &mut Ui,
    tab: &mut TabContext,
    rig: &Rig,
    keyframe: Option<&SourceNode>,
    frame: u32,
) {
    let pose_nodes = tab.build.draft.all_nodes(&rig.name, "pose");
    let mut poses: Vec<_> = pose_nodes.iter().map(|pose| pose.name().to_owned()).collect();
    poses.sort_unstable();
    poses.dedup();
    poses.insert(0, NO_POSE.into());

    controls::faint_label(ui, "pose");
    let current = keyframe.and_then(SourceNode::base).unwrap_or(NO_POSE);
    if let Some(picked) = controls::dropdown(ui, "pose", current, &poses) {
        let pose = (picked != NO_POSE).then_some(picked);
        edit_keyframes(tab, "Change keyframe's pose", move |editor| {
            editor.set_pose(frame, pose.as_deref())
        });
    }
}

fn show_easing_dropdown(
    ui: &mut Ui,
    tab: &mut TabContext,
    keyframe: Option<&SourceNode>,
    frame: u32,
) {
    let easings = easing_names();
    let written = keyframe.and_then(|keyframe| keyframe.argument_text(KEY, "ease"));
    controls::faint_label(ui, "easing");
    if let Some(easing) = controls::dropdown(ui, "ease", written.unwrap_or(&easings[0]), &easings) {
        set_keyframe_argument(tab, frame, "ease", easing);
    }
}

fn set_keyframe_argument(tab: &mut TabContext, frame: u32, name: &'static str, value: String) {
    edit_keyframes(tab, format!("Change {name}"), move |editor| {
        editor.set(frame, &Track::WHOLE, &[(name, value)])
    });
}

/// Shows the selected bone or subanimation on a frame, with buttons that key its other channels.
pub(super) fn show_target(
    ui: &mut Ui,
    tab: &mut TabContext,
    preview: RigPreview,
    animation: &SourceNode,
    frame: u32,
) {
    let name = tab.selection.bone.clone();
    let bone = tab.build.bone_names(preview.rig).iter().position(|bone_name| *bone_name == name);
    if let Some(subanimation) = animation.child("subanimation", &name) {
        show_subanimation(ui, tab, preview.rig, subanimation, &name);
    } else if bone.is_none() {
        ui.add_space(10.0);
        controls::hint(
            ui,
            "Drag a bone's handle to pose it, which adds a keyframe on this frame. Hold Shift for \
             finer steps.",
        );
        return;
    }

    controls::heading(ui, format!("{name} on frame {frame}"));
    let track = Track::for_target(&name);
    let parameters = track.parameters(animation);
    let node = keyframe_at(animation, frame).and_then(|keyframe| track.node_in(keyframe));
    ui.push_id("target", |ui| {
        if let Some(node) = node {
            Inspector::for_rig(tab, preview.rig).show_arguments(ui, node, parameters, &[]);
        }
    });

    let unkeyed_channels = match node {
        Some(node) => omitted_parameters(node, parameters),
        None => parameter_names(parameters).collect(),
    };
    if let Some(channel) = show_channel_buttons(ui, &unkeyed_channels) {
        let current = match bone {
            // A subanimation may share a bone's name, and has no value to sample.
            Some(bone) if parameters != TIMING => current_value(preview, bone, channel),
            _ => None,
        };
        let value = current.unwrap_or(initial_value("key", channel).into());
        edit_keyframes(tab, format!("Key {channel}"), move |editor| {
            editor.set(frame, &track, &[(channel, value)])
        });
    }
}

fn show_subanimation(ui: &mut Ui, tab: &mut TabContext, rig: &Rig, node: &SourceNode, name: &str) {
    controls::heading(ui, format!("Subanimation {name}"));
    Inspector::for_rig(tab, rig).show_node(ui, node, SUBANIMATION);
    if ui.button("Delete with its keyframes").clicked() {
        let name = name.to_owned();
        edit_keyframes(tab, "Delete subanimation", move |editor| editor.delete_subanimation(&name));
    }
}

/// Shows a button for each channel, and returns the channel that was clicked.
fn show_channel_buttons(ui: &mut Ui, channels: &[&'static str]) -> Option<&'static str> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        controls::faint_label(ui, "Add keyframe for");
        for &channel in channels {
            if ui.small_button(channel).clicked() {
                clicked = Some(channel);
            }
        }
    });
    clicked
}
