//! A package, which is a compiled moveset, and its file format.
//!
//! A file is [`MAGIC`], the format version (`u16`), a CRC-32 of the rest (`u32`), both
//! little-endian, and then a postcard list of named sections. A reader ignores sections that it
//! does not know.
//!
//! A file is written from today's types. One of a released version is read with that version's
//! [frozen types](crate::format).

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bytecode::{self, Code, Doc};
use crate::media::Media;
use crate::rig::{self, RigSource};
use crate::{format, limits};

const MAGIC: &[u8; 10] = b"PASSFRAME\0";
const VERSION: u16 = 2;

/// A compiled moveset. Every package has passed the verifier, whether it was compiled or loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Package {
    code: Code,
    rigs: Vec<RigSource>,
    docs: Vec<Doc>,
    media: Arc<Media>,
    /// The names of the entities that came from other movesets, with `import`.
    imported_entities: Vec<String>,
}

/// The reason why some bytes are not a package that this engine can use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackageError {
    /// The bytes do not start as a package's file does.
    NotAPackage,
    /// The file is over the size limit.
    TooLarge,
    /// The file has this format version, which is newer than the engine can read.
    Newer(u16),
    /// The file is corrupt or fails verification, for this reason.
    Damaged(&'static str),
}

impl fmt::Display for PackageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PackageError::NotAPackage => f.write_str("this is not a Passframe package"),
            PackageError::TooLarge => {
                write!(f, "the package is larger than {} MB", limits::PACKAGE_BYTES >> 20)
            }
            PackageError::Newer(version) => write!(
                f,
                "the package has format version {version}, and this Passframe reads up to version \
                 {VERSION}; update Passframe"
            ),
            PackageError::Damaged(reason) => write!(f, "the package is damaged: {reason}"),
        }
    }
}

impl std::error::Error for PackageError {}

impl Package {
    /// Verifies the sections, and makes a package of them.
    #[doc(hidden)]
    pub fn new(
        code: Code,
        rigs: Vec<RigSource>,
        docs: Vec<Doc>,
        media: Media,
    ) -> Result<Self, PackageError> {
        bytecode::verify::verify(&code).map_err(PackageError::Damaged)?;
        rig::verify::check_rigs(&rigs, media.sheets.len()).map_err(PackageError::Damaged)?;
        media.verify().map_err(PackageError::Damaged)?;
        Ok(Package { code, rigs, docs, media: Arc::new(media), imported_entities: Vec::new() })
    }

    /// Marks entities as coming from other movesets, so that they are not offered as fighters.
    #[doc(hidden)]
    pub fn with_imported_entities(self, imported_entities: Vec<String>) -> Package {
        Package { imported_entities, ..self }
    }

    /// Replaces the images, sounds and particles, and verifies the result.
    #[doc(hidden)]
    pub fn with_media(self, media: Media) -> Result<Package, PackageError> {
        let Package { code, rigs, docs, imported_entities, .. } = self;
        Ok(Package::new(code, rigs, docs, media)?.with_imported_entities(imported_entities))
    }

    #[doc(hidden)]
    pub fn imported_entities(&self) -> &[String] {
        &self.imported_entities
    }

    #[doc(hidden)]
    pub fn media(&self) -> &Arc<Media> {
        &self.media
    }

    #[doc(hidden)]
    pub fn code(&self) -> &Code {
        &self.code
    }

    #[doc(hidden)]
    pub fn rigs(&self) -> &[RigSource] {
        &self.rigs
    }

    #[doc(hidden)]
    pub fn docs(&self) -> &[Doc] {
        &self.docs
    }

    /// Encodes the package as a file. The same source gives the same bytes on every machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = vec![
            ("code", encode(&self.code)),
            ("rigs", encode(&self.rigs)),
            ("docs", encode(&self.docs)),
            ("media", encode(&*self.media)),
        ];
        if !self.imported_entities.is_empty() {
            sections.push(("imported", encode(&self.imported_entities)));
        }
        let body = encode(sections.as_slice());
        let checksum = crc32fast::hash(&body);
        [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &body].concat()
    }

    /// Reads and verifies a package's file. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackageError> {
        const CUT_SHORT: PackageError = PackageError::Damaged("it is cut short or altered");
        let rest = bytes.strip_prefix(MAGIC).ok_or(PackageError::NotAPackage)?;
        if bytes.len() > limits::PACKAGE_BYTES {
            return Err(PackageError::TooLarge);
        }
        let (version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let version = u16::from_le_bytes(*version);
        if version > VERSION {
            return Err(PackageError::Newer(version));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(CUT_SHORT);
        }
        let sections = Sections(postcard::from_bytes(body).map_err(|_| CUT_SHORT)?);
        match version {
            1 => format::v1::read_package(&sections),
            VERSION => Package::from_sections(&sections),
            _ => Err(CUT_SHORT),
        }
    }

    /// Decodes the sections of a file of today's version.
    fn from_sections(sections: &Sections) -> Result<Self, PackageError> {
        let code = sections.decode("code")?;
        let rigs = sections.decode("rigs")?;
        let docs = sections.decode("docs")?;
        let media = sections.decode("media")?;
        let imported_entities = sections.decode_optional("imported")?;
        Ok(Package::new(code, rigs, docs, media)?.with_imported_entities(imported_entities))
    }
}

fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data always encodes")
}

/// The named sections of a package's file, each still encoded.
pub(crate) struct Sections<'a>(Vec<(&'a str, &'a [u8])>);

impl Sections<'_> {
    /// Decodes a section that a package may leave out.
    fn decode_optional<T: DeserializeOwned + Default>(
        &self,
        name: &str,
    ) -> Result<T, PackageError> {
        let Sections(sections) = self;
        let is_present = sections.iter().any(|&(label, _)| label == name);
        if is_present { self.decode(name) } else { Ok(T::default()) }
    }

    pub(crate) fn decode<T: DeserializeOwned>(&self, name: &str) -> Result<T, PackageError> {
        const UNREADABLE: PackageError =
            PackageError::Damaged("a section is missing or unreadable");
        let Sections(sections) = self;
        let (_, bytes) = sections.iter().find(|&&(label, _)| label == name).ok_or(UNREADABLE)?;
        postcard::from_bytes(bytes).map_err(|_| UNREADABLE)
    }
}
