//! Lettering, drawn as round strokes so that it is sharp at any size.

use glam::{Vec2, vec2};

use super::Canvas;
use super::color::{Color, INK};

const HEIGHT: f32 = 8.0;
const GAP: f32 = 2.7;

/// A glyph is strokes parted by spaces. A stroke is points, each two digits: x from 0, and y from 0
/// at the top to 8 on the baseline.
fn glyph(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        ' ' => "",
        'A' => "080220305258 0555",
        'B' => "080040515344 044455574808",
        'C' => "5140100107184857",
        'D' => "00305256380800",
        'E' => "50000858 0434",
        'F' => "500008 0434",
        'G' => "51401001071848575434",
        'H' => "0008 5058 0454",
        'I' => "0020 1018 0828",
        'J' => "505748180706",
        'K' => "0008 502404 2458",
        'L' => "000848",
        'M' => "0800356068",
        'N' => "08005850",
        'O' => "104051574818070110",
        'P' => "08004051544505",
        'Q' => "104051574818070110 3669",
        'R' => "08004051534404 3458",
        'S' => "514010010314445557481807",
        'T' => "0060 3038",
        'U' => "000718485750",
        'V' => "003860",
        'W' => "0018335860",
        'X' => "0058 5008",
        'Y' => "003460 3438",
        'Z' => "00500858",
        '0' => "104051574818070110",
        '1' => "022028 0848",
        '2' => "0110405153070858",
        '3' => "011040515344 24445557481807",
        '4' => "48400656",
        '5' => "500004445557481807",
        '6' => "5140100107184857554404",
        '7' => "005028",
        '8' => "14030110405153441405071848575544",
        '9' => "0718485751401001031454",
        '%' => "0010110100 4757584847 5008",
        '!' => "0005 0808",
        '.' => "0808",
        ',' => "171809",
        ':' => "0202 0707",
        '-' => "0434",
        '+' => "0444 2226",
        '/' => "4008",
        '_' => "0858",
        '>' => "013407",
        _ => "01103041432425 2828",
    }
}

fn strokes(letter: char) -> impl Iterator<Item = (Vec2, Vec2)> {
    let point = |digits: &[u8]| vec2(f32::from(digits[0] - b'0'), f32::from(digits[1] - b'0'));
    let segments =
        glyph(letter).split(' ').flat_map(|stroke| stroke.as_bytes().windows(4).step_by(2));
    segments.map(move |digits| (point(digits), point(&digits[2..])))
}

fn advance(letter: char) -> f32 {
    GAP + strokes(letter).map(|(from, to)| from.x.max(to.x)).reduce(f32::max).unwrap_or(2.0)
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The height of a capital.
    pub(super) size: f32,
    pub(super) color: Color,
    /// How much of the text lies left of its place: 0, a half or 1.
    pub(super) align: f32,
}

impl Style {
    pub(super) fn centred(size: f32, color: Color) -> Style {
        Style { size, color, align: 0.5 }
    }

    pub(super) fn left(size: f32, color: Color) -> Style {
        Style { size, color, align: 0.0 }
    }

    pub(super) fn right(size: f32, color: Color) -> Style {
        Style { size, color, align: 1.0 }
    }

    pub(super) fn width(self, text: &str) -> f32 {
        (text.chars().map(advance).sum::<f32>() - GAP) * self.size / HEIGHT
    }
}

impl Canvas {
    /// Writes on a baseline, in a space with y down. The letters have an outline.
    pub(super) fn text(&mut self, text: &str, at: Vec2, style: Style) {
        let unit = style.size / HEIGHT;
        for (radius, color) in [(1.65 * unit, INK), (0.85 * unit, style.color)] {
            let mut corner = at - vec2(style.width(text) * style.align, style.size);
            for letter in text.chars() {
                strokes(letter).for_each(|(from, to)| {
                    self.line(corner + from * unit, corner + to * unit, radius, color)
                });
                corner.x += advance(letter) * unit;
            }
        }
    }
}
