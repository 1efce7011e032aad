//! Works out a rig's colours. Three palettes are applied in turn: the player's costume, the palette
//! that a script has set, and the palette that the animation has keyed.
//!
//! A rig is an entity's skeleton and art, and it names its colours. A palette replaces some of
//! those, and may *cycle* some, so that each takes the next one's place.

use passframe_runtime::rig::{Appearance, PaletteSource, Rig};
use passframe_runtime::{EntityView, PlayerConfig, Program, Symbol};

use crate::color::{self, Color};

/// The choices that tell one player's fighter from another's.
#[derive(Clone, Copy, Default)]
pub struct ColorScheme {
    /// The index of the player colour, which tints the rig's team colours.
    pub color: usize,
    /// The number of one of the rig's costumes, counting from 1, or 0 for the plain colours.
    pub costume: u8,
}

/// A cross-fade from one of a rig's palettes to another. A palette of `None` changes no colour.
#[derive(Clone, Copy)]
pub(crate) struct PaletteBlend {
    pub(crate) from: Option<Symbol>,
    pub(crate) to: Option<Symbol>,
    /// How far the fade has gone, from 0 to 1.
    pub(crate) progress: f32,
    /// The number of places by which both palettes' cycling colours have moved.
    pub(crate) cycle: f32,
}

impl PaletteBlend {
    fn of_animation(appearance: &Appearance) -> PaletteBlend {
        let ([from, to], progress) = appearance.palettes;
        PaletteBlend { from, to, progress, cycle: appearance.cycle }
    }
}

pub(crate) fn find_palette<'a>(rig: &'a Rig, name: &str) -> Option<&'a PaletteSource> {
    rig.palettes.get(name).map(|palette| &**palette)
}

impl ColorScheme {
    pub fn of_player(player: &PlayerConfig) -> ColorScheme {
        ColorScheme { color: player.color(), costume: player.costume }
    }

    /// Returns the scheme of an entity's player. An entity that belongs to a level has the default.
    pub(crate) fn of_entity(entity: EntityView) -> ColorScheme {
        entity.player().map(ColorScheme::of_player).unwrap_or_default()
    }

    /// Returns the current value of each of the rig's named colours, in the rig's order.
    pub(crate) fn resolve_colors(
        self,
        program: &Program,
        rig: &Rig,
        script_blend: Option<PaletteBlend>,
        appearance: &Appearance,
    ) -> Vec<Color> {
        let plain: Vec<_> =
            rig.colors.iter().map(|&(_, value)| color::from_rig(value, self.color)).collect();
        let cycle = 0.0;
        let mut colors = self.apply_palette(rig, &plain, self.costume_palette(rig), cycle);
        if let Some(blend) = script_blend {
            colors = self.apply_blend(program, rig, &colors, blend);
        }
        self.apply_blend(program, rig, &colors, PaletteBlend::of_animation(appearance))
    }

    /// Returns the full name of the costume's palette, unless the costume is the plain one.
    pub(crate) fn costume_name(self, rig: &Rig) -> Option<&str> {
        let index = self.costume.checked_sub(1)?;
        rig.costumes().nth(index.into())
    }

    fn costume_palette(self, rig: &Rig) -> Option<&PaletteSource> {
        find_palette(rig, self.costume_name(rig)?)
    }

    fn apply_blend(
        self,
        program: &Program,
        rig: &Rig,
        base: &[Color],
        blend: PaletteBlend,
    ) -> Vec<Color> {
        let colors_with = |name: Option<Symbol>| {
            let palette = name.and_then(|name| find_palette(rig, program.name(name)));
            self.apply_palette(rig, base, palette, blend.cycle)
        };
        let from = colors_with(blend.from);
        let to = colors_with(blend.to);
        from.into_iter().zip(to).map(|(from, to)| from.lerp(to, blend.progress)).collect()
    }

    /// Returns `base` with a palette's colours swapped in, and with the palette's cycling colours
    /// moved on by `cycle` places. A fraction of a place blends neighbouring colours.
    pub(crate) fn apply_palette(
        self,
        rig: &Rig,
        base: &[Color],
        palette: Option<&PaletteSource>,
        cycle: f32,
    ) -> Vec<Color> {
        let mut colors = base.to_vec();
        let Some(palette) = palette else { return colors };
        for (name, value) in &palette.colors {
            if let Some(index) = rig.color_index(name) {
                colors[index] = color::from_rig(*value, self.color);
            }
        }

        let cycling_indices: Vec<_> =
            palette.cycle.iter().filter_map(|name| rig.color_index(name)).collect();
        let ring: Vec<_> = cycling_indices.iter().map(|&index| colors[index]).collect();
        for (position, &index) in cycling_indices.iter().enumerate() {
            let source = (position as f32 - cycle).rem_euclid(ring.len() as f32);
            let before = ring[source as usize % ring.len()];
            let after = ring[(source as usize + 1) % ring.len()];
            colors[index] = before.lerp(after, source.fract());
        }
        colors
    }
}
