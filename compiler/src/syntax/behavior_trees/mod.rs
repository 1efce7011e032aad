//! Lowers each behaviour tree to ordinary code at the end of its action's `step` block.
//!
//! A tree is therefore checked, saved and rolled back like any other script, and the interpreter
//! knows nothing of it. Each node has an element in two hidden arrays of the entity: one for its
//! state, and one for a counter. `nodes` generates each node's code, with the constructors in
//! `builder`.

mod builder;
mod nodes;

use passframe_runtime::bytecode::{Doc, DocTopic, tree_state_variable};

use super::ast::{Action, Block, Item, Member, MemberKind, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::TREE_NODES;
use crate::source::{SourceFile, Span};
use builder::AstBuilder;
use nodes::{LoweredTree, lower_tree};

/// The keywords of the nodes that are written `keyword { … }`.
pub(super) const NODES_WITHOUT_VALUE: [&str; 5] =
    ["sequence", "selector", "parallel", "race", "always"];

/// The keywords of the nodes that are written `keyword value { … }`.
pub(super) const NODES_WITH_VALUE: [&str; 3] = ["when", "until", "cooldown"];

/// Replaces every `tree` block with code and hidden variables, and returns each tree's outline.
pub(super) fn lower(
    items: &mut [Item],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Doc> {
    let mut outlines = Vec::new();
    for item in items {
        let (Item::Entity(entity) | Item::ExtendEntity(entity)) = item else { continue };
        let mut hidden_arrays = Vec::new();
        for member in &mut entity.members {
            let MemberKind::Action(action) = &mut member.kind else { continue };
            let Some(tree) = take_tree(action, diagnostics) else { continue };
            let state_variable = tree_state_variable(&entity.name.text, &action.name.text);
            let builder = AstBuilder::new(&state_variable, tree.keyword_span);
            let outline = lower_into_action(tree, action, builder, file, diagnostics);
            // A tree past the limit has been reported, and its arrays must not be reported too.
            hidden_arrays.extend(builder.declare_arrays(outline.len().min(TREE_NODES)));
            outlines.push(Doc {
                entity: entity.name.text.clone(),
                topic: DocTopic::Tree(action.name.text.clone()),
                text: outline.join("\n"),
            });
        }
        entity.members.extend(hidden_arrays);
    }
    outlines
}

/// The `tree { … }` block of an action.
struct TreeBlock {
    override_span: Option<Span>,
    keyword_span: Span,
    body: Block,
}

/// Removes an action's `tree` blocks and returns the first. Each later one is reported.
fn take_tree(action: &mut Action, diagnostics: &mut Vec<Diagnostic>) -> Option<TreeBlock> {
    let mut trees = action.members.extract_if(
        ..,
        |member| matches!(&member.kind, MemberKind::Block(name, _) if name.text == "tree"),
    );
    let Member { override_span, kind: MemberKind::Block(keyword, body) } = trees.next()? else {
        return None;
    };
    for duplicate in trees {
        let error = Diagnostic::duplicate("a block", "tree", duplicate.name().span, keyword.span);
        diagnostics.push(error.hint("join the two under a `selector` or a `parallel`"));
    }
    Some(TreeBlock { override_span, keyword_span: keyword.span, body })
}

/// Adds a tree's code to its action's `step`, and returns the outline, with a line for each node.
fn lower_into_action(
    TreeBlock { override_span, keyword_span, body }: TreeBlock,
    action: &mut Action,
    builder: AstBuilder,
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let LoweredTree { mut code, outline } = lower_tree(body, builder, file, diagnostics);
    if outline.len() > TREE_NODES {
        diagnostics.push(Diagnostic::too_many(keyword_span, TREE_NODES, "nodes in one tree"));
        code.clear();
    } else if outline.len() == 1 {
        // The outline's only line is that of the root.
        let error = Diagnostic::new(Code::Misplaced, keyword_span, "this tree has nothing in it");
        diagnostics.push(error.hint("give it a node, such as `play Idle`, or remove it"));
    }

    action.members.push(builder.declare_begun_flag());
    match find_step_block(action) {
        Some(step) => step.extend(code),
        None => {
            let name = Name { text: "step".into(), span: keyword_span };
            action.members.push(Member { override_span, kind: MemberKind::Block(name, code) });
        }
    }
    outline
}

fn find_step_block(action: &mut Action) -> Option<&mut Block> {
    action.members.iter_mut().find_map(|member| match &mut member.kind {
        MemberKind::Block(name, body) if name.text == "step" => Some(body),
        _ => None,
    })
}
