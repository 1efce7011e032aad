//! `passframe lut`

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use passframe_platform::console::eprint_line;

use crate::failure::Result;
use crate::output::{OutputKind, Outputs};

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
    pub(super) fn run(self) -> Result {
        let output = Outputs::new([]).claim(&self.output, OutputKind::Lut)?;
        output.save(&passframe_media::Lut::neutral(self.size).image().to_png())?;
        eprint_line(format_args!("wrote {}", self.output.display()));
        Ok(())
    }
}
