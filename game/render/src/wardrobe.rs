//! A fighter's colours: its costume, under its script's palette, under its animation's.

use passframe_runtime::rig::{Appearance, PaletteSource, Rig};
use passframe_runtime::{EntityView, PlayerConfig, Program, Symbol, well_known};

use super::color::{self, Color};

#[derive(Clone, Copy, Default)]
pub struct ColorScheme {
    /// Which of the players' colours.
    pub color: usize,
    pub costume: u8,
}

/// Two palettes, the share of the way from the first to the second, and how far their cycles have gone.
/// `None` changes nothing.
pub(super) type Blend = ([Option<Symbol>; 2], f32, f32);

/// By name, without the prefix that makes a palette a costume.
pub(super) fn costumes(rig: &Rig) -> impl Iterator<Item = (&str, &PaletteSource)> {
    rig.palettes.iter().filter_map(|(name, palette)| {
        Some((name.strip_prefix(well_known::COSTUME_PREFIX)?, &**palette))
    })
}

impl ColorScheme {
    pub fn of_player(player: &PlayerConfig) -> ColorScheme {
        ColorScheme { color: player.color(), costume: player.costume }
    }

    /// What belongs to a level wears the first colour.
    pub(super) fn on(entity: EntityView) -> ColorScheme {
        entity.player().map(ColorScheme::of_player).unwrap_or_default()
    }

    /// Each of the rig's colours.
    pub(super) fn colors(
        self,
        program: &Program,
        rig: &Rig,
        script: &[Blend],
        appearance: &Appearance,
    ) -> Vec<Color> {
        let plain: Vec<_> =
            rig.colors.iter().map(|named| color::worn(named.1, self.color)).collect();
        let costume = self.costume.checked_sub(1).and_then(|place| costumes(rig).nth(place.into()));
        let worn = self.painted(rig, &plain, costume.map(|costume| costume.1), 0.0);
        let animated = (appearance.palettes.0, appearance.palettes.1, appearance.cycle);
        script.iter().chain([&animated]).fold(worn, |beneath, &(names, share, cycle)| {
            let palette =
                |name: Option<Symbol>| rig.palettes.get(program.name(name?)).map(|found| &**found);
            let [from, to] = names.map(|name| self.painted(rig, &beneath, palette(name), cycle));
            from.into_iter().zip(to).map(|(from, to)| from.lerp(to, share)).collect()
        })
    }

    /// A palette laid over some colours, with those of its cycle moved on by `cycle` places.
    pub(super) fn painted(
        self,
        rig: &Rig,
        beneath: &[Color],
        palette: Option<&PaletteSource>,
        cycle: f32,
    ) -> Vec<Color> {
        let mut colors = beneath.to_vec();
        let Some(palette) = palette else { return colors };
        for (name, value) in &palette.colors {
            rig.color_index(name)
                .into_iter()
                .for_each(|place| colors[place] = color::worn(*value, self.color));
        }
        let places: Vec<_> =
            palette.cycle.iter().filter_map(|name| rig.color_index(name)).collect();
        let ring: Vec<_> = places.iter().map(|&place| colors[place]).collect();
        for (index, &place) in places.iter().enumerate() {
            let from = (index as f32 - cycle).rem_euclid(ring.len() as f32);
            let [low, high] = [0, 1].map(|step| ring[(from as usize + step) % ring.len()]);
            colors[place] = low.lerp(high, from.fract());
        }
        colors
    }
}
