//! Declaring a moveset's rigs, each after its base and together with its `extend rig` blocks.

use passframe_runtime::rig::RigSource;

use super::Rig;
use super::builder::{RigBuilder, named_nodes};
use crate::context::Context;
use crate::diagnostic::wording::{did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Definition;
use crate::resolve::sort_bases_first;
use crate::syntax::ast::{Name, RigNode};

/// Builds a rig from each of `nodes` and the `extensions` that name it, and adds it to the model.
pub(crate) fn declare_rigs(context: &mut Context, nodes: &[&RigNode], extensions: &[&RigNode]) {
    let rigs = named_nodes(context, nodes);
    let mut unclaimed_extensions = named_nodes(context, extensions);
    let names_and_bases = rigs.iter().map(|(name, node)| (name, node.base.as_ref())).collect();
    for (index, is_circular) in sort_bases_first(context, names_and_bases, "rigs") {
        let (name, node) = &rigs[index];
        let (extension_names, extension_nodes): (Vec<_>, Vec<_>) =
            unclaimed_extensions.extract_if(.., |(extended, _)| extended.text == name.text).unzip();

        let mut rig = match &node.base {
            Some(base) => inherit(context, name, base, is_circular),
            None => Rig::new(name.clone()),
        };
        rig.source.name = name.text.clone();
        let rig = RigBuilder::new(context, rig).build(node, &extension_nodes);

        let id = context.model.add(rig);
        for extension_name in extension_names {
            context.record_name_ref(extension_name.span, Definition::Rig(id));
        }
        if let Some(earlier) = context.model.moveset.rigs.insert(name.text.clone(), id) {
            let earlier_span = context.model[earlier].name.span;
            context.report(Diagnostic::duplicate("a rig", &name.text, name.span, earlier_span));
        }
    }
    for (name, _) in unclaimed_extensions {
        report_unclaimed_extension(context, &name);
    }
}

/// Starts a rig as a copy of its base. If the base is missing, or leads back to this rig, the rig
/// starts empty and incomplete.
fn inherit(context: &mut Context, name: &Name, base: &Name, is_circular: bool) -> Rig {
    match context.find_rig(&base.text, base.span) {
        Some(base_id) if !is_circular => {
            let model = &context.model;
            Rig {
                name: name.clone(),
                base: Some(base_id),
                is_fitted: false,
                source: RigSource {
                    base: Some(model.rig_reference(base_id)),
                    ..RigSource::default()
                },
                ..model[base_id].clone()
            }
        }
        _ => {
            // A cycle was reported when the rigs were sorted.
            if !is_circular && !context.suppresses_unknown_name(&base.text, None) {
                let rig_names = context.model.top_level_names(|top| &top.rigs);
                let hint = suggest_choices(&base.text, rig_names);
                context.report(unknown_rig_error(base).maybe_hint(hint));
            }
            Rig { is_incomplete: true, ..Rig::new(name.clone()) }
        }
    }
}

/// Reports an `extend rig` for a rig that the moveset does not declare. The rig may be one of the
/// library's, the standard declarations that every moveset builds on.
fn report_unclaimed_extension(context: &mut Context, name: &Name) {
    let Name { text, span } = name;
    if context.suppresses_unknown_name(text, None) {
        return;
    }
    let model = &context.model;
    let error = if model.find_top_level(|top| &top.rigs, text).is_some() {
        let message = format!("`{text}` belongs to the library, which all movesets share");
        Diagnostic::new(Code::CannotExtend, *span, message)
            .hint(format!("build on it instead: `rig Mine: {text} {{ … }}`"))
    } else {
        unknown_rig_error(name)
            .hint("`extend` continues a rig from another file; give the whole folder, not one file")
            .maybe_hint(did_you_mean(text, model.moveset.rigs.keys().map(String::as_str)))
    };
    context.report(error);
}

fn unknown_rig_error(Name { text, span }: &Name) -> Diagnostic {
    Diagnostic::new(Code::UnknownAsset, *span, format!("there is no rig `{text}`"))
        .label("not found")
}
