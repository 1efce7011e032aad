//! The `fallback` node, which says what another rig shows in place of an animation that it lacks.
//!
//! The *standard* animations are those that the library has fallbacks for.

use std::collections::BTreeSet;
use std::sync::Arc;

use passframe_runtime::rig::{AnimationSource, ROOT, TrackSource};

use super::builder::{NodePart, RigBuilder, node_name};
use super::settings::Settings;
use super::sprite_folder::IDLE;
use super::{Rig, parameters};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{AssetKind, Model};
use crate::syntax::ast::{Name, RigNode};

/// How to do without one animation.
#[derive(Debug)]
pub(super) struct Fallback {
    /// Other names that artists give to this same animation.
    pub(super) aliases: Vec<String>,
    /// The animations that will do as they are, best first.
    pub(super) preferred: Vec<String>,
    /// The animation that is shown if the rig has none of those. It may itself be borrowed.
    pub(super) last_resort: String,
    /// The tracks that move the whole figure while the last resort is shown.
    pub(super) motion: Vec<TrackSource>,
}

impl RigBuilder<'_> {
    pub(super) fn add_fallback(&mut self, node: &RigNode) {
        self.check_parts(
            node,
            &[NodePart::Label, NodePart::Base, NodePart::Arguments, NodePart::Children],
        );
        let Some(name) = node_name(self.context, node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::FALLBACK);
        let preferred = settings.names("prefer").unwrap_or_default();
        let aliases = settings.names("aliases").unwrap_or_default();
        for animation in preferred.iter().chain(&node.base).chain([&name]) {
            if !self.rig.animation_lengths.contains_key(&animation.text) {
                let hint = "a fallback names only animations that its own rig has";
                self.report_missing(AssetKind::Animation, animation, hint);
            }
        }
        if let Some(earlier) =
            self.own_declarations.insert(format!("fallback {}", name.text), name.span)
        {
            self.context.report(Diagnostic::duplicate(
                "a fallback for",
                &name.text,
                name.span,
                earlier,
            ));
        }
        let Some(&frames) = self.rig.animation_lengths.get(&name.text) else { return };

        let mut motion = AnimationSource { frames, ..AnimationSource::default() };
        self.add_keys(node, &mut motion, &mut []);
        if motion.tracks.iter().any(|track| track.bone != ROOT || track.channel.takes_names()) {
            let message = "a fallback's keys can only move, turn, scale or tint `root`";
            let error = Diagnostic::new(Code::BadRig, name.span, message);
            self.context
                .report(error.hint("the rig that borrows may have no other bone in common"));
        }

        let texts = |names: Vec<Name>| names.into_iter().map(|name| name.text).collect();
        let fallback = Fallback {
            aliases: texts(aliases),
            preferred: texts(preferred),
            last_resort: node.base.as_ref().map_or(IDLE, |base| &base.text).into(),
            motion: motion.tracks,
        };
        self.rig.fallbacks.insert(name.text, Arc::new(fallback));
    }
}

impl Rig {
    /// Lists an animation's name, and then its aliases.
    pub(super) fn names_of<'a>(&'a self, animation: &'a str) -> impl Iterator<Item = &'a str> {
        let aliases =
            self.fallbacks.get(animation).into_iter().flat_map(|fallback| &fallback.aliases);
        [animation].into_iter().chain(aliases.map(String::as_str))
    }
}

impl Model {
    fn library_rigs(&self) -> impl Iterator<Item = &Rig> {
        self.all::<Rig>().map(|(_, rig)| rig).filter(|rig| !self.is_in_moveset(rig.name.span))
    }

    /// Lists the names and the aliases of the standard animations.
    pub(super) fn standard_animation_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from([IDLE]);
        for rig in self.library_rigs() {
            names.extend(rig.fallbacks.keys().flat_map(|name| rig.names_of(name)));
        }
        names
    }

    pub(super) fn names_of_standard_animation(&self, animation: &str) -> BTreeSet<String> {
        let aliases = self.library_rigs().flat_map(|rig| rig.names_of(animation));
        aliases.chain([animation]).map(String::from).collect()
    }

    /// Whether a name is that of a standard animation that loops.
    pub(super) fn is_standard_loop(&self, name: &str) -> bool {
        self.library_rigs().any(|rig| {
            let mut loops = rig.looping_animations.iter();
            loops.any(|animation| rig.names_of(animation).any(|alias| alias == name))
        })
    }
}
