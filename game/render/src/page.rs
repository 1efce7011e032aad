//! The page that menus are laid out on, and the larger parts of lettering.

use glam::{Affine2, Vec2, vec2};

use super::{Canvas, Color, INK, TextStyle};

/// In a window of another shape it is centred, with room to spare.
pub const UI_SIZE: Vec2 = vec2(1280.0, 720.0);

impl Canvas {
    /// Darkens the whole window by a share, and goes on to draw on the page, with y down.
    pub fn begin_ui(&mut self, darkness: f32) {
        self.transform = Affine2::IDENTITY;
        if darkness > 0.0 {
            self.gradient(Vec2::ZERO, self.size(), [INK.with_w(darkness); 2]);
        }
        let scale = (self.size() / UI_SIZE).min_element();
        self.transform = Affine2::from_scale_angle_translation(
            Vec2::splat(scale),
            0.0,
            (self.size() - UI_SIZE * scale) / 2.0,
        );
    }

    pub fn with_origin(&mut self, origin: Vec2, scale: f32, draw: impl FnOnce(&mut Canvas)) {
        let before = self.transform;
        self.transform *= Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, origin);
        draw(self);
        self.transform = before;
    }

    /// A box that leans as loud text does.
    pub fn slanted_box(&mut self, centre: Vec2, half: Vec2, round: f32, color: Color) {
        let corner = |x: f32, y: f32| centre + vec2(x * half.x - y * half.y * 0.16, y * half.y);
        self.polygon(
            &[corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)],
            round,
            color,
        );
    }

    /// Breaks text between words to fit the style's room. What is past `most` lines is left out.
    pub fn wrap_text(&mut self, text: &str, style: TextStyle, most: usize) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            let is_full = lines.len() == most;
            match lines.last_mut() {
                Some(line)
                    if self.text_width(&format!("{line} {word}"), style.size)
                        <= style.max_width =>
                {
                    *line += &format!(" {word}")
                }
                Some(line) if is_full => {
                    *line += "...";
                    break;
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }

    /// `at` is on the first line's baseline.
    pub fn paragraph(&mut self, lines: &[String], at: Vec2, style: TextStyle) {
        for (index, line) in lines.iter().enumerate() {
            self.text(line, at + Vec2::Y * style.size * 1.72 * index as f32, style);
        }
    }
}
