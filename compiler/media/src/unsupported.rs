//! Formats that are not read, but that an author may well try. They are known only so that an error
//! can name the cause.

/// What a file in such a format was probably meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsupportedMedia {
    Sound,
    Image,
    Grade,
}

const SOUND_ENDINGS: &[&str] = &[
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
    "flac",
    "it",
    "m4a",
    "mid",
    "midi",
    "mka",
    "mod",
    "mp2",
    "mp3",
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

const IMAGE_ENDINGS: &[&str] = &[
    "apng", "avif", "bmp", "clip", "dds", "exr", "gal", "gif", "heic", "ico", "jfif", "jpeg",
    "jpg", "jxl", "kra", "ora", "pcx", "pdn", "piskel", "psd", "pxo", "pyxel", "qoi", "sff", "svg",
    "tga", "tif", "tiff", "webp", "xcf",
];

const GRADE_ENDINGS: &[&str] = &["3dl", "acv", "clf", "csp", "cube", "look", "lut", "spi3d"];

impl UnsupportedMedia {
    /// What it was meant to be going by its name, and that name without its folder or its ending.
    pub fn from_path(path: &str) -> Option<(UnsupportedMedia, &str)> {
        let (stem, ending) = path.rsplit('/').next()?.rsplit_once('.')?;
        let is_among = |known: &[&str]| known.iter().any(|it| ending.eq_ignore_ascii_case(it));
        let grade_stem = stem.strip_suffix(".lut");
        if is_among(SOUND_ENDINGS) {
            Some((UnsupportedMedia::Sound, stem))
        } else if is_among(GRADE_ENDINGS) || is_among(IMAGE_ENDINGS) && grade_stem.is_some() {
            Some((UnsupportedMedia::Grade, grade_stem.unwrap_or(stem)))
        } else {
            is_among(IMAGE_ENDINGS).then_some((UnsupportedMedia::Image, stem))
        }
    }
}

/// The error for a file that has been renamed and not converted, going by its first bytes.
pub(crate) fn misnamed(bytes: &[u8], wanted: &str) -> Option<String> {
    let has = |offset: usize, magic: &[u8]| bytes.get(offset..offset + magic.len()) == Some(magic);
    let format = match bytes {
        [0xff, 0xd8, 0xff, ..] => "JPEG",
        [b'I', b'D', b'3', ..] | [0xff, 0xfb | 0xfa | 0xf3 | 0xf2 | 0xe3, ..] => "MP3",
        _ if has(0, b"GIF8") => "GIF",
        _ if has(0, b"BM") => "BMP",
        _ if has(0, b"fLaC") => "FLAC",
        _ if has(4, b"ftypM4A") => "M4A",
        _ if has(8, b"WEBP") => "WebP",
        _ if has(8, b"AIF") => "AIFF",
        _ => return None,
    };
    Some(format!(
        "is really in the {format} format; export it as {wanted}, as renaming is not enough"
    ))
}
