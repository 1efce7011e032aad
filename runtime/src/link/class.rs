//! Linking one kind of entity: its memory's layout, its starting values and all its code.

use std::collections::BTreeMap;
use std::slice;

use super::frames::Frames;
use super::lower::Lowering;
use super::members::{ActionSlot, FieldSlot, HookChains, Members, Sort};
use super::names::{Names, Symbols};
use super::subactions::{self, Plan};
use super::{Body, Linked, require};
use crate::bytecode::{Doc, DocTopic, Entity, Word};
use crate::program::{Action, Class, Hooks, Layout, List, Subaction};
use crate::vm::LastSetter;
use crate::{Program, limits};

pub(super) fn link<'a>(
    names: &Names<'a>,
    members: &Members<'a>,
    program: &mut Program,
    symbols: &mut Symbols,
) -> Linked<Class> {
    let (source, unit) = (members.source, members.unit);
    let base = members.base.map(|base| &program.classes[base.index()]);
    let rig = match source.rig.map(|id| names.reference(unit, id)) {
        Some(rig) => names.rig(unit, rig.home, &rig.name)?,
        None => base.map_or(program.rigs.len() - 1, |base| base.rig),
    };
    let start = match source.start {
        Some(id) => Some(names.own(members, unit, id, Sort::Action)? as u16),
        None => base.and_then(|base| base.start),
    };
    let simple = start.is_none_or(|start| members.actions[usize::from(start)].parameter_words == 0);
    require(simple, || "its `start` action takes arguments".into())?;

    let plans = subactions::plan(names, members, &program.rigs[rig])?;
    let mut frames = Frames::new(names, members);
    let (layout, list_areas) = lay_out(members, &plans, &mut frames)?;
    let mut lowering = Lowering::new(names, members, frames, layout, &mut program.code, symbols);
    lowering.needs.spawns.extend(base.iter().flat_map(|base| &base.spawnable_kinds));
    let fields = starting_values(names, members, base, &mut lowering)?;

    let actions = members.actions.iter().map(|action| link_action(action, &mut lowering));
    let actions = actions.collect::<Linked<Vec<_>>>()?;
    let hooks = link_hooks(&members.hooks, &mut lowering)?;
    let mut subactions = Vec::new();
    for (slot, plan) in members.subactions.iter().zip(&plans) {
        let lists = plan.lists.iter().zip(&list_areas).map(|((name, chain), &area)| {
            Ok(List { name: (*name).to_owned(), start: lowering.list(chain, area)? })
        });
        subactions.push(Subaction {
            value: slot.value,
            frames: plan.frames,
            looping: plan.looping,
            animation: plan.animation.and_then(|name| program.rigs[rig].animation_index(name)),
            lists: lists.collect::<Linked<_>>()?,
        });
    }

    let needs = lowering.needs;
    Ok(Class {
        name: source.name.clone(),
        package: unit.checked_sub(1),
        base: members.base,
        rig,
        layout,
        initial_fields: fields,
        flags: members.flags.clone(),
        declared_variables: members.declared.clone(),
        docs: docs(source, names.units[unit].docs),
        start,
        action_index: actions.iter().map(|action| action.value).zip(0..).collect(),
        subaction_index: subactions.iter().map(|subaction| subaction.value).zip(0..).collect(),
        actions,
        subactions,
        hooks,
        hitbox_capacity: needs.hitboxes(),
        features: needs.uses,
        spawnable_kinds: needs.spawns,
    })
}

fn docs(source: &Entity, all: &[Doc]) -> Vec<(DocTopic, Option<String>)> {
    let actions = source.actions.iter().map(|action| DocTopic::Action(action.name.clone()));
    let subactions =
        source.subactions.iter().map(|subaction| DocTopic::Subaction(subaction.name.clone()));
    let own: BTreeMap<_, _> = all
        .iter()
        .filter(|doc| doc.entity == source.name)
        .map(|doc| (&doc.topic, &doc.text))
        .collect();
    let trees =
        own.keys().filter(|topic| matches!(topic, DocTopic::Tree(_))).map(|&topic| topic.clone());
    let topics = [DocTopic::Entity].into_iter().chain(actions).chain(subactions).chain(trees);
    topics.map(|topic| (topic.clone(), own.get(&topic).map(|&text| text.clone()))).collect()
}

/// Also gives the address of each list's area.
fn lay_out(members: &Members, plans: &[Plan], frames: &mut Frames) -> Linked<(Layout, Vec<usize>)> {
    let hooks = members.actions.iter().map(|action| &action.hooks).chain([&members.hooks]);
    let blocks = members
        .actions
        .iter()
        .flat_map(|action| entry(action).chain([&action.step[..], &action.exit[..]]));
    let mut block_words = 0;
    for chain in blocks.chain(hooks.flatten().flatten().map(Vec::as_slice)) {
        if !chain.is_empty() {
            block_words = block_words.max(frames.place(chain)?.result);
        }
    }
    let mut list_words = vec![0; plans.iter().map(|plan| plan.lists.len()).max().unwrap_or(0)];
    for plan in plans {
        for (words, (_, chain)) in list_words.iter_mut().zip(&plan.lists) {
            *words = frames.place(chain)?.result.max(*words);
        }
    }

    let action = members.field_words;
    let setters = action + members.actions.iter().map(|action| action.words).max().unwrap_or(0);
    let cursors = setters + LastSetter::words(members.flags.len());
    let registers = cursors + 2 * list_words.len();
    let mut end = registers + block_words;
    let areas = list_words.iter().map(|words| {
        end += words;
        end - words
    });
    let areas = areas.collect();
    require(end <= limits::MEMORY_WORDS, || {
        format!(
            "its variables and locals take {end} words, and the most is {}",
            limits::MEMORY_WORDS
        )
    })?;
    Ok((
        Layout {
            action,
            flag_setters: setters,
            list_cursors: cursors,
            registers,
            total_words: end,
        },
        areas,
    ))
}

fn starting_values(
    names: &Names,
    members: &Members,
    base: Option<&Class>,
    lowering: &mut Lowering,
) -> Linked<Vec<Word>> {
    let of_engine = || {
        let words = FieldSlot::of_engine();
        words
            .flat_map(|(field, slot)| field.default.to_words().into_iter().take(slot.words))
            .collect()
    };
    let mut fields: Vec<Word> = base.map_or_else(of_engine, |base| base.initial_fields.clone());
    fields.resize(members.field_words, 0);
    for (id, value) in &members.source.values {
        let (owner, slot) = names.field(members.unit, *id)?;
        names.inherits(members, owner)?;
        require(slot.writable && !slot.in_action && slot.words == value.len(), || {
            format!("its value for `{}` does not fit", names.reference(members.unit, *id).name)
        })?;
        for (word, &constant) in fields[slot.range()].iter_mut().zip(value) {
            *word = lowering.constant(members.unit, constant)?;
        }
    }
    Ok(fields)
}

/// The blocks that run as an action is entered. The last may be empty.
fn entry<'s>(action: &'s ActionSlot) -> impl Iterator<Item = &'s [Body]> {
    action.setups.iter().map(slice::from_ref).chain([&action.enter[..]])
}

fn link_action(action: &ActionSlot, lowering: &mut Lowering) -> Linked<Action> {
    let entry = entry(action).filter_map(|chain| lowering.block(chain).transpose());
    Ok(Action {
        value: action.value,
        parameter_words: action.parameter_words,
        entry: entry.collect::<Linked<_>>()?,
        step: lowering.block(&action.step)?,
        exit: lowering.block(&action.exit)?,
        hooks: link_hooks(&action.hooks, lowering)?,
    })
}

fn link_hooks(chains: &HookChains, lowering: &mut Lowering) -> Linked<Hooks> {
    let mut hooks = Hooks::default();
    for (blocks, chains) in hooks.iter_mut().zip(chains) {
        for chain in chains {
            blocks.extend(lowering.block(chain)?);
        }
    }
    Ok(hooks)
}
