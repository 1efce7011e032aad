//! Finding and adding a draft's rigs and particles, and the nodes inside its rigs.
//!
//! A `keyword` is a node's first word, such as `rig`, `bone` or `animation`. A rig's own nodes are
//! those in its `rig` block and in any `extend rig` blocks. It inherits the nodes of its base, as
//! in `rig Name: Base`. A snippet is the source of a new node.

use passframe_compiler::editing::{SourceEdit, SourceNode};
use passframe_runtime::limits;

use super::{Draft, EditResult, LIBRARY_DRAFT};

impl Draft {
    /// Lists the moveset's `particle` declarations, or its `rig` and `extend rig` blocks.
    pub(crate) fn declarations(&self, keyword: &str) -> impl Iterator<Item = &SourceNode> {
        let nodes = self.sources.values().flat_map(|file| &*file.declarations);
        nodes.filter(move |node| node.first_word() == keyword)
    }

    /// Lists the standard library's `particle` declarations, or its `rig` blocks.
    pub(crate) fn library_declarations(keyword: &str) -> impl Iterator<Item = &'static SourceNode> {
        LIBRARY_DRAFT.declarations(keyword)
    }

    /// Lists the blocks that declare or extend a rig, in source order.
    pub(crate) fn rig_blocks(&self, rig: &str) -> impl Iterator<Item = &SourceNode> {
        self.declarations("rig").filter(move |block| block.name() == rig)
    }

    /// Lists a rig's own nodes with a keyword, in the order that the compiler reads them.
    pub(crate) fn own_nodes(&self, rig: &str, keyword: &str) -> Vec<&SourceNode> {
        let mut blocks = Vec::from_iter(self.rig_blocks(rig));
        // The `rig` block comes first, and the stable sort keeps the extensions in source order.
        blocks.sort_by_key(|block| is_extension(block));
        let nodes = blocks.into_iter().flat_map(|block| &block.children);
        nodes.filter(|node| node.first_word() == keyword).collect()
    }

    pub(crate) fn own_node(&self, rig: &str, keyword: &str, name: &str) -> Option<&SourceNode> {
        self.own_nodes(rig, keyword).into_iter().find(|node| node.name() == name)
    }

    /// Finds one of a rig's own nodes, or returns an error for the author.
    pub(crate) fn require_own_node(
        &self,
        rig: &str,
        keyword: &str,
        name: &str,
    ) -> Result<&SourceNode, String> {
        self.own_node(rig, keyword, name)
            .ok_or_else(|| format!("`{rig}` has no {keyword} `{name}` of its own"))
    }

    /// Lists the nodes with a keyword in a rig's bases, starting with the nearest base.
    pub(crate) fn inherited_nodes(&self, rig: &str, keyword: &str) -> Vec<&SourceNode> {
        let mut nodes = Vec::new();
        let mut draft = self;
        let mut rig = rig;
        // A draft need not compile, so its bases may form a cycle.
        for _ in 0..limits::CHAIN_DEPTH {
            let Some(base) = draft.rig_blocks(rig).find_map(SourceNode::base) else { break };
            // A base is the library's if it has the rig's own name, or if no other file declares it.
            let mut candidates = [self].into_iter().chain(self.imported.as_deref());
            let is_in_library = base == rig || std::ptr::eq(draft, &*LIBRARY_DRAFT);
            draft = candidates
                .find(|other| !is_in_library && other.rig_blocks(base).next().is_some())
                .unwrap_or(&LIBRARY_DRAFT);
            rig = base;
            nodes.extend(draft.own_nodes(rig, keyword));
        }
        nodes
    }

    /// Lists a rig's own nodes with a keyword, and then the inherited ones.
    pub(crate) fn all_nodes(&self, rig: &str, keyword: &str) -> Vec<&SourceNode> {
        let mut nodes = self.own_nodes(rig, keyword);
        nodes.extend(self.inherited_nodes(rig, keyword));
        nodes
    }

    /// Finds the `rig` or `extend rig` block that contains a node.
    pub(crate) fn enclosing_block(&self, node: &SourceNode) -> Option<&SourceNode> {
        self.declarations("rig")
            .find(|block| block.file == node.file && block.range.contains(&node.range.start))
    }

    /// Adds a node to a rig, after the last one with the same keyword.
    pub(crate) fn add_to_rig(&mut self, rig: &str, keyword: &str, snippet: &str) -> EditResult {
        let last_sibling = self.own_nodes(rig, keyword).pop();
        let block = last_sibling
            .and_then(|sibling| self.enclosing_block(sibling))
            .or_else(|| self.rig_blocks(rig).find(|block| !is_extension(block)))
            .ok_or_else(|| format!("This moveset has no rig `{rig}`"))?;

        // A blank line goes before each animation, and before the first node with a keyword.
        let starts_group = last_sibling.is_none() || keyword == "animation";
        let blank_line = if starts_group && !block.children.is_empty() { "\n" } else { "" };
        self.apply([block.append_child(&format!("{blank_line}{snippet}"))])
    }

    /// Adds a rig or a particle to the end of a file: the last file that has that keyword, or else
    /// the first with a rig, or else the first of all.
    pub(crate) fn add_declaration(&mut self, keyword: &str, snippet: &str) -> EditResult {
        let neighbour = self.declarations(keyword).last().or(self.declarations("rig").next());
        let file_name = match neighbour {
            Some(node) => &node.file,
            None => self.sources.keys().next().ok_or("This moveset has no source file")?,
        };
        let text = &self.sources[file_name].text;
        self.apply([SourceEdit::append_declaration(file_name, text, snippet)])
    }
}

/// Whether a rig's block is an `extend rig`, whose node starts after the `extend`.
fn is_extension(block: &SourceNode) -> bool {
    block.source[..block.range.start].trim_end_matches([' ', '\t']).ends_with("extend")
}
