//! Links one kind of entity: its memory layout, its starting values and all its code.
//!
//! A *block* is an action's or a hook's script, and a *list* is one of a subaction's timed scripts.
//! A *chain* is a routine with its overrides, and a *unit* is the library or one compiled moveset.

use std::collections::BTreeMap;
use std::slice;

use super::call_frames::FrameAllocator;
use super::lower::ClassLowering;
use super::members::{ActionSlot, EntityMembers, FieldSlot, HookChains, MemberKind};
use super::resolver::Resolver;
use super::subactions::{self, ResolvedSubaction};
use super::symbols::SymbolTable;
use super::{LinkResult, RoutineRef, package_index, require};
use crate::builtins::Hook;
use crate::builtins::fields::INPUT_DELAY;
use crate::bytecode::{Doc, DocTopic, Entity, Word};
use crate::program::{Action, ActionIndex, Class, Hooks, Layout, List, Subaction};
use crate::rig::Rig;
use crate::vm::{CURSOR_WORDS, LastSetter};
use crate::{Program, limits, work};

/// Links an entity, whose base must already be linked, and appends its ops to the program's code.
pub(super) fn link<'a>(
    resolver: &Resolver<'a>,
    members: &EntityMembers<'a>,
    program: &mut Program,
    symbols: &mut SymbolTable,
) -> LinkResult<Class> {
    let base = members.base.map(|base| &program.classes[base.index()]);
    let rig_index = resolve_rig(resolver, members, base, &program.rigs)?;
    let rig = &program.rigs[rig_index];
    let start_action = resolve_start_action(resolver, members, base)?;
    let resolved_subactions = subactions::resolve(resolver, members, rig)?;
    let mut frames = FrameAllocator::new(resolver, members);
    let (layout, list_areas) = lay_out_memory(members, &resolved_subactions, &mut frames)?;

    let mut lowering =
        ClassLowering::new(resolver, members, frames, layout, &mut program.code, symbols);
    if let Some(base) = base {
        lowering.requirements.spawnable_kinds.extend(&base.spawnable_kinds);
    }
    let initial_fields = initial_fields(resolver, members, base, &mut lowering)?;
    let mut actions = Vec::new();
    for action in &members.actions {
        actions.push(link_action(action, &mut lowering)?);
    }
    let hooks = link_hooks(&members.hooks, &mut lowering)?;
    let mut subactions = Vec::new();
    for (slot, resolved) in members.subactions.iter().zip(&resolved_subactions) {
        subactions.push(Subaction {
            value: slot.value,
            declared_in: slot.declared_in,
            frames: resolved.frames,
            looping: resolved.looping,
            animation: resolved.animation.and_then(|name| subactions::find_animation(rig, name)),
            lists: link_lists(resolved, &list_areas, &mut lowering)?,
        });
    }

    let mut requirements = lowering.requirements;
    let modifies = |hooks: &Hooks| !hooks[Hook::Modify as usize].is_empty();
    requirements.features.modifiers =
        modifies(&hooks) || actions.iter().any(|action| modifies(&action.hooks));
    requirements.features.delayed_input = INPUT_DELAY.get(&initial_fields) > 0;
    let hitbox_capacity = requirements.hitbox_capacity();
    Ok(Class {
        name: members.source.name.clone(),
        name_symbol: symbols.intern(&members.source.name),
        package: package_index(members.unit),
        is_imported: resolver.units[members.unit].imported_entities.contains(&members.source.name),
        base: members.base,
        rig: rig_index,
        layout: layout.with_hitboxes(hitbox_capacity, requirements.computed_hitbox_words),
        initial_fields,
        flags: members.flags.clone(),
        declared_variables: members.declared_variables.clone(),
        docs: collect_docs(members.source, resolver.units[members.unit].docs),
        start_action,
        action_by_value: actions.iter().map(|action| action.value).zip(0..).collect(),
        subaction_by_value: subactions.iter().map(|subaction| subaction.value).zip(0..).collect(),
        actions,
        subactions,
        hooks,
        hitbox_capacity,
        upkeep: work::upkeep(&program.rigs[rig_index]),
        features: requirements.features,
        forms: requirements.forms(),
        spawnable_kinds: requirements.spawnable_kinds,
        commands: requirements.commands,
    })
}

/// Finds the index of the rig that an entity names, or else of its base's. An entity with neither
/// gets the last of `rigs`, which has only a root bone.
fn resolve_rig(
    resolver: &Resolver,
    members: &EntityMembers,
    base: Option<&Class>,
    rigs: &[Rig],
) -> LinkResult<usize> {
    match members.source.rig {
        Some(id) => {
            let reference = resolver.reference(members.unit, id);
            resolver.rig(members.unit, reference.home, &reference.name)
        }
        None => Ok(base.map_or(rigs.len() - 1, |base| base.rig)),
    }
}

/// Finds the `start` action that an entity names, or else its base's.
fn resolve_start_action(
    resolver: &Resolver,
    members: &EntityMembers,
    base: Option<&Class>,
) -> LinkResult<Option<ActionIndex>> {
    let start_action = match members.source.start {
        Some(id) => {
            let index = resolver.member_index(members, members.unit, id, MemberKind::Action)?;
            Some(index as ActionIndex)
        }
        None => base.and_then(|base| base.start_action),
    };
    if let Some(index) = start_action {
        let parameter_words = members.actions[usize::from(index)].parameter_words;
        require(parameter_words == 0, || "its `start` action takes arguments".into())?;
    }
    Ok(start_action)
}

/// Lists the entity and each action, subaction and behaviour tree that it declares, each with its
/// text from `unit_docs` if it has any.
fn collect_docs(source: &Entity, unit_docs: &[Doc]) -> Vec<(DocTopic, Option<String>)> {
    let entity_docs = unit_docs.iter().filter(|doc| doc.entity == source.name);
    let text_by_topic: BTreeMap<_, _> = entity_docs.map(|doc| (&doc.topic, &doc.text)).collect();

    let mut topics = vec![DocTopic::Entity];
    for action in &source.actions {
        topics.push(DocTopic::Action(action.name.clone()));
    }
    for subaction in &source.subactions {
        topics.push(DocTopic::Subaction(subaction.name.clone()));
    }
    for &topic in text_by_topic.keys() {
        if matches!(topic, DocTopic::Tree(_)) {
            topics.push(topic.clone());
        }
    }

    let mut docs = Vec::new();
    for topic in topics {
        let text = text_by_topic.get(&topic).map(|&text| text.clone());
        docs.push((topic, text));
    }
    docs
}

/// Lays out an entity's memory. Also gives, for each list index, the address of its area of frames.
fn lay_out_memory(
    members: &EntityMembers,
    subactions: &[ResolvedSubaction],
    frames: &mut FrameAllocator,
) -> LinkResult<(Layout, Vec<usize>)> {
    let block_area_words = block_area_size(members, frames)?;
    let list_area_words = list_area_sizes(subactions, frames)?;
    // Only one action runs at a time, so all of them share one region.
    let action_words =
        members.actions.iter().map(|action| action.variable_words).max().unwrap_or(0);

    let action_variables = members.field_words;
    let flag_setters = action_variables + action_words;
    let list_cursors = flag_setters + LastSetter::table_words(members.flags.len());
    let registers = list_cursors + CURSOR_WORDS * list_area_words.len();
    let mut total_words = registers + block_area_words;
    let mut list_areas = Vec::new();
    for words in list_area_words {
        list_areas.push(total_words);
        total_words += words;
    }

    let limit = limits::MEMORY_WORDS;
    require(total_words <= limit, || {
        format!("its variables and locals take {total_words} words, and the most is {limit}")
    })?;
    // The room that hitboxes need is known only once the code has been lowered.
    let layout = Layout {
        action_variables,
        flag_setters,
        list_cursors,
        registers,
        hitbox_arguments: total_words,
        total_words,
        words_per_hitbox: 0,
    };
    Ok((layout, list_areas))
}

/// Gives the size, in words, of the area of frames that all of an entity's blocks share.
fn block_area_size(members: &EntityMembers, frames: &mut FrameAllocator) -> LinkResult<usize> {
    let mut blocks: Vec<&[RoutineRef]> = Vec::new();
    for action in &members.actions {
        blocks.extend(entry_blocks(action));
        blocks.push(&action.step);
        blocks.push(&action.exit);
    }
    for action in &members.actions {
        blocks.extend(hook_blocks(&action.hooks));
    }
    blocks.extend(hook_blocks(&members.hooks));

    let mut words = 0;
    for chain in blocks {
        if !chain.is_empty() {
            // A block returns nothing, so its frame ends where its result would begin.
            words = words.max(frames.frame_of(chain)?.result);
        }
    }
    Ok(words)
}

/// Gives the size, in words, of the area of frames for each list index. The lists at one index of
/// all subactions share an area.
fn list_area_sizes(
    subactions: &[ResolvedSubaction],
    frames: &mut FrameAllocator,
) -> LinkResult<Vec<usize>> {
    let list_count = subactions.iter().map(|subaction| subaction.lists.len()).max().unwrap_or(0);
    let mut sizes = vec![0; list_count];
    for subaction in subactions {
        for (size, list) in sizes.iter_mut().zip(&subaction.lists) {
            *size = frames.frame_of(&list.chain)?.result.max(*size);
        }
    }
    Ok(sizes)
}

/// Lists the blocks that run as an action is entered: each initialiser, and then `enter`, whose
/// chain may be empty.
fn entry_blocks<'s>(action: &'s ActionSlot) -> impl Iterator<Item = &'s [RoutineRef]> {
    action.initialisers.iter().map(slice::from_ref).chain([action.enter.as_slice()])
}

fn hook_blocks(hooks: &HookChains) -> impl Iterator<Item = &[RoutineRef]> {
    hooks.iter().flatten().map(Vec::as_slice)
}

/// Gives the starting value of every field: the base's or the engine's, with the entity's own
/// values written over them in order.
fn initial_fields(
    resolver: &Resolver,
    members: &EntityMembers,
    base: Option<&Class>,
    lowering: &mut ClassLowering,
) -> LinkResult<Vec<Word>> {
    let mut fields = match base {
        Some(base) => base.initial_fields.clone(),
        None => engine_field_defaults(),
    };
    fields.resize(members.field_words, 0);
    for (id, value) in &members.source.values {
        let slot = resolver.field_of(members, members.unit, *id)?;
        require(slot.writable && !slot.in_action && slot.words == value.len(), || {
            format!("its value for `{}` does not fit", resolver.reference(members.unit, *id).name)
        })?;
        for (word, &constant) in fields[slot.range()].iter_mut().zip(value) {
            *word = lowering.lower_constant(members.unit, constant)?;
        }
    }
    Ok(fields)
}

fn engine_field_defaults() -> Vec<Word> {
    let mut words = Vec::new();
    for (field, slot) in FieldSlot::engine_fields() {
        words.extend_from_slice(&field.default.to_words()[..slot.words]);
    }
    words
}

fn link_action(action: &ActionSlot, lowering: &mut ClassLowering) -> LinkResult<Action> {
    let mut entry_starts = Vec::new();
    for chain in entry_blocks(action) {
        if let Some(start) = lowering.lower_block(chain)? {
            entry_starts.push(start);
        }
    }
    Ok(Action {
        value: action.value,
        declared_in: action.declared_in,
        parameter_words: action.parameter_words,
        variables: action.declared_variables.clone(),
        entry_blocks: entry_starts,
        step: lowering.lower_block(&action.step)?,
        exit: lowering.lower_block(&action.exit)?,
        hooks: link_hooks(&action.hooks, lowering)?,
    })
}

fn link_hooks(hook_chains: &HookChains, lowering: &mut ClassLowering) -> LinkResult<Hooks> {
    let mut hooks = Hooks::default();
    for (starts, chains) in hooks.iter_mut().zip(hook_chains) {
        for chain in chains {
            if let Some(start) = lowering.lower_block(chain)? {
                starts.push(start);
            }
        }
    }
    Ok(hooks)
}

fn link_lists(
    subaction: &ResolvedSubaction,
    list_areas: &[usize],
    lowering: &mut ClassLowering,
) -> LinkResult<Vec<List>> {
    let mut lists = Vec::new();
    for (list, &area) in subaction.lists.iter().zip(list_areas) {
        let start = lowering.lower_list(&list.chain, area)?;
        lists.push(List { name: list.name.to_owned(), start });
    }
    Ok(lists)
}
