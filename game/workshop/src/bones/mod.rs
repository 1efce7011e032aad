//! Building a rig: its bones at rest, and the shapes and hurtboxes on them.

pub(super) mod edits;
pub(super) mod skeleton;

use egui::{Context, DragValue, RichText, Ui};
use glam::{Vec2, vec2};
use passframe_compiler::editing::{SourceNode, format_number, format_point};
use passframe_render::{Canvas, RigPreview};
use passframe_runtime::Rect;
use passframe_runtime::rig::Rig;
use skeleton::Tool;

use super::Desk;
use super::draft::check_name;
use super::inspector::{Inspector, parameters};
use super::style::{self, BLUE, FAINT};
use super::view::{Camera, Scenery, View};

#[derive(Default)]
pub(super) struct Bones {
    camera: Camera,
    tool: Tool,
    /// The bone whose line is open, and the place of that among its lines.
    open: (String, Option<usize>),
    shows_hurtboxes: bool,
}

fn new_rig(ui: &mut Ui, desk: &mut Desk) {
    for (button, base) in
        [("New rig, built on Humanoid…", ": Humanoid"), ("New rig, from nothing…", "")]
    {
        if let Some(name) = style::ask_name(ui, button, "") {
            desk.focus.rig.clone_from(&name);
            desk.edit("New rig", move |draft| {
                check_name(&name)
                    .and_then(|()| draft.declare_at_top("rig", &format!("rig {name}{base} {{}}")))
            });
        }
    }
}

/// With none to edit, it fills the window with a way to make one.
pub(super) fn chosen_rig<'d>(context: &Context, desk: &mut Desk<'d>) -> Option<&'d Rig> {
    let rig = desk.built.rigs().find(|rig| rig.name == desk.focus.rig).or(desk.built.rigs().next());
    match rig {
        Some(rig) => desk.focus.rig.clone_from(&rig.name),
        None => {
            egui::CentralPanel::default().show(context, |ui| {
                style::hint(ui, "This moveset has no rig of its own. Make one, and then write `rig = Name` in your entity.");
                new_rig(ui, desk);
            });
        }
    }
    rig
}

/// For the top of a tab's list.
pub(super) fn rig_menu(ui: &mut Ui, desk: &mut Desk) {
    ui.menu_button(format!("Rig: {} ⏷", desk.focus.rig), |ui| {
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for rig in desk.built.rigs() {
                if ui.selectable_label(rig.name == desk.focus.rig, &rig.name).clicked() {
                    desk.focus.rig.clone_from(&rig.name);
                    ui.close_menu();
                }
            }
        });
        ui.separator();
        new_rig(ui, desk);
    });
}

/// Buttons to rename and to delete something that a rig declares. Gives any new name.
pub(super) fn rename_or_delete(ui: &mut Ui, desk: &mut Desk, line: &SourceNode) -> Option<String> {
    let (renamed, word) = (style::ask_name(ui, "Rename…", line.name()), line.first_word());
    if let Some((name, line)) = renamed.clone().zip(Some(line.clone())) {
        desk.edit(format!("Rename {word}"), move |draft| draft.rename(&line, &name));
    }
    if ui.button("Delete").clicked() {
        desk.change(format!("Delete {word}"), vec![line.remove()]);
    }
    renamed
}

/// What a camera should show of a figure.
pub(super) fn framing(sitter: RigPreview) -> Rect {
    let bounds = sitter.bounds();
    let size = bounds.max.y.max(bounds.size().x * 0.6).max(24.0);
    Rect { min: vec2(-size, bounds.min.y.min(0.0) - 0.1 * size), max: vec2(size, 1.45 * size) }
}

fn tree(ui: &mut Ui, desk: &mut Desk, rig: &Rig, names: &[String], (bone, depth): (usize, usize)) {
    let is_own = desk.built.draft.own(&rig.name, "bone", &names[bone]).is_some();
    if style::item(
        ui,
        &format!("{}{}", "   ".repeat(depth), names[bone]),
        names[bone] == desk.focus.bone,
        is_own,
    ) {
        desk.focus.bone.clone_from(&names[bone]);
    }
    for child in (1..names.len()).filter(|&child| rig.bones[child].parent == bone) {
        tree(ui, desk, rig, names, (child, depth + 1));
    }
}

fn set(desk: &mut Desk, rig: &Rig, bone: &str, name: &'static str, value: String) {
    let (rig, bone) = (rig.name.clone(), bone.to_owned());
    desk.edit(format!("Change a bone's {name}"), move |draft| {
        edits::set(draft, &rig, &bone, &[(name, value)])
    });
}

/// Its parent and its place.
fn placement(ui: &mut Ui, desk: &mut Desk, sitter: RigPreview, names: &[String], bone: usize) {
    let (rig, name) = (sitter.rig, &names[bone]);
    let (mut at, mut angle) = (rig.bones[bone].rest_position, rig.bones[bone].rest_angle);
    egui::Grid::new("placement").min_col_width(84.0).show(ui, |ui| {
        let possible =
            (0..names.len()).filter(|&other| rig.with_descendants(1 << bone) >> other & 1 == 0);
        let possible: Vec<_> = possible.map(|other| names[other].clone()).collect();
        ui.label(RichText::new("parent").color(FAINT));
        if let Some(parent) = style::choose(ui, "parent", &names[rig.bones[bone].parent], &possible)
        {
            // It stays where it is.
            let (pose, place) =
                (sitter.pose(), names.iter().position(|it| *it == parent).unwrap_or(0));
            let space = pose.bone(place).inverse() * pose.bone(bone);
            let [at, angle] =
                [space.translation, Vec2::X * space.matrix2.x_axis.to_angle().to_degrees()]
                    .map(|it| (it * 10.0).round() / 10.0);
            let moved = [("at", format_point(at)), ("angle", format_number(angle.x))];
            let differs =
                [at != rig.bones[bone].rest_position, angle.x != rig.bones[bone].rest_angle];
            let values: Vec<_> = [("parent", parent)]
                .into_iter()
                .chain(moved.into_iter().zip(differs).filter_map(|it| it.1.then_some(it.0)))
                .collect();
            let (rig, name) = (rig.name.clone(), name.clone());
            desk.edit("Reparent a bone", move |draft| edits::reparent(draft, &rig, &name, &values));
        }
        ui.end_row();
        let drag = |ui: &mut Ui, value: &mut f32, speed: f32| {
            ui.add(DragValue::new(value).speed(speed).max_decimals(1).update_while_editing(false))
                .changed()
        };
        ui.label(RichText::new("at").color(FAINT));
        if ui.horizontal(|ui| drag(ui, &mut at.x, 0.1) | drag(ui, &mut at.y, 0.1)).inner {
            set(desk, rig, name, "at", format_point(at));
        }
        ui.end_row();
        ui.label(RichText::new("angle").color(FAINT));
        if drag(ui, &mut angle, 1.0) {
            set(desk, rig, name, "angle", format_number(angle));
        }
    });
}

/// A handle for each point of a shape or a hurtbox.
fn points(view: &mut View, desk: &mut Desk, sitter: RigPreview, bone: usize, line: &SourceNode) {
    let space = sitter.pose().bone(bone);
    let places = line
        .named_arguments(parameters(line.first_word()))
        .filter(|it| matches!(it.0, "from" | "to" | "at" | "points"));
    for (index, (at, range)) in places.flat_map(|it| line.point_literals(&it.1.value)).enumerate() {
        if let Some(to) = view.handle(("point", index), space.transform_point2(at), 7.0, BLUE).to {
            let to = view.snap(space.inverse().transform_point2(to));
            desk.change("Drag a point", vec![line.replace(&range, format_point(to))]);
        }
    }
}

impl Bones {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        desk: &mut Desk,
        rig: &Rig,
    ) {
        let (built, names) = (desk.built, desk.built.bones(rig));
        let (sitter, chosen) =
            (built.sitter(rig, "", 1.0), names.iter().position(|name| *name == desk.focus.bone));
        if self.open.0 != desk.focus.bone {
            self.open = (desk.focus.bone.clone(), None);
        }
        style::left_panel(context, |ui| {
            rig_menu(ui, desk);
            let parent = chosen.unwrap_or(0);
            if let Some(name) = style::ask_name(ui, &format!("New bone on {}…", names[parent]), "")
            {
                let at = format_point(if parent == 0 {
                    Vec2::Y * 10.0
                } else {
                    skeleton::tip(rig, parent).round()
                });
                let (text, rig, is_taken) = (
                    format!("bone {name}(parent: {}, at: {at})", names[parent]),
                    rig.name.clone(),
                    names.contains(&name),
                );
                desk.focus.bone.clone_from(&name);
                desk.refuse_unless(!is_taken, "The rig has a bone of that name");
                desk.edit("New bone", move |draft| {
                    check_name(&name).and_then(|()| draft.declare(&rig, "bone", &text))
                });
            }
            style::scrolling(ui, |ui| tree(ui, desk, rig, &names, (0, 0)));
        });
        style::right_panel(context, |ui| match chosen {
            Some(bone) => self.inspect(ui, desk, sitter, &names, bone),
            None => {
                style::heading(ui, &rig.name);
                style::hint(
                    ui,
                    "Click a bone to see what is on it. This is the rig at rest, so a change here reaches every animation.",
                );
            }
        });
        self.camera.reset_for(&rig.name);
        self.camera.show(
            context,
            canvas,
            desk.command,
            (Scenery::PLAIN, || framing(sitter)),
            |view, canvas| {
                sitter.draw(canvas);
                let own = built.draft.own(&rig.name, "bone", &self.open.0);
                let open = own.zip(self.open.1).and_then(|(own, place)| own.children.get(place));
                if self.shows_hurtboxes || open.is_some_and(|line| line.first_word() == "hurtbox") {
                    sitter.draw_hurtboxes(canvas);
                }
                if let Some(drag) = skeleton::show(view, desk, sitter, self.tool) {
                    let (bone, name) = (&rig.bones[drag.bone], &names[drag.bone]);
                    match self.tool {
                        Tool::Move => set(
                            desk,
                            rig,
                            name,
                            "at",
                            format_point(view.snap(bone.rest_position + drag.by)),
                        ),
                        _ => set(
                            desk,
                            rig,
                            name,
                            "angle",
                            format_number(view.snap(bone.rest_angle + drag.by).x),
                        ),
                    }
                }
                if let Some((line, bone)) = open.zip(chosen) {
                    points(view, desk, sitter, bone, line);
                }
                view.toolbar(|ui| {
                    skeleton::tools(
                        ui,
                        &mut self.tool,
                        &[(Tool::Turn, "Turn"), (Tool::Move, "Move")],
                    );
                    ui.checkbox(&mut self.shows_hurtboxes, "Hurtboxes");
                });
            },
        );
    }

    fn inspect(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        sitter: RigPreview,
        names: &[String],
        bone: usize,
    ) {
        let (draft, rig, name) = (&desk.built.draft, sitter.rig, &names[bone]);
        let (own, owned) =
            (draft.own(&rig.name, "bone", name), || (rig.name.clone(), name.clone()));
        style::heading(ui, name);
        if let Some(line) = own {
            ui.horizontal(|ui| {
                desk.focus.bone =
                    rename_or_delete(ui, desk, line).unwrap_or(desk.focus.bone.clone());
                for (label, is_earlier) in [("Earlier", true), ("Later", false)] {
                    if ui
                        .button(label)
                        .on_hover_text("Within a layer, a later bone is drawn in front")
                        .clicked()
                    {
                        let (rig, name) = owned();
                        desk.edit("Reorder bones", move |draft| {
                            edits::reorder(draft, &rig, &name, is_earlier)
                        });
                    }
                }
            });
        }
        if bone > 0 {
            placement(ui, desk, sitter, names, bone);
        }
        style::heading(ui, "Shapes and hurtboxes");
        let inherited = edits::inherited_lines(draft, &rig.name, name);
        let mut inspector = Inspector { desk, rig: Some(rig) };
        own.into_iter().for_each(|own| inspector.block(ui, own, &mut self.open.1));
        // A new shape takes after the last one on this bone, or else on any.
        let drawn = draft.all(&rig.name, "bone").into_iter().filter(|it| !it.children.is_empty());
        let model = drawn
            .clone()
            .find(|it| it.name() == name)
            .or(drawn.clone().find(|it| it.name() == names[rig.bones[bone].parent]));
        let Some(home) = own.or(draft.declared("rig").find(|block| block.name() == rig.name))
        else {
            return;
        };
        let new = ui.horizontal(|ui| {
            let look = style::ask_name(ui, "New look…", "").filter(|look| {
                inspector
                    .desk
                    .refuse_unless(
                        check_name(look).is_ok(),
                        "A name has only letters, digits and `_`",
                    )
                    .is_some()
            });
            inspector
                .new_line(ui, &home.file, model, &["hurtbox"])
                .or(look.map(|look| format!("look {look} {{}}")))
        });
        let copies = !inherited.is_empty()
            && ui.button(format!("Copy the {} inherited here, to edit", inherited.len())).clicked();
        if new.inner.is_some() || copies {
            let (rig, name) = owned();
            let hidden = edits::hidden_by(&inherited, new.inner.as_deref()).len();
            self.open.1 =
                new.inner.as_ref().map(|_| own.map_or(0, |own| own.children.len()) + hidden);
            desk.edit("Add to a bone", move |draft| edits::attach(draft, &rig, &name, new.inner));
        }
    }
}
