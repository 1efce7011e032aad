//! Editing the arguments of any line. Each literal gets the control that suits it, and is changed where it stands.

use std::ops::Range;

use egui::{DragValue, RichText, Ui};
use passframe_compiler::editing::parameters::*;
use passframe_compiler::editing::{
    EASES, SourceEdit, SourceNode, ValueToken, format_number, value_tokens,
};
use passframe_runtime::rig::{PLAIN, Rig, parse_color};

use super::Desk;
use super::style::{self, FAINT};

/// Of a line that is named by its first word.
pub(super) fn parameters(word: &str) -> Parameters {
    match word {
        "bone" => BONE,
        "capsule" => CAPSULE,
        "ellipse" => ELLIPSE,
        "polygon" => POLYGON,
        "sprite" => SPRITE,
        "hurtbox" => HURTBOX,
        "animation" => ANIMATION,
        "subanimation" => SUBANIMATION,
        "key" => KEY,
        "burst" => BURST,
        "position" | "rotation" | "scale" | "offset" => MOTION,
        _ => &[],
    }
}

/// What a parameter is given when it is added, unless that is a name.
pub(super) fn starting_value(word: &str, name: &str) -> &'static str {
    match (word, name) {
        ("position" | "offset", "start" | "velocity" | "acceleration") => "(0, 0)",
        (_, "at" | "from" | "to" | "move" | "origin") => "(0, 0)",
        ("scale", "start")
        | (_, "scale" | "alpha" | "frame" | "time" | "speed" | "weight" | "count" | "end_radius") => {
            "1"
        }
        (_, "cell") => "(16, 16)",
        (_, "color" | "tint") => "\"#ffffff\"",
        (_, "ink" | "shade" | "visible") => "false",
        (_, "smooth" | "looping" | "follow") => "true",
        (_, "blend") => "add",
        (_, "ease") => "linear",
        (_, "look" | "palette") => PLAIN,
        (_, "prefix") => "art",
        (_, "parent") => "root",
        (_, "bones") => "[root]",
        _ => "0",
    }
}

/// How finely a drag changes a number, and the least and the most that it can be.
fn scale(word: &str, name: &str, written: &str) -> (f64, f64, f64) {
    let (any, shares) = (f64::INFINITY, (0.01, 0.0, 1.0));
    match (word, name) {
        (_, "alpha" | "weight" | "drag" | "fade")
            if !parameters(word).is_empty() || name != "fade" =>
        {
            shares
        }
        (_, "frames" | "frame" | "count" | "cell") => (1.0, 1.0, any),
        (_, "layer" | "turn" | "angle" | "skew" | "life" | "delay" | "time") => (1.0, -any, any),
        ("rotation", _) => (0.5, -any, any),
        (_, "acceleration") | ("scale", "velocity") => (0.002, -any, any),
        ("scale", _) | (_, "scale" | "velocity" | "speed" | "cycle") => (0.02, -any, any),
        _ => {
            let is_fine = written.contains('.') || !parameters(word).is_empty();
            (
                if is_fine { 0.1 } else { 1.0 },
                if name.ends_with("radius") { 0.0 } else { -any },
                any,
            )
        }
    }
}

pub(super) struct Inspector<'a, 'd> {
    pub(super) desk: &'a mut Desk<'d>,
    /// Whose bones, colours and palettes can be named.
    pub(super) rig: Option<&'a Rig>,
}

impl Inspector<'_, '_> {
    fn choices(&self, line: &SourceNode, name: &str) -> Vec<String> {
        let (built, rig) = (self.desk.built, self.rig.into_iter());
        let fixed = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
        let colors =
            || rig.clone().flat_map(|rig| &rig.colors).map(|color| color.0.clone()).collect();
        match name {
            "ease" => fixed(&EASES.map(|ease| ease.0)),
            "blend" => fixed(&["normal", "add"]),
            "color" => [fixed(&["team"]), colors()].concat(),
            "cycle" if line.first_word() == "palette" => colors(),
            "parent" | "bone" | "bones" => rig.flat_map(|rig| built.bones(rig)).collect(),
            "palette" => {
                [fixed(&[PLAIN]), rig.flat_map(|rig| rig.palettes.keys().cloned()).collect()]
                    .concat()
            }
            "file" => built.draft.images(&line.file),
            "look" => {
                let bones = rig.flat_map(|rig| built.draft.all(&rig.name, "bone"));
                let lines = bones
                    .filter(|bone| bone.name() == line.first_word())
                    .flat_map(|bone| &bone.children);
                let looks = lines
                    .filter(|look| look.first_word() == "look")
                    .map(|look| look.name().to_owned());
                Vec::from_iter(std::collections::BTreeSet::from_iter(looks.chain([PLAIN.into()])))
            }
            _ => Vec::new(),
        }
    }

    /// A row for each argument that is written, and then a button to add another.
    pub(super) fn line(&mut self, ui: &mut Ui, line: &SourceNode, parameters: &[&str]) {
        self.arguments(ui, line, parameters, &[]);
        if let Some(name) = style::offer(ui, "Add a setting…", &missing(line, parameters)) {
            let value = starting_value(line.first_word(), name).into();
            self.desk
                .change(format!("Add {name}"), line.set_arguments(parameters, &[(name, value)]));
        }
    }

    /// Leaves out those that are `elsewhere`.
    pub(super) fn arguments(
        &mut self,
        ui: &mut Ui,
        line: &SourceNode,
        parameters: &[&str],
        elsewhere: &[&str],
    ) {
        for (name, argument) in
            line.named_arguments(parameters).filter(|found| !elsewhere.contains(&found.0))
        {
            let (value, mut changes) = (&argument.value, Vec::new());
            ui.push_id(name, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    self.label(ui, line, (parameters, name), value, &mut changes);
                    self.value(ui, line, name, value, &mut changes);
                })
            });
            self.desk.change(format!("Change {name}"), changes);
        }
    }

    /// It opens a menu for what the controls cannot do.
    fn label(
        &self,
        ui: &mut Ui,
        line: &SourceNode,
        (parameters, name): (&[&str], &str),
        value: &Range<usize>,
        changes: &mut Vec<SourceEdit>,
    ) {
        let button =
            egui::Button::new(RichText::new(format!("{name} ⏷")).color(FAINT)).frame(false);
        let start = ui.cursor().left();
        egui::menu::menu_custom_button(ui, button, |ui| {
            let written = line.text(value);
            let mut new = style::typed(ui, written);
            let takes_range =
                matches!(name, "life" | "delay") || parameters == MOTION && name != "drag";
            let (is_text, is_array) = (written.starts_with('"'), written.starts_with('['));
            let others = [
                (name == "color" && is_text).then(|| {
                    ("Use a named colour", self.choices(line, name).pop().unwrap_or_default())
                }),
                (name == "color" && !is_text).then(|| ("Use a fixed colour", "\"#ffffff\"".into())),
                (takes_range && !is_array)
                    .then(|| ("Make it a random range", format!("[{written}, {written}]"))),
                (matches!(name, "scale" | "skew") && line.number_literal(value).is_some())
                    .then(|| ("Make it a pair", format!("({written}, {written})"))),
            ];
            for (label, text) in others.into_iter().flatten() {
                new = ui.button(label).clicked().then_some(text).or(new);
            }
            changes.extend(new.map(|new| line.replace(value, new)));
            if !parameters.contains(&name) && ui.button("Remove").clicked() {
                changes.extend(line.remove_argument(parameters, name));
            }
            if !changes.is_empty() {
                ui.close_menu();
            }
        });
        ui.add_space((start + 92.0 - ui.cursor().left()).max(0.0));
    }

    pub(super) fn value(
        &self,
        ui: &mut Ui,
        line: &SourceNode,
        name: &str,
        value: &Range<usize>,
        changes: &mut Vec<SourceEdit>,
    ) {
        let (pieces, choices) =
            (value_tokens(&line.source, value.clone()), self.choices(line, name));
        let is_sum = pieces
            .iter()
            .any(|piece| matches!(piece.0, ValueToken::Punct(sign) if !"()[],".contains(sign)));
        for (index, (literal, range)) in pieces.iter().enumerate() {
            let written = line.text(range);
            let new = match *literal {
                ValueToken::Number(old) => {
                    let ((step, least, most), mut new) =
                        (scale(line.first_word(), name, written), f64::from(old));
                    let drag = DragValue::new(&mut new)
                        .speed(step / 3.0)
                        .range(least..=most)
                        .clamp_existing_to_range(false);
                    let drag = ui.add(
                        drag.custom_formatter(|value, _| format_number(value as f32))
                            .update_while_editing(false),
                    );
                    let new = if drag.dragged() { (new / step).round() * step } else { new };
                    (drag.changed() && new as f32 != old).then(|| format_number(new as f32))
                }
                ValueToken::Name(word @ ("true" | "false")) => {
                    let mut is_on = word == "true";
                    ui.checkbox(&mut is_on, "").changed().then(|| is_on.to_string())
                }
                ValueToken::Str(text) if let Some(rgb) = parse_color(text) => color_button(ui, rgb),
                ValueToken::Name(_) | ValueToken::Str(_) if !choices.is_empty() => {
                    style::choose(ui, index, written, &choices)
                }
                ValueToken::Punct(sign) if !is_sum => {
                    let ends_point = index > 0 && pieces[index - 1].0 == ValueToken::Punct(")");
                    let is_range = matches!(pieces[0].0, ValueToken::Punct("["))
                        && choices.is_empty()
                        && name != "points";
                    let is_middle = sign == "," && (ends_point || pieces.len() == 5);
                    if is_middle && is_range {
                        ui.label(RichText::new("to").color(FAINT));
                    } else if sign == "," && ends_point {
                        ui.add_space(8.0);
                    }
                    None
                }
                _ => {
                    ui.monospace(written);
                    None
                }
            };
            changes.extend(new.map(|new| line.replace(range, new)));
        }
        if !choices.is_empty() && line.text(value).starts_with('[') {
            let comma = if pieces.len() > 2 { ", " } else { "" };
            let end = pieces
                .iter()
                .rfind(|piece| !matches!(piece.0, ValueToken::Punct("]" | ",")))
                .map_or(0, |last| last.1.end);
            changes.extend(
                style::offer(ui, "+", &choices)
                    .map(|new| line.replace(&(end..end), format!("{comma}{new}"))),
            );
        }
    }

    /// Each line of a block, to open or to delete. `open` is the place of the one that is open.
    pub(super) fn block(&mut self, ui: &mut Ui, parent: &SourceNode, open: &mut Option<usize>) {
        for (index, child) in parent.children.iter().enumerate() {
            ui.push_id(index, |ui| {
                let is_open = *open == Some(index);
                ui.horizontal(|ui| {
                    let paint = child
                        .argument_text(parameters(child.first_word()), "color")
                        .unwrap_or_default()
                        .trim_matches('"');
                    let label = child.label.as_ref().map_or(paint, |_| child.name());
                    let title = format!(
                        "{} {}  {label}",
                        if is_open { "⏷" } else { "⏵" },
                        child.first_word()
                    );
                    if ui.selectable_label(is_open, title).clicked() {
                        *open = (!is_open).then_some(index);
                    }
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        if ui.small_button("🗑").on_hover_text("Delete").clicked() {
                            self.desk.change(
                                format!("Delete {}", child.first_word()),
                                vec![child.remove()],
                            );
                        }
                    });
                });
                if is_open {
                    ui.indent("inside", |ui| self.inside(ui, child));
                }
            });
        }
    }

    fn inside(&mut self, ui: &mut Ui, line: &SourceNode) {
        let (word, id) = (line.first_word(), ui.id());
        if word != "look" {
            self.line(ui, line, parameters(word));
        }
        if let "look" | "burst" = word {
            let mut open = ui.data(|data| data.get_temp(id)).flatten();
            self.block(ui, line, &mut open);
            let motions = ["position", "rotation", "scale", "offset"].into_iter();
            let motions =
                motions.filter(|&motion| word == "burst" && line.child(motion, motion).is_none());
            if let Some(text) = self.new_line(ui, &line.file, Some(line), &Vec::from_iter(motions))
            {
                self.desk
                    .change("Add a line", vec![line.insert_child(line.children.last(), &text)]);
                open = Some(line.children.len());
            }
            ui.data_mut(|data| data.insert_temp(id, open));
        }
    }

    /// A button that offers each shape, and some `more` words. It gives the text of a new line for a file,
    /// painted like the shapes in `model`.
    pub(super) fn new_line(
        &mut self,
        ui: &mut Ui,
        file: &str,
        model: Option<&SourceNode>,
        more: &[&str],
    ) -> Option<String> {
        let word = style::offer(
            ui,
            if more.contains(&"position") {
                "Add a shape or a motion…"
            } else {
                "Add a shape…"
            },
            &[&["capsule", "ellipse", "polygon", "sprite"], more].concat(),
        )?;
        let shapes = model.into_iter().flat_map(|model| &model.children).rev();
        let like = |name| {
            shapes.clone().find_map(|it| {
                Some(format!(", {name}: {}", it.argument_text(parameters(it.first_word()), name)?))
            })
        };
        let paint = like("color").unwrap_or(", color: \"#f2b632\"".into())
            + &like("layer").unwrap_or_default();
        Some(match word {
            "capsule" => format!("capsule(from: (0, 0), to: (8, 0), radius: 2{paint})"),
            "ellipse" => format!("ellipse(at: (0, 0), radius: 4{paint})"),
            "polygon" => format!("polygon([(0, -3), (8, 0), (0, 3)]{paint})"),
            "hurtbox" => "hurtbox(from: (0, 0), to: (6, 0), radius: 4)".into(),
            "sprite" => {
                let image = self.desk.built.draft.images(file).into_iter().next();
                self.desk.refuse_unless(
                    image.is_some(),
                    "Put a PNG or an Aseprite file in the moveset's folder first",
                )?;
                format!("sprite({})", image?)
            }
            "position" => "position(velocity: [(-1, 0), (1, 1)])".into(),
            "rotation" => "rotation(start: [0, 360])".into(),
            "scale" => "scale(start: 1, velocity: -0.03)".into(),
            other => format!("{other}(start: (0, 0))"),
        })
    }
}

/// The optional parameters that a line leaves out.
pub(super) fn missing<'p>(line: &SourceNode, parameters: &[&'p str]) -> Vec<&'p str> {
    let names = parameters.iter().map(|name| name.trim_end_matches('?'));
    names.filter(|name| line.argument(parameters, name).is_none()).collect()
}

/// Gives the colour that has just been picked, in quotes.
pub(super) fn color_button(ui: &mut Ui, old: [u8; 3]) -> Option<String> {
    let mut new = old;
    let has_changed = ui.color_edit_button_srgb(&mut new).changed() && new != old;
    has_changed.then(|| format!("\"#{:02x}{:02x}{:02x}\"", new[0], new[1], new[2]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Bench;

    #[test]
    fn every_argument_can_be_added_and_taken_out_again() {
        let source = r#"rig R {
            bone b { capsule((1, 0), 2); ellipse(2); polygon([(0, 0), (2, 0), (0, 2)]); hurtbox(3) }
            animation i(frames: 2) {}
            animation a(frames: 4) { subanimation i; key 1 { b(1); i(1) } }
        }
        particle q { burst(4) { ellipse(2); position; rotation; scale; offset } }"#;
        let bench = Bench::with(&[("a.rig", source)]);
        let draft = &bench.workshop.document.draft;
        let mut lines: Vec<_> = draft.declared("rig").chain(draft.declared("particle")).collect();
        let mut tried = 0;
        while let Some(line) = lines.pop() {
            lines.extend(&line.children);
            let all = match line.first_word() {
                "b" => CHANNELS,
                "i" => TIMING,
                word => parameters(word),
            };
            for name in missing(line, all) {
                let mut edited = draft.clone();
                edited
                    .apply(line.set_arguments(
                        all,
                        &[(name, starting_value(line.first_word(), name).into())],
                    ))
                    .unwrap();
                let built = crate::Built::new(&edited, "", None);
                assert_eq!(built.err().map(|errors| errors.report), None);
                let mut again: Vec<_> =
                    edited.declared("rig").chain(edited.declared("particle")).collect();
                while let Some(other) = again.pop_if(|other| other.range.start != line.range.start)
                {
                    again.extend(&other.children);
                }
                edited.apply(again[again.len() - 1].remove_argument(all, name)).unwrap();
                assert_eq!(&**edited.text("a.rig").unwrap(), source);
                tried += 1;
            }
        }
        assert!(tried > 70, "{tried}");
    }
}
