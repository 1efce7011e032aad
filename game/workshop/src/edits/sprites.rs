//! Edits of the animations in a rig's `sprites` block: their origins, timing, hurtboxes and hitboxes.
//!
//! A *cel* is one picture of an animation. Cels count from 1. An animation or a cel needs no node
//! until something about it is changed, so each edit first writes the nodes that it needs.

use std::sync::Arc;

use glam::Vec2;
use passframe_compiler::editing::parameters::{CEL, HURTBOX, SPRITE_ANIMATION, SPRITES};
use passframe_compiler::editing::{
    SourceEdit, SourceNode, SpriteAnimationLayout, find_subactions, format_number, format_point,
};
use passframe_runtime::rig::Hurtbox;

use crate::draft::{Draft, EditResult, check_name, string_literal};

/// The radius of a new hitbox, in pixels.
const NEW_HITBOX_RADIUS: f32 = 8.0;

pub(crate) struct SpriteEditor<'a> {
    pub(crate) draft: &'a mut Draft,
    pub(crate) rig: &'a str,
    pub(crate) layout: &'a SpriteAnimationLayout,
}

impl Draft {
    /// Finds the `sprites` block that makes an animation.
    fn sprites_block(&self, rig: &str, layout: &SpriteAnimationLayout) -> Option<&SourceNode> {
        // A path has no escapes.
        let folder = format!("\"{}\"", layout.folder);
        let blocks = self.own_nodes(rig, "sprites");
        let is_its_block =
            |block: &&SourceNode| block.argument_text(SPRITES, "folder") == Some(&folder);
        blocks.into_iter().find(is_its_block)
    }

    pub(crate) fn sprite_animation_node(
        &self,
        rig: &str,
        layout: &SpriteAnimationLayout,
    ) -> Option<&SourceNode> {
        self.sprites_block(rig, layout)?.child("animation", &layout.name)
    }

    pub(crate) fn cel_node(
        &self,
        rig: &str,
        layout: &SpriteAnimationLayout,
        cel: usize,
    ) -> Option<&SourceNode> {
        self.sprite_animation_node(rig, layout)?.child("cel", &cel.to_string())
    }
}

impl SpriteEditor<'_> {
    fn block(&self) -> Result<SourceNode, String> {
        let block = self.draft.sprites_block(self.rig, self.layout).cloned();
        block
            .ok_or_else(|| format!("`{}` inherits its sprites, so edit them in its base", self.rig))
    }

    /// Returns the animation's node, which is written first if there is none.
    fn animation_node(&mut self) -> Result<SourceNode, String> {
        let name = &self.layout.name;
        if self.draft.sprite_animation_node(self.rig, self.layout).is_none() {
            let label = if check_name(name).is_ok() { name.clone() } else { string_literal(name) };
            self.draft.apply([self.block()?.append_child(&format!("animation {label}"))])?;
        }
        let node = self.draft.sprite_animation_node(self.rig, self.layout).cloned();
        node.ok_or_else(|| format!("`{name}` cannot be written as a name; rename its file"))
    }

    /// Returns a cel's node, which is written first if there is none.
    fn cel_node(&mut self, cel: usize) -> Result<SourceNode, String> {
        let animation = self.animation_node()?;
        if self.draft.cel_node(self.rig, self.layout, cel).is_none() {
            let is_earlier = |child: &&SourceNode| {
                child.name().parse().map_or(true, |number: usize| number < cel)
            };
            let after = animation.children.iter().rfind(is_earlier);
            self.draft.apply([animation.insert_child(after, &format!("cel {cel}"))])?;
        }
        let node = self.draft.cel_node(self.rig, self.layout, cel).cloned();
        node.ok_or_else(|| format!("Cel {cel} cannot be written there"))
    }

    /// Sets one of the animation's arguments to the source of a value.
    pub(crate) fn set(&mut self, parameter: &str, value: String) -> EditResult {
        let node = self.animation_node()?;
        self.draft.apply(node.set_arguments(SPRITE_ANIMATION, &[(parameter, value)]))
    }

    /// Sets the origin of every animation in the folder that has none of its own.
    pub(crate) fn set_folder_origin(&mut self, origin: Vec2) -> EditResult {
        self.draft.apply(self.block()?.set_arguments(SPRITES, &[("origin", format_point(origin))]))
    }

    pub(crate) fn set_cel_origin(&mut self, cel: usize, origin: Vec2) -> EditResult {
        let node = self.cel_node(cel)?;
        self.draft.apply(node.set_arguments(CEL, &[("origin", format_point(origin))]))
    }

    /// Gives each cel its length. That replaces any `frames`, which would scale them all.
    pub(crate) fn set_ticks(&mut self, ticks: &[u32]) -> EditResult {
        let node = self.animation_node()?;
        self.draft.apply(node.remove_argument(SPRITE_ANIMATION, "frames"))?;
        let numbers: Vec<_> = ticks.iter().map(u32::to_string).collect();
        let is_even = ticks.iter().all(|&length| length == ticks[0]);
        self.set(
            "ticks",
            if is_even { numbers[0].clone() } else { format!("[{}]", numbers.join(", ")) },
        )
    }

    /// Gives a cel these hurtboxes, in place of any fitted ones. Nodes that are already there are
    /// changed in place, so that they keep their comments.
    pub(crate) fn set_hurtboxes(&mut self, cel: usize, hurtboxes: &[Hurtbox]) -> EditResult {
        let node = self.cel_node(cel)?;
        let mut changes = Vec::new();
        for (child, hurtbox) in node.children.iter().zip(hurtboxes) {
            changes.extend(child.set_arguments(HURTBOX, &hurtbox_arguments(hurtbox)));
        }
        self.draft.apply(changes)?;
        for hurtbox in hurtboxes.iter().skip(node.children.len()) {
            let arguments =
                hurtbox_arguments(hurtbox).map(|(name, value)| format!("{name}: {value}"));
            let change =
                self.cel_node(cel)?.append_child(&format!("hurtbox({})", arguments.join(", ")));
            self.draft.apply([change])?;
        }
        for index in (hurtboxes.len()..node.children.len()).rev() {
            let change = self.cel_node(cel)?.children[index].remove();
            self.draft.apply([change])?;
        }

        let node = self.cel_node(cel)?;
        self.draft.apply(match hurtboxes {
            [] => node.set_arguments(CEL, &[("intangible", "true".into())]),
            _ => node.remove_argument(CEL, "intangible"),
        })
    }

    /// Removes a cel's own hurtboxes, so that it has fitted ones again.
    pub(crate) fn refit_hurtboxes(&mut self, cel: usize) -> EditResult {
        let node = self.cel_node(cel)?;
        let origin = node.argument_text(CEL, "origin");
        self.draft.apply([match origin {
            Some(origin) => node.replace(&node.range, format!("cel {cel}(origin: {origin})")),
            None => node.remove(),
        }])
    }

    /// Gives a move a hitbox that is open for as long as one cel is shown. If the entity only inherits
    /// the move, this overrides it.
    pub(crate) fn add_hitbox(
        &mut self,
        entity: &str,
        subaction: &str,
        cel: usize,
        offset: Vec2,
    ) -> EditResult {
        let files: Vec<(Arc<str>, Arc<str>)> =
            self.draft.texts().map(|(name, text)| (name.clone(), text.clone())).collect();
        let mut own_nodes =
            files.iter().flat_map(|(name, text)| find_subactions(name, text, entity));
        let own_node = own_nodes.find(|node| node.name() == subaction);

        let id =
            own_node.as_ref().map_or(0, |node| node.text(&node.range).matches(" hitbox(").count());
        let offset = format_point(offset);
        let mut list = format!(
            "hit_{id} {{\n    at cel({cel})\n    hitbox(id: {id}, offset: {offset}, radius: {NEW_HITBOX_RADIUS}, damage: 5)\n"
        );
        // The move's end closes a hitbox on its last cel.
        let is_shown = |later: &usize| self.layout.cel_ticks(*later) > 0;
        if let Some(next) = (cel + 1..=self.layout.cels.len()).find(is_shown) {
            list += &format!("    at cel({next})\n    clear_hitbox({id})\n");
        }
        list += "}";

        if let Some(node) = own_node {
            return self.draft.apply([node.append_child(&list)]);
        }
        let is_code = |(name, _): &&(Arc<str>, Arc<str>)| name.to_lowercase().ends_with(".moves");
        let (file, text) = files
            .iter()
            .find(is_code)
            .or(files.first())
            .ok_or("This moveset has no source file")?;
        let list = list.replace('\n', "\n        ");
        let animation = string_literal(&self.layout.name);
        let snippet = format!(
            "extend {entity} {{\n    override subaction {subaction}(animation: {animation}) {{\n        {list}\n    }}\n}}"
        );
        self.draft.apply([SourceEdit::append_declaration(file, text, &snippet)])
    }
}

fn hurtbox_arguments(hurtbox: &Hurtbox) -> [(&'static str, String); 3] {
    [
        ("from", format_point(hurtbox.from)),
        ("to", format_point(hurtbox.to)),
        ("radius", format_number(hurtbox.radius)),
    ]
}
