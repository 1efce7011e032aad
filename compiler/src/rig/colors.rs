//! Named colours, and the palettes that change them.

use passframe_runtime::rig::{Color, PLAIN, Paint, PaletteSource, parse_color};

use super::parameters;
use super::settings::Settings;
use super::{Builder, Has};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, RigNode};

pub(super) const GREY: Color = Color { rgb: [0xc8; 3], team: false };

/// It stands for the player's colour, unless the rig has a colour of this name.
const TEAM: &str = "team";

impl Builder<'_> {
    pub(super) fn color(&mut self, node: &RigNode) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Value]);
        let Some(name) = self.declared(node) else { return };
        let color = self.color_of(node, &name);
        self.rig.source.colors.push((name.text.clone(), color));
        if self.rig.colors.insert(name.text) && self.rig.colors.len() == limits::COLORS + 1 {
            self.context.report(Diagnostic::too_many(
                name.span,
                limits::COLORS,
                "colours in one rig",
            ));
        }
    }

    fn color_of(&mut self, node: &RigNode, name: &Name) -> Color {
        let team =
            Settings::new(self.context, node, parameters::COLOR).switch("team").unwrap_or(false);
        let missing = Expr { kind: ExprKind::None, span: name.span };
        Color { rgb: self.rgb(node.value.as_ref().unwrap_or(&missing)), team }
    }

    pub(super) fn rgb(&mut self, value: &Expr) -> [u8; 3] {
        if let ExprKind::Str(text) = &value.kind
            && let Some(rgb) = parse_color(text)
        {
            return rgb;
        }
        let message = "a colour is six hex digits after a `#`, in quotes";
        let error = Diagnostic::new(Code::BadRig, value.span, message);
        self.context.report(error.hint("for instance: color gold = \"#f2b632\""));
        GREY.rgb
    }

    pub(super) fn paint(&mut self, value: &Expr) -> Paint {
        match &value.kind {
            ExprKind::Name(text) if text == TEAM && !self.rig.colors.contains(TEAM) => {
                Paint::Fixed(Color { rgb: [0xff; 3], team: true })
            }
            ExprKind::Name(text) => {
                Paint::Named(self.known_color(&Name { text: text.clone(), span: value.span }))
            }
            _ => Paint::Fixed(Color { rgb: self.rgb(value), team: false }),
        }
    }

    fn known_color(&mut self, name: &Name) -> String {
        if !self.rig.colors.contains(&name.text) {
            let hint = match self.is_particle {
                true => "a particle's colour is `team`, or one such as \"#f2b632\"".into(),
                false => format!("declare it: color {} = \"#f2b632\"", name.text),
            };
            self.missing(
                "colour",
                name,
                |rig| rig.colors.iter().map(String::as_str).collect(),
                &hint,
            );
        }
        name.text.clone()
    }

    pub(super) fn palette(&mut self, node: &RigNode) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Children]);
        let Some(name) = self.declared(node) else { return };
        let cycle = Settings::new(self.context, node, parameters::PALETTE)
            .words("cycle")
            .unwrap_or_default();
        let cycle = cycle.iter().map(|color| self.known_color(color)).collect();
        let colors = node.children.iter().map(|line| {
            self.allow(line, &[Has::Arguments, Has::Value]);
            (self.known_color(&line.first_word), self.color_of(line, &line.first_word))
        });
        let palette = PaletteSource { name: name.text.clone(), colors: colors.collect(), cycle };
        if palette.colors.len().max(palette.cycle.len()) > limits::COLORS {
            let things = "colours in one palette";
            self.context.report(Diagnostic::too_many(name.span, limits::COLORS, things));
        }
        self.rig.source.palettes.push(palette);
        self.rig.palettes.insert(name.text);
        if self.rig.source.palettes.len() == limits::COLORS + 1 {
            let things = "palettes in one rig";
            self.context.report(Diagnostic::too_many(name.span, limits::COLORS, things));
        }
    }

    pub(super) fn known_palette(&mut self, name: &Name) -> String {
        if name.text != PLAIN && !self.rig.palettes.contains(&name.text) {
            let hint = format!("declare it: palette {} {{ … }}", name.text);
            self.missing("palette", name, |rig| rig.palette_names().collect(), &hint);
        }
        name.text.clone()
    }
}
