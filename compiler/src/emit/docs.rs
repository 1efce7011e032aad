//! The `///` comments that the game can show: those above fighters and their moves.

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{Doc, DocTopic};
use passframe_runtime::well_known::FIGHTER;

use crate::model::{Action, Entity, Id, Model, Subaction};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

pub(super) fn docs(model: &Model, files: &[ast::File]) -> Vec<Doc> {
    let sources = &model.sources;
    let before = |span: Span| sources.file(span.file).line_up_to(span.start);
    let comments = files.iter().flat_map(|file| &file.comments).filter_map(|&span| {
        let text = sources.text(span).strip_prefix("///").filter(|text| !text.starts_with('/'))?;
        before(span)
            .trim()
            .is_empty()
            .then(|| ((span.file, sources.line_number(span)), text.trim()))
    });
    let comments: BTreeMap<_, _> = comments.collect();
    let above = |name: &Name| {
        let lines = (1..sources.line_number(name.span)).rev();
        let mut lines: Vec<_> =
            lines.map_while(|line| comments.get(&(name.span.file, line)).copied()).collect();
        lines.reverse();
        // Of several declarations on one line, the comment is the first one's.
        (!lines.is_empty() && !before(name.span).contains('{')).then(|| lines.join("\n"))
    };

    let entities = model.all::<Entity>().map(|(id, entity)| (id, &entity.name, DocTopic::Entity));
    let actions = model
        .all::<Action>()
        // Any other action is shared by many moves, so it describes none of them.
        .filter(|(_, it)| it.name.text.ends_with("Special"))
        .map(|(_, it)| (it.entity, &it.name, DocTopic::Action(it.name.text.clone())));
    let subactions = model
        .all::<Subaction>()
        .map(|(_, it)| (it.entity, &it.name, DocTopic::Subaction(it.name.text.clone())));
    let topics = entities.chain(actions).chain(subactions);
    // A moveset that builds on no `Fighter` is played by naming any of its entities.
    let has_fighter = model
        .all::<Entity>()
        .any(|(id, it)| model.is_in_moveset(it.name.span) && is_fighter(model, id));
    topics
        .filter(|&(entity, ..)| !has_fighter || is_fighter(model, entity))
        .filter_map(|(entity, name, topic)| {
            Some(Doc { entity: model[entity].name.text.clone(), topic, text: above(name)? })
        })
        .chain(files.iter().flat_map(|file| file.tree_outlines.clone()))
        .collect()
}

fn is_fighter(model: &Model, entity: Id<Entity>) -> bool {
    model.inheritance_chain(entity).any(|id| model[id].name.text == FIGHTER)
}
