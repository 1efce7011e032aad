//! `passframe replay`

use std::path::PathBuf;

use clap::Args;
use passframe_client::screens::ReplayViewer;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::logs::print_logs;
use passframe_session::replay::{Playback, Replay};
use passframe_session::{FaultReporter, faults};

use super::play::WindowOptions;
use super::sim::Account;
use crate::failure::{Failure, Result};

#[derive(Args)]
pub(super) struct Watch {
    /// A .pfreplay file; `passframe list` shows where matches are kept
    file: PathBuf,

    /// Play it with no display, and fail if any tick differs from the recording
    #[arg(long)]
    verify: bool,

    /// Print the result as `passframe sim --json` does
    #[arg(long, requires = "verify")]
    json: bool,

    #[command(flatten)]
    window: WindowOptions,
}

impl Watch {
    pub(super) fn run(self) -> Result {
        let replay = Replay::open(DISK, &self.file)?;
        if !self.verify {
            return self.window.open(|_| Ok(Box::new(ReplayViewer::new(replay)?)));
        }
        let name = self.file.display();
        let mut playback = Playback::new(replay);
        let mut faulted = 0;
        let mut told = FaultReporter::default();
        while playback.desync_tick.is_none() && playback.step() {
            faulted += faults(&playback.events).count();
            print_logs(playback.view(), &playback.events);
            told.report(&playback.events);
        }
        if let Some(tick) = playback.desync_tick {
            return Err(Failure::Content(format!(
                "{name} does not play as it was recorded: tick {tick} is the first that differs"
            )));
        }
        Account::of(playback.view(), &playback.replay.setup, faulted).print(self.json)?;
        eprint_line(format_args!("{name} plays as it was recorded"));
        Ok(())
    }
}
