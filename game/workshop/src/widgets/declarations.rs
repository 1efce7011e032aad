//! Controls that select or create a rig, and that rename or delete whatever the source declares.

use egui::{CentralPanel, Context, ScrollArea, Ui};
use passframe_compiler::editing::SourceNode;
use passframe_runtime::rig::Rig;

use super::controls::{self, MAX_MENU_HEIGHT};
use crate::draft::check_name;
use crate::tab_context::TabContext;

/// Returns the selected rig, or else selects the first. If the moveset has no rig, this fills the
/// window with buttons that create one.
pub(crate) fn require_rig<'a>(context: &Context, tab: &mut TabContext<'a>) -> Option<&'a Rig> {
    let selected = tab.build.rigs().find(|rig| rig.name == tab.selection.rig);
    let Some(rig) = selected.or(tab.build.rigs().next()) else {
        CentralPanel::default().show(context, |ui| {
            controls::hint(
                ui,
                "This moveset has no rig. Create one, then write `rig = Name` in your entity.",
            );
            new_rig_buttons(ui, tab);
        });
        return None;
    };
    tab.selection.rig.clone_from(&rig.name);
    Some(rig)
}

/// Shows the menu of rigs that goes at the top of a tab's list.
pub(crate) fn rig_menu(ui: &mut Ui, tab: &mut TabContext) {
    ui.menu_button(format!("Rig: {} ⏷", tab.selection.rig), |ui| {
        ScrollArea::vertical().max_height(MAX_MENU_HEIGHT).show(ui, |ui| {
            for rig in tab.build.rigs() {
                if ui.selectable_label(rig.name == tab.selection.rig, &rig.name).clicked() {
                    tab.selection.rig.clone_from(&rig.name);
                    ui.close_menu();
                }
            }
        });
        ui.separator();
        new_rig_buttons(ui, tab);
    });
}

fn new_rig_buttons(ui: &mut Ui, tab: &mut TabContext) {
    for (button_text, base) in [("New rig from Humanoid…", ": Humanoid"), ("New empty rig…", "")]
    {
        if let Some(name) = controls::name_prompt(ui, button_text, "") {
            tab.selection.rig.clone_from(&name);
            tab.request_edit("New rig", move |draft| {
                check_name(&name)?;
                draft.add_declaration("rig", &format!("rig {name}{base} {{}}"))
            });
        }
    }
}

/// Shows buttons that rename and delete a node, and returns the new name if one was entered.
pub(crate) fn rename_and_delete_buttons(
    ui: &mut Ui,
    tab: &mut TabContext,
    node: &SourceNode,
) -> Option<String> {
    let keyword = node.first_word();
    let new_name = controls::name_prompt(ui, "Rename…", node.name());
    if let Some(new_name) = new_name.clone() {
        let node = node.clone();
        tab.request_edit(format!("Rename {keyword}"), move |draft| draft.rename(&node, &new_name));
    }
    if ui.button("Delete").clicked() {
        tab.request_changes(format!("Delete {keyword}"), vec![node.remove()]);
    }
    new_name
}
