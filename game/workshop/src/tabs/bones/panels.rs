//! The side panels of the Bones tab: the tree of bones, and the selected bone's settings.
//!
//! A bone's shapes, hurtboxes and looks (sets of shapes that an animation can switch to) are its
//! attachments. A bone has an own node if the rig itself declares or changes it, and none if it is
//! only inherited.

use egui::{DragValue, Grid, Ui};
use glam::Vec2;
use passframe_compiler::editing::{SourceNode, format_number, format_point};
use passframe_render::RigPreview;
use passframe_runtime::rig::{Bone, Rig};

use crate::draft::{Draft, EditResult, check_name};
use crate::edits::bones::{self, Direction};
use crate::tab_context::TabContext;
use crate::widgets::declarations::{rename_and_delete_buttons, rig_menu};
use crate::widgets::inspector::Inspector;
use crate::widgets::skeleton::{ROOT_BONE, bone_tip};
use crate::widgets::{controls, layout};

/// The position of a new child of the root, in art pixels from the feet with `y` up. A child of any
/// other bone starts at that bone's tip.
const NEW_ROOT_CHILD_POSITION: Vec2 = Vec2::new(0.0, 10.0);

/// Shows the menu of rigs, a button that adds a child to the selected bone, and the tree of bones.
pub(super) fn show_list(
    ui: &mut Ui,
    tab: &mut TabContext,
    rig: &Rig,
    bone_names: &[String],
    selected: Option<usize>,
) {
    rig_menu(ui, tab);
    let parent = selected.unwrap_or(ROOT_BONE);
    let button_text = format!("New bone on {}…", bone_names[parent]);
    if let Some(name) = controls::name_prompt(ui, &button_text, "") {
        add_bone(tab, rig, bone_names, parent, name);
    }
    layout::scroll_area(ui, |ui| show_subtree(ui, tab, rig, bone_names, ROOT_BONE, 0));
}

/// Asks for a new bone to be declared, and selects it.
fn add_bone(tab: &mut TabContext, rig: &Rig, bone_names: &[String], parent: usize, name: String) {
    tab.selection.bone.clone_from(&name);
    if bone_names.contains(&name) {
        tab.reject("The rig already has a bone with that name");
        return;
    }
    let position =
        if parent == ROOT_BONE { NEW_ROOT_CHILD_POSITION } else { bone_tip(rig, parent).round() };
    let snippet =
        format!("bone {name}(parent: {}, at: {})", bone_names[parent], format_point(position));
    let rig_name = rig.name.clone();
    tab.request_edit("New bone", move |draft| {
        check_name(&name)?;
        draft.add_to_rig(&rig_name, "bone", &snippet)
    });
}

/// Shows a row for a bone, and indented rows for its descendants.
fn show_subtree(
    ui: &mut Ui,
    tab: &mut TabContext,
    rig: &Rig,
    bone_names: &[String],
    bone: usize,
    depth: usize,
) {
    let name = &bone_names[bone];
    let is_own = tab.build.draft.own_node(&rig.name, "bone", name).is_some();
    let indented_name = format!("{}{name}", "   ".repeat(depth));
    if controls::list_row(ui, &indented_name, *name == tab.selection.bone, is_own) {
        tab.selection.bone.clone_from(name);
    }
    for (child, child_bone) in rig.bones.iter().enumerate() {
        // The root is its own parent.
        if child != ROOT_BONE && child_bone.parent == bone {
            show_subtree(ui, tab, rig, bone_names, child, depth + 1);
        }
    }
}

/// Asks for one of a bone's arguments to be set to the source `value`.
pub(super) fn set_bone_argument(
    tab: &mut TabContext,
    rig: &Rig,
    bone_name: &str,
    parameter: &'static str,
    value: String,
) {
    let rig_name = rig.name.clone();
    let bone_name = bone_name.to_owned();
    tab.request_edit(format!("Change bone's {parameter}"), move |draft| {
        bones::set_arguments(draft, &rig_name, &bone_name, &[(parameter, value)])
    });
}

/// The settings and the attachments of the selected bone.
pub(super) struct BonePanel<'a> {
    /// The rig in its rest pose.
    pub(super) preview: RigPreview<'a>,
    pub(super) bone_names: &'a [String],
    pub(super) bone: usize,
}

impl BonePanel<'_> {
    fn name(&self) -> &str {
        &self.bone_names[self.bone]
    }

    fn rig_bone(&self) -> &Bone {
        &self.preview.rig.bones[self.bone]
    }

    fn parent_name(&self) -> &str {
        &self.bone_names[self.rig_bone().parent]
    }

    /// Shows the panel. `expanded` is the index of the attachment that is expanded in it.
    pub(super) fn show(&self, ui: &mut Ui, tab: &mut TabContext, expanded: &mut Option<usize>) {
        let own_node = tab.build.draft.own_node(&self.preview.rig.name, "bone", self.name());
        controls::heading(ui, self.name());
        if let Some(node) = own_node {
            ui.horizontal(|ui| self.show_buttons(ui, tab, node));
        }
        if self.bone != ROOT_BONE {
            Grid::new("transform").min_col_width(84.0).show(ui, |ui| self.show_transform(ui, tab));
        }
        controls::heading(ui, "Shapes and hurtboxes");
        if let Some(node) = own_node {
            Inspector::for_rig(tab, self.preview.rig).show_children(ui, node, expanded);
        }
        self.show_attachment_buttons(ui, tab, own_node, expanded);
    }

    /// Asks for an edit that is given the names of the rig and the bone.
    fn request_edit(
        &self,
        tab: &mut TabContext,
        label: &str,
        edit: impl FnOnce(&mut Draft, &str, &str) -> EditResult + 'static,
    ) {
        let rig_name = self.preview.rig.name.clone();
        let bone_name = self.name().to_owned();
        tab.request_edit(label, move |draft| edit(draft, &rig_name, &bone_name));
    }

    fn show_buttons(&self, ui: &mut Ui, tab: &mut TabContext, node: &SourceNode) {
        if let Some(new_name) = rename_and_delete_buttons(ui, tab, node) {
            tab.selection.bone = new_name;
        }
        for (text, direction) in [("Move up", Direction::Up), ("Move down", Direction::Down)] {
            let tooltip = "Draw order: within a layer, a bone lower in the source is in front";
            if ui.button(text).on_hover_text(tooltip).clicked() {
                self.request_edit(tab, "Reorder bones", move |draft, rig, bone| {
                    bones::reorder(draft, rig, bone, direction)
                });
            }
        }
    }

    /// Shows the rows of a grid for the bone's parent, rest position and rest angle.
    fn show_transform(&self, ui: &mut Ui, tab: &mut TabContext) {
        let rig = self.preview.rig;
        controls::faint_label(ui, "parent");
        let candidates = self.possible_parents();
        if let Some(parent) = controls::dropdown(ui, "parent", self.parent_name(), &candidates) {
            let values = self.arguments_under_parent(parent);
            self.request_edit(tab, "Reparent bone", move |draft, rig, bone| {
                bones::reparent(draft, rig, bone, &values)
            });
        }
        ui.end_row();

        controls::faint_label(ui, "at");
        ui.horizontal(|ui| {
            let mut position = self.rig_bone().rest_position;
            let has_x_changed = drag_number(ui, &mut position.x, 0.1);
            let has_y_changed = drag_number(ui, &mut position.y, 0.1);
            if has_x_changed || has_y_changed {
                set_bone_argument(tab, rig, self.name(), "at", format_point(position));
            }
        });
        ui.end_row();

        controls::faint_label(ui, "angle");
        let mut angle = self.rig_bone().rest_angle;
        if drag_number(ui, &mut angle, 1.0) {
            set_bone_argument(tab, rig, self.name(), "angle", format_number(angle));
        }
    }

    /// Lists the names of all bones but this one and its descendants.
    fn possible_parents(&self) -> Vec<String> {
        let subtree_mask = self.preview.rig.with_descendants(1 << self.bone);
        let bones = (0..self.bone_names.len()).filter(|bone| subtree_mask & (1 << bone) == 0);
        bones.map(|bone| self.bone_names[bone].clone()).collect()
    }

    /// Returns the arguments that give the bone a new parent and keep it where it is, to a tenth of a
    /// pixel and of a degree.
    fn arguments_under_parent(&self, parent_name: String) -> Vec<(&'static str, String)> {
        let parent = self.bone_names.iter().position(|name| *name == parent_name);
        let pose = self.preview.pose();
        let bone_to_parent =
            pose.bone(parent.unwrap_or(ROOT_BONE)).inverse() * pose.bone(self.bone);
        let position = (bone_to_parent.translation * 10.0).round() / 10.0;
        let angle = (bone_to_parent.matrix2.x_axis.to_angle().to_degrees() * 10.0).round() / 10.0;

        let mut values = vec![("parent", parent_name)];
        if position != self.rig_bone().rest_position {
            values.push(("at", format_point(position)));
        }
        if angle != self.rig_bone().rest_angle {
            values.push(("angle", format_number(angle)));
        }
        values
    }

    /// Shows the buttons that add an attachment and that copy the inherited ones.
    fn show_attachment_buttons(
        &self,
        ui: &mut Ui,
        tab: &mut TabContext,
        own_node: Option<&SourceNode>,
        expanded: &mut Option<usize>,
    ) {
        let draft = &tab.build.draft;
        let rig_name = &self.preview.rig.name;
        // A new sprite's path is relative to the file that it goes into.
        let Some(node_in_file) = own_node.or(draft.rig_blocks(rig_name).next()) else { return };
        let inherited = bones::inherited_attachments(draft, rig_name, self.name());

        let new_snippet = ui.horizontal(|ui| self.show_add_buttons(ui, tab, &node_in_file.file));
        if let Some(snippet) = new_snippet.inner {
            // The new attachment goes after the bone's own, and after copies of any that it overrides.
            let own_count = own_node.map_or(0, |node| node.children.len());
            *expanded = Some(own_count + bones::overridden_by(&inherited, &snippet).len());
            self.request_edit(tab, "Add to bone", move |draft, rig, bone| {
                bones::attach(draft, rig, bone, &snippet)
            });
        }
        if !inherited.is_empty()
            && ui.button(format!("Copy {} inherited to edit", inherited.len())).clicked()
        {
            *expanded = None;
            self.request_edit(tab, "Add to bone", bones::copy_inherited);
        }
    }

    /// Shows the buttons that add a look, a shape or a hurtbox, and returns the new node's source.
    fn show_add_buttons(
        &self,
        ui: &mut Ui,
        tab: &mut TabContext,
        file_name: &str,
    ) -> Option<String> {
        let mut new_look = None;
        if let Some(name) = controls::name_prompt(ui, "New look…", "") {
            match check_name(&name) {
                Ok(()) => new_look = Some(format!("look {name} {{}}")),
                Err(_) => tab.reject("A name can contain only letters, digits and `_`"),
            }
        }
        let template = self.shape_template(&tab.build.draft);
        let mut inspector = Inspector::for_rig(tab, self.preview.rig);
        inspector.show_add_menu(ui, file_name, template, &["hurtbox"]).or(new_look)
    }

    /// Finds the node whose shapes a new shape takes after: this bone's, or else its parent's.
    fn shape_template<'d>(&self, draft: &'d Draft) -> Option<&'d SourceNode> {
        let nodes = draft.all_nodes(&self.preview.rig.name, "bone");
        let find =
            |name| nodes.iter().find(|node| node.name() == name && !node.children.is_empty());
        find(self.name()).or(find(self.parent_name())).copied()
    }
}

/// Shows a number that can be dragged or typed, and returns whether it was changed. `speed` is the
/// change for each point that the pointer moves.
fn drag_number(ui: &mut Ui, value: &mut f32, speed: f32) -> bool {
    ui.add(DragValue::new(value).speed(speed).max_decimals(1).update_while_editing(false)).changed()
}
