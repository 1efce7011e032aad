//! Changes to a rig's bones.

use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::BONE;

use crate::draft::{Draft, Edited};

/// Gives a bone that is only inherited a line of its own, which changes nothing yet.
fn make_own<'d>(draft: &'d mut Draft, rig: &str, bone: &str) -> Result<&'d SourceNode, String> {
    if draft.own(rig, "bone", bone).is_none() {
        draft.declare(rig, "bone", &format!("bone {bone}"))?;
    }
    draft.need(rig, "bone", bone)
}

pub(crate) fn set(draft: &mut Draft, rig: &str, bone: &str, values: &[(&str, String)]) -> Edited {
    let changes = make_own(draft, rig, bone)?.set_arguments(BONE, values);
    draft.apply(changes)
}

/// Moves one bone's line to just after another's.
fn put_after(draft: &mut Draft, rig: &str, bone: &str, other: &str) -> Edited {
    let line = draft.need(rig, "bone", bone)?;
    let text = line.to_snippet();
    draft.apply([line.remove()])?;
    let after = draft.need(rig, "bone", other)?;
    let change = draft.block_of(after).map(|block| block.insert_child(Some(after), &text));
    draft.apply(change)
}

/// A parent must be written first, so the bone and all that hang from it move down if they have to.
pub(crate) fn reparent(
    draft: &mut Draft,
    rig: &str,
    bone: &str,
    values: &[(&str, String)],
) -> Edited {
    set(draft, rig, bone, values)?;
    let inherited: Vec<_> =
        draft.inherited(rig, "bone").iter().map(|line| line.name().to_owned()).collect();
    for _ in 0..passframe_runtime::limits::BONES {
        let mut own = draft.lines(rig, "bone");
        own.retain(|line| inherited.iter().all(|name| name != line.name()));
        let early = own.iter().enumerate().find_map(|(place, line)| {
            let parent = line.argument_text(BONE, "parent")?;
            own[place + 1..]
                .iter()
                .any(|later| later.name() == parent)
                .then(|| [line.name(), parent].map(String::from))
        });
        let Some([child, parent]) = early else { break };
        put_after(draft, rig, &child, &parent)?;
    }
    Ok(())
}

/// Swaps a bone's line with the one before it or after it.
pub(crate) fn reorder(draft: &mut Draft, rig: &str, bone: &str, is_earlier: bool) -> Edited {
    let names: Vec<_> =
        draft.lines(rig, "bone").iter().map(|line| line.name().to_owned()).collect();
    let pair = names.windows(2).find(|pair| pair[usize::from(is_earlier)] == bone);
    let pair = pair.ok_or_else(|| format!("`{bone}` can go no farther"))?;
    put_after(draft, rig, &pair[0], &pair[1])
}

/// What a line of a bone takes the place of, if it is inherited: a look, all hurtboxes or all drawn shapes.
fn sort(line: &SourceNode) -> (&str, &str) {
    match line.first_word() {
        "look" => ("look", line.name()),
        "hurtbox" => ("hurtbox", ""),
        _ => ("shape", ""),
    }
}

/// The lines that a bone shows from its bases.
pub(super) fn inherited_lines<'d>(draft: &'d Draft, rig: &str, bone: &str) -> Vec<&'d SourceNode> {
    let mut seen: Vec<_> =
        draft.own(rig, "bone", bone).iter().flat_map(|own| &own.children).map(sort).collect();
    let mut lines = Vec::new();
    for base in draft.inherited(rig, "bone").into_iter().filter(|base| base.name() == bone) {
        lines.extend(base.children.iter().filter(|line| !seen.contains(&sort(line))));
        seen.extend(base.children.iter().map(sort));
    }
    lines
}

/// Those of a bone's inherited lines that a new line would hide, or with no new line, all.
pub(super) fn hidden_by<'d>(
    inherited: &[&'d SourceNode],
    new: Option<&str>,
) -> Vec<&'d SourceNode> {
    let word = new.map(|text| text.split([' ', '(']).next().unwrap_or_default());
    let is_hidden = |line: &&SourceNode| match word {
        None => true,
        Some("look") => false,
        Some(word) => sort(line).0 == if word == "hurtbox" { word } else { "shape" },
    };
    inherited.iter().copied().filter(is_hidden).collect()
}

/// Adds a line to a bone, if there is one to add, after copies of the inherited lines that it would hide.
pub(crate) fn attach(draft: &mut Draft, rig: &str, bone: &str, new: Option<String>) -> Edited {
    let copies = hidden_by(&inherited_lines(draft, rig, bone), new.as_deref())
        .into_iter()
        .map(SourceNode::to_snippet);
    let text = copies.chain(new).collect::<Vec<_>>().join("\n");
    let own = make_own(draft, rig, bone)?;
    let change = own.insert_child(own.children.last(), &text);
    draft.apply([change])
}
