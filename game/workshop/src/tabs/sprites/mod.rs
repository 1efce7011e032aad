//! The Sprites tab, which lines up the animations of a `sprites` block, times their cels (pictures),
//! and edits the hurtboxes on each.
//!
//! `panels` has the side panels, `cel_row` the row of cels, and `handles` what is dragged in the viewport.

mod cel_row;
mod handles;
mod panels;

use egui::{CentralPanel, Context};
use passframe_compiler::editing::SpriteAnimationLayout;
use passframe_render::{Canvas, RigPreview, rgb};
use passframe_runtime::rig::Rig;

use crate::draft::EditResult;
use crate::edits::sprites::SpriteEditor;
use crate::tab_context::TabContext;
use crate::widgets::declarations::rig_menu;
use crate::widgets::playback::Playback;
use crate::widgets::theme::{NEXT_ONION_SKIN_RGB, PREVIOUS_ONION_SKIN_RGB};
use crate::widgets::viewport::Camera;
use crate::widgets::{controls, layout};

const RESTING_ONION_SKIN_RGB: u32 = 0x101018;

/// What a drag in the viewport changes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    MoveAnimation,
    MoveFolder,
    MoveCel,
    Hurtboxes,
}

/// The label and the tooltip of each tool.
const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::MoveAnimation, "Move animation", "Drag the picture until its feet are on the cross"),
    (Tool::MoveFolder, "Move all", "Drag every animation that has no origin of its own"),
    (Tool::MoveCel, "Move cel", "Drag this one picture"),
    (Tool::Hurtboxes, "Hurtboxes", "Drag the ends and the edges of this cel's hurtboxes"),
];

pub(super) struct SpritesTab {
    pub(super) playback: Playback,
    camera: Camera,
    tool: Tool,
    shows_resting_skin: bool,
    shows_neighbour_skins: bool,
}

impl Default for SpritesTab {
    fn default() -> SpritesTab {
        SpritesTab {
            playback: Playback::default(),
            camera: Camera::default(),
            tool: Tool::default(),
            shows_resting_skin: true,
            shows_neighbour_skins: false,
        }
    }
}

/// The cel that the tab shows on one frame of the window.
#[derive(Clone, Copy)]
struct OpenCel<'a> {
    preview: RigPreview<'a>,
    layout: &'a SpriteAnimationLayout,
    /// The cel's number, counting from 1.
    number: usize,
}

impl OpenCel<'_> {
    /// Asks for an edit of the open animation.
    fn edit(
        &self,
        tab: &mut TabContext,
        label: &str,
        apply: impl FnOnce(&mut SpriteEditor) -> EditResult + 'static,
    ) {
        let rig = self.preview.rig.name.clone();
        let layout = self.layout.clone();
        tab.request_edit(label, move |draft| {
            apply(&mut SpriteEditor { draft, rig: &rig, layout: &layout })
        });
    }
}

impl SpritesTab {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        rig: &Rig,
    ) {
        let build = tab.build;
        let layouts = build.sprite_layouts(&rig.name);
        let is_selected = |layout: &&SpriteAnimationLayout| layout.name == tab.selection.animation;
        let Some(selected) = layouts.iter().find(is_selected).or(layouts.first()) else {
            return show_placeholder(context, tab, rig);
        };
        tab.selection.animation.clone_from(&selected.name);
        layout::left_panel(context, |ui| panels::show_list(ui, tab, layouts));

        let frame = self.playback.position().min(selected.frames);
        let preview = build.animation_preview(rig, &selected.name, frame as f32);
        let open = OpenCel { preview, layout: selected, number: selected.cel_on(frame) };
        layout::right_panel(context, |ui| panels::show_settings(ui, tab, open));
        layout::bottom_panel(context, |ui| {
            ui.horizontal(|ui| self.playback.show(ui, selected.frames, tab.command));
            cel_row::show(ui, tab, open, &mut self.playback);
        });
        self.show_viewport(context, canvas, tab, open);
    }

    fn show_viewport(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        open: OpenCel,
    ) {
        self.camera.show_rig(context, canvas, tab.command, open.preview, |viewport, canvas| {
            if self.shows_resting_skin {
                RigPreview { animation: None, ..open.preview }
                    .draw_onion_skin(canvas, rgb(RESTING_ONION_SKIN_RGB));
            }
            if self.shows_neighbour_skins && !self.playback.is_playing {
                draw_neighbour_skins(canvas, open);
            }
            open.preview.draw(canvas);
            handles::paint_feet(viewport);
            if self.tool == Tool::Hurtboxes {
                open.preview.draw_hurtboxes(canvas);
                handles::show_hurtboxes(viewport, tab, open);
            } else {
                handles::show_picture(viewport, tab, open, self.tool);
            }
            viewport.toolbar(|ui| {
                for (tool, label, tooltip) in TOOLS {
                    ui.selectable_value(&mut self.tool, tool, label).on_hover_text(tooltip);
                }
                ui.separator();
                ui.checkbox(&mut self.shows_resting_skin, "Idle")
                    .on_hover_text("An onion skin of the fighter at rest");
                ui.checkbox(&mut self.shows_neighbour_skins, "Onion skins")
                    .on_hover_text("The previous cel in red, and the next in blue");
            });
        });
    }
}

fn draw_neighbour_skins(canvas: &mut Canvas, open: OpenCel) {
    let start = open.layout.cels[open.number - 1].start;
    let previous_frame = start - 1;
    let next_frame = start + open.layout.cel_ticks(open.number);
    for (frame, color) in
        [(previous_frame, PREVIOUS_ONION_SKIN_RGB), (next_frame, NEXT_ONION_SKIN_RGB)]
    {
        if (1..=open.layout.frames).contains(&frame) {
            RigPreview { frame: frame as f32, ..open.preview }.draw_onion_skin(canvas, rgb(color));
        }
    }
}

/// Fills the window for a rig that has no `sprites` block, and offers to add one.
fn show_placeholder(context: &Context, tab: &mut TabContext, rig: &Rig) {
    CentralPanel::default().show(context, |ui| {
        rig_menu(ui, tab);
        controls::hint(
            ui,
            "This rig has no folder of sprites. Put pictures such as idle_strip4.png in a folder \
             beside its source, and each becomes an animation.",
        );
        let draft = &tab.build.draft;
        let file = draft.rig_blocks(&rig.name).next().map_or("", |block| &block.file);
        if let Some(folder) =
            controls::option_menu(ui, "Use a folder…", &draft.image_folder_literals(file))
        {
            let rig_name = rig.name.clone();
            tab.request_edit("Add sprites", move |draft| {
                draft.add_to_rig(&rig_name, "sprites", &format!("sprites({folder})"))
            });
        }
    });
}
