//! A moveset's files as one run of bytes, which can be hashed, or sent to a page's worker.

use std::collections::BTreeMap;

use passframe_compiler::{Import, Moveset};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::files::{MovesetFile, Source};
use super::imports::load_bundled;

/// The name and the contents of each of a moveset's own files.
type Files<'a> = Vec<(&'a str, &'a Bytes)>;

/// All that a package is made from, but for what comes with the game. It does not say where the files
/// are, so a moveset that is moved or copied has the same bytes.
#[derive(Serialize, Deserialize)]
enum Encoded<'a> {
    Source {
        #[serde(borrow)]
        files: Files<'a>,
        /// The files of each import by its relative path, or the reason why it could not be read.
        #[serde(borrow)]
        imports: BTreeMap<&'a str, Result<Files<'a>, &'a str>>,
    },
    Package(#[serde(with = "serde_bytes")] &'a [u8]),
}

impl MovesetFile {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let encoded = match self {
            MovesetFile::Package(bytes) => Encoded::Package(bytes),
            MovesetFile::Source(Source { moveset, .. }) => {
                let mut imports = BTreeMap::new();
                for (import, loaded) in moveset.loaded_imports() {
                    if let Import::Path(path) = import {
                        imports.insert(path.as_str(), loaded.map(list_files));
                    }
                }
                Encoded::Source { files: list_files(moveset), imports }
            }
        };
        postcard::to_allocvec(&encoded).expect("plain data always encodes")
    }

    /// Reverses [`MovesetFile::encode`]. `folder` goes before a file's name in diagnostics.
    pub(crate) fn decode(bytes: &[u8], folder: String) -> MovesetFile {
        let (files, imports) = match postcard::from_bytes(bytes).expect("`encode` made the bytes") {
            Encoded::Package(bytes) => return MovesetFile::Package(bytes.into()),
            Encoded::Source { files, imports } => (files, imports),
        };
        let mut moveset = collect_files(&files);
        moveset.load_imports(|import| {
            let Import::Path(path) = import else { return load_bundled(import) };
            match &imports[path.as_str()] {
                Ok(files) => Ok(collect_files(files)),
                Err(reason) => Err(reason.to_string()),
            }
        });
        MovesetFile::Source(Source { moveset, folder, imported_paths: Vec::new() })
    }
}

fn list_files(moveset: &Moveset) -> Files<'_> {
    moveset.files().map(|(name, bytes)| (name, Bytes::new(bytes))).collect()
}

fn collect_files(files: &Files) -> Moveset {
    let mut moveset = Moveset::new();
    for &(name, bytes) in files {
        moveset.add(name, &bytes[..]);
    }
    moveset
}
