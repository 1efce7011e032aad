//! `passframe build`

use std::fs;
use std::path::PathBuf;

use clap::Args;
use passframe_compiler::Moveset;

use super::{Target, save};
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
        save(&self.output, &bytes)?;
        tell(format_args!("wrote {shown}, {}", count(bytes.len(), "byte")));
        Ok(())
    }
}
