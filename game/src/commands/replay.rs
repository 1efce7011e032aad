//! `passframe replay`: shows a replay in the game's window, or verifies it with no display.

use std::path::PathBuf;

use clap::Args;
use passframe_client::screens::ReplayViewer;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::logs::print_logs;
use passframe_session::replay::{Playback, Replay};
use passframe_session::{FaultReporter, faults};

use super::args::WindowArgs;
use super::match_summary::MatchSummary;
use crate::failure::{Failure, Result};
use crate::json::print_json;

#[derive(Args)]
pub(super) struct ReplayArgs {
    /// A .pfreplay file; `passframe list` shows the replays folder
    file: PathBuf,

    /// Play the replay with no window, and fail if any tick differs from the recording
    #[arg(long)]
    verify: bool,

    /// Print the result as `passframe sim --json` does
    #[arg(long, requires = "verify")]
    json: bool,

    #[command(flatten)]
    window: WindowArgs,
}

impl ReplayArgs {
    pub(super) fn run(self) -> Result {
        let replay = Replay::open(DISK, &self.file)?;
        if self.verify {
            self.verify_replay(replay)
        } else {
            self.window.open(|_| Ok(Box::new(ReplayViewer::new(replay)?)))
        }
    }

    /// Plays a replay to its end and prints the result, or fails at the first desync.
    fn verify_replay(&self, replay: Replay) -> Result {
        let mut playback = Playback::new(replay);
        let mut fault_count = 0;
        let mut fault_reporter = FaultReporter::default();
        while playback.desync_tick.is_none() && playback.step() {
            fault_count += faults(&playback.events).count();
            print_logs(playback.view(), &playback.events);
            fault_reporter.report(&playback.events);
        }

        let path = self.file.display();
        if let Some(tick) = playback.desync_tick {
            return Err(Failure::Content(format!(
                "{path} does not play as it was recorded: tick {tick} is the first that differs"
            )));
        }
        let summary = MatchSummary::new(playback.view(), &playback.replay.setup, fault_count);
        if self.json {
            print_json(&summary)?;
        } else {
            summary.print_table()?;
        }
        eprint_line(format_args!("{path} plays as it was recorded"));
        Ok(())
    }
}
