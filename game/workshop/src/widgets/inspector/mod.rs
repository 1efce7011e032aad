//! The inspector, which edits the arguments and the children of any node. Each literal gets the
//! control that suits it, and is changed in place in the source.
//!
//! A node is one declaration or call in the source. A bone has shapes, hurtboxes and looks (sets of
//! shapes that an animation can switch to), and a particle has bursts. `argument` is the row for
//! one argument, and `schema` describes each kind of node.

mod argument;
pub(crate) mod schema;

use std::collections::BTreeSet;

use argument::ArgumentRow;
use egui::{Align, Layout, Ui};
use passframe_compiler::editing::{EASES, SourceNode};
use passframe_runtime::rig::{PLAIN, Rig};
use schema::{NEW_COLOR_LITERAL, initial_value, omitted_parameters, parameters_of};

use super::controls;
use crate::tab_context::TabContext;

const SHAPE_KEYWORDS: [&str; 4] = ["capsule", "ellipse", "polygon", "sprite"];
/// The nodes of a burst that move its particles. A burst has at most one of each.
const MOTION_KEYWORDS: [&str; 4] = ["position", "rotation", "scale", "offset"];

pub(crate) struct Inspector<'a, 'b> {
    tab: &'a mut TabContext<'b>,
    /// The rig whose bones, colours and palettes the arguments can name.
    rig: Option<&'a Rig>,
}

impl<'a, 'b> Inspector<'a, 'b> {
    pub(crate) fn for_rig(tab: &'a mut TabContext<'b>, rig: &'a Rig) -> Inspector<'a, 'b> {
        Inspector { tab, rig: Some(rig) }
    }

    pub(crate) fn without_rig(tab: &'a mut TabContext<'b>) -> Inspector<'a, 'b> {
        Inspector { tab, rig: None }
    }

    /// Shows a row for each of a node's arguments, and then a button that adds another.
    pub(crate) fn show_node(&mut self, ui: &mut Ui, node: &SourceNode, parameters: &[&str]) {
        self.show_arguments(ui, node, parameters, &[]);
        let omitted = omitted_parameters(node, parameters);
        if let Some(name) = controls::option_menu(ui, "Add property…", &omitted) {
            let value = initial_value(node.first_word(), name).into();
            let changes = node.set_arguments(parameters, &[(name, value)]);
            self.tab.request_changes(format!("Add {name}"), changes);
        }
    }

    /// Shows a row for each of a node's arguments, except for those named in `hidden`.
    pub(crate) fn show_arguments(
        &mut self,
        ui: &mut Ui,
        node: &SourceNode,
        parameters: &[&str],
        hidden: &[&str],
    ) {
        for (name, argument) in node.named_arguments(parameters) {
            if hidden.contains(&name) {
                continue;
            }
            let choices = self.choices(node, name);
            let row = ArgumentRow { node, parameters, name, value: &argument.value, choices };
            let changes = ui.push_id(name, |ui| row.show(ui)).inner;
            self.tab.request_changes(format!("Change {name}"), changes);
        }
    }

    /// Lists the values that an argument can be picked from. The list is empty if there is no fixed set.
    fn choices(&self, node: &SourceNode, parameter: &str) -> Vec<String> {
        let mut choices = match parameter {
            "ease" => easing_names(),
            "blend" => vec!["normal".into(), "add".into()],
            "color" => vec!["team".into()],
            "palette" => vec![PLAIN.into()],
            "file" => self.tab.build.draft.image_literals(&node.file),
            // A `look` argument is on a keyframe's node for a bone, whose first word is the bone's
            // name.
            "look" => self.look_names(node.first_word()),
            _ => Vec::new(),
        };
        let Some(rig) = self.rig else { return choices };
        match parameter {
            "color" => choices.extend(color_names(rig)),
            "cycle" if node.first_word() == "palette" => choices.extend(color_names(rig)),
            "palette" => choices.extend(rig.palettes.keys().cloned()),
            "parent" | "bone" | "bones" => choices.extend(self.tab.build.bone_names(rig)),
            _ => {}
        }
        choices
    }

    /// Lists a bone's looks in order of name, with the plain look.
    fn look_names(&self, bone_name: &str) -> Vec<String> {
        let mut names = BTreeSet::from([PLAIN]);
        if let Some(rig) = self.rig {
            for bone in self.tab.build.draft.all_nodes(&rig.name, "bone") {
                if bone.name() == bone_name {
                    let looks = bone.children.iter().filter(|child| child.first_word() == "look");
                    names.extend(looks.map(SourceNode::name));
                }
            }
        }
        names.into_iter().map(String::from).collect()
    }

    /// Shows a node's children as a list in which one is expanded. `expanded` is that child's index.
    pub(crate) fn show_children(
        &mut self,
        ui: &mut Ui,
        parent: &SourceNode,
        expanded: &mut Option<usize>,
    ) {
        for (index, child) in parent.children.iter().enumerate() {
            ui.push_id(index, |ui| {
                let is_expanded = *expanded == Some(index);
                ui.horizontal(|ui| {
                    if ui.selectable_label(is_expanded, child_title(child, is_expanded)).clicked() {
                        *expanded = if is_expanded { None } else { Some(index) };
                    }
                    self.show_delete_button(ui, child);
                });
                if is_expanded {
                    ui.indent("expanded", |ui| self.show_expanded(ui, child));
                }
            });
        }
    }

    fn show_delete_button(&mut self, ui: &mut Ui, node: &SourceNode) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.small_button("🗑").on_hover_text("Delete").clicked() {
                let label = format!("Delete {}", node.first_word());
                self.tab.request_changes(label, vec![node.remove()]);
            }
        });
    }

    /// Shows an expanded child. A look has only children, a burst has arguments and children, and any
    /// other node has only arguments.
    fn show_expanded(&mut self, ui: &mut Ui, node: &SourceNode) {
        let keyword = node.first_word();
        if keyword != "look" {
            self.show_node(ui, node, parameters_of(keyword));
        }
        if !matches!(keyword, "look" | "burst") {
            return;
        }

        let id = ui.id();
        let mut expanded = ui.data(|data| data.get_temp(id)).flatten();
        self.show_children(ui, node, &mut expanded);
        let mut motions = Vec::new();
        if keyword == "burst" {
            motions.extend(MOTION_KEYWORDS);
            motions.retain(|motion| node.child(motion, motion).is_none());
        }
        if let Some(snippet) = self.show_add_menu(ui, &node.file, Some(node), &motions) {
            let change = node.insert_child(node.children.last(), &snippet);
            self.tab.request_changes("Add shape or motion", vec![change]);
            expanded = Some(node.children.len());
        }
        ui.data_mut(|data| data.insert_temp(id, expanded));
    }

    /// Shows a menu of the shapes and some `extra_keywords`, and returns the source of a new node for
    /// the file `file_name`. A new shape takes its colour and layer from the children of `template`.
    pub(crate) fn show_add_menu(
        &mut self,
        ui: &mut Ui,
        file_name: &str,
        template: Option<&SourceNode>,
        extra_keywords: &[&str],
    ) -> Option<String> {
        let button_text = if extra_keywords.contains(&"position") {
            "Add shape or motion…"
        } else {
            "Add shape…"
        };
        let keywords = [&SHAPE_KEYWORDS, extra_keywords].concat();
        let keyword = controls::option_menu(ui, button_text, &keywords)?;

        let style = style_arguments(template);
        Some(match keyword {
            "capsule" => format!("capsule(from: (0, 0), to: (8, 0), radius: 2, {style})"),
            "ellipse" => format!("ellipse(at: (0, 0), radius: 4, {style})"),
            "polygon" => format!("polygon([(0, -3), (8, 0), (0, 3)], {style})"),
            "hurtbox" => "hurtbox(from: (0, 0), to: (6, 0), radius: 4)".into(),
            "sprite" => {
                let images = self.tab.build.draft.image_literals(file_name);
                let Some(image) = images.first() else {
                    self.tab.reject("Put a PNG or an Aseprite file in the moveset's folder first");
                    return None;
                };
                format!("sprite({image})")
            }
            "position" => "position(velocity: [(-1, 0), (1, 1)])".into(),
            "rotation" => "rotation(start: [0, 360])".into(),
            "scale" => "scale(start: 1, velocity: -0.03)".into(),
            other => format!("{other}(start: (0, 0))"),
        })
    }
}

/// Lists the values of a keyframe's `ease`, starting with the default.
pub(crate) fn easing_names() -> Vec<String> {
    EASES.iter().map(|&(name, _)| name.to_owned()).collect()
}

pub(crate) fn color_names(rig: &Rig) -> Vec<String> {
    rig.colors.iter().map(|(name, _)| name.clone()).collect()
}

/// Returns the title of a row in a list of children: the keyword, and then the name or else the colour.
fn child_title(child: &SourceNode, is_expanded: bool) -> String {
    let arrow = if is_expanded { "⏷" } else { "⏵" };
    let detail = if child.label.is_some() {
        child.name()
    } else {
        argument_text(child, "color").unwrap_or_default().trim_matches('"')
    };
    format!("{arrow} {}  {detail}", child.first_word())
}

/// Returns the `color` and `layer` arguments of a new shape. Each is copied from the last child of
/// `template` that has it.
fn style_arguments(template: Option<&SourceNode>) -> String {
    let last_value =
        |name| template?.children.iter().rev().find_map(|child| argument_text(child, name));
    let color = last_value("color").unwrap_or(NEW_COLOR_LITERAL);
    match last_value("layer") {
        Some(layer) => format!("color: {color}, layer: {layer}"),
        None => format!("color: {color}"),
    }
}

/// Returns the source of an argument of a node in a rig or a particle.
fn argument_text<'n>(node: &'n SourceNode, name: &str) -> Option<&'n str> {
    node.argument_text(parameters_of(node.first_word()), name)
}
