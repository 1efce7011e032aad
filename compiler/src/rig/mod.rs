//! Rigs: from the lines of `rig Name { … }` to what a package stores.
//!
//! Poses exist only here. They are written out into keys.

mod animations;
mod bones;
mod cels;
mod colors;
mod fit;
mod mentions;
pub mod parameters;
mod particles;
mod poses;
mod settings;
mod shapes;
mod sprites;
mod subanimations;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passframe_runtime::bytecode::Home;
use passframe_runtime::rig::{AnimationSource, PLAIN, ROOT, RigSource};

pub use animations::EASES;
pub(crate) use cels::missing_cels;
pub(crate) use fit::fit_to_moves;
pub(crate) use particles::declare_particles;

use crate::context::Context;
use crate::diagnostic::wording::{backticked, did_you_mean, suggest_choices, with_article};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{AssetKind, DeclarationSpans, Definition, Id, Model, NameMap};
use crate::resolve::sort_bases_first;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

/// A rig, with all that it inherits.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub(crate) name: Name,
    base: Option<Id<Rig>>,
    /// The compiler made it, to fit its base to an entity's moves.
    pub(crate) is_fitted: bool,
    /// Its base could not be found, so it may have any bone or animation.
    pub(crate) incomplete: bool,
    /// Each one's length.
    pub(crate) animation_lengths: NameMap<u32>,
    /// The animations that loop.
    pub(crate) looping_animations: BTreeSet<String>,
    /// Only what it adds or changes.
    pub(crate) source: RigSource,
    /// Each parent comes before its children.
    bones: Vec<bones::Bone>,
    colors: BTreeSet<String>,
    pub(crate) palettes: BTreeSet<String>,
    poses: NameMap<poses::Pose>,
    /// The others that each animation plays inside itself.
    nested: NameMap<Vec<Name>>,
    /// Each `frame:` that each animation shows.
    cel_uses: NameMap<Arc<[cels::CelUse]>>,
    /// Where its lines declare each thing.
    pub(crate) declarations: BTreeMap<(AssetKind, String), DeclarationSpans>,
    pub(crate) last_hurtbox: Option<Span>,
}

impl Rig {
    fn new(name: Name) -> Rig {
        let (animations, looping, source, colors, palettes, poses, nested, places) =
            Default::default();
        let bones = vec![bones::Bone::new(ROOT)];
        Rig {
            name,
            base: None,
            is_fitted: false,
            incomplete: false,
            animation_lengths: animations,
            looping_animations: looping,
            source,
            bones,
            colors,
            palettes,
            poses,
            nested,
            cel_uses: NameMap::new(),
            declarations: places,
            last_hurtbox: None,
        }
    }

    fn palette_names(&self) -> impl Iterator<Item = &str> {
        self.palettes.iter().map(String::as_str).chain([PLAIN])
    }

    fn names_of(&self, sort: AssetKind) -> Vec<&str> {
        match sort {
            AssetKind::Bone => self.bone_names().collect(),
            AssetKind::Palette => self.palette_names().collect(),
            AssetKind::Color => self.colors.iter().map(String::as_str).collect(),
            AssetKind::Pose => self.poses.keys().map(String::as_str).collect(),
            _ => self.animation_lengths.keys().map(String::as_str).collect(),
        }
    }

    /// Stands in for one that could not be found.
    pub(crate) fn unknown(span: Span) -> Rig {
        Rig { incomplete: true, ..Rig::new(Name { text: String::new(), span }) }
    }

    pub(crate) fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| &bone.name[..])
    }

    fn has_bone(&self, name: &str) -> bool {
        self.bone_names().any(|bone| bone == name)
    }
}

impl Model {
    /// A rig, and then each of its bases.
    fn rig_lineage(&self, rig: Id<Rig>) -> impl Iterator<Item = Id<Rig>> {
        std::iter::successors(Some(rig), |&rig| self[rig].base)
    }
}

/// A rig in the making.
struct Builder<'c> {
    context: &'c mut Context,
    rig: Rig,
    /// What it has declared itself, by sort and name: "bone head".
    written: NameMap<Span>,
    /// From the sprites of the bone that is being read.
    extras: Vec<tags::Extras>,
    imported: tags::Imported,
    /// The animations of those sprites' tags.
    tagged: NameMap<AnimationSource>,
    /// It only lends its shapes to a particle.
    is_particle: bool,
}

pub(crate) fn declare_rigs(context: &mut Context, nodes: &[&RigNode], extensions: &[&RigNode]) {
    let named = labelled(context, nodes);
    let mut extensions = labelled(context, extensions);
    let bases = named.iter().map(|(name, node)| (name, node.base.as_ref())).collect();
    for (index, circular) in sort_bases_first(context, bases, "rigs") {
        let (name, node) = &named[index];
        let rig = inherit(context, name, node.base.as_ref(), circular);
        let mut builder = Builder::new(context, rig);
        let continued = extensions.extract_if(.., |(extended, _)| extended.text == name.text);
        let (names, continued): (Vec<_>, Vec<_>) = continued.unzip();
        builder.build(node, &continued);

        let rig = builder.rig;
        let id = context.model.add(rig);
        names.iter().for_each(|name| context.record_mention(name.span, Definition::Rig(id)));
        if let Some(first) = context.model.own.rigs.insert(name.text.clone(), id) {
            let first = context.model[first].name.span;
            context.report(Diagnostic::duplicate("a rig", &name.text, name.span, first));
        }
    }
    for (name, _) in extensions {
        report_stray_extension(context, &name);
    }
}

fn labelled<'n>(context: &mut Context, nodes: &[&'n RigNode]) -> Vec<(Name, &'n RigNode)> {
    nodes.iter().filter_map(|&node| Some((label(context, node)?, node))).collect()
}

/// Explains an `extend rig` whose rig the moveset does not declare.
fn report_stray_extension(context: &mut Context, Name { text, span }: &Name) {
    let model = &context.model;
    let error = if model.find_top_level(|top| &top.rigs, text).is_some() {
        let message = format!("`{text}` belongs to the library, which all movesets share");
        Diagnostic::new(Code::CannotExtend, *span, message)
            .hint(format!("build on it instead: `rig Mine: {text} {{ … }}`"))
    } else {
        Diagnostic::new(Code::UnknownAsset, *span, format!("there is no rig `{text}`"))
            .label("not found")
            .hint("`extend` continues a rig from another file; give the whole folder, not one file")
            .maybe_hint(did_you_mean(text, model.own.rigs.keys().map(String::as_str)))
    };
    if !context.suppresses_unknown_name(text, None) {
        context.report(error);
    }
}

fn inherit(context: &mut Context, name: &Name, base: Option<&Name>, circular: bool) -> Rig {
    let found = base.and_then(|base| context.find_rig(&base.text, base.span));
    let model = &context.model;
    let mut source = RigSource { name: name.text.clone(), ..RigSource::default() };
    let Some(base) = base else { return Rig { source, ..Rig::new(name.clone()) } };
    let Some(found) = found.filter(|_| !circular) else {
        let error = Diagnostic::new(
            Code::UnknownAsset,
            base.span,
            format!("there is no rig `{}`", base.text),
        )
        .label("not found")
        .maybe_hint(suggest_choices(&base.text, model.top_level_names(|top| &top.rigs)));
        if !circular && !context.suppresses_unknown_name(&base.text, None) {
            context.report(error);
        }
        return Rig { source, name: name.clone(), ..Rig::unknown(name.span) };
    };
    let home = if model.is_in_moveset(model[found].name.span) { Home::Own } else { Home::Library };
    source.base = Some((home, base.text.clone()));
    Rig { source, name: name.clone(), base: Some(found), is_fitted: false, ..model[found].clone() }
}

/// The name after a line's first word.
fn label(context: &mut Context, node: &RigNode) -> Option<Name> {
    let word = &node.first_word.text;
    match &node.label {
        Some(Expr { kind: ExprKind::Name(text) | ExprKind::Str(text), span }) if is_plain(text) => {
            Some(Name { text: text.clone(), span: *span })
        }
        other => {
            let span = other.as_ref().map_or(node.first_word.span, |label| label.span);
            let error = Diagnostic::new(
                Code::BadRig,
                span,
                format!("{} needs a name", with_article(&backticked(word))),
            );
            context.report(
                error.hint(format!("write one after `{word}`, in letters, digits and `_`")),
            );
            None
        }
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(char::is_control)
}

/// The parts that a line may have, besides its first word.
#[derive(Clone, Copy, PartialEq)]
enum Has {
    Label,
    Base,
    Arguments,
    Value,
    Children,
}

impl<'c> Builder<'c> {
    fn new(context: &'c mut Context, rig: Rig) -> Builder<'c> {
        Builder {
            context,
            rig,
            written: NameMap::new(),
            extras: Vec::new(),
            imported: tags::Imported::default(),
            tagged: NameMap::new(),
            is_particle: false,
        }
    }

    fn build(&mut self, node: &RigNode, extensions: &[&RigNode]) {
        // Each sort needs only those before it, so they can be written in any order.
        type Add = fn(&mut Builder, &RigNode);
        const SORTS: [(&str, Add); 5] = [
            ("color", |builder, node| builder.color(node)),
            ("palette", |builder, node| builder.palette(node)),
            ("bone", |builder, node| builder.bone(node)),
            ("pose", |builder, node| builder.pose(node)),
            ("animation", |builder, node| builder.animation(node)),
        ];
        self.allow(node, &[Has::Label, Has::Base, Has::Children]);
        for extension in extensions {
            self.allow(extension, &[Has::Label, Has::Children]);
        }
        let lines = || [&node].into_iter().chain(extensions).flat_map(|node| &node.children);
        for line in lines().filter(|line| SORTS.iter().all(|sort| sort.0 != line.first_word.text)) {
            self.unknown_word(line, "a rig", &SORTS.map(|sort| sort.0));
        }
        for (word, add) in SORTS {
            lines().filter(|line| line.first_word.text == word).for_each(|line| add(self, line));
        }
        self.rig.source.animations.extend(std::mem::take(&mut self.tagged).into_values());
        self.keep_displaced_tags();
        for AnimationSource { name, looping, .. } in &self.rig.source.animations {
            _ = if *looping {
                self.rig.looping_animations.insert(name.clone())
            } else {
                self.rig.looping_animations.remove(name)
            };
        }
        self.check_nesting();
        [&node]
            .into_iter()
            .chain(extensions)
            .for_each(|node| self.note_mentions("rig", &node.children));
    }

    fn unknown_word(&mut self, node: &RigNode, whole: &str, known: &[&str]) {
        let Name { text, span } = &node.first_word;
        let error = Diagnostic::new(Code::BadRig, *span, format!("{whole} has no `{text}` in it"));
        self.context.report(error.maybe_hint(suggest_choices(text, known.iter().copied())));
        if let Some(Expr { kind: ExprKind::Name(name) | ExprKind::Str(name), .. }) = &node.label {
            self.context.suppressed_names.insert(name.clone());
        }
    }

    /// Reports the first part of a line that is not among those that it may have.
    fn allow(&mut self, node: &RigNode, allowed: &[Has]) {
        let parts = [
            (Has::Label, node.label.as_ref().map(|label| label.span), "no name"),
            (Has::Base, node.base.as_ref().map(|base| base.span), "nothing after a `:`"),
            (
                Has::Arguments,
                node.arguments.first().map(|argument| argument.value.span),
                "no arguments",
            ),
            (Has::Value, node.value.as_ref().map(|value| value.span), "no `=`"),
            (Has::Children, node.children.first().map(|child| child.first_word.span), "no `{ }`"),
        ];
        let mut extra = parts.into_iter().filter(|part| !allowed.contains(&part.0));
        if let Some((span, what)) = extra.find_map(|(_, span, what)| Some((span?, what))) {
            let message = format!("`{}` takes {what}", node.first_word.text);
            self.context.report(Diagnostic::new(Code::BadRig, span, message).hint("remove this"));
        }
    }

    /// The name that a line declares. A second line for it is reported, and read all the same.
    fn declared(&mut self, node: &RigNode) -> Option<Name> {
        let name = label(self.context, node)?;
        if let Some(first) =
            self.written.insert(format!("{} {}", node.first_word.text, name.text), name.span)
        {
            self.context.report(Diagnostic::duplicate(
                &with_article(&node.first_word.text),
                &name.text,
                name.span,
                first,
            ));
        }
        if let Some(sort) =
            AssetKind::DECLARED_IN_RIGS.into_iter().find(|sort| sort.name() == node.first_word.text)
        {
            let first = DeclarationSpans { original: name.span, latest: name.span };
            self.rig.declarations.entry((sort, name.text.clone())).or_insert(first).latest =
                name.span;
            self.context.record_mention(
                name.span,
                self.context.model.asset_definition(Some(&self.rig), sort, &name.text),
            );
        }
        Some(name)
    }

    /// Reports a bone, a colour or a pose that the rig lacks. `known` gives those that it has.
    fn missing(&mut self, sort: &str, name: &Name, known: fn(&Rig) -> Vec<&str>, otherwise: &str) {
        if !self.rig.incomplete && !self.context.suppresses_unknown_name(&name.text, None) {
            let whole = if self.is_particle { "particle" } else { "rig" };
            let message =
                format!("the {whole} `{}` has no {sort} `{}`", self.rig.name.text, name.text);
            let error = Diagnostic::new(Code::UnknownAsset, name.span, message)
                .label("not found")
                .hint(otherwise);
            self.context.report(error.maybe_hint(did_you_mean(&name.text, known(&self.rig))));
        }
    }
}
