//! `passframe build`

use std::path::PathBuf;

use clap::Args;
use passframe_platform::console::eprint_line;
use passframe_session::text::pluralize;

use super::Target;
use crate::failure::Result;
use crate::lookup::loader;
use crate::output::{OutputKind, Outputs};

#[derive(Args)]
pub(super) struct Build {
    #[command(flatten)]
    target: Target,

    /// The file to write. By custom, its name ends in .pfpack
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub(super) fn run(self) -> Result {
        let loaded = loader().moveset(&self.target.path)?;
        let mut outputs = Outputs::new(loaded.path.as_deref());
        let output = outputs.claim(&self.output, OutputKind::Package)?;
        let bytes = loaded.package.to_bytes();
        output.save(&bytes)?;
        eprint_line(format_args!(
            "wrote {}, {}",
            self.output.display(),
            pluralize(bytes.len(), "byte")
        ));
        Ok(())
    }
}
