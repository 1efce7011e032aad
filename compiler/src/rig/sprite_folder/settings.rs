//! Reading a `sprites` block and its `animation` and `cel` nodes, before any file is opened.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use passframe_runtime::rig::Hurtbox;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::rig::builder::{NodePart, RigBuilder, label_span, node_name};
use crate::rig::parameters;
use crate::rig::settings::Settings;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

/// The first words of the nodes that a `sprites` block can contain.
pub(in crate::rig) const FOLDER_KEYWORDS: [&str; 2] = ["animation", "hurtbox"];
/// The first words of the nodes that an animation in such a block can contain.
pub(in crate::rig) const ANIMATION_KEYWORDS: [&str; 2] = ["cel", "hurtbox"];

/// The most capsules that can be fitted to one cel. More would follow the art no better.
const MAX_FITTED_HURTBOXES: f32 = 16.0;

/// A `sprites` block.
pub(super) struct FolderSettings {
    pub(super) folder: Name,
    pub(super) smooth: bool,
    pub(super) layer: i32,
    /// The files and subfolders that are left out.
    pub(super) skipped: Vec<Name>,
    /// What each animation has unless it says otherwise.
    pub(super) defaults: ArtSettings,
    pub(super) animations: BTreeMap<String, AnimationSettings>,
}

/// The settings that a `sprites` block and each of its animations can both have.
#[derive(Default)]
pub(super) struct ArtSettings {
    pub(super) cell: Option<UVec2>,
    pub(super) origin: Option<Vec2>,
    pub(super) scale: Option<f32>,
    /// How long every cel lasts, or how long each does, with the span of that argument.
    pub(super) ticks: Option<(Vec<f32>, Span)>,
    /// The most hurtboxes to fit to a cel.
    pub(super) hurtbox_count: Option<usize>,
    /// The hurtboxes that are written by hand.
    pub(super) hurtboxes: Vec<Hurtbox>,
    pub(super) hidden_layers: Vec<Name>,
}

/// An `animation` in a `sprites` block.
pub(super) struct AnimationSettings {
    /// The animation's name. For one that has no node, the span is the folder's.
    pub(super) name: Name,
    pub(super) art: ArtSettings,
    pub(super) file: Option<Name>,
    pub(super) tag: Option<Name>,
    pub(super) mask: Option<Name>,
    /// The pictures to play, counting from 1, with the span of that argument.
    pub(super) picked_cels: Option<(Vec<u32>, Span)>,
    pub(super) frames: Option<u32>,
    pub(super) looping: Option<bool>,
    /// The `cel` nodes, by their numbers.
    pub(super) cels: BTreeMap<usize, CelSettings>,
}

/// A `cel` in an animation.
pub(super) struct CelSettings {
    pub(super) span: Span,
    pub(super) origin: Option<Vec2>,
    /// The hurtboxes that replace the fitted ones.
    pub(super) hurtboxes: Option<Vec<Hurtbox>>,
}

impl AnimationSettings {
    /// Makes the settings of an animation that the source does not mention.
    pub(super) fn unwritten(name: Name) -> AnimationSettings {
        AnimationSettings {
            name,
            art: ArtSettings::default(),
            file: None,
            tag: None,
            mask: None,
            picked_cels: None,
            frames: None,
            looping: None,
            cels: BTreeMap::new(),
        }
    }
}

impl ArtSettings {
    fn read(settings: &mut Settings) -> ArtSettings {
        let ticks = settings.numbers_in("ticks", 0.0..=limits::FRAMES as f32);
        let hurtbox_count = settings.int_in("hurtboxes", 0.0..=MAX_FITTED_HURTBOXES);
        ArtSettings {
            cell: settings.pair("cell").map(|size| size.as_uvec2()),
            origin: settings.point("origin"),
            scale: settings.non_negative("scale"),
            ticks: ticks.zip(settings.argument("ticks").map(|ticks| ticks.span)),
            hurtbox_count: hurtbox_count.map(|count| count as usize),
            hurtboxes: Vec::new(),
            hidden_layers: settings.strings("hide").unwrap_or_default(),
        }
    }
}

impl RigBuilder<'_> {
    pub(super) fn read_folder_settings(&mut self, node: &RigNode) -> Option<FolderSettings> {
        self.check_parts(node, &[NodePart::Arguments, NodePart::Children]);
        let mut settings = Settings::new(self.context, node, parameters::SPRITES);
        let folder = settings.string("folder");
        let smooth = settings.bool("smooth").unwrap_or(false);
        let layer = settings.layer().unwrap_or(0);
        let skipped = settings.strings("skip").unwrap_or_default();
        let mut defaults = ArtSettings::read(&mut settings);
        if let Some((_, span)) = defaults.ticks.take_if(|(ticks, _)| ticks.len() != 1) {
            let error = Diagnostic::new(Code::BadRig, span, "a folder's `ticks` is one number");
            self.context.report(error.hint("a list belongs on one `animation`, inside the braces"));
        }

        let mut animations: BTreeMap<String, AnimationSettings> = BTreeMap::new();
        for child in &node.children {
            match child.first_word.text.as_str() {
                "hurtbox" => self.add_written_hurtbox(child, &mut defaults.hurtboxes),
                "animation" => {
                    let Some(animation) = self.read_animation_settings(child) else { continue };
                    let Name { text, span } = animation.name.clone();
                    if let Some(earlier) = animations.insert(text.clone(), animation) {
                        let error =
                            Diagnostic::duplicate("an animation", &text, span, earlier.name.span);
                        self.context.report(error);
                    }
                }
                word if child.label.is_none() => {
                    let message = format!("`sprites` has no `{word}` in it");
                    let error = Diagnostic::new(Code::BadRig, child.first_word.span, message)
                        .hint(format!("to change an animation, write `animation {word}(…)`"))
                        .fix(child.first_word.span.before(), "animation ");
                    self.context.report(error);
                }
                _ => self.report_unknown_node(child, "`sprites`", &FOLDER_KEYWORDS),
            }
        }
        Some(FolderSettings { folder: folder?, smooth, layer, skipped, defaults, animations })
    }

    fn read_animation_settings(&mut self, node: &RigNode) -> Option<AnimationSettings> {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Children]);
        let name = node_name(self.context, node)?;
        let mut settings = Settings::new(self.context, node, parameters::SPRITE_ANIMATION);
        let picked_cels = settings.positive_ints("cels");
        let mut animation = AnimationSettings {
            art: ArtSettings::read(&mut settings),
            file: settings.string("file"),
            tag: settings.string("tag"),
            mask: settings.string("mask"),
            picked_cels: picked_cels.zip(settings.argument("cels").map(|cels| cels.span)),
            frames: settings.positive_int("frames", limits::FRAMES as f32),
            looping: settings.bool("looping"),
            ..AnimationSettings::unwritten(name)
        };
        for child in &node.children {
            match child.first_word.text.as_str() {
                "hurtbox" => self.add_written_hurtbox(child, &mut animation.art.hurtboxes),
                "cel" => self.add_cel_settings(child, &mut animation.cels),
                _ => {
                    self.report_unknown_node(child, "an animation of sprites", &ANIMATION_KEYWORDS)
                }
            }
        }
        Some(animation)
    }

    fn add_cel_settings(&mut self, node: &RigNode, cels: &mut BTreeMap<usize, CelSettings>) {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Children]);
        let mut settings = Settings::new(self.context, node, parameters::CEL);
        let origin = settings.point("origin");
        let is_intangible = settings.bool("intangible").unwrap_or(false);
        let mut hurtboxes = Vec::new();
        for child in &node.children {
            match child.first_word.text.as_str() {
                "hurtbox" => self.add_written_hurtbox(child, &mut hurtboxes),
                _ => self.report_unknown_node(child, "a cel", &["hurtbox"]),
            }
        }
        let hurtboxes = match is_intangible {
            true => Some(Vec::new()),
            false => Some(hurtboxes).filter(|hurtboxes| !hurtboxes.is_empty()),
        };

        let span = label_span(node);
        let Some(Expr { kind: ExprKind::Int(number @ 1..), .. }) = node.label else {
            let error = Diagnostic::new(Code::BadRig, span, "a `cel` needs its number");
            self.context.report(error.hint("cels count from 1, as in `cel 3 { … }`"));
            return;
        };
        if let Some(earlier) = cels.insert(number as usize, CelSettings { span, origin, hurtboxes })
        {
            let number = number.to_string();
            self.context.report(Diagnostic::duplicate("a cel", &number, span, earlier.span));
        }
    }

    fn add_written_hurtbox(&mut self, node: &RigNode, hurtboxes: &mut Vec<Hurtbox>) {
        if hurtboxes.len() == limits::PARTS_PER_BONE {
            let span = node.first_word.span;
            self.report_too_many(span, limits::PARTS_PER_BONE, "hurtboxes on one cel");
        }
        hurtboxes.push(self.read_hurtbox(node));
    }
}
