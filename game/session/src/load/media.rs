//! Checking the images and sounds of a package (a compiled moveset) that may have come from
//! anywhere.

use passframe_media::{Budget, Format, Lut, Sound, unpack_sheets};
use passframe_runtime::Program;

use crate::error::{Error, Result};

/// Decodes every image and sound of a program, and throws the results away.
///
/// A package's media have limits on their decoded size, which only decoding shows. This finds a
/// package that the renderer or the mixer would refuse, before it is offered in a menu.
pub fn verify_media(program: &Program) -> Result {
    for media in program.media() {
        let mut image_budget = Budget::default();
        unpack_sheets(media, &mut image_budget).map_err(Error::Content)?;

        let mut sound_budget = Budget::default();
        for (name, bytes) in &media.files {
            let decoded = match Format::from_path(name) {
                Some((Format::Lut, _)) => Lut::from_png(bytes, &mut image_budget).map(drop),
                Some((Format::Sound, _)) => Sound::read(bytes, &mut sound_budget).map(drop),
                // The images of sprite sheets have been decoded above.
                _ => Ok(()),
            };
            decoded
                .map_err(|reason| Error::Content(format!("`{}` {reason}", name.escape_debug())))?;
        }
    }
    Ok(())
}
