//! A `pass` that could break one of the two laws.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::Access;

use super::Timelines;
use crate::diagnostic::wording::join_list;
use crate::diagnostic::{Code, Diagnostic};
use crate::flow::{EventKind, stamp_frames};
use crate::model::tree::{Block, StatementKind};
use crate::model::{Entity, Id, Routine, Subaction};
use crate::source::Span;

/// Pairs of subactions to compare. One action that passes among very many has the square of them.
const MOST: usize = 2000;

struct Pass {
    span: Span,
    entity: Id<Entity>,
    from: Id<Subaction>,
    to: Id<Subaction>,
    /// The frames that it can happen on, if that is known.
    frames: Option<Vec<u32>>,
}

pub(super) fn check(timelines: &mut Timelines) -> Vec<Diagnostic> {
    let mut found = BTreeMap::new();
    let mut compared = BTreeSet::new();
    for pass in in_lists(timelines).into_iter().chain(in_actions(timelines)).take(MOST) {
        let model = timelines.model;
        let [from, to] = [pass.from, pass.to].map(|id| model.subaction_lists(pass.entity, id));
        let only = |these: &[Id<Routine>], those: &[_]| -> Vec<_> {
            these.iter().copied().filter(|list| !those.contains(list)).collect()
        };
        let (leaving, arriving) = (only(&from, &to), only(&to, &from));
        // Passing there and back is one mistake, not two.
        let pair = (pass.from.min(pass.to), pass.from.max(pass.to));
        let mistimed =
            mistimed(timelines, &pass, [&leaving, &arriving]).filter(|_| compared.insert(pair));
        if let Some(warning) = mistimed.or_else(|| should_be_a_variant(timelines, &pass, &arriving))
        {
            found.entry(warning.span()).or_insert(warning);
        }
    }
    found.into_values().collect()
}

fn in_lists(timelines: &mut Timelines) -> Vec<Pass> {
    let (model, mut passes) = (timelines.model, Vec::new());
    for (from, subaction) in
        model.all::<Subaction>().filter(|each| model.is_in_moveset(each.1.name.span))
    {
        let (entity, length) =
            (subaction.entity, model.subaction_length(subaction.entity, from).unwrap_or(0));
        for &list in &subaction.lists {
            passes.extend(timelines.of(list).events.iter().filter_map(|event| {
                let EventKind::Pass(to) = event.kind else { return None };
                let frames = stamp_frames(event.stamps, length).map(Iterator::collect);
                Some(Pass {
                    span: event.span,
                    entity,
                    from,
                    to: model.resolve_subaction(entity, to),
                    frames,
                })
            }));
        }
    }
    passes
}

/// An action can pass from anything that it plays or passes to, on any frame.
fn in_actions(timelines: &Timelines) -> Vec<Pass> {
    let (model, mut changes) = (timelines.model, BTreeMap::<_, Vec<_>>::new());
    for (_, routine) in model.all::<Routine>().filter(|each| model.is_in_moveset(each.1.name.span))
    {
        if let Some(owner) = routine.owner.entity.zip(routine.owner.action) {
            find_changes(&routine.body.statements, changes.entry(owner).or_default());
        }
    }
    let passes = changes.iter().flat_map(|(&(entity, _), all)| {
        let pairs = all.iter().flat_map(|to| all.iter().map(move |from| (from.0, to)));
        pairs.filter(|(from, to)| *from != to.0).filter_map(move |(from, &(to, span))| {
            let [from, to] = [from, to].map(|id| model.resolve_subaction(entity, id));
            Some(Pass { span: span?, entity, from, to, frames: None })
        })
    });
    // Of a way there and back, the one to the later subaction is the one to blame.
    let mut passes: Vec<_> = passes.take(MOST).collect();
    passes.sort_by_key(|pass| pass.to < pass.from);
    passes
}

/// Each subaction that a block plays or passes to, with the place of a `pass`.
fn find_changes(block: &Block, found: &mut Vec<(Id<Subaction>, Option<Span>)>) {
    for statement in block {
        match &statement.kind {
            StatementKind::Play(target, _) => {
                found.extend(target.constant_subaction().map(|id| (id, None)))
            }
            StatementKind::Pass(target) => {
                found.extend(target.constant_subaction().map(|id| (id, Some(statement.span))));
            }
            other => other.child_blocks().into_iter().for_each(|inner| find_changes(inner, found)),
        }
    }
}

/// The frames of each once-event in some lists, with a place where it is written.
fn once_events(
    timelines: &mut Timelines,
    lists: &[Id<Routine>],
    length: u32,
) -> BTreeMap<String, (Span, Option<BTreeSet<u32>>)> {
    let mut all = BTreeMap::new();
    for &list in lists {
        for event in &timelines.of(list).events {
            if let EventKind::Once(what) = &event.kind {
                let (_, known) =
                    all.entry(what.clone()).or_insert((event.span, Some(BTreeSet::new())));
                *known = known.take().zip(stamp_frames(event.stamps, length)).map(
                    |(mut known, more)| {
                        known.extend(more);
                        known
                    },
                );
            }
        }
    }
    all
}

fn mistimed(
    timelines: &mut Timelines,
    pass: &Pass,
    lists: [&[Id<Routine>]; 2],
) -> Option<Diagnostic> {
    let model = timelines.model;
    let [length, new_length] =
        [pass.from, pass.to].map(|id| model.subaction_length(pass.entity, id).unwrap_or(0));
    let (old, new) =
        (once_events(timelines, lists[0], length), once_events(timelines, lists[1], new_length));
    old.iter().find_map(|(what, (here, before))| {
        let (there, after) = new.get(what)?;
        let (before, after) = (before.as_ref()?, after.as_ref()?);
        let fired = |frames: &BTreeSet<u32>, frame| frames.range(..=frame).count();
        let moments = pass.frames.clone().unwrap_or_else(|| before.union(after).copied().collect());
        let frame = moments
            .into_iter()
            .find(|&frame| frame <= length && fired(before, frame) != fired(after, frame))?;
        let outcome =
            if fired(before, frame) > fired(after, frame) { "fire twice" } else { "be lost" };
        let on = |id: Id<Subaction>, frames: &BTreeSet<u32>| {
            let more = (frames.len() > 4).then(|| "later".into());
            let numbers = join_list(frames.iter().take(4).map(u32::to_string).chain(more), "and");
            let word = ["no frame", "frame ", "frames "][frames.len().min(2)];
            format!("`{}` has it on {word}{numbers}", model[id].name.text)
        };
        let message = format!("`{what}` would {outcome} if this passes on frame {frame}");
        let hint = format!(
            "put both on the same frame, or share one list: `subaction {}: {}`",
            model[pass.to].name.text, model[pass.from].name.text
        );
        let warning =
            Diagnostic::new(Code::PassMistimed, pass.span, message).label("it keeps the frame");
        Some(
            warning
                .secondary_label(*here, on(pass.from, before))
                .secondary_label(*there, on(pass.to, after))
                .hint(hint),
        )
    })
}

fn should_be_a_variant(
    timelines: &mut Timelines,
    pass: &Pass,
    arriving: &[Id<Routine>],
) -> Option<Diagnostic> {
    let model = timelines.model;
    let (field, read) = arriving.iter().find_map(|&list| {
        let timeline = timelines.of(list);
        let is_own_doing = |field: &Id<_>| {
            timeline.written_fields.contains(field) && model[*field].access == Access::Var
        };
        timeline
            .control_reads
            .iter()
            .find(|read| is_own_doing(read.0))
            .map(|(&field, &span)| (field, span))
    })?;
    let ([from, to], name) =
        ([pass.from, pass.to].map(|id| &model[id].name.text), &model[field].name);
    let message = format!("`{to}` should be a variant of `{from}`");
    let hint = format!(
        "a `pass` runs `{to}`'s earlier frames again with `{name}` as it is now, so they may go another \
         way; share the list instead: `subaction {to}: {from}`"
    );
    let warning = Diagnostic::new(Code::ShouldBeAVariant, pass.span, message);
    Some(
        warning
            .secondary_label(read, format!("this depends on `{name}`, which the list also changes"))
            .hint(hint),
    )
}
