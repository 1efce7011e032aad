//! Checks that the art which is loaded for a menu has all that the menu draws.

use glam::Vec2;
use passframe_media::MenuDetail;
use passframe_runtime::well_known;
use passframe_tests::{build_bundled, find_kind, link};

use super::FighterPreview;
use crate::art::Art;
use crate::canvas::Canvas;
use crate::palette::ColorScheme;

fn texel_count(art: &Art) -> usize {
    art.atlas_pages().iter().map(|page| page.pixels.len()).sum()
}

#[test]
fn a_sprite_fighter_has_the_same_shape_with_a_menus_art_as_with_all_of_it() {
    let program = link([&build_bundled("wick")]);
    let kind = find_kind(&program, "Wick");
    let whole = Art::load(&program).unwrap();
    let portrait = Art::load_for_menu(&program, kind, MenuDetail::Portrait).unwrap();
    let animated = Art::load_for_menu(&program, kind, MenuDetail::Animated).unwrap();
    assert!(texel_count(&portrait) < texel_count(&animated));
    assert!(texel_count(&animated) < texel_count(&whole) / 4);

    let shape = |art: &Art, costume: usize, draw: &dyn Fn(FighterPreview, &mut Canvas)| {
        let scheme = ColorScheme { color: 0, costume: costume as u8 };
        let preview = || FighterPreview { program: &program, art, kind, scheme };
        let mut canvas = Canvas::default();
        draw(preview(), &mut canvas);
        (canvas.vertices.len(), canvas.measure(|canvas| draw(preview(), canvas)).unwrap())
    };
    for costume in 0..=program.rig(kind).costumes().count() {
        let draw: &dyn Fn(FighterPreview, &mut Canvas) =
            &|preview, canvas| preview.draw_portrait(canvas, Vec2::ZERO, 70.0);
        assert_eq!(shape(&portrait, costume, draw), shape(&whole, costume, draw));

        for subaction in [well_known::IDLE, well_known::VICTORY] {
            for ticks in 0..200 {
                let draw: &dyn Fn(FighterPreview, &mut Canvas) = &|preview, canvas| {
                    preview.draw_animated(canvas, subaction, ticks, Vec2::ZERO, 3.0, 200.0);
                };
                assert_eq!(shape(&animated, costume, draw), shape(&whole, costume, draw));
            }
        }
    }
}
