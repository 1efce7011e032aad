//! Edits of a rig's named colours and palettes.
//!
//! A palette gives other values to some of the rig's named colours. The one called `plain` is the
//! rig's colours as they are declared.

use passframe_compiler::editing::{SourceEdit, SourceNode};
use passframe_runtime::rig::PLAIN;

use crate::draft::{Draft, EditResult};

/// A new value for a named colour.
pub(crate) struct ColorChange {
    pub(crate) name: String,
    /// The source of the value, with its quotes.
    pub(crate) literal: String,
    /// Whether the colour is multiplied by the team's. This matters only if a new node is added.
    pub(crate) is_team: bool,
}

impl ColorChange {
    /// Sets the colour in a palette, or in the rig itself if the palette is `plain`. An inherited
    /// palette is first copied into the rig.
    pub(crate) fn apply(&self, draft: &mut Draft, rig: &str, palette: &str) -> EditResult {
        if palette == PLAIN {
            return match self.replace_value(draft.own_node(rig, "color", &self.name)) {
                Some(change) => draft.apply([change]),
                None => draft.add_to_rig(rig, "color", &format!("color {}", self.assignment())),
            };
        }

        if draft.own_node(rig, "palette", palette).is_none() {
            let inherited = draft.inherited_nodes(rig, "palette");
            let original = inherited.into_iter().find(|node| node.name() == palette);
            let snippet = original.map(SourceNode::to_snippet).unwrap_or_default();
            draft.add_to_rig(rig, "palette", &snippet)?;
        }
        let block = draft.require_own_node(rig, "palette", palette)?;
        // A palette's entry has no keyword, so the colour's name is both its first word and its
        // name.
        let change = match self.replace_value(block.child(&self.name, &self.name)) {
            Some(change) => change,
            None => block.insert_child(block.children.last(), &self.assignment()),
        };
        draft.apply([change])
    }

    /// Returns the change to a node that already gives the colour a value, if there is such a node.
    fn replace_value(&self, node: Option<&SourceNode>) -> Option<SourceEdit> {
        let node = node?;
        Some(node.replace(node.value.as_ref()?, &self.literal))
    }

    fn assignment(&self) -> String {
        let arguments = if self.is_team { "(team: true)" } else { "" };
        format!("{}{arguments} = {}", self.name, self.literal)
    }
}
