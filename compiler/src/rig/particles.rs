//! Particle effects. They are written in the same lines as a rig, and share its shapes.

use glam::Vec2;
use passframe_runtime::media::{Burst, Motion};

use super::parameters;
use super::settings::Settings;
use super::shapes::SHAPES;
use super::{Builder, Has, Rig, labelled};
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::NameMap;
use crate::syntax::ast::RigNode;

const MOTIONS: [&str; 4] = ["position", "rotation", "scale", "offset"];

/// Ticks. It is the longest that anything a script shows can last.
const LONGEST: f32 = 600.0;

pub(crate) fn declare_particles(context: &mut Context, nodes: &[&RigNode]) {
    let mut seen = NameMap::new();
    for (name, node) in labelled(context, nodes) {
        if let Some(first) = seen.insert(name.text.clone(), name.span) {
            context.report(Diagnostic::duplicate("a particle", &name.text, name.span, first));
        } else if seen.len() == limits::MEMBERS + 1 {
            let things = "particles in one moveset";
            context.report(Diagnostic::too_many(name.span, limits::MEMBERS, things));
        }
        let mut builder =
            Builder { is_particle: true, ..Builder::new(context, Rig::new(name.clone())) };
        builder.allow(node, &[Has::Label, Has::Children]);
        let mut bursts = Vec::new();
        for line in &node.children {
            match &line.first_word.text[..] {
                "burst" => bursts.push(builder.burst(line)),
                _ => builder.unknown_word(line, "a particle", &["burst"]),
            }
        }
        if bursts.len() > limits::BURSTS_PER_EFFECT {
            context.report(Diagnostic::too_many(
                name.span,
                limits::BURSTS_PER_EFFECT,
                "bursts in one particle",
            ));
        }
        context.model.particles.insert(name.text.clone(), name.span);
        context.media_store.media.particles.insert(name.text, bursts);
    }
}

impl Builder<'_> {
    fn burst(&mut self, node: &RigNode) -> Burst {
        self.allow(node, &[Has::Arguments, Has::Children]);
        let mut settings = Settings::new(self.context, node, parameters::BURST);
        let still = |start| Motion { start: [start; 2], ..Motion::default() };
        let mut burst = Burst {
            parts: Vec::new(),
            count: settings
                .whole("count", 1.0, limits::PARTICLES_PER_BURST as f32)
                .map_or(1, i32::cast_unsigned),
            delay: settings.ticks("delay", LONGEST).unwrap_or_default(),
            life: settings.ticks("life", LONGEST).unwrap_or_default(),
            alpha: settings.share("alpha").unwrap_or(1.0),
            fade: settings.share("fade").unwrap_or(0.0),
            layer: settings.layer().unwrap_or(0),
            follows: settings.switch("follow").unwrap_or(false),
            position: Motion::default(),
            rotation: Motion::default(),
            scale: still(Vec2::ONE),
            offset: Motion::default(),
        };
        let mut seen = NameMap::new();
        for line in self.within_limit(&node.children) {
            let word = &line.first_word.text[..];
            if let Some(place) = MOTIONS.iter().position(|&motion| motion == word) {
                let motions =
                    [&mut burst.position, &mut burst.rotation, &mut burst.scale, &mut burst.offset];
                self.motion(line, motions[place]);
                if let Some(first) = seen.insert(word.into(), line.first_word.span) {
                    let error =
                        Diagnostic::duplicate("a line for", word, line.first_word.span, first);
                    self.context.report(error.hint("put their arguments together"));
                }
            } else if SHAPES.contains(&word) {
                burst.parts.extend(self.part(line, false));
            } else {
                self.unknown_word(line, "a burst", &[SHAPES, MOTIONS].concat());
            }
        }
        if node.children.iter().all(|line| MOTIONS.contains(&&line.first_word.text[..])) {
            let error = Diagnostic::new(
                Code::BadRig,
                node.first_word.span,
                "this burst has nothing to show",
            );
            self.context
                .report(error.hint("give it a shape, such as `ellipse(radius: 3, color: team)`"));
        }
        burst
    }

    fn motion(&mut self, node: &RigNode, motion: &mut Motion) {
        self.allow(node, &[Has::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters::MOTION);
        let parts = [&mut motion.start, &mut motion.velocity, &mut motion.acceleration];
        for (name, part) in parameters::MOTION.iter().zip(parts) {
            let takes_numbers = matches!(&node.first_word.text[..], "rotation" | "scale");
            *part = settings.range(name.trim_end_matches('?'), takes_numbers).unwrap_or(*part);
        }
        motion.drag = settings.share("drag").unwrap_or(0.0);
    }
}
