//! The panels beside a move: what to play, the chosen event's source, the dummy, a pass and the variables.

use egui::{CollapsingHeader, DragValue, RichText, Ui};
use passframe_runtime::sandbox::{LEDGE_X, VariableValue};
use passframe_runtime::{Button, Kind, Value};

use super::reel::{Mark, Reel};
use super::run::Setup;
use super::{stage, timeline};
use crate::inspector::Inspector;
use crate::style::{self, FAINT, GOLD, TEXT};
use crate::{Built, Desk};

/// Those of an entity, its own first, each with whether it is.
pub(super) fn subactions(built: &Built, kind: Kind) -> Vec<(&str, bool)> {
    let names = built.program.subaction_names(kind);
    let mut all: Vec<_> =
        names.map(|name| (name, !built.program.is_library_subaction(kind, name))).collect();
    all.sort_by_key(|&(name, is_own)| (!is_own, name));
    all
}

pub(super) fn list(ui: &mut Ui, built: &Built, kind: Kind, setup: &mut Setup, filter: &mut String) {
    let names: Vec<_> =
        built.program.kinds(0).map(|kind| built.program.kind_name(kind).to_owned()).collect();
    if let Some(entity) = style::choose(ui, "entity", &setup.entity, &names) {
        setup.entity = entity;
    }
    ui.add(
        egui::TextEdit::singleline(filter)
            .hint_text(RichText::new("Find a subaction").color(FAINT)),
    );
    style::scrolling(ui, |ui| {
        let wanted = filter.to_lowercase();
        for (name, is_own) in subactions(built, kind) {
            if name.to_lowercase().contains(&wanted)
                && style::item(ui, name, name == setup.subaction, is_own)
            {
                (setup.subaction, setup.pass) = (name.into(), None);
            }
        }
    });
}

/// Its line among its neighbours, and controls for its arguments.
pub(super) fn event(ui: &mut Ui, desk: &mut Desk, kind: Kind, mark: &Mark) {
    let (built, note) = (desk.built, &mark.note);
    style::heading(ui, format!("Frame {}: {}", note.call.frame, mark.label()));
    style::hint(ui, format!("{}, line {}", note.file, note.line));
    let text =
        built.draft.any_text(&note.file).map(|text| text.replace("\r\n", "\n")).unwrap_or_default();
    let near: Vec<_> = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|line| note.line.abs_diff(line.0) <= 1)
        .collect();
    egui::Frame::NONE.fill(style::WELL).corner_radius(4).inner_margin(5).show(ui, |ui| {
        ui.set_width(ui.available_width());
        for (number, line) in near {
            let text = RichText::new(format!("{number} {}", line.trim())).monospace().size(11.5);
            ui.add(match number == note.line {
                true => egui::Label::new(text.color(GOLD)).wrap().selectable(true),
                false => egui::Label::new(text.color(FAINT)).truncate(),
            });
        }
    });
    if let Some((call, names)) =
        stage::call(&built.draft, mark).filter(|_| built.draft.text(&note.file).is_some())
    {
        Inspector { desk, rig: Some(built.written_rig(kind)) }.arguments(
            ui,
            &call,
            &names,
            &["id"],
        );
        let unwritten = note.call.args.iter().filter(|it| call.argument(&names, it.0).is_none());
        let literals: Vec<_> = unwritten
            .filter(|it| !matches!(it.1, Value::None | Value::Text(_)) || it.0 == "bone")
            .collect();
        let offered: Vec<_> = literals.iter().map(|it| it.0).collect();
        let added = style::offer(ui, "Add a setting…", &offered)
            .and_then(|name| literals.iter().find(|it| it.0 == name));
        if let Some((name, value)) = added {
            desk.change(
                format!("Add {name}"),
                call.set_arguments(&names, &[(name, value.to_string())]),
            );
        }
    }
}

fn number(ui: &mut Ui, label: &str, value: &mut f32, least: f32, most: f32) {
    ui.label(RichText::new(label).color(FAINT));
    ui.add(DragValue::new(value).range(least..=most).max_decimals(0));
}

pub(super) fn scene(ui: &mut Ui, setup: &mut Setup, reel: &Reel) {
    style::heading(ui, "Scene");
    ui.horizontal(|ui| {
        number(ui, "starts at", &mut setup.place.x, -LEDGE_X, LEDGE_X);
        number(ui, "hovers at", &mut setup.place.y, 0.0, 400.0);
        let held: Vec<_> = setup.held.iter().map(|button| button.name()).collect();
        ui.menu_button(if held.is_empty() { "Hold…".into() } else { held.join("+") }, |ui| {
            for &button in Button::ALL {
                if ui.checkbox(&mut setup.held.contains(&button), button.name()).changed() {
                    let was_held = setup.held.extract_if(.., |held| *held == button).count() > 0;
                    setup.held.extend((!was_held).then_some(button));
                }
            }
        });
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut setup.has_dummy, "Dummy");
        ui.add_enabled_ui(setup.has_dummy, |ui| {
            number(ui, "weight", &mut setup.dummy.weight, 1.0, 999.0);
            number(ui, "percent", &mut setup.dummy.percent, 0.0, 999.0);
        });
    });
    if let Some((_, knockback, hitstun)) = reel.flight.hits.last() {
        let damage: f32 = reel.flight.hits.iter().map(|hit| hit.0).sum();
        let hits = passframe_session::text::pluralize(reel.flight.hits.len(), "hit");
        ui.label(format!("{hits}, {damage:.1}%, knockback {knockback:.0}, hitstun {hitstun}"));
    }
}

pub(super) fn pass(
    ui: &mut Ui,
    built: &Built,
    kind: Kind,
    setup: &mut Setup,
    reel: &Reel,
    now: u32,
) {
    style::heading(ui, "Try a pass");
    let (program, own) = (&built.program, built.program.subaction_lists(kind, &setup.subaction));
    let mut others: Vec<_> = subactions(built, kind)
        .into_iter()
        .map(|it| it.0.to_owned())
        .filter(|name| *name != setup.subaction)
        .collect();
    // Its variants are the likeliest.
    others.sort_by_key(|other| {
        program.subaction_lists(kind, other).iter().all(|list| !own.contains(list))
    });
    others.insert(0, "none".into());
    ui.horizontal(|ui| {
        ui.label(RichText::new("to").color(FAINT));
        let (target, after) = setup.pass.clone().unwrap_or(("none".into(), now));
        if let Some(picked) = style::choose(ui, "pass", &target, &others) {
            setup.pass = (picked != "none").then_some((picked, after));
        }
        if let Some((_, after)) = &mut setup.pass {
            ui.label(RichText::new("after frame").color(FAINT));
            let frame = |tick: f64, _| {
                reel.ticks.get(tick as usize - 1).map_or(0, |it| it.frame).to_string()
            };
            let tick = |text: &str| {
                reel.ticks
                    .iter()
                    .position(|it| Ok(it.frame) == text.trim().parse())
                    .map(|at| at as f64 + 1.0)
            };
            ui.add(
                DragValue::new(after)
                    .speed(0.15)
                    .range(1..=reel.ticks.len())
                    .clamp_existing_to_range(false)
                    .custom_formatter(frame)
                    .custom_parser(tick),
            );
        }
    });
    if setup.pass.is_some() {
        ui.horizontal(|ui| {
            for (fate, name, color) in timeline::FATES {
                let count = reel.marks.iter().filter(|mark| mark.fate == fate).count();
                ui.label(RichText::new(format!("{count} {name}")).color(color));
            }
        });
    }
}

/// Those that this tick has changed are gold.
pub(super) fn variables(ui: &mut Ui, built: &Built, reel: &Reel, tick: u32) {
    style::heading(ui, "Variables and flags");
    let [before, now] =
        [tick.max(2) - 2, tick - 1].map(|index| &reel.ticks[index as usize].readings);
    let is_own = |reading: &VariableValue| {
        reading.owner.is_some_and(|owner| built.program.unit_index(owner) > 0)
    };
    let rows = |ui: &mut Ui, id: &str, fits: &dyn Fn(&VariableValue) -> bool| {
        egui::Grid::new(id).min_col_width(130.0).min_row_height(15.0).show(ui, |ui| {
            for (reading, earlier) in now.iter().zip(before).filter(|pair| fits(pair.0)) {
                ui.label(RichText::new(&reading.name).color(FAINT))
                    .on_hover_text(if reading.is_flag { "flag" } else { "var" });
                let value = match reading.value {
                    Value::Float(value) => passframe_compiler::editing::format_number(value),
                    Value::Vec(value) => passframe_compiler::editing::format_point(value.into()),
                    ref other => other.to_string(),
                };
                ui.add(
                    egui::Label::new(RichText::new(value).color(if reading == earlier {
                        TEXT
                    } else {
                        GOLD
                    }))
                    .truncate(),
                );
                ui.end_row();
            }
        });
    };
    // What the move changes at any time is worth having in view.
    let is_live = |reading: &VariableValue| {
        let place = now.iter().position(|other| std::ptr::eq(other, reading)).unwrap_or(0);
        is_own(reading) || reel.ticks.iter().any(|tick| tick.readings[place].value != reading.value)
    };
    rows(ui, "live", &is_live);
    CollapsingHeader::new("The rest").show(ui, |ui| rows(ui, "rest", &|reading| !is_live(reading)));
}
