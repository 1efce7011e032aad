//! Named colours, and the palettes that change them.

use passframe_runtime::rig::{
    Color, PLAIN, Paint, PaletteSource, ShadeRange, SheetColor, parse_color,
};

use super::builder::{NodePart, RigBuilder};
use super::parameters;
use super::settings::Settings;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::AssetKind;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

/// The colour of a shape that is given none, and the stand-in for an invalid one.
pub(super) const GREY: Color = Color { rgb: [0xc8; 3], team: false };
pub(super) const WHITE: Color = Color { rgb: [0xff; 3], team: false };

/// The name for the player's colour, unless the rig declares a colour of this name.
const TEAM: &str = "team";

/// The range of `shades: true`. It takes in the usual shadows and highlights of pixel art, and no grey
/// unless the colour is itself pale.
const USUAL_SHADES: ShadeRange = ShadeRange { hue: 20, saturation: 30, value: 40 };

impl RigBuilder<'_> {
    pub(super) fn add_color(&mut self, node: &RigNode) {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Value]);
        let Some(name) = self.declare_name(AssetKind::Color, node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::COLOR);
        let team = settings.bool("team").unwrap_or(false);
        let shades = read_shade_range(&mut settings);
        let color = Color { rgb: self.read_value(node, name.span), team };
        self.add_sheet_color(
            SheetColor { name: name.text.clone(), rgb: color.rgb, shades },
            name.span,
        );
        self.rig.source.colors.push((name.text.clone(), color));
        let is_new = self.rig.colors.insert(name.text);
        // Only the first colour past the limit is reported.
        if is_new && self.rig.colors.len() == limits::COLORS + 1 {
            self.report_too_many(name.span, limits::COLORS, "colours in one rig");
        }
    }

    pub(super) fn add_palette(&mut self, node: &RigNode) {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Children]);
        let Some(name) = self.declare_name(AssetKind::Palette, node) else { return };
        let mut palette = PaletteSource { name: name.text.clone(), ..PaletteSource::default() };
        let mut settings = Settings::new(self.context, node, parameters::PALETTE);
        for color_name in settings.names("cycle").unwrap_or_default() {
            self.check_color_exists(&color_name);
            palette.cycle.push(color_name.text);
        }
        for child in &node.children {
            self.check_parts(child, &[NodePart::Arguments, NodePart::Value]);
            let color_name = &child.first_word;
            self.check_color_exists(color_name);
            let mut settings = Settings::new(self.context, child, parameters::PALETTE_COLOR);
            let team = settings.bool("team").unwrap_or(false);
            let color = Color { rgb: self.read_value(child, color_name.span), team };
            palette.colors.push((color_name.text.clone(), color));
        }
        if palette.colors.len().max(palette.cycle.len()) > limits::COLORS {
            self.report_too_many(name.span, limits::COLORS, "colours in one palette");
        }
        self.rig.source.palettes.push(palette);
        self.rig.palettes.insert(name.text);
        if self.rig.source.palettes.len() == limits::COLORS + 1 {
            self.report_too_many(name.span, limits::COLORS, "palettes in one rig");
        }
    }

    /// Lets a colour change the pixels of this rig's sprites.
    fn add_sheet_color(&mut self, color: SheetColor, span: Span) {
        let range_count = self.sheet_colors.iter().filter(|color| color.shades.is_some()).count();
        if color.shades.is_some() && range_count == limits::SHADE_RANGES {
            self.report_too_many(span, limits::SHADE_RANGES, "colours with shades in one rig");
        }
        self.sheet_colors.push(color);
    }

    /// Reads the `= "#…"` of a node. A missing value is reported at `name_span`.
    fn read_value(&mut self, node: &RigNode, name_span: Span) -> [u8; 3] {
        match &node.value {
            Some(value) => self.read_rgb(value),
            None => {
                self.report_invalid_color(name_span);
                GREY.rgb
            }
        }
    }

    /// Reads a hex colour such as `"#f2b632"`. Anything else is reported, and gives grey.
    pub(super) fn read_rgb(&mut self, value: &Expr) -> [u8; 3] {
        if let ExprKind::Str(text) = &value.kind
            && let Some(rgb) = parse_color(text)
        {
            return rgb;
        }
        self.report_invalid_color(value.span);
        GREY.rgb
    }

    /// Reads a shape's `color`, which is `team`, the name of one of the rig's colours, or a hex
    /// colour.
    pub(super) fn read_paint(&mut self, value: &Expr) -> Paint {
        match &value.kind {
            ExprKind::Name(text) if text == TEAM && !self.rig.colors.contains(TEAM) => {
                Paint::Fixed(Color { team: true, ..WHITE })
            }
            ExprKind::Name(text) => {
                self.check_color_exists(&Name { text: text.clone(), span: value.span });
                Paint::Named(text.clone())
            }
            _ => Paint::Fixed(Color { rgb: self.read_rgb(value), team: false }),
        }
    }

    fn check_color_exists(&mut self, name: &Name) {
        if self.rig.colors.contains(&name.text) {
            return;
        }
        let hint = if self.is_particle {
            "a particle's colour is `team`, or one such as \"#f2b632\"".into()
        } else {
            format!("declare it: color {} = \"#f2b632\"", name.text)
        };
        self.report_missing(AssetKind::Color, name, &hint);
    }

    pub(super) fn check_palette_exists(&mut self, name: &Name) {
        if name.text != PLAIN && !self.rig.palettes.contains(&name.text) {
            let hint = format!("declare it: palette {} {{ … }}", name.text);
            self.report_missing(AssetKind::Palette, name, &hint);
        }
    }

    fn report_invalid_color(&mut self, span: Span) {
        let message = "a colour is six hex digits after a `#`, in quotes";
        let error = Diagnostic::new(Code::BadRig, span, message);
        self.context.report(error.hint("for instance: color gold = \"#f2b632\""));
    }
}

/// Reads the range of shades that a colour takes in. Giving any side of it implies `shades: true`.
fn read_shade_range(settings: &mut Settings) -> Option<ShadeRange> {
    let hue = settings.int_in("hue", 0.0..=180.0);
    let saturation = settings.int_in("saturation", 0.0..=100.0);
    let value = settings.int_in("value", 0.0..=100.0);
    let has_shades = settings.bool("shades").unwrap_or(hue.or(saturation).or(value).is_some());
    has_shades.then(|| ShadeRange {
        hue: hue.map_or(USUAL_SHADES.hue, |degrees| degrees as u8),
        saturation: saturation.map_or(USUAL_SHADES.saturation, |points| points as u8),
        value: value.map_or(USUAL_SHADES.value, |points| points as u8),
    })
}
