//! The side panels of the Moves tab: the list of subactions, the scene, the trial pass, the selected
//! event and the variables.
//!
//! A subaction is a move's timeline, and each of its lists is one script on that timeline. A `pass`
//! switches to another subaction and keeps the frame. The subject is the entity that plays the
//! move, and the dummy is a fighter that stands by to be hit.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, DragValue, Frame, Grid, Label, RichText, TextEdit, Ui};
use passframe_compiler::editing::{format_number, format_point};
use passframe_runtime::sandbox::{CallRecord, LEDGE_X};
use passframe_runtime::{Button, Kind, Value};
use passframe_session::text::pluralize;

use super::recording::{MoveRecording, TimelineEvent};
use super::simulation::{MoveSetup, PassSetup};
use super::subactions::subactions;
use super::timeline::OUTCOME_LEGEND;
use crate::build::Build;
use crate::draft::Draft;
use crate::edits::calls::CallSite;
use crate::tab_context::TabContext;
use crate::widgets::inspector::Inspector;
use crate::widgets::theme::{DARK, FAINT, GOLD, TEXT};
use crate::widgets::{controls, layout};

/// The entry in the list of subactions to pass to that turns the pass off.
const NO_PASS: &str = "none";

/// Shows the choice of entity, the search box and the list of subactions.
pub(super) fn show_list(
    ui: &mut Ui,
    build: &Build,
    entity: Kind,
    setup: &mut MoveSetup,
    search: &mut String,
) {
    let entity_names: Vec<_> =
        build.entities().map(|entity| build.program.kind_name(entity).to_owned()).collect();
    if let Some(name) = controls::dropdown(ui, "entity", &setup.entity, &entity_names) {
        setup.entity = name;
    }
    ui.add(TextEdit::singleline(search).hint_text(RichText::new("Search subactions").color(FAINT)));
    layout::scroll_area(ui, |ui| {
        let query = search.to_lowercase();
        for entry in subactions(build, entity) {
            if entry.name.to_lowercase().contains(&query)
                && controls::list_row(ui, entry.name, entry.name == setup.subaction, entry.is_own)
            {
                setup.subaction = entry.name.into();
                setup.pass = None;
            }
        }
    });
}

/// Shows the subject's start and held buttons, the dummy's settings, and a summary of its hits.
pub(super) fn show_scene(ui: &mut Ui, setup: &mut MoveSetup, recording: &MoveRecording) {
    controls::heading(ui, "Scene");
    ui.horizontal(|ui| {
        number_field(ui, "start x", &mut setup.start_position.x, -LEDGE_X..=LEDGE_X);
        number_field(ui, "height", &mut setup.start_position.y, 0.0..=400.0);
        show_held_buttons_menu(ui, &mut setup.held_buttons);
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut setup.has_dummy, "Dummy");
        ui.add_enabled_ui(setup.has_dummy, |ui| {
            number_field(ui, "weight", &mut setup.dummy.weight, 1.0..=999.0);
            number_field(ui, "percent", &mut setup.dummy.percent, 0.0..=999.0);
        });
    });

    let hits = &recording.trajectory.hits;
    if let Some(last_hit) = hits.last() {
        let hit_count = pluralize(hits.len(), "hit");
        let damage: f32 = hits.iter().map(|hit| hit.damage).sum();
        ui.label(format!(
            "{hit_count}, {damage:.1}%, knockback {:.0}, hitstun {}",
            last_hit.knockback, last_hit.hitstun
        ));
    }
}

fn number_field(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>) {
    controls::faint_label(ui, label);
    ui.add(DragValue::new(value).range(range).max_decimals(0));
}

fn show_held_buttons_menu(ui: &mut Ui, held_buttons: &mut Vec<Button>) {
    let names: Vec<_> = held_buttons.iter().map(|button| button.name()).collect();
    let title = if names.is_empty() { "Hold input…".into() } else { names.join("+") };
    ui.menu_button(title, |ui| {
        for &button in Button::ALL {
            let mut is_held = held_buttons.contains(&button);
            if !ui.checkbox(&mut is_held, button.name()).changed() {
                continue;
            }
            if is_held {
                held_buttons.push(button);
            } else {
                held_buttons.retain(|&other| other != button);
            }
        }
    });
}

/// Shows the settings of the trial `pass`, and how many events it keeps, rebuilds and drops. A new
/// pass happens after the tick that the `playhead` is on.
pub(super) fn show_pass(
    ui: &mut Ui,
    build: &Build,
    entity: Kind,
    setup: &mut MoveSetup,
    recording: &MoveRecording,
    playhead: u32,
) {
    controls::heading(ui, "Preview a pass");
    let targets = pass_targets(build, entity, &setup.subaction);
    ui.horizontal(|ui| {
        controls::faint_label(ui, "to");
        let current = setup.pass.as_ref().map_or(NO_PASS, |pass| &pass.subaction);
        if let Some(subaction) = controls::dropdown(ui, "pass", current, &targets) {
            let after_tick = setup.pass_tick().unwrap_or(playhead);
            setup.pass = (subaction != NO_PASS).then_some(PassSetup { subaction, after_tick });
        }
        if let Some(pass) = &mut setup.pass {
            controls::faint_label(ui, "after frame");
            show_tick_as_frame(ui, &mut pass.after_tick, recording);
        }
    });
    if setup.pass.is_some() {
        ui.horizontal(|ui| {
            for (outcome, name, color) in OUTCOME_LEGEND {
                let count =
                    recording.events.iter().filter(|event| event.outcome == outcome).count();
                ui.label(RichText::new(format!("{count} {name}")).color(color));
            }
        });
    }
}

/// Lists what a subaction can pass to. Subactions that share a list with it come first, since those
/// are its variants.
fn pass_targets(build: &Build, entity: Kind, subaction: &str) -> Vec<String> {
    let current_lists = build.program.subaction_lists(entity, subaction);
    let shares_list = |other: &str| {
        let other_lists = build.program.subaction_lists(entity, other);
        other_lists.iter().any(|list| current_lists.contains(list))
    };
    let mut targets: Vec<_> =
        subactions(build, entity).into_iter().map(|entry| entry.name.to_owned()).collect();
    targets.retain(|name| name != subaction);
    targets.sort_by_key(|name| !shares_list(name));
    targets.insert(0, NO_PASS.into());
    targets
}

/// Shows a field that holds a tick, but is displayed and typed as that tick's frame.
fn show_tick_as_frame(ui: &mut Ui, tick: &mut u32, recording: &MoveRecording) {
    // Ticks count from 1, so a tick's index in the recording is one less.
    let format_frame = |tick: f64, _| {
        let recorded = recording.ticks.get(tick as usize - 1);
        recorded.map_or(0, |recorded| recorded.frame).to_string()
    };
    let parse_frame = |text: &str| {
        let frame: u32 = text.trim().parse().ok()?;
        let index = recording.ticks.iter().position(|recorded| recorded.frame == frame)?;
        Some(index as f64 + 1.0)
    };
    ui.add(
        DragValue::new(tick)
            .speed(0.15)
            .range(1..=recording.tick_count())
            .clamp_existing_to_range(false)
            .custom_formatter(format_frame)
            .custom_parser(parse_frame),
    );
}

/// Shows the selected event's source, with controls for its arguments unless it is the library's.
pub(super) fn show_event(
    ui: &mut Ui,
    tab: &mut TabContext,
    entity: Kind,
    event: Option<&TimelineEvent>,
) {
    let Some(event) = event else {
        controls::heading(ui, "Source");
        controls::hint(
            ui,
            "Click an event on the timeline to see its source. Drag a hitbox's centre to move it, \
             or its edge to resize it.",
        );
        return;
    };
    let draft = &tab.build.draft;
    let record = &event.record;
    controls::heading(ui, event.title());
    controls::hint(ui, format!("{}, line {}", record.file, record.line));
    show_source_excerpt(ui, draft, record);

    let is_editable = draft.text(&record.file).is_some();
    if is_editable && let Some(call) = CallSite::find(draft, record) {
        let rig = tab.build.declared_rig(entity);
        Inspector::for_rig(tab, rig).show_arguments(ui, &call.node, &call.parameters, &["id"]);
        show_add_argument_menu(ui, tab, &call, record);
    }
}

/// Shows a call's line, between the line above and the line below.
fn show_source_excerpt(ui: &mut Ui, draft: &Draft, record: &CallRecord) {
    let source = draft.text_or_library_text(&record.file);
    let source = source.map(|source| source.replace("\r\n", "\n")).unwrap_or_default();
    Frame::NONE.fill(DARK).corner_radius(4).inner_margin(5).show(ui, |ui| {
        ui.set_width(ui.available_width());
        for (line_number, line) in (1..).zip(source.split(['\n', '\r'])) {
            if record.line.abs_diff(line_number) > 1 {
                continue;
            }
            let text =
                RichText::new(format!("{line_number} {}", line.trim())).monospace().size(11.5);
            if line_number == record.line {
                ui.add(Label::new(text.color(GOLD)).wrap().selectable(true));
            } else {
                ui.add(Label::new(text.color(FAINT)).truncate());
            }
        }
    });
}

/// Shows a menu of the arguments that a call omits. Picking one writes out the value that it had.
fn show_add_argument_menu(ui: &mut Ui, tab: &mut TabContext, call: &CallSite, record: &CallRecord) {
    let is_written = |name: &str| call.node.argument(&call.parameters, name).is_some();
    let has_shape = is_written("along") || is_written("box");
    let mut choices = Vec::new();
    for &(name, ref value) in &record.call.args {
        let is_second_shape = has_shape && matches!(name, "along" | "box");
        if !is_written(name)
            && !is_second_shape
            && let Some(source) = source_of_new_argument(name, value)
        {
            choices.push((name, source));
        }
    }
    let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
    if let Some(picked) = controls::option_menu(ui, "Add property…", &names) {
        choices.retain(|&(name, _)| name == picked);
        let changes = call.node.set_arguments(&call.parameters, &choices);
        tab.request_changes(format!("Add {picked}"), changes);
    }
}

/// Returns the source of an omitted argument's value. Where that value means "none", this returns an
/// example that can be seen and then changed.
fn source_of_new_argument(name: &str, value: &Value) -> Option<String> {
    match (name, value) {
        ("along", Value::Vec([0.0, 0.0]) | Value::None) => Some("(16, 0)".into()),
        ("box", Value::Vec([0.0, 0.0]) | Value::None) => Some("(16, 16)".into()),
        ("element", _) => Some("\"fire\"".into()),
        ("sound" | "particle", _) => Some("\"hit\"".into()),
        // Text is displayed without its quotes, which is valid source only for a bone's name.
        ("bone", _) => Some(value.to_string()),
        (_, Value::None | Value::Text(_)) => None,
        _ => Some(value.to_string()),
    }
}

/// Shows the subject's variables and flags on a tick. Those that the moveset declares, or that change
/// at any time in the move, are always in view. The others are under a header that starts closed.
pub(super) fn show_variables(ui: &mut Ui, build: &Build, recording: &MoveRecording, tick: u32) {
    controls::heading(ui, "Variables and flags");
    let mut relevant = Vec::new();
    let mut others = Vec::new();
    for (index, variable) in recording.tick(tick).variables.iter().enumerate() {
        // Unit 0 is the standard library.
        let is_own = variable.owner.is_some_and(|owner| build.program.unit_index(owner) > 0);
        // An index means another variable once the subject has transformed.
        let others_at_index = recording.ticks.iter().filter_map(|it| it.variables.get(index));
        let mut versions = others_at_index.filter(|other| other.name == variable.name);
        if is_own || versions.any(|version| version.value != variable.value) {
            relevant.push(index);
        } else {
            others.push(index);
        }
    }
    show_variable_grid(ui, "relevant", recording, tick, &relevant);
    CollapsingHeader::new("Other variables")
        .show(ui, |ui| show_variable_grid(ui, "others", recording, tick, &others));
}

/// Shows the variables with some indices. A value is gold if it changed on this tick.
fn show_variable_grid(
    ui: &mut Ui,
    id: &str,
    recording: &MoveRecording,
    tick: u32,
    indices: &[usize],
) {
    let variables = &recording.tick(tick).variables;
    let previous_variables = &recording.tick((tick - 1).max(1)).variables;
    Grid::new(id).min_col_width(130.0).min_row_height(15.0).show(ui, |ui| {
        for &index in indices {
            let variable = &variables[index];
            let keyword = if variable.is_flag { "flag" } else { "var" };
            controls::faint_label(ui, &variable.name).on_hover_text(keyword);

            let text = match &variable.value {
                Value::Float(number) => format_number(*number),
                Value::Vec(point) => format_point((*point).into()),
                other => other.to_string(),
            };
            let color = if previous_variables.get(index) == Some(variable) { TEXT } else { GOLD };
            ui.add(Label::new(RichText::new(text).color(color)).truncate());
            ui.end_row();
        }
    });
}
