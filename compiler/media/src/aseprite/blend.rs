//! Aseprite's blend modes, with its rounding, so that a pixel has the value that the editor shows.
//!
//! The formulas are those of the W3C's "Compositing and Blending", with addition, subtraction and
//! division besides. Colours have straight alpha, and 255 stands for 1, so `!value` is 1 minus that
//! value.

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

impl BlendMode {
    /// Returns the mode that a layer chunk gives by number.
    pub(super) fn from_number(number: u16) -> Option<BlendMode> {
        use BlendMode::*;
        let modes = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition,
            Subtract, Divide,
        ];
        modes.get(usize::from(number)).copied()
    }

    /// Lays `source` over `backdrop`. `opacity` multiplies the source's own alpha.
    pub(super) fn composite(self, backdrop: Rgba, source: Rgba, opacity: u8) -> Rgba {
        if source[3] == 0 {
            return backdrop;
        }
        let source_alpha = multiply(source[3], opacity);
        let plain = over(backdrop, source, source_alpha);
        if self == BlendMode::Normal || backdrop[3] == 0 {
            return plain;
        }
        // The mode counts only as far as there is a backdrop to blend with.
        let blended = over(backdrop, self.blend(backdrop, source), source_alpha);
        let partly = mix(plain, blended, backdrop[3]);
        mix(partly, blended, multiply(backdrop[3], source_alpha))
    }

    /// Returns the colour that two opaque pixels would give. The result's alpha has no meaning.
    fn blend(self, backdrop: Rgba, source: Rgba) -> Rgba {
        use BlendMode::*;
        let by_channel = |formula: fn(u8, u8) -> u8| {
            std::array::from_fn(|channel| formula(backdrop[channel], source[channel]))
        };
        let by_color = |formula: fn(DVec3, DVec3) -> DVec3| {
            let color = formula(to_unit(backdrop), to_unit(source)) * 255.0;
            color.as_u8vec3().extend(0).to_array()
        };
        match self {
            Normal => source,
            Multiply => by_channel(multiply),
            Screen => by_channel(screen),
            Overlay => by_channel(|base, top| hard_light(top, base)),
            Darken => by_channel(u8::min),
            Lighten => by_channel(u8::max),
            ColorDodge => by_channel(|base, top| divide(base, !top)),
            ColorBurn => by_channel(|base, top| !divide(!base, top)),
            HardLight => by_channel(hard_light),
            SoftLight => by_channel(soft_light),
            Difference => by_channel(u8::abs_diff),
            Exclusion => by_channel(|base, top| screen(base, top) - multiply(base, top)),
            Hue => by_color(|base, top| {
                with_luminosity(with_saturation(top, saturation(base)), luminosity(base))
            }),
            Saturation => by_color(|base, top| {
                with_luminosity(with_saturation(base, saturation(top)), luminosity(base))
            }),
            Color => by_color(|base, top| with_luminosity(top, luminosity(base))),
            Luminosity => by_color(|base, top| with_luminosity(base, luminosity(top))),
            Addition => by_channel(u8::saturating_add),
            Subtract => by_channel(u8::saturating_sub),
            Divide => by_channel(divide),
        }
    }
}

/// Returns `value * fraction / 255`, rounded by the shifts that Aseprite uses. They differ from a
/// division for some negative values.
fn multiply_signed(value: i32, fraction: u8) -> i32 {
    let product = value * i32::from(fraction) + 128;
    (product + (product >> 8)) >> 8
}

/// Multiplies two fractions of 255.
pub(super) fn multiply(value: u8, fraction: u8) -> u8 {
    multiply_signed(value.into(), fraction) as u8
}

/// Composites the colour of `source` over `backdrop` at `alpha`, by the source-over operator.
fn over(backdrop: Rgba, source: Rgba, alpha: u8) -> Rgba {
    if backdrop[3] == 0 || alpha == u8::MAX {
        return [source[0], source[1], source[2], alpha];
    }
    let total_alpha = screen(backdrop[3], alpha);
    let channel = |index: usize| {
        let base = i32::from(backdrop[index]);
        let step = (i32::from(source[index]) - base) * i32::from(alpha) / i32::from(total_alpha);
        (base + step) as u8
    };
    [channel(0), channel(1), channel(2), total_alpha]
}

/// Interpolates each channel, by a fraction of 255.
fn mix(from: Rgba, to: Rgba, fraction: u8) -> Rgba {
    std::array::from_fn(|channel| {
        let start = i32::from(from[channel]);
        (start + multiply_signed(i32::from(to[channel]) - start, fraction)) as u8
    })
}

fn screen(base: u8, top: u8) -> u8 {
    base + (top - multiply(base, top))
}

fn hard_light(base: u8, top: u8) -> u8 {
    // `top - !top` is `2 * top - 255`, with no overflow.
    if top < 128 { multiply(base, top * 2) } else { screen(base, top - !top) }
}

fn divide(base: u8, top: u8) -> u8 {
    match base {
        0 => 0,
        _ if base >= top => u8::MAX,
        _ => ((u32::from(base) * 255 + u32::from(top / 2)) / u32::from(top)) as u8,
    }
}

fn soft_light(base: u8, top: u8) -> u8 {
    let base = f64::from(base) / 255.0;
    let top = f64::from(top) / 255.0;
    let result = if top <= 0.5 {
        base - (1.0 - 2.0 * top) * base * (1.0 - base)
    } else {
        let lightest =
            if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
        base + (2.0 * top - 1.0) * (lightest - base)
    };
    (result * 255.0).round() as u8
}

/// Converts a pixel's colour to channels from 0 to 1.
fn to_unit([red, green, blue, _]: Rgba) -> DVec3 {
    DVec3::from([red, green, blue].map(f64::from)) / 255.0
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(DVec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: DVec3) -> f64 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: DVec3, target: f64) -> DVec3 {
    let range = saturation(color);
    if range > 0.0 { (color - color.min_element()) * target / range } else { DVec3::ZERO }
}

/// Shifts a colour to a luminosity. A result that would leave the range 0 to 1 is drawn toward the
/// grey of that luminosity.
fn with_luminosity(color: DVec3, target: f64) -> DVec3 {
    let mut color = color + (target - luminosity(color));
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
