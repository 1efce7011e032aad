//! `passframe build`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use passframe_compiler::Moveset;

use super::Target;
use crate::failure::{Failure, Outcome, count, tell};
use crate::load::load;

#[derive(Args)]
pub(super) struct Build {
    #[command(flatten)]
    target: Target,

    /// The file to write. By custom, its name ends in .pfpack
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub(super) fn run(self) -> Outcome {
        let shown = self.output.display();
        let output = fs::canonicalize(&self.output).unwrap_or(self.output.clone());
        if Moveset::uses(&output.to_string_lossy()) {
            return Err(Failure::Call(format!(
                "`{shown}` has the name of a moveset's own file; give one that ends in .pfpack"
            )));
        }
        let bytes = load(&self.target.path)?.package.to_bytes();
        replace(&output, &bytes)
            .map_err(|error| Failure::Call(format!("cannot write `{shown}`: {}", error.kind())))?;
        tell(format_args!("wrote {shown}, {}", count(bytes.len(), "byte")));
        Ok(())
    }
}

/// Leaves either the old file or the whole new one. A device or a pipe is simply written to.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // Unlike tempfile's own files, this one gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
