//! Edits of a rig's bones, and of the shapes, hurtboxes and looks that are attached to them.
//!
//! A look is a named set of shapes, which an animation can make a bone show. A rig's own nodes are
//! those that it declares, and it inherits the others from its bases.

use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::BONE;
use passframe_runtime::limits;

use crate::draft::{Draft, EditResult};

/// A direction in the order of a rig's source.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Up,
    Down,
}

/// A group of a bone's attachments that is overridden as a whole. A rig that gives a bone one
/// attachment in a group inherits none in that group.
#[derive(Clone, Copy, PartialEq)]
enum OverrideGroup<'a> {
    Shapes,
    Hurtboxes,
    Look(&'a str),
}

impl OverrideGroup<'_> {
    fn of(attachment: &SourceNode) -> OverrideGroup<'_> {
        match attachment.first_word() {
            "look" => OverrideGroup::Look(attachment.name()),
            "hurtbox" => OverrideGroup::Hurtboxes,
            _ => OverrideGroup::Shapes,
        }
    }
}

/// Returns a rig's own node for a bone. A bone that is only inherited is first given an empty node,
/// which overrides nothing.
fn ensure_own_node<'d>(
    draft: &'d mut Draft,
    rig: &str,
    bone: &str,
) -> Result<&'d SourceNode, String> {
    if draft.own_node(rig, "bone", bone).is_none() {
        draft.add_to_rig(rig, "bone", &format!("bone {bone}"))?;
    }
    draft.require_own_node(rig, "bone", bone)
}

/// Sets some of a bone's arguments. Each of `values` is a name and the source of a value.
pub(crate) fn set_arguments(
    draft: &mut Draft,
    rig: &str,
    bone: &str,
    values: &[(&str, String)],
) -> EditResult {
    let changes = ensure_own_node(draft, rig, bone)?.set_arguments(BONE, values);
    draft.apply(changes)
}

/// Sets a bone's arguments, which include a new parent. A parent must be declared before its
/// children, so the bone and its descendants move down the source if they have to.
pub(crate) fn reparent(
    draft: &mut Draft,
    rig: &str,
    bone: &str,
    values: &[(&str, String)],
) -> EditResult {
    set_arguments(draft, rig, bone, values)?;
    let inherited_names = node_names(&draft.inherited_nodes(rig, "bone"));
    // Each round moves one bone. The limit ends the loop if the parents form a cycle.
    for _ in 0..limits::BONES {
        let mut new_bones = draft.own_nodes(rig, "bone");
        // An inherited bone is declared in a base, so the place of its node here does not matter.
        new_bones.retain(|node| inherited_names.iter().all(|name| name != node.name()));
        let Some((child, parent)) = find_child_before_parent(&new_bones) else { break };
        move_after(draft, rig, &child, &parent)?;
    }
    Ok(())
}

/// Returns the names of the first bone that is declared before its parent, and of that parent.
fn find_child_before_parent(bones: &[&SourceNode]) -> Option<(String, String)> {
    for (index, bone) in bones.iter().enumerate() {
        if let Some(parent) = bone.argument_text(BONE, "parent")
            && bones[index + 1..].iter().any(|later| later.name() == parent)
        {
            return Some((bone.name().into(), parent.into()));
        }
    }
    None
}

/// Swaps a bone's node with the one above it or below it.
pub(crate) fn reorder(
    draft: &mut Draft,
    rig: &str,
    bone: &str,
    direction: Direction,
) -> EditResult {
    let names = node_names(&draft.own_nodes(rig, "bone"));
    for [upper, lower] in names.array_windows() {
        let moving = match direction {
            Direction::Up => lower,
            Direction::Down => upper,
        };
        if moving == bone {
            return move_after(draft, rig, upper, lower);
        }
    }
    Err(format!("`{bone}` cannot move any further"))
}

/// Moves one bone's node to just after another's.
fn move_after(draft: &mut Draft, rig: &str, bone: &str, other_bone: &str) -> EditResult {
    let node = draft.require_own_node(rig, "bone", bone)?;
    let snippet = node.to_snippet();
    draft.apply([node.remove()])?;

    let other_node = draft.require_own_node(rig, "bone", other_bone)?;
    let Some(block) = draft.enclosing_block(other_node) else { return Ok(()) };
    draft.apply([block.insert_child(Some(other_node), &snippet)])
}

fn node_names(nodes: &[&SourceNode]) -> Vec<String> {
    nodes.iter().map(|node| node.name().to_owned()).collect()
}

/// Lists the attachments that a bone inherits from the rig's bases and does not override.
pub(crate) fn inherited_attachments<'d>(
    draft: &'d Draft,
    rig: &str,
    bone: &str,
) -> Vec<&'d SourceNode> {
    let mut overridden = Vec::new();
    if let Some(own_node) = draft.own_node(rig, "bone", bone) {
        overridden.extend(own_node.children.iter().map(OverrideGroup::of));
    }
    let mut attachments = Vec::new();
    // The nearest base comes first, and its attachments override those of the farther ones.
    for base_node in draft.inherited_nodes(rig, "bone") {
        if base_node.name() != bone {
            continue;
        }
        for attachment in &base_node.children {
            if !overridden.contains(&OverrideGroup::of(attachment)) {
                attachments.push(attachment);
            }
        }
        overridden.extend(base_node.children.iter().map(OverrideGroup::of));
    }
    attachments
}

/// Lists the inherited attachments that a new one would override. A new look is taken to override
/// nothing.
pub(crate) fn overridden_by<'d>(
    inherited: &[&'d SourceNode],
    new_snippet: &str,
) -> Vec<&'d SourceNode> {
    let keyword = new_snippet.split([' ', '(']).next().unwrap_or_default();
    let group = match keyword {
        "look" => return Vec::new(),
        "hurtbox" => OverrideGroup::Hurtboxes,
        _ => OverrideGroup::Shapes,
    };
    inherited.iter().copied().filter(|attachment| OverrideGroup::of(attachment) == group).collect()
}

/// Adds an attachment to a bone, after copies of the inherited ones that it would override.
pub(crate) fn attach(draft: &mut Draft, rig: &str, bone: &str, snippet: &str) -> EditResult {
    let overridden = overridden_by(&inherited_attachments(draft, rig, bone), snippet);
    let mut snippets: Vec<_> = overridden.into_iter().map(SourceNode::to_snippet).collect();
    snippets.push(snippet.into());
    append_children(draft, rig, bone, &snippets)
}

/// Copies all of a bone's inherited attachments into the rig, where they can be edited.
pub(crate) fn copy_inherited(draft: &mut Draft, rig: &str, bone: &str) -> EditResult {
    let inherited = inherited_attachments(draft, rig, bone);
    let snippets: Vec<_> = inherited.into_iter().map(SourceNode::to_snippet).collect();
    append_children(draft, rig, bone, &snippets)
}

fn append_children(draft: &mut Draft, rig: &str, bone: &str, snippets: &[String]) -> EditResult {
    let node = ensure_own_node(draft, rig, bone)?;
    let change = node.insert_child(node.children.last(), &snippets.join("\n"));
    draft.apply([change])
}
