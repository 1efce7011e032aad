//! `passframe lut`

use std::io::ErrorKind;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::disk::save_new;
use crate::failure::{Failure, Outcome, tell};

#[derive(Args)]
pub(super) struct Lut {
    /// The file to write. For a moveset to use it, its name ends in .lut.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Steps of each of red, green and blue: 16 gives 256 by 16 pixels, and 32 gives 1024 by 32
    #[arg(long, default_value = "16", value_parser = PossibleValuesParser::new(["16", "32"]).try_map(|size| size.parse::<u32>()))]
    size: u32,
}

impl Lut {
    /// It never replaces a file, which would be an author's finished grade.
    pub(super) fn run(self) -> Outcome {
        let (bytes, shown) =
            (passframe_media::Lut::neutral(self.size).image().to_png(), self.output.display());
        save_new(&self.output, &bytes).map_err(|error| {
            Failure::Call(match error.kind() {
                ErrorKind::AlreadyExists => {
                    format!("`{shown}` is there already; give a new name")
                }
                other => format!("cannot write `{shown}`: {other}"),
            })
        })?;
        tell(format_args!("wrote {shown}"));
        Ok(())
    }
}
