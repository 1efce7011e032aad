//! `passframe combos`: searches for a fighter's combos and loops. `save` writes one result to a file.

mod save;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use passframe_combos::{DEFAULT_DEPTH, DEPTHS, Report, Scope};
use passframe_session::combos::LoadedMatchup;
use passframe_session::text::pluralize;
use save::Outputs;

use super::args::MovesetArg;
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::lookup::{find_fighter, find_fighters};
use crate::workers::search_on_all_cores;

pub(super) const AFTER_HELP: &str = "\
The exit code is 1 if the search finds a loop that a victim cannot escape. The same
moveset always gives the same results, with the same numbers for --pick.

Examples:
  passframe combos my_fighter/
  passframe combos my_fighter/ --against cairn --depth 1
  passframe combos my_fighter/ --pick 3 --save loop.gif --save loop.pfreplay";

#[derive(Args)]
pub(super) struct CombosArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// The fighter to search, if the moveset has several
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// The only victim [default: a standard, a light, a heavy and a floaty one]
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,

    /// How hard to look: 1 takes seconds, 2 about a minute, and 3 and 4 much longer
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DEPTH)]
    #[arg(value_parser = value_parser!(u8).range(i64::from(*DEPTHS.start())..=i64::from(*DEPTHS.end())))]
    depth: u8,

    /// Print the results as a JSON object
    #[arg(long)]
    json: bool,

    /// Save one result as a .pfreplay, a .gif, or a test in a .moves file; repeat the flag for several
    #[arg(long, value_name = "FILE")]
    save: Vec<PathBuf>,

    /// The number of the result to save
    #[arg(long, value_name = "N", default_value_t = 1, requires = "save")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pick: u32,
}

impl CombosArgs {
    pub(super) fn run(self) -> Result {
        let fighter = find_fighter(&self.moveset.path, self.entity.as_ref())?;
        let opponent = find_fighters(self.against.as_slice())?.pop();
        let outputs = Outputs::claim(&self.save, &fighter, opponent.as_ref())?;
        let loaded = LoadedMatchup::new(&fighter, opponent.as_ref())?;
        // A fault would end the search's tries unseen, and so hide what comes after it.
        super::frames::check_for_faults(&loaded.matchup.program, loaded.matchup.fighter)?;

        let report = search_on_all_cores(&loaded.matchup, Scope::Everything, self.depth);
        let printed = print(&report, self.json);
        // A loop outranks an error in printing, so that a closed pipe cannot hide it.
        let verdict = judge(&report).and(printed);
        outputs.save(&loaded, &report, self.pick as usize, verdict)
    }
}

fn print(report: &Report, as_json: bool) -> Result {
    if as_json {
        print_json(report)?;
    } else {
        io::stdout().write_all(report.text().as_bytes())?;
    }
    Ok(())
}

/// Fails if the report has a loop that cannot be escaped.
fn judge(report: &Report) -> Result {
    let count = report.inescapable_loops().count();
    if count == 0 {
        return Ok(());
    }
    let loops = pluralize(count, "loop");
    Err(Failure::Content(format!("{} has {loops} that a victim cannot escape", report.fighter)))
}
