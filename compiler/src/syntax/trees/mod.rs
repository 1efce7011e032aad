//! Behaviour trees, which become ordinary code at the end of their action's `step`.
//!
//! So a tree is checked, saved and rolled back like any other script, and the interpreter knows nothing
//! of it. Each node keeps its state in one array of the entity, and any count in another.

mod code;
mod nodes;

use passframe_runtime::bytecode::{Doc, DocTopic, tree_state_variable};

use super::ast::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::TREE_NODES;
use crate::source::SourceFile;
use code::Writer;
use nodes::Tree;

pub(crate) const BARE_NODES: [&str; 5] = ["sequence", "selector", "parallel", "race", "always"];
pub(crate) const VALUED_NODES: [&str; 3] = ["when", "until", "cooldown"];

/// Gives each tree's outline.
pub(super) fn lower(
    items: &mut [Item],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Doc> {
    let mut outlines = Vec::new();
    for item in items {
        let (Item::Entity(entity) | Item::ExtendEntity(entity)) = item else { continue };
        let mut variables = Vec::new();
        for member in &mut entity.members {
            let MemberKind::Action(action) = &mut member.kind else { continue };
            let states = tree_state_variable(&entity.name.text, &action.name.text);
            if let Some(text) = lower_action(action, &states, &mut variables, file, diagnostics) {
                outlines.push(Doc {
                    entity: entity.name.text.clone(),
                    topic: DocTopic::Tree(action.name.text.clone()),
                    text,
                });
            }
        }
        entity.members.extend(variables);
    }
    outlines
}

fn is_block(member: &Member, word: &str) -> bool {
    matches!(&member.kind, MemberKind::Block(name, _) if name.text == word)
}

fn lower_action(
    action: &mut Action,
    states: &str,
    variables: &mut Vec<Member>,
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    let mut trees = action.members.extract_if(.., |member| is_block(member, "tree"));
    let Member { override_span: overrides, kind: MemberKind::Block(word, body) } = trees.next()?
    else {
        return None;
    };
    let again = trees.map(|tree| {
        Diagnostic::duplicate("a block", "tree", tree.name().span, word.span)
            .hint("join the two under a `selector` or a `parallel`")
    });
    diagnostics.extend(again);

    let writer = Writer::new(states, word.span);
    let mut tree = Tree { writer, outline: Vec::new(), depth: 0, file, diagnostics };
    let mut code = vec![writer.restart_on_entry()];
    code.extend(tree.root(body));
    let count = tree.outline.len();
    if count > TREE_NODES {
        tree.diagnostics.push(Diagnostic::too_many(word.span, TREE_NODES, "nodes in one tree"));
        code.clear();
    } else if count == 1 {
        let error = Diagnostic::new(Code::Misplaced, word.span, "this tree has nothing in it");
        tree.diagnostics.push(error.hint("give it a node, such as `play Idle`, or remove it"));
    }
    variables.extend(writer.arrays(count.min(TREE_NODES)));
    action.members.push(writer.begun());
    match action.members.iter_mut().find(|member| is_block(member, "step")) {
        Some(Member { kind: MemberKind::Block(_, step), .. }) => step.extend(code),
        _ => action.members.push(Member {
            override_span: overrides,
            kind: MemberKind::Block(Name { text: "step".into(), ..word }, code),
        }),
    }
    Some(tree.outline.join("\n"))
}
