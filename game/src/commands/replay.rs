//! `passframe replay`: shows a replay in the game's window, or verifies or exports it with no display.

use std::path::PathBuf;

use clap::Args;
use passframe_client::screens::ReplayViewer;
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, Folders};
use passframe_session::logs::print_logs;
use passframe_session::replay::{Playback, Replay};
use passframe_session::{FaultReporter, faults};

use super::args::WindowArgs;
use super::match_summary::MatchSummary;
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::output::{OutputGuard, OutputKind};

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

    /// Write a copy that has all its art and sound, to send to someone
    #[arg(long, value_name = "FILE", conflicts_with = "verify")]
    export: Option<PathBuf>,

    #[command(flatten)]
    window: WindowArgs,
}

impl ReplayArgs {
    pub(super) fn run(self) -> Result {
        let replay_folder = Folders::find().replays;
        if let Some(output) = &self.export {
            let file = OutputGuard::new([self.file.as_path()]).claim(output, OutputKind::Replay)?;
            return file.save(&Replay::export(DISK, &self.file, Some(&replay_folder))?);
        }
        let replay = Replay::open_with_media_from(DISK, &self.file, Some(&replay_folder))?;
        if let Some(missing) = &replay.missing_media {
            eprint_line(format_args!("warning: {missing}"));
        }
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
