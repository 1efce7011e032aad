//! Writing a command's output file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::failure::{Failure, Outcome};

/// A link is followed, and not replaced.
pub(super) fn save(path: &Path, bytes: &[u8]) -> Outcome {
    replace(&fs::canonicalize(path).unwrap_or(path.into()), bytes).map_err(|error| {
        Failure::Call(format!("cannot write `{}`: {}", path.display(), error.kind()))
    })
}

/// Leaves either the old file or the whole new one. A device or a pipe is simply written to.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // Unlike tempfile's own files, this one gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
