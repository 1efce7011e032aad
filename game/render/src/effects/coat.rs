//! What has been done to one entity's colours: its palette, and overlays that stack and fade.

use passframe_runtime::{EntityView, Symbol};

use crate::color::{self, Color, WHITE};
use crate::wardrobe::Blend;

/// Beyond this many, the oldest goes.
const OVERLAYS: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Coat {
    overlays: Vec<Overlay>,
    /// Ticks of hitstun that the last hit gave, and that are left.
    hitstun: (f32, f32),
    in_hitlag: bool,
    /// The palette before and the palette now. `None` is the plain one.
    palettes: [Option<Symbol>; 2],
    /// Ticks that the change takes, and since it began.
    change: (f32, f32),
    /// Places a tick.
    cycle: f32,
}

#[derive(Clone)]
pub(super) struct Overlay {
    color: Color,
    ticks_left: f32,
    fade: f32,
}

impl Overlay {
    pub(super) fn new(color: Color, stay: f32, fade: f32) -> Overlay {
        Overlay { color, ticks_left: stay + fade, fade }
    }
}

/// Both have premultiplied alpha.
pub(super) fn stack(under: Color, over: Color) -> Color {
    under * (1.0 - over.w) + over
}

impl Coat {
    pub(super) fn overlay(&mut self, overlay: Overlay) {
        self.overlays.drain(..self.overlays.len().saturating_sub(OVERLAYS - 1));
        self.overlays.extend((overlay.ticks_left > 0.0).then_some(overlay));
    }

    /// A hit that leaves no hitstun still shows for a moment.
    pub(super) fn flash(&mut self, hitstun: i32) {
        let ticks = hitstun.max(4) as f32;
        (self.hitstun, self.in_hitlag) = ((ticks, ticks), true);
    }

    pub(super) fn change_palette(&mut self, name: Symbol, fade: f32, cycle: f32) {
        if self.palettes[1] != Some(name) {
            (self.palettes, self.change) = ([self.palettes[1], Some(name)], (fade, 0.0));
        }
        self.cycle = if cycle.is_finite() { cycle } else { 0.0 };
    }

    pub(super) fn age(&mut self, entity: EntityView) {
        self.overlays.iter_mut().for_each(|overlay| overlay.ticks_left -= 1.0);
        self.overlays.retain(|overlay| overlay.ticks_left > 0.0);
        self.change.1 += 1.0;
        self.in_hitlag &= entity.hitlag() > 0;
        if !self.in_hitlag {
            self.hitstun.1 = (self.hitstun.1 - 1.0).max(0.0);
        }
    }

    /// All of them as one, with premultiplied alpha. A hit is white in hitlag, and then a red that
    /// goes as the hitstun does.
    pub(super) fn overlays(&self) -> Color {
        let own = self.overlays.iter().map(|overlay| {
            overlay.color.with_w(1.0)
                * overlay.color.w
                * (overlay.ticks_left / overlay.fade).min(1.0)
        });
        let hit = match self.in_hitlag {
            true => WHITE * 0.7,
            false => color::rgb(0xff6a5a) * 0.45 * self.hitstun.1 / self.hitstun.0.max(1.0),
        };
        own.chain([hit]).fold(Color::ZERO, stack)
    }

    pub(super) fn palettes(&self) -> Blend {
        let (fade, elapsed) = self.change;
        (self.palettes, if elapsed < fade { elapsed / fade } else { 1.0 }, self.cycle * elapsed)
    }
}
