//! The effects on one entity's colours: the palette that a script has set, overlays that stack and
//! fade, and the flash of a hit.
//!
//! Hitlag is the brief freeze at the moment of a hit, and hitstun is the time after it in which the
//! victim cannot act.

use passframe_runtime::{EntityView, Kind, Symbol};

use crate::color::{Color, WHITE, WithAlpha, composite, rgb};
use crate::palette::PaletteBlend;

/// An entity that has this many overlays loses the oldest when it gains another.
const MAX_OVERLAYS: usize = 8;
/// A hit flashes for at least this long, so that one with no hitstun still shows.
const MIN_HIT_FLASH_TICKS: i32 = 4;
const HITLAG_FLASH_OPACITY: f32 = 0.7;
const HITSTUN_FLASH_OPACITY: f32 = 0.45;
const HITSTUN_FLASH_COLOR: Color = rgb(0xff6a5a);

#[derive(Clone, Default)]
pub(super) struct ColorEffects {
    /// The overlays that are showing, oldest first.
    overlays: Vec<Overlay>,
    hit_flash: HitFlash,
    palette: PaletteFade,
    /// The entity's kind when it set its palette. The palette ends when the entity transforms.
    palette_owner: Option<Kind>,
}

/// A translucent colour over an entity, which holds for a time and then fades out.
#[derive(Clone)]
pub(super) struct Overlay {
    color: Color,
    ticks_left: f32,
    fade_ticks: f32,
}

/// The flash of the latest hit. It is white in hitlag, and then a red that fades over the hitstun.
#[derive(Clone, Default)]
struct HitFlash {
    is_in_hitlag: bool,
    total_ticks: f32,
    ticks_left: f32,
}

/// The latest change of palette. A palette of `None` is the plain one.
#[derive(Clone, Default)]
struct PaletteFade {
    previous: Option<Symbol>,
    current: Option<Symbol>,
    fade_ticks: f32,
    elapsed_ticks: f32,
    /// The number of places by which the cycling colours move on each tick.
    cycle_speed: f32,
}

impl ColorEffects {
    pub(super) fn add_overlay(&mut self, overlay: Overlay) {
        if self.overlays.len() == MAX_OVERLAYS {
            self.overlays.remove(0);
        }
        if overlay.ticks_left > 0.0 {
            self.overlays.push(overlay);
        }
    }

    pub(super) fn start_hit_flash(&mut self, hitstun: i32) {
        let ticks = hitstun.max(MIN_HIT_FLASH_TICKS) as f32;
        self.hit_flash = HitFlash { is_in_hitlag: true, total_ticks: ticks, ticks_left: ticks };
    }

    /// Fades to a palette. Setting the current palette again changes only the speed of its cycle.
    pub(super) fn set_palette(
        &mut self,
        owner: Kind,
        name: Symbol,
        fade_ticks: f32,
        cycle_speed: f32,
    ) {
        self.palette_owner = Some(owner);
        let palette = &mut self.palette;
        if palette.current != Some(name) {
            palette.previous = palette.current;
            palette.current = Some(name);
            palette.fade_ticks = fade_ticks;
            palette.elapsed_ticks = 0.0;
        }
        palette.cycle_speed = if cycle_speed.is_finite() { cycle_speed } else { 0.0 };
    }

    /// Advances the effects by one tick.
    pub(super) fn update(&mut self, entity: EntityView) {
        for overlay in &mut self.overlays {
            overlay.ticks_left -= 1.0;
        }
        self.overlays.retain(|overlay| overlay.ticks_left > 0.0);
        if self.palette_owner != Some(entity.kind()) {
            self.palette = PaletteFade::default();
        }
        self.palette.elapsed_ticks += 1.0;
        self.hit_flash.update(entity);
    }

    /// Composites all the overlays and then the hit flash into one colour, with premultiplied alpha.
    pub(super) fn overlay(&self) -> Color {
        let overlays = self.overlays.iter().map(Overlay::premultiplied_color);
        composite(overlays.fold(Color::ZERO, composite), self.hit_flash.premultiplied_color())
    }

    pub(super) fn palette_blend(&self) -> PaletteBlend {
        let PaletteFade { previous, current, fade_ticks, elapsed_ticks, cycle_speed } =
            self.palette;
        let progress = if elapsed_ticks < fade_ticks { elapsed_ticks / fade_ticks } else { 1.0 };
        PaletteBlend { from: previous, to: current, progress, cycle: cycle_speed * elapsed_ticks }
    }
}

impl Overlay {
    pub(super) fn new(color: Color, hold_ticks: f32, fade_ticks: f32) -> Overlay {
        Overlay { color, ticks_left: hold_ticks + fade_ticks, fade_ticks }
    }

    fn premultiplied_color(&self) -> Color {
        let strength = (self.ticks_left / self.fade_ticks).min(1.0);
        // This multiplies all four channels by the colour's alpha, which is `w`.
        self.color.with_alpha(1.0) * self.color.w * strength
    }
}

impl HitFlash {
    fn update(&mut self, entity: EntityView) {
        self.is_in_hitlag = self.is_in_hitlag && entity.hitlag() > 0;
        if !self.is_in_hitlag {
            self.ticks_left = (self.ticks_left - 1.0).max(0.0);
        }
    }

    fn premultiplied_color(&self) -> Color {
        if self.is_in_hitlag {
            return WHITE * HITLAG_FLASH_OPACITY;
        }
        HITSTUN_FLASH_COLOR * HITSTUN_FLASH_OPACITY * self.ticks_left / self.total_ticks.max(1.0)
    }
}
