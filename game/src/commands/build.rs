//! `passframe build`: compiles a moveset into a package file.

use std::path::PathBuf;

use clap::Args;
use passframe_platform::console::eprint_line;
use passframe_session::text::pluralize;

use super::args::MovesetArg;
use crate::failure::Result;
use crate::lookup::loader;
use crate::output::{OutputGuard, OutputKind};

#[derive(Args)]
pub(super) struct BuildArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// The package file to write, usually named with .pfpack at the end
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl BuildArgs {
    pub(super) fn run(self) -> Result {
        let moveset = loader().moveset(&self.moveset.path)?;
        let mut guard = OutputGuard::new(moveset.path.as_deref());
        let output = guard.claim(&self.output, OutputKind::Package)?;
        let bytes = moveset.package.to_bytes();
        output.save(&bytes)?;
        let size = pluralize(bytes.len(), "byte");
        eprint_line(format_args!("wrote {}, {size}", self.output.display()));
        Ok(())
    }
}
