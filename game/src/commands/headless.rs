//! One online match with no window. A CPU plays it at the pace of a person.

use std::io::Write;
use std::thread;
use std::time::{Duration, Instant};

use passframe_cpu::Cpu;
use passframe_net::{EndReason, OnlineMatch, OnlineSession, Seat};
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, Folders, interrupt};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::logs::print_logs;
use passframe_session::replay::save_to_folder;
use passframe_session::text::pluralize;
use passframe_session::{FaultReporter, Fighter, RollbackEvent};
use serde::Serialize;

use super::sim::Account;
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Ticks for which a host stays, so that the guests hear how the match ended.
const FAREWELL: u32 = 3 * TICKS_PER_SECOND;

pub(super) struct Headless {
    pub(super) level: u8,
    pub(super) delay: u8,
    pub(super) record: Option<Output>,
    pub(super) json: bool,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    account: Account,
    rollbacks: u32,
    desyncs: u32,
    desync_tick: Option<u32>,
    /// Why it was not played to its end.
    error: Option<String>,
    replay: Option<String>,
}

/// When the next tick is due.
struct Pace(Instant);

impl Pace {
    fn wait(&mut self) {
        let tick = Duration::from_secs(1) / TICKS_PER_SECOND;
        self.0 += tick;
        thread::sleep(self.0.saturating_duration_since(Instant::now()));
        // A long stall is not made up.
        self.0 += self.0.elapsed().saturating_sub(4 * tick);
    }
}

impl Headless {
    pub(super) fn play(&self, mut session: OnlineSession, fighter: &Fighter) -> Result {
        interrupt::listen();
        session.input_delay = self.delay;
        let pick = session.register_fighter(fighter)?;
        (session.selection.fighter, session.selection.is_cpu) = (Some(pick.clone()), true);
        let (mut pace, mut cpu, mut faults) =
            (Pace(Instant::now()), None, FaultReporter::default());
        let (fight, ending, polled) = loop {
            if interrupt::is_requested() {
                // Leaving ends the match in the usual way, which saves it and tells the others.
                let Some((fight, seat)) = session.current_match.as_mut().zip(session.seat) else {
                    return Ok(());
                };
                fight.end(EndReason::Left(seat));
            }
            session.set_ready(cpu.is_none());
            let polled = session.poll();
            session
                .notices
                .drain(..)
                .for_each(|notice| eprint_line(format_args!("note: {notice}")));
            if let Some((fight, ending)) = session.take_ended_match() {
                break (fight, ending, polled);
            }
            polled?;
            if let Some(objection) = session.lobby.objection(&pick) {
                return Err(Failure::Content(format!(
                    "{} breaks the host's rules of fair play: {objection}",
                    pick.title
                )));
            }
            if let Some(fight) = &mut session.current_match {
                let cpu = cpu.get_or_insert_with(|| {
                    eprint_line(fight.confirmed.replay.setup.description());
                    Cpu::new(fight.view().simulation, fight.local_port, self.level)
                });
                fight.tick(
                    |now| cpu.input(now.simulation, now.world),
                    |beat| {
                        // Only a confirmed tick is told, so a rollback repeats nothing.
                        if let RollbackEvent::Confirmed(now, events) = beat {
                            print_logs(now, events);
                            faults.report(events);
                        }
                    },
                );
            }
            pace.wait();
        };
        let trouble =
            ending.error_message().map(|why| polled.err().map_or(why, |lost| lost.to_string()));
        let told = self.tell_result(&fight, ending, trouble.clone());
        for _ in 0..FAREWELL {
            if session.seat != Some(Seat::HOST)
                || session.lobby.seated_members().count() == 1
                || session.poll().is_err()
            {
                break;
            }
            pace.wait();
        }
        told?;
        let failure =
            if matches!(ending, EndReason::Desync(_)) { Failure::Content } else { Failure::Call };
        trouble.map(failure).map_or(Ok(()), Err)
    }

    /// It is printed even if the replay cannot be saved.
    fn tell_result(&self, fight: &OnlineMatch, ending: EndReason, error: Option<String>) -> Result {
        let bout = &fight.confirmed;
        let saved = match &self.record {
            Some(file) => file.save(&bout.replay.to_bytes()).map(|()| file.path().to_owned()),
            None => {
                save_to_folder(DISK, &bout.replay, &Folders::find().replays).map_err(Failure::from)
            }
        };
        let desync_tick = if let EndReason::Desync(tick) = ending { Some(tick) } else { None };
        let result = Summary {
            account: Account::of(bout.view(), &bout.replay.setup, bout.fault_count),
            rollbacks: fight.rollbacks(),
            desyncs: desync_tick.is_some().into(),
            desync_tick,
            error,
            replay: saved.as_ref().ok().map(|path| path.display().to_string()),
        };
        let mut out = std::io::stdout();
        if self.json {
            writeln!(
                out,
                "{}",
                serde_json::to_string(&result).expect("plain data always encodes")
            )?;
        } else {
            result.account.print(false)?;
            let [rollbacks, desyncs] = [(result.rollbacks, "rollback"), (result.desyncs, "desync")]
                .map(|(number, thing)| pluralize(number as usize, thing));
            let replay = result.replay.map(|path| format!(" The replay is {path}."));
            writeln!(out, "It had {rollbacks} and {desyncs}.{}", replay.unwrap_or_default())?;
        }
        match saved {
            Err(failure) if self.record.is_none() => {
                eprint_line(format_args!("warning: the replay is not saved: {failure}"))
            }
            saved => _ = saved?,
        }
        Ok(())
    }
}
