//! The host's checks of the shared fighters against the rules of fair play, which limit how strong
//! a fighter may be. A check plays the fighter for a few seconds, so it runs in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use passframe_platform::job::{Job, JobResult};
use passframe_runtime::Package;
use passframe_session::Fighter;
use passframe_session::fair::{FairPlayRules, check_fighter};
use passframe_session::load::LoadedMoveset;
use serde::{Deserialize, Serialize};

use crate::exchange::{AssetExchange, FighterRef};
use crate::lobby::state::{FairPlayVerdict, LobbyState};
use crate::text::sanitize;

/// Checks one fighter. Its input is a [`Request`], and its output a [`FairPlayVerdict`].
pub static CHECK_FAIR_PLAY: Job = Job { name: "check fair play", run: run_check };

#[derive(Serialize, Deserialize)]
struct Request<'a> {
    package: &'a [u8],
    title: String,
    rules: FairPlayRules,
}

/// Checks the roster's fighters, one at a time so that the game keeps a core to itself.
#[derive(Default)]
pub(super) struct FairPlayChecks {
    running: Option<(FighterRef, Receiver<JobResult>)>,
}

impl FairPlayChecks {
    /// Records the verdict of a check that has finished, and starts the next.
    pub(super) fn update(&mut self, lobby: &mut LobbyState, exchange: &AssetExchange) {
        let Some((_, rules)) = lobby.fair_play else { return };
        if let Some((fighter, receiver)) = &self.running {
            let Some(verdict) = poll_verdict(receiver) else { return };
            if let Some(entry) = lobby.roster.iter_mut().find(|entry| entry.fighter == *fighter) {
                entry.verdict = Some(verdict);
            }
        }
        // The fighters that someone has selected hold a match up, so they go first.
        let unchecked = lobby.roster.iter().filter(|entry| entry.verdict.is_none());
        let next = unchecked.min_by_key(|entry| !lobby.is_selected(&entry.fighter));
        self.running = next.and_then(|entry| start_check(&entry.fighter, rules, exchange));
    }

    /// Abandons the running check.
    pub(super) fn clear(&mut self) {
        self.running = None;
    }
}

fn start_check(
    fighter: &FighterRef,
    rules: FairPlayRules,
    exchange: &AssetExchange,
) -> Option<(FighterRef, Receiver<JobResult>)> {
    let package = exchange.bytes(fighter.package)?;
    let request = Request { package, title: fighter.title.clone(), rules };
    let input = postcard::to_allocvec(&request).expect("plain data always encodes");
    let (sender, receiver) = mpsc::channel();
    CHECK_FAIR_PLAY.spawn(input, Box::new(move |result| _ = sender.send(result)));
    Some((fighter.clone(), receiver))
}

fn poll_verdict(receiver: &Receiver<JobResult>) -> Option<FairPlayVerdict> {
    match receiver.try_recv() {
        Ok(Ok(output)) => Some(postcard::from_bytes(&output).expect("`run_check` has encoded it")),
        Ok(Err(_)) | Err(TryRecvError::Disconnected) => Some(rejection("it cannot be judged")),
        Err(TryRecvError::Empty) => None,
    }
}

fn run_check(input: &[u8]) -> Vec<u8> {
    let request = postcard::from_bytes(input).expect("`start_check` has encoded it");
    let verdict = judge(&request).unwrap_or_else(|error| rejection(&error.to_string()));
    postcard::to_allocvec(&verdict).expect("plain data always encodes")
}

fn judge(request: &Request) -> Result<FairPlayVerdict, Box<dyn std::error::Error>> {
    let package = Arc::new(Package::from_bytes(request.package)?);
    let moveset = LoadedMoveset::from_package(&request.title, package);
    let fighter = Fighter::choose(&moveset, Some(&request.title))?;
    let report = check_fighter(&fighter, &request.rules)?;
    // A violation says "this ..." of a place in the source, which the lobby does not show.
    let objection = report
        .disqualifications()
        .next()
        .map(|violation| sanitize(&violation.message.replacen("this ", "a ", 1)));
    Ok(FairPlayVerdict { cost: report.total_cost(), objection })
}

/// The verdict on a fighter that could not be checked.
fn rejection(reason: &str) -> FairPlayVerdict {
    FairPlayVerdict { cost: 0.0, objection: Some(sanitize(reason)) }
}
