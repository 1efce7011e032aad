//! The state of a rig while it is being read, and the checks that every kind of node shares.
//!
//! A `particle` declaration has the same syntax and shapes as a rig, so the same builder reads it.

use passframe_runtime::rig::SheetColor;

use super::Rig;
use super::aseprite::Imports;
use super::sprites::LoadedSprite;
use crate::context::Context;
use crate::diagnostic::wording::{backticked, did_you_mean, suggest_choices, with_article};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{AssetKind, DeclarationSpans, NameMap};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

type AddNode = fn(&mut RigBuilder, &RigNode);

/// The kinds of node at the top level of a rig, in the order that they are read. Each refers only
/// to its own kind and those before it, so an author can write the kinds in any order.
const TOP_LEVEL_NODES: [(&str, AddNode); 7] = [
    ("color", |builder, node| builder.add_color(node)),
    ("palette", |builder, node| builder.add_palette(node)),
    ("sprites", |builder, node| builder.add_sprite_folder(node)),
    ("bone", |builder, node| builder.add_bone(node)),
    ("pose", |builder, node| builder.add_pose(node)),
    ("animation", |builder, node| builder.add_animation(node)),
    ("fallback", |builder, node| builder.add_fallback(node)),
];

/// Lists the first words of the nodes that a rig can contain.
pub(super) fn rig_keywords() -> Vec<&'static str> {
    TOP_LEVEL_NODES.map(|(keyword, _)| keyword).into()
}

/// Reads the nodes of one declaration into a [`Rig`], and reports their mistakes.
pub(super) struct RigBuilder<'c> {
    pub(super) context: &'c mut Context,
    pub(super) rig: Rig,
    /// Whether the declaration is a `particle`. That changes some defaults and messages, and `rig`
    /// is then an empty one that is thrown away.
    pub(super) is_particle: bool,
    /// What this rig declares itself, keyed by text such as `bone head` or `look "head" "angry"`.
    pub(super) own_declarations: NameMap<Span>,
    /// The colours that this rig declares, which its sprites' pixels can follow.
    pub(super) sheet_colors: Vec<SheetColor>,
    /// The sprites of the bone that is being read.
    pub(super) bone_sprites: Vec<LoadedSprite>,
    /// The animations and bones that the sprites' Aseprite files have brought in so far.
    pub(super) imports: Imports,
}

/// The optional parts of a node, as in `word label: base(arguments) = value { children }`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NodePart {
    Label,
    Base,
    Arguments,
    Value,
    Children,
}

impl NodePart {
    const ALL: [NodePart; 5] =
        [NodePart::Label, NodePart::Base, NodePart::Arguments, NodePart::Value, NodePart::Children];

    /// Returns where this part of a node starts, if the node has it.
    fn span_in(self, node: &RigNode) -> Option<Span> {
        Some(match self {
            NodePart::Label => node.label.as_ref()?.span,
            NodePart::Base => node.base.as_ref()?.span,
            NodePart::Arguments => node.arguments.first()?.value.span,
            NodePart::Value => node.value.as_ref()?.span,
            NodePart::Children => node.children.first()?.first_word.span,
        })
    }

    /// Returns the end of the sentence "`bone` takes …" for a node that cannot have this part.
    fn refusal(self) -> &'static str {
        match self {
            NodePart::Label => "no name",
            NodePart::Base => "nothing after a `:`",
            NodePart::Arguments => "no arguments",
            NodePart::Value => "no `=`",
            NodePart::Children => "no `{ }`",
        }
    }
}

impl<'c> RigBuilder<'c> {
    pub(super) fn new(context: &'c mut Context, rig: Rig) -> RigBuilder<'c> {
        RigBuilder {
            context,
            rig,
            is_particle: false,
            own_declarations: NameMap::new(),
            sheet_colors: Vec::new(),
            bone_sprites: Vec::new(),
            imports: Imports::default(),
        }
    }

    /// Reads a `rig` block and the `extend rig` blocks that continue it.
    pub(super) fn build(mut self, declaration: &RigNode, extensions: &[&RigNode]) -> Rig {
        self.check_parts(declaration, &[NodePart::Label, NodePart::Base, NodePart::Children]);
        let mut nodes = Vec::from_iter(&declaration.children);
        for extension in extensions {
            self.check_parts(extension, &[NodePart::Label, NodePart::Children]);
            nodes.extend(&extension.children);
        }

        let keywords = rig_keywords();
        for node in &nodes {
            if !keywords.contains(&node.first_word.text.as_str()) {
                self.report_unknown_node(node, "a rig", &keywords);
            }
        }
        for (keyword, add_node) in TOP_LEVEL_NODES {
            for node in nodes.iter().filter(|node| node.first_word.text == keyword) {
                add_node(&mut self, node);
            }
        }
        // A tag is an animation that a sprite's Aseprite file names.
        self.add_tag_animations();
        self.rig.update_looping_animations();
        self.check_nested_animations();
        // A mention links a use of a name to its declaration, for editors and lints. Mentions are
        // recorded last, since a node can name what a later one declares.
        let parent_word = "rig";
        for node in nodes {
            self.record_mentions(node, parent_word);
        }
        self.rig
    }

    /// Reports the first part of a node that is not among the `allowed` ones.
    pub(super) fn check_parts(&mut self, node: &RigNode, allowed: &[NodePart]) {
        for part in NodePart::ALL {
            if !allowed.contains(&part)
                && let Some(span) = part.span_in(node)
            {
                let message = format!("`{}` takes {}", node.first_word.text, part.refusal());
                self.context
                    .report(Diagnostic::new(Code::BadRig, span, message).hint("remove this"));
                return;
            }
        }
    }

    /// Records and returns the name that a top-level node declares. A duplicate is reported but
    /// still returned, so that the rest of its node is checked.
    pub(super) fn declare_name(&mut self, kind: AssetKind, node: &RigNode) -> Option<Name> {
        let name = node_name(self.context, node)?;
        let key = format!("{} {}", kind.name(), name.text);
        if let Some(earlier) = self.own_declarations.insert(key, name.span) {
            let noun = with_article(kind.name());
            self.context.report(Diagnostic::duplicate(&noun, &name.text, name.span, earlier));
        }
        // A name that the base rig has too keeps that declaration as its original.
        let new_spans = DeclarationSpans { original: name.span, latest: name.span };
        let spans = self.rig.declarations.entry((kind, name.text.clone())).or_insert(new_spans);
        spans.latest = name.span;
        let definition = self.context.model.asset_definition(Some(&self.rig), kind, &name.text);
        self.context.record_name_ref(name.span, definition);
        Some(name)
    }

    /// Reports a node whose first word is not among `keywords`. `parent` says what the node is in,
    /// such as "a bone".
    pub(super) fn report_unknown_node(&mut self, node: &RigNode, parent: &str, keywords: &[&str]) {
        let Name { text, span } = &node.first_word;
        let error = Diagnostic::new(Code::BadRig, *span, format!("{parent} has no `{text}` in it"));
        self.context.report(error.maybe_hint(suggest_choices(text, keywords.iter().copied())));
        // The node may have been meant to declare its label, so uses of that name are not errors
        // too.
        if let Some(Expr { kind: ExprKind::Name(label) | ExprKind::Str(label), .. }) = &node.label {
            self.context.suppressed_names.insert(label.clone());
        }
    }

    /// Whether an earlier error may be the reason that the rig lacks a name, which is then not
    /// reported.
    pub(super) fn suppresses_unknown_name(&self, name: &str) -> bool {
        let searched_entity = None;
        self.rig.is_incomplete || self.context.suppresses_unknown_name(name, searched_entity)
    }

    /// Reports a name that the rig lacks. The hint is a similar name, or else `fallback_hint`.
    pub(super) fn report_missing(&mut self, kind: AssetKind, name: &Name, fallback_hint: &str) {
        if self.suppresses_unknown_name(&name.text) {
            return;
        }
        let owner = if self.is_particle { "particle" } else { "rig" };
        let noun = if kind == AssetKind::Color { "colour" } else { kind.name() };
        let message = format!("the {owner} `{}` has no {noun} `{}`", self.rig.name.text, name.text);
        let error = Diagnostic::new(Code::UnknownAsset, name.span, message)
            .label("not found")
            .hint(fallback_hint)
            .maybe_hint(did_you_mean(&name.text, self.rig.asset_names(kind)));
        self.context.report(error);
    }

    /// Reports going past a limit. `things` is a plural with its scope, such as "bones in one rig".
    pub(super) fn report_too_many(&mut self, span: Span, limit: usize, things: &str) {
        self.context.report(Diagnostic::too_many(span, limit, things));
    }
}

/// Pairs each node with its name. A node that has no valid name is reported and left out.
pub(super) fn named_nodes<'n>(
    context: &mut Context,
    nodes: &[&'n RigNode],
) -> Vec<(Name, &'n RigNode)> {
    nodes.iter().filter_map(|&node| Some((node_name(context, node)?, node))).collect()
}

/// Returns a node's label as a name, or reports that the node needs one.
pub(super) fn node_name(context: &mut Context, node: &RigNode) -> Option<Name> {
    if let Some(Expr { kind: ExprKind::Name(text) | ExprKind::Str(text), span }) = &node.label
        && !text.is_empty()
        && !text.contains(char::is_control)
    {
        return Some(Name { text: text.clone(), span: *span });
    }
    let keyword = &node.first_word.text;
    let message = format!("{} needs a name", with_article(&backticked(keyword)));
    let error = Diagnostic::new(Code::BadRig, label_span(node), message);
    context.report(error.hint(format!("write one after `{keyword}`, in letters, digits and `_`")));
    None
}

/// Returns the span for an error about a node's label, which is its first word if it has none.
pub(super) fn label_span(node: &RigNode) -> Span {
    node.label.as_ref().map_or(node.first_word.span, |label| label.span)
}
