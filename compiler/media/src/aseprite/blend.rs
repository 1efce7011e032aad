//! Aseprite's blend modes, with its rounding, so that a pixel has the value that the editor shows.
//!
//! The formulas are those of the W3C's "Compositing and Blending", with addition, subtraction and
//! division besides. Colours have straight alpha, and 255 stands for 1.

use glam::DVec3;

type Rgba = [u8; 4];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

use BlendMode::*;

impl BlendMode {
    /// The mode that a layer chunk gives by number.
    pub(super) fn from_number(number: u16) -> Option<BlendMode> {
        let modes = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition,
            Subtract, Divide,
        ];
        modes.get(usize::from(number)).copied()
    }

    /// Lays `source` over `backdrop`.
    pub(super) fn composite(self, backdrop: Rgba, source: Rgba, opacity: u8) -> Rgba {
        if source[3] == 0 {
            return backdrop;
        }
        let source_alpha = scale(source[3], opacity);
        let plain = over(backdrop, source, source_alpha);
        if self == Normal || backdrop[3] == 0 {
            return plain;
        }
        // The mode counts only as far as there is a backdrop to blend with.
        let blended = over(backdrop, self.blend(backdrop, source), source_alpha);
        let partly = mix(plain, blended, backdrop[3]);
        mix(partly, blended, scale(backdrop[3], source_alpha))
    }

    /// The colour that two opaque pixels would give. Its alpha has no meaning.
    fn blend(self, backdrop: Rgba, source: Rgba) -> Rgba {
        let by_channel = |formula: fn(u8, u8) -> u8| {
            std::array::from_fn(|channel| formula(backdrop[channel], source[channel]))
        };
        let by_color = |formula: fn(DVec3, DVec3) -> DVec3| {
            let color = formula(to_unit(backdrop), to_unit(source)) * 255.0;
            color.as_u8vec3().extend(0).to_array()
        };
        match self {
            Normal => source,
            Multiply => by_channel(scale),
            Screen => by_channel(screen),
            Overlay => by_channel(|under, top| hard_light(top, under)),
            Darken => by_channel(u8::min),
            Lighten => by_channel(u8::max),
            ColorDodge => by_channel(|under, top| divide(under, !top)),
            ColorBurn => by_channel(|under, top| !divide(!under, top)),
            HardLight => by_channel(hard_light),
            SoftLight => by_channel(soft_light),
            Difference => by_channel(u8::abs_diff),
            Exclusion => by_channel(|under, top| screen(under, top) - scale(under, top)),
            Hue => by_color(|under, top| {
                with_luminosity(with_saturation(top, saturation(under)), luminosity(under))
            }),
            Saturation => by_color(|under, top| {
                with_luminosity(with_saturation(under, saturation(top)), luminosity(under))
            }),
            Color => by_color(|under, top| with_luminosity(top, luminosity(under))),
            Luminosity => by_color(|under, top| with_luminosity(under, luminosity(top))),
            Addition => by_channel(u8::saturating_add),
            Subtract => by_channel(u8::saturating_sub),
            Divide => by_channel(divide),
        }
    }
}

/// `value * share / 255`, rounded by the shifts that Aseprite uses. They differ from a division for
/// some negative values.
fn scale_signed(value: i32, share: u8) -> i32 {
    let product = value * i32::from(share) + 128;
    (product + (product >> 8)) >> 8
}

/// The product of two fractions of 255.
pub(super) fn scale(value: u8, share: u8) -> u8 {
    scale_signed(value.into(), share) as u8
}

/// Source-over compositing of the colour of `source`, at `alpha`.
fn over(backdrop: Rgba, source: Rgba, alpha: u8) -> Rgba {
    if backdrop[3] == 0 || alpha == u8::MAX {
        return [source[0], source[1], source[2], alpha];
    }
    let total_alpha = screen(backdrop[3], alpha);
    let channel = |index: usize| {
        let under = i32::from(backdrop[index]);
        let step = (i32::from(source[index]) - under) * i32::from(alpha) / i32::from(total_alpha);
        (under + step) as u8
    };
    [channel(0), channel(1), channel(2), total_alpha]
}

fn mix(from: Rgba, to: Rgba, share: u8) -> Rgba {
    std::array::from_fn(|channel| {
        let start = i32::from(from[channel]);
        (start + scale_signed(i32::from(to[channel]) - start, share)) as u8
    })
}

fn screen(under: u8, top: u8) -> u8 {
    under + (top - scale(under, top))
}

fn hard_light(under: u8, top: u8) -> u8 {
    if top < 128 { scale(under, top * 2) } else { screen(under, top - !top) }
}

fn divide(under: u8, top: u8) -> u8 {
    match under {
        0 => 0,
        _ if under >= top => u8::MAX,
        _ => ((u32::from(under) * 255 + u32::from(top / 2)) / u32::from(top)) as u8,
    }
}

fn soft_light(under: u8, top: u8) -> u8 {
    let under = f64::from(under) / 255.0;
    let top = f64::from(top) / 255.0;
    let result = if top <= 0.5 {
        under - (1.0 - 2.0 * top) * under * (1.0 - under)
    } else {
        let lightest = if under <= 0.25 {
            ((16.0 * under - 12.0) * under + 4.0) * under
        } else {
            under.sqrt()
        };
        under + (2.0 * top - 1.0) * (lightest - under)
    };
    (result * 255.0).round() as u8
}

fn to_unit([red, green, blue, _]: Rgba) -> DVec3 {
    DVec3::from([red, green, blue].map(f64::from)) / 255.0
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(DVec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: DVec3) -> f64 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: DVec3, wanted: f64) -> DVec3 {
    let range = saturation(color);
    if range > 0.0 { (color - color.min_element()) * wanted / range } else { DVec3::ZERO }
}

/// A colour that would leave the range 0 to 1 is drawn toward the grey of its luminosity.
fn with_luminosity(color: DVec3, wanted: f64) -> DVec3 {
    let mut color = color + (wanted - luminosity(color));
    let grey = luminosity(color);
    let lowest = color.min_element();
    let highest = color.max_element();
    if lowest < 0.0 {
        color = grey + (color - grey) * grey / (grey - lowest);
    }
    if highest > 1.0 {
        color = grey + (color - grey) * (1.0 - grey) / (highest - grey);
    }
    color
}
