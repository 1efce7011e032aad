//! Formats that are not read, but that an author may well try. They are known only so that an error
//! can name the cause.

/// What a file in an unsupported format was probably meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsupportedMedia {
    Sound,
    Image,
    Grade,
}

const SOUND_EXTENSIONS: &[&str] = &[
    "aac",
    "ac3",
    "aif",
    "aifc",
    "aiff",
    "amr",
    "ape",
    "au",
    "aup",
    "aup3",
    "bfxrsound",
    "caf",
    "it",
    "m4a",
    "mid",
    "midi",
    "mka",
    "mod",
    "mp2",
    "mp4",
    "oga",
    "opus",
    "rf64",
    "s3m",
    "snd",
    "voc",
    "w64",
    "wave",
    "webm",
    "wma",
    "wv",
    "xm",
];

const IMAGE_EXTENSIONS: &[&str] = &[
    "apng", "avif", "bmp", "clip", "dds", "exr", "gal", "heic", "ico", "jfif", "jpeg", "jpg",
    "jxl", "kra", "ora", "pcx", "pdn", "piskel", "psd", "pxo", "pyxel", "qoi", "sff", "svg", "tga",
    "tif", "tiff", "webp", "xcf",
];

const GRADE_EXTENSIONS: &[&str] = &["3dl", "acv", "clf", "csp", "cube", "look", "lut", "spi3d"];

impl UnsupportedMedia {
    /// Returns what a path's extension says that the file was meant to be, and the file's name
    /// without that extension. An image whose name ends in `.lut` before its extension is meant as
    /// a grade.
    pub fn from_path(path: &str) -> Option<(UnsupportedMedia, &str)> {
        let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
        let is_among =
            |list: &[&str]| list.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let grade_stem = stem.strip_suffix(".lut");
        if is_among(SOUND_EXTENSIONS) {
            Some((UnsupportedMedia::Sound, stem))
        } else if is_among(GRADE_EXTENSIONS) {
            Some((UnsupportedMedia::Grade, grade_stem.unwrap_or(stem)))
        } else if is_among(IMAGE_EXTENSIONS) {
            match grade_stem {
                Some(grade_stem) => Some((UnsupportedMedia::Grade, grade_stem)),
                None => Some((UnsupportedMedia::Image, stem)),
            }
        } else {
            None
        }
    }
}

/// Returns the error for a file that has been renamed and not converted, if its first bytes show
/// that.
pub(crate) fn wrong_format_error(bytes: &[u8], expected_format: &str) -> Option<String> {
    let has_magic =
        |offset: usize, magic: &[u8]| bytes.get(offset..offset + magic.len()) == Some(magic);
    let format = match bytes {
        [0xff, 0xd8, 0xff, ..] => "JPEG",
        _ if has_magic(0, b"GIF8") => "GIF",
        _ if has_magic(1, b"PNG") => "PNG",
        _ if has_magic(0, b"BM") => "BMP",
        _ if has_magic(4, b"ftypM4A") => "M4A",
        _ if has_magic(8, b"WEBP") => "WebP",
        _ if has_magic(8, b"AIF") => "AIFF",
        _ => return None,
    };
    if format == expected_format {
        return None;
    }
    Some(format!(
        "is really in the {format} format; export it as {expected_format}, as renaming is not enough"
    ))
}
