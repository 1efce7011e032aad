//! Particle effects. They are written in the same syntax as rigs, and are drawn with the same
//! shapes.
//!
//! An effect is made of *bursts*, which are groups of similar particles that start together.

use glam::Vec2;
use passframe_runtime::media::{Burst, Motion};

use super::builder::{NodePart, RigBuilder, named_nodes};
use super::settings::Settings;
use super::shapes::SHAPE_KEYWORDS;
use super::{Rig, parameters};
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::NameMap;
use crate::syntax::ast::{Name, RigNode};

/// The first words of the nodes that say how a burst's particles move.
const MOTION_KEYWORDS: [&str; 4] = ["position", "rotation", "scale", "offset"];

/// The longest `life` or `delay`, in ticks. Nothing else that a script shows can last longer
/// either.
const MAX_TICKS: f32 = 600.0;

/// Adds each `particle` declaration to the model and to the moveset's media.
pub(crate) fn declare_particles(context: &mut Context, nodes: &[&RigNode]) {
    let mut spans_by_name = NameMap::new();
    for (name, node) in named_nodes(context, nodes) {
        if let Some(earlier) = spans_by_name.insert(name.text.clone(), name.span) {
            context.report(Diagnostic::duplicate("a particle", &name.text, name.span, earlier));
        } else if spans_by_name.len() == limits::MEMBERS + 1 {
            let things = "particles in one moveset";
            context.report(Diagnostic::too_many(name.span, limits::MEMBERS, things));
        }
        let bursts = read_particle(context, &name, node);
        context.model.particles.insert(name.text.clone(), name.span);
        context.media_store.media.particles.insert(name.text, bursts);
    }
}

fn read_particle(context: &mut Context, name: &Name, node: &RigNode) -> Vec<Burst> {
    let mut builder = RigBuilder::new(context, Rig::new(name.clone()));
    builder.is_particle = true;
    builder.check_parts(node, &[NodePart::Label, NodePart::Children]);
    let mut bursts = Vec::new();
    for child in &node.children {
        if child.first_word.text == "burst" {
            bursts.push(builder.read_burst(child));
        } else {
            builder.report_unknown_node(child, "a particle", &["burst"]);
        }
    }
    if bursts.len() > limits::BURSTS_PER_EFFECT {
        builder.report_too_many(name.span, limits::BURSTS_PER_EFFECT, "bursts in one particle");
    }
    bursts
}

impl RigBuilder<'_> {
    fn read_burst(&mut self, node: &RigNode) -> Burst {
        self.check_parts(node, &[NodePart::Arguments, NodePart::Children]);
        let mut burst = burst_from_settings(Settings::new(self.context, node, parameters::BURST));
        let mut motion_spans = NameMap::new();
        for child in self.children_within_limit(node) {
            let Name { text: word, span } = &child.first_word;
            if let Some(motion) = motion_mut(&mut burst, word) {
                self.read_motion(child, motion);
                if let Some(earlier) = motion_spans.insert(word.clone(), *span) {
                    let error = Diagnostic::duplicate("a line for", word, *span, earlier);
                    self.context.report(error.hint("put their arguments together"));
                }
            } else if SHAPE_KEYWORDS.contains(&word.as_str()) {
                self.add_shape(child, &mut burst.parts);
            } else {
                self.report_unknown_node(
                    child,
                    "a burst",
                    &[SHAPE_KEYWORDS, MOTION_KEYWORDS].concat(),
                );
            }
        }
        // An unknown node may be a misspelt shape, so it counts as something to show.
        if node
            .children
            .iter()
            .all(|child| MOTION_KEYWORDS.contains(&child.first_word.text.as_str()))
        {
            let error = Diagnostic::new(
                Code::BadRig,
                node.first_word.span,
                "this burst has nothing to show",
            )
            .hint("give it a shape, such as `ellipse(radius: 3, color: team)`");
            self.context.report(error);
        }
        burst
    }

    /// Reads a node such as `position(velocity: …)` into `motion`, which holds the defaults.
    fn read_motion(&mut self, node: &RigNode, motion: &mut Motion) {
        self.check_parts(node, &[NodePart::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters::MOTION);
        // A rotation or a scale can be one number, but a position or an offset must be a point.
        let mut read_range = |parameter| match node.first_word.text.as_str() {
            "rotation" | "scale" => settings.pair_range(parameter),
            _ => settings.point_range(parameter),
        };
        motion.start = read_range("start").unwrap_or(motion.start);
        motion.velocity = read_range("velocity").unwrap_or(motion.velocity);
        motion.acceleration = read_range("acceleration").unwrap_or(motion.acceleration);
        // Drag is the fraction of the velocity that is lost on each tick.
        motion.drag = settings.fraction("drag").unwrap_or(0.0);
    }
}

/// Makes a burst that has no shapes yet, and whose particles keep still.
fn burst_from_settings(mut settings: Settings) -> Burst {
    Burst {
        parts: Vec::new(),
        count: settings.positive_int("count", limits::PARTICLES_PER_BURST as f32).unwrap_or(1),
        delay: settings.tick_range("delay", MAX_TICKS).unwrap_or_default(),
        life: settings.tick_range("life", MAX_TICKS).unwrap_or_default(),
        alpha: settings.fraction("alpha").unwrap_or(1.0),
        fade: settings.fraction("fade").unwrap_or(0.0),
        layer: settings.layer().unwrap_or(0),
        follows: settings.bool("follow").unwrap_or(false),
        position: Motion::default(),
        rotation: Motion::default(),
        scale: Motion { start: [Vec2::ONE; 2], ..Motion::default() },
        offset: Motion::default(),
    }
}

/// Selects the motion that one of [`MOTION_KEYWORDS`] names.
fn motion_mut<'b>(burst: &'b mut Burst, keyword: &str) -> Option<&'b mut Motion> {
    match keyword {
        "position" => Some(&mut burst.position),
        "rotation" => Some(&mut burst.rotation),
        "scale" => Some(&mut burst.scale),
        "offset" => Some(&mut burst.offset),
        _ => None,
    }
}
