//! One online match with no window, which a CPU plays or a spectator watches in real time.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use passframe_net::{
    EndReason, EndedMatch, Invite, Link, OnlineSession, PlayerSelection, SpectatedTick,
};
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, Folders, interrupt};
use passframe_runtime::{Event, Input, TICKS_PER_SECOND, WorldView};
use passframe_session::logs::print_logs;
use passframe_session::replay::{Replay, save_to_folder};
use passframe_session::text::pluralize;
use passframe_session::{FaultReporter, Fighter, MatchSession, RollbackEvent};
use serde::Serialize;

use crate::commands::match_summary::MatchSummary;
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::output::OutputFile;

/// The longest that a host stays after the match, so that the guests learn how it ended.
const MAX_LINGER_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// The most ticks that are run back to back after a stall. Any more lost time is not made up.
const MAX_CATCH_UP_TICKS: u32 = 4;

/// The options of the CPU that plays in place of a person.
pub(super) struct HeadlessPlayer {
    pub(super) name: String,
    /// The fighter that is played. A spectator has none.
    pub(super) fighter: Option<Fighter>,
    pub(super) cpu_level: u8,
    /// The input delay in ticks.
    pub(super) input_delay: u8,
    /// The file that `--record` names. Without one, the replay goes into the replays folder.
    pub(super) replay_file: Option<OutputFile>,
    pub(super) is_json: bool,
}

/// What has been seen of the match so far.
#[derive(Default)]
struct MatchProgress {
    has_started: bool,
    /// The latest path to the other players.
    link: Option<Link>,
    fault_reporter: FaultReporter,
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
    /// How packets last travelled: "direct" or "relay".
    path: Option<&'static str>,
    /// Why the match was not played to its end.
    error: Option<String>,
    /// The path of the replay, if it was saved.
    replay: Option<String>,
}

impl HeadlessPlayer {
    /// Waits in the lobby, plays one match, saves its replay and prints its result.
    pub(super) fn play(&self, mut session: OnlineSession) -> Result {
        interrupt::listen();
        session.input_delay = self.input_delay;
        session.selection.name.clone_from(&self.name);
        session.selection.players.clear();
        if let Some(fighter) = &self.fighter {
            let fighter = Some(session.register_fighter(fighter)?);
            let player =
                PlayerSelection { fighter, cpu_level: Some(self.cpu_level), ..Default::default() };
            session.selection.players.push(player);
        }

        let mut pacer = TickPacer::new();
        let mut progress = MatchProgress::default();
        let Some(ended) = run_match(&mut session, &mut progress, &mut pacer)? else {
            return Ok(());
        };
        // The guests must learn how the match ended even if the report fails.
        let report_result = self.save_and_report(&ended, progress.link);
        linger_for_guests(&mut session, &mut pacer);
        report_result?;

        match (ended.error, ended.reason) {
            (None, _) => Ok(()),
            (Some(message), EndReason::Desync(_)) => Err(Failure::Content(message)),
            (Some(message), _) => Err(Failure::Request(message)),
        }
    }

    /// Saves the replay and prints the result. The result is printed even if the save fails, and a
    /// failed save is an error only with `--record`.
    fn save_and_report(&self, ended: &EndedMatch, link: Option<Link>) -> Result {
        let confirmed = &ended.confirmed;
        let save_result = self.save_replay(&confirmed.replay);
        let desync_tick = match ended.reason {
            EndReason::Desync(tick) => Some(tick),
            _ => None,
        };
        let summary = OnlineSummary {
            match_summary: MatchSummary::of_session(confirmed),
            rollbacks: ended.rollbacks,
            desyncs: if desync_tick.is_some() { 1 } else { 0 },
            desync_tick,
            path: link.map(Link::path),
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

/// Polls a host's session until its lobby is open.
pub(super) fn wait_for_invite(session: &mut OnlineSession) -> Result<Invite> {
    let mut pacer = TickPacer::new();
    loop {
        session.poll()?;
        if let Some(invite) = &session.invite {
            return Ok(invite.clone());
        }
        pacer.wait();
    }
}

/// Runs the session until a match ends. Returns `None` if a signal comes before the match starts.
fn run_match(
    session: &mut OnlineSession,
    progress: &mut MatchProgress,
    pacer: &mut TickPacer,
) -> Result<Option<EndedMatch>> {
    // A spectator may still have some of the match to watch after the lobby has closed.
    let mut connection = Ok(());
    loop {
        if interrupt::is_requested() && !leave_match(session) {
            return Ok(None);
        }
        // The player is never ready for a second match.
        session.set_ready(!progress.has_started);
        connection = connection.and_then(|()| session.poll());
        print_messages(session);
        if let Some(mut ended) = session.take_ended_match() {
            // If the connection has failed, its error says more than the match's.
            if let (Some(message), Err(error)) = (&mut ended.error, connection) {
                *message = error.to_string();
            }
            return Ok(Some(ended));
        }
        if session.spectated_match.is_none() {
            connection = Ok(connection?);
        }
        check_fair_play(session)?;
        progress.tick(session);
        pacer.wait();
    }
}

/// Ends the match in the usual way, which saves it and tells the others. Returns whether there is one.
fn leave_match(session: &mut OnlineSession) -> bool {
    let Some(seat) = session.seat else { return false };
    match (&mut session.current_match, &mut session.spectated_match) {
        (Some(online_match), _) => online_match.end(EndReason::Left(seat)),
        (None, Some(spectated)) => spectated.end(EndReason::Left(seat)),
        (None, None) => return false,
    }
    true
}

fn print_messages(session: &mut OnlineSession) {
    for notice in session.notices.drain(..) {
        eprint_line(format_args!("note: {notice}"));
    }
    for line in session.chat.drain(..) {
        eprint_line(format_args!("chat: {}: {}", line.sender, line.text));
    }
}

fn check_fair_play(session: &OnlineSession) -> Result {
    for fighter in session.selection.players.iter().filter_map(|player| player.fighter.as_ref()) {
        if let Some(objection) = session.lobby.objection(fighter) {
            return Err(Failure::Content(format!(
                "{} breaks the host's rules of fair play: {objection}",
                fighter.title
            )));
        }
    }
    Ok(())
}

impl MatchProgress {
    /// Advances the session's match, if it has one.
    fn tick(&mut self, session: &mut OnlineSession) {
        self.link = session.link().or(self.link);
        if let Some(online_match) = &mut session.current_match {
            self.announce(&online_match.confirmed);
            online_match.tick(
                // Nobody is at this machine's controls.
                |_, _| Input::default(),
                |rollback_event| {
                    // Only a confirmed tick is printed, so that a rollback repeats nothing.
                    if let RollbackEvent::Confirmed(view, events) = rollback_event {
                        self.print_tick(view, events);
                    }
                },
            );
        } else if let Some(spectated) = &mut session.spectated_match {
            // A member who waits in the queue watches too, and takes that for its one match.
            self.announce(&spectated.session);
            spectated.tick(|SpectatedTick { view, events, .. }| self.print_tick(view, events));
        }
    }

    fn announce(&mut self, session: &MatchSession) {
        if !self.has_started {
            self.has_started = true;
            eprint_line(session.replay.setup.description());
        }
    }

    fn print_tick(&mut self, view: WorldView, events: &[Event]) {
        print_logs(view, events);
        self.fault_reporter.report(events);
    }
}

/// Keeps a host's session running until its guests have left. A guest returns at once.
fn linger_for_guests(session: &mut OnlineSession, pacer: &mut TickPacer) {
    for _ in 0..MAX_LINGER_TICKS {
        let has_guests = session.is_host() && session.lobby.members.len() > 1;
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
        if self.path == Some("relay") {
            line += " It went through a relay.";
        }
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
