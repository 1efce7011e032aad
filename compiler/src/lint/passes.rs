//! Warnings for a `pass` that could go wrong.
//!
//! A *subaction* is a move's timeline, and its *lists* are the scripts that run side by side along
//! it. A `pass` changes subaction and keeps the frame, so the new lists *skip* there: they run
//! their earlier frames at once, and drop *once-events* such as sounds and spawns. Two laws must
//! hold:
//!
//! 1. A subaction that is entered at any frame has the state that it would have had if played.
//! 2. Each once-event fires exactly once.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::Access;

use super::TimelineCache;
use crate::diagnostic::wording::join_list;
use crate::diagnostic::{Code, Diagnostic};
use crate::flow::{EventKind, Timeline, stamp_frames};
use crate::model::tree::{Block, StatementKind};
use crate::model::{Entity, Field, Id, Model, Routine, Subaction};
use crate::source::Span;

/// The most passes that are checked. An action that changes among `n` subactions has up to `n * n`.
const MAX_PASSES: usize = 2000;

/// The most frames that a label lists before it says "and later".
const MAX_LISTED_FRAMES: usize = 4;

/// A `pass` statement, with one subaction that it can leave.
struct Pass {
    span: Span,
    entity: Id<Entity>,
    from: Id<Subaction>,
    to: Id<Subaction>,
    /// The frames on which the pass can happen, if those are known.
    frames: Option<Vec<u32>>,
}

/// The lists that only one of a pass's two subactions has. A shared list just carries on.
struct UnsharedLists {
    leaving: Vec<Id<Routine>>,
    arriving: Vec<Id<Routine>>,
}

/// A `play` or a `pass` in an action's code.
struct SubactionChange {
    target: Id<Subaction>,
    /// The span of the statement, if it is a `pass`.
    pass_span: Option<Span>,
}

/// Every firing of one once-event, such as `spawn(Bolt)`, in a subaction.
struct Firings {
    /// The first place where the event is written.
    span: Span,
    /// The frames on which the event fires, or `None` if some are known only at run time.
    frames: Option<BTreeSet<u32>>,
}

pub(super) fn check(timelines: &mut TimelineCache) -> Vec<Diagnostic> {
    let mut passes = passes_in_lists(timelines);
    passes.extend(passes_in_actions(timelines.model));
    passes.truncate(MAX_PASSES);

    let mut warnings = BTreeMap::new();
    let mut mistimed_pairs = BTreeSet::new();
    for pass in &passes {
        let lists = unshared_lists(timelines.model, pass);
        // Passing there and back is one mistake, so a pair is reported in one direction only.
        let pair = (pass.from.min(pass.to), pass.from.max(pass.to));
        let warning = match check_once_events(timelines, pass, &lists) {
            Some(warning) if mistimed_pairs.insert(pair) => Some(warning),
            _ => check_control_flow(timelines, pass, &lists.arriving),
        };
        if let Some(warning) = warning {
            warnings.entry(warning.span()).or_insert(warning);
        }
    }
    warnings.into_values().collect()
}

fn passes_in_lists(timelines: &mut TimelineCache) -> Vec<Pass> {
    let model = timelines.model;
    let mut passes = Vec::new();
    for (from, subaction) in model.all::<Subaction>() {
        if !model.is_in_moveset(subaction.name.span) {
            continue;
        }
        let entity = subaction.entity;
        let length = model.subaction_length(entity, from).unwrap_or(0);
        for &list in &subaction.lists {
            for event in &timelines.get(list).events {
                let EventKind::Pass(target) = event.kind else { continue };
                let to = model.resolve_subaction(entity, target);
                let frames = stamp_frames(event.stamps, length).map(Iterator::collect);
                passes.push(Pass { span: event.span, entity, from, to, frames });
            }
        }
    }
    passes
}

/// Finds the passes in actions' code. Each is assumed to be able to leave any subaction that its
/// action plays or passes to, on any frame.
fn passes_in_actions(model: &Model) -> Vec<Pass> {
    let mut changes_by_action = BTreeMap::new();
    for (_, routine) in model.all::<Routine>() {
        if model.is_in_moveset(routine.name.span)
            && let Some(entity) = routine.owner.entity
            && let Some(action) = routine.owner.action
        {
            let changes = changes_by_action.entry((entity, action)).or_default();
            collect_changes(&routine.body.statements, changes);
        }
    }
    let mut passes = Vec::new();
    'actions: for (&(entity, _), changes) in &changes_by_action {
        for change in changes {
            let Some(span) = change.pass_span else { continue };
            let to = model.resolve_subaction(entity, change.target);
            for other in changes.iter().filter(|other| other.target != change.target) {
                if passes.len() == MAX_PASSES {
                    break 'actions;
                }
                let from = model.resolve_subaction(entity, other.target);
                passes.push(Pass { span, entity, from, to, frames: None });
            }
        }
    }
    // Of two opposite passes, the one to the later-declared subaction goes first and takes the
    // blame.
    passes.sort_by_key(|pass| pass.to < pass.from);
    passes
}

/// Collects each `play` and `pass` with a constant target in a block, at any depth.
fn collect_changes(block: &Block, changes: &mut Vec<SubactionChange>) {
    for statement in block {
        let (target, pass_span) = match &statement.kind {
            StatementKind::Play(target, _) => (target, None),
            StatementKind::Pass(target) => (target, Some(statement.span)),
            other => {
                for child in other.child_blocks() {
                    collect_changes(child, changes);
                }
                continue;
            }
        };
        if let Some(target) = target.constant_subaction() {
            changes.push(SubactionChange { target, pass_span });
        }
    }
}

fn unshared_lists(model: &Model, pass: &Pass) -> UnsharedLists {
    let from_lists = model.subaction_lists(pass.entity, pass.from);
    let to_lists = model.subaction_lists(pass.entity, pass.to);
    UnsharedLists {
        leaving: from_lists.iter().copied().filter(|list| !to_lists.contains(list)).collect(),
        arriving: to_lists.iter().copied().filter(|list| !from_lists.contains(list)).collect(),
    }
}

/// Warns if both subactions have a once-event, but have not fired it equally often by some frame on
/// which the pass can happen.
fn check_once_events(
    timelines: &mut TimelineCache,
    pass: &Pass,
    lists: &UnsharedLists,
) -> Option<Diagnostic> {
    let model = timelines.model;
    let from_length = model.subaction_length(pass.entity, pass.from).unwrap_or(0);
    let to_length = model.subaction_length(pass.entity, pass.to).unwrap_or(0);
    let from_events = once_events(timelines, &lists.leaving, from_length);
    let to_events = once_events(timelines, &lists.arriving, to_length);
    for (event, from) in &from_events {
        let Some(to) = to_events.get(event) else { continue };
        let (Some(from_frames), Some(to_frames)) = (&from.frames, &to.frames) else { continue };
        let Some((frame, outcome)) = first_mismatch(pass, from_length, from_frames, to_frames)
        else {
            continue;
        };
        let from_name = &model[pass.from].name.text;
        let to_name = &model[pass.to].name.text;
        let message = format!("`{event}` would {outcome} if this passes on frame {frame}");
        let warning = Diagnostic::new(Code::PassMistimed, pass.span, message)
            .label("it keeps the frame")
            .secondary_label(from.span, frames_label(from_name, from_frames))
            .secondary_label(to.span, frames_label(to_name, to_frames))
            .hint(format!(
                "put both on the same frame, or share one list: `subaction {to_name}: {from_name}`"
            ));
        return Some(warning);
    }
    None
}

/// Gathers the once-events of some lists up to frame `length`, keyed by how each event is written.
fn once_events(
    timelines: &mut TimelineCache,
    lists: &[Id<Routine>],
    length: u32,
) -> BTreeMap<String, Firings> {
    let mut events = BTreeMap::new();
    for &list in lists {
        for event in &timelines.get(list).events {
            let EventKind::Once(text) = &event.kind else { continue };
            let no_firings = Firings { span: event.span, frames: Some(BTreeSet::new()) };
            let firings = events.entry(text.clone()).or_insert(no_firings);
            match (&mut firings.frames, stamp_frames(event.stamps, length)) {
                (Some(frames), Some(more_frames)) => frames.extend(more_frames),
                _ => firings.frames = None,
            }
        }
    }
    events
}

/// Finds the first frame on which a pass would upset an event that fires on `from_frames` in the
/// old subaction and `to_frames` in the new one. Also returns what would happen to the event.
fn first_mismatch(
    pass: &Pass,
    from_length: u32,
    from_frames: &BTreeSet<u32>,
    to_frames: &BTreeSet<u32>,
) -> Option<(u32, &'static str)> {
    let candidates = match &pass.frames {
        Some(frames) => frames.clone(),
        // The counts change only on the event's own frames, so no other frame needs trying.
        None => from_frames.union(to_frames).copied().collect(),
    };
    for frame in candidates.into_iter().filter(|&frame| frame <= from_length) {
        let fired = from_frames.range(..=frame).count();
        let skipped = to_frames.range(..=frame).count();
        // The old subaction has fired the event `fired` times, and the skip drops `skipped` of the
        // new one's firings.
        if fired != skipped {
            return Some((frame, if fired > skipped { "fire twice" } else { "be lost" }));
        }
    }
    None
}

fn frames_label(subaction: &str, frames: &BTreeSet<u32>) -> String {
    let mut listed: Vec<_> = frames.iter().take(MAX_LISTED_FRAMES).map(u32::to_string).collect();
    if frames.len() > MAX_LISTED_FRAMES {
        listed.push("later".into());
    }
    let noun = match frames.len() {
        0 => "no frame",
        1 => "frame ",
        _ => "frames ",
    };
    format!("`{subaction}` has it on {noun}{}", join_list(listed, "and"))
}

/// Warns if an arriving list branches or waits on a variable that it also writes. A skip sees the
/// variable's present value, and not the one that it had on those frames.
fn check_control_flow(
    timelines: &mut TimelineCache,
    pass: &Pass,
    arriving_lists: &[Id<Routine>],
) -> Option<Diagnostic> {
    let model = timelines.model;
    let (field, read_span) = arriving_lists
        .iter()
        .find_map(|&list| control_read_of_own_write(model, timelines.get(list)))?;
    let from = &model[pass.from].name.text;
    let to = &model[pass.to].name.text;
    let name = &model[field].name;
    let message = format!("`{to}` should be a variant of `{from}`");
    let hint = format!(
        "a `pass` runs `{to}`'s earlier frames again with `{name}` as it is now, so they may go another \
         way; share the list instead: `subaction {to}: {from}`"
    );
    let warning = Diagnostic::new(Code::ShouldBeAVariant, pass.span, message)
        .secondary_label(
            read_span,
            format!("this depends on `{name}`, which the list also changes"),
        )
        .hint(hint);
    Some(warning)
}

/// Finds a `var` that a list both writes and reads in a branch or a timer, with the span of the
/// read.
fn control_read_of_own_write(model: &Model, timeline: &Timeline) -> Option<(Id<Field>, Span)> {
    for (&field, &span) in &timeline.control_reads {
        if timeline.written_fields.contains(&field) && model[field].access == Access::Var {
            return Some((field, span));
        }
    }
    None
}
