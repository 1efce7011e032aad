//! One online match with no window, which a CPU plays in real time.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use passframe_cpu::Cpu;
use passframe_net::{EndReason, FighterRef, OnlineMatch, OnlineSession, Seat};
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, Folders, interrupt};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::logs::print_logs;
use passframe_session::replay::{Replay, save_to_folder};
use passframe_session::text::pluralize;
use passframe_session::{FaultReporter, Fighter, RollbackEvent};
use serde::Serialize;

use crate::commands::match_summary::MatchSummary;
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::output::OutputFile;

/// The longest that a host stays after the match, so that the guests learn how it ended.
const MAX_LINGER_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// The most ticks that are run back to back after a stall. Any more lost time is not made up.
const MAX_CATCH_UP_TICKS: u32 = 4;

/// The options of the CPU that plays in place of a person.
pub(super) struct HeadlessPlayer {
    pub(super) cpu_level: u8,
    /// The input delay in ticks.
    pub(super) input_delay: u8,
    /// The file that `--record` names. Without one, the replay goes into the replays folder.
    pub(super) replay_file: Option<OutputFile>,
    pub(super) is_json: bool,
}

struct EndedMatch {
    online_match: OnlineMatch,
    reason: EndReason,
    /// Why the match was not played to its end.
    error: Option<String>,
}

/// The result of an online match. The field names are released as JSON keys.
#[derive(Serialize)]
struct OnlineSummary {
    #[serde(flatten)]
    match_summary: MatchSummary,
    rollbacks: u32,
    /// The number of desyncs, which is 0 or 1, since a desync ends the match.
    desyncs: u32,
    /// The first tick on which the players' worlds differed.
    desync_tick: Option<u32>,
    /// Why the match was not played to its end.
    error: Option<String>,
    /// The path of the replay, if it was saved.
    replay: Option<String>,
}

impl HeadlessPlayer {
    /// Waits in the lobby, plays one match, saves its replay and prints its result.
    pub(super) fn play(&self, mut session: OnlineSession, fighter: &Fighter) -> Result {
        interrupt::listen();
        session.input_delay = self.input_delay;
        let fighter_ref = session.register_fighter(fighter)?;
        session.selection.fighter = Some(fighter_ref.clone());
        session.selection.is_cpu = true;

        let mut pacer = TickPacer::new();
        let Some(ended) = self.run_match(&mut session, &fighter_ref, &mut pacer)? else {
            return Ok(());
        };
        // The guests must learn how the match ended even if the report fails.
        let report_result = self.save_and_report(&ended);
        linger_for_guests(&mut session, &mut pacer);
        report_result?;

        match (ended.error, ended.reason) {
            (None, _) => Ok(()),
            (Some(message), EndReason::Desync(_)) => Err(Failure::Content(message)),
            (Some(message), _) => Err(Failure::Request(message)),
        }
    }

    /// Runs the session until a match ends. Returns `None` if a signal comes before the match starts.
    fn run_match(
        &self,
        session: &mut OnlineSession,
        fighter_ref: &FighterRef,
        pacer: &mut TickPacer,
    ) -> Result<Option<EndedMatch>> {
        let mut cpu = None;
        let mut fault_reporter = FaultReporter::default();
        loop {
            if interrupt::is_requested() {
                let Some(online_match) = &mut session.current_match else { return Ok(None) };
                let Some(seat) = session.seat else { return Ok(None) };
                // Leaving ends the match in the usual way, which saves it and tells the others.
                online_match.end(EndReason::Left(seat));
            }
            // The CPU is made when the match starts, so the player is never ready for a second one.
            session.set_ready(cpu.is_none());
            let poll_result = session.poll();
            for notice in session.notices.drain(..) {
                eprint_line(format_args!("note: {notice}"));
            }
            if let Some((online_match, reason)) = session.take_ended_match() {
                // If the connection has failed, its error says more than the match's.
                let error = match (reason.error_message(), poll_result) {
                    (Some(_), Err(connection_error)) => Some(connection_error.to_string()),
                    (message, _) => message,
                };
                return Ok(Some(EndedMatch { online_match, reason, error }));
            }
            poll_result?;

            if let Some(objection) = session.lobby.objection(fighter_ref) {
                return Err(Failure::Content(format!(
                    "{} breaks the host's rules of fair play: {objection}",
                    fighter_ref.title
                )));
            }
            if let Some(online_match) = &mut session.current_match {
                let cpu = cpu.get_or_insert_with(|| {
                    eprint_line(online_match.confirmed.replay.setup.description());
                    let simulation = online_match.view().simulation;
                    Cpu::new(simulation, online_match.local_port, self.cpu_level)
                });
                play_tick(online_match, cpu, &mut fault_reporter);
            }
            pacer.wait();
        }
    }

    /// Saves the replay and prints the result. The result is printed even if the save fails, and a
    /// failed save is an error only with `--record`.
    fn save_and_report(&self, ended: &EndedMatch) -> Result {
        let confirmed = &ended.online_match.confirmed;
        let save_result = self.save_replay(&confirmed.replay);
        let desync_tick = match ended.reason {
            EndReason::Desync(tick) => Some(tick),
            _ => None,
        };
        let summary = OnlineSummary {
            match_summary: MatchSummary::of_session(confirmed),
            rollbacks: ended.online_match.rollbacks(),
            desyncs: if desync_tick.is_some() { 1 } else { 0 },
            desync_tick,
            error: ended.error.clone(),
            replay: save_result.as_ref().ok().map(|path| path.display().to_string()),
        };
        if self.is_json {
            print_json(&summary)?;
        } else {
            summary.print_text()?;
        }

        if let Err(failure) = save_result {
            if self.replay_file.is_some() {
                return Err(failure);
            }
            eprint_line(format_args!("warning: the replay is not saved: {failure}"));
        }
        Ok(())
    }

    /// Saves a replay, and returns its path.
    fn save_replay(&self, replay: &Replay) -> Result<PathBuf> {
        match &self.replay_file {
            Some(file) => {
                file.save(&replay.to_bytes())?;
                Ok(file.path().to_owned())
            }
            None => Ok(save_to_folder(DISK, replay, &Folders::find().replays)?),
        }
    }
}

fn play_tick(online_match: &mut OnlineMatch, cpu: &mut Cpu, fault_reporter: &mut FaultReporter) {
    online_match.tick(
        |view| cpu.input(view.simulation, view.world),
        |rollback_event| {
            // Only a confirmed tick is printed, so that a rollback repeats nothing.
            if let RollbackEvent::Confirmed(view, events) = rollback_event {
                print_logs(view, events);
                fault_reporter.report(events);
            }
        },
    );
}

/// Keeps a host's session running until its guests have left. A guest returns at once.
fn linger_for_guests(session: &mut OnlineSession, pacer: &mut TickPacer) {
    for _ in 0..MAX_LINGER_TICKS {
        // The host is one of the seated members.
        let has_guests =
            session.seat == Some(Seat::HOST) && session.lobby.seated_members().count() != 1;
        if !has_guests || session.poll().is_err() {
            break;
        }
        pacer.wait();
    }
}

impl OnlineSummary {
    fn print_text(&self) -> io::Result<()> {
        self.match_summary.print_table()?;
        let rollbacks = pluralize(self.rollbacks as usize, "rollback");
        let desyncs = pluralize(self.desyncs as usize, "desync");
        let mut line = format!("It had {rollbacks} and {desyncs}.");
        if let Some(path) = &self.replay {
            line += &format!(" The replay is {path}.");
        }
        writeln!(io::stdout(), "{line}")
    }
}

/// Holds a loop to the game's tick rate.
struct TickPacer {
    /// When the current tick was due to start.
    deadline: Instant,
}

impl TickPacer {
    fn new() -> TickPacer {
        TickPacer { deadline: Instant::now() }
    }

    /// Sleeps until the next tick is due.
    fn wait(&mut self) {
        let tick_duration = Duration::from_secs(1) / TICKS_PER_SECOND;
        self.deadline += tick_duration;
        thread::sleep(self.deadline.saturating_duration_since(Instant::now()));
        // Lateness beyond the limit is written off, by moving the deadline.
        let lateness = self.deadline.elapsed();
        self.deadline += lateness.saturating_sub(MAX_CATCH_UP_TICKS * tick_duration);
    }
}
