//! `passframe lut`: writes the colour lookup table that changes no colour.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use passframe_media::Lut;
use passframe_platform::console::eprint_line;

use crate::failure::Result;
use crate::output::{OutputGuard, OutputKind};

#[derive(Args)]
pub(super) struct LutArgs {
    /// The file to write; a moveset needs the name to end in .lut.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Steps in each colour channel: 16 gives 256 by 16 pixels, and 32 gives 1024 by 32
    #[arg(long, default_value = "16", value_parser = size_parser())]
    size: u32,
}

fn size_parser() -> impl TypedValueParser<Value = u32> {
    PossibleValuesParser::new(["16", "32"]).try_map(|size| size.parse::<u32>())
}

impl LutArgs {
    pub(super) fn run(self) -> Result {
        let output = OutputGuard::new([]).claim(&self.output, OutputKind::Lut)?;
        output.save(&Lut::neutral(self.size).image().to_png())?;
        eprint_line(format_args!("wrote {}", self.output.display()));
        Ok(())
    }
}
