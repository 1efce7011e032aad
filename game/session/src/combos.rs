//! The combo search as the game uses it: on loaded fighters, in the background, and with its results as
//! matches and replays.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use passframe_combos::{
    Demonstration, Matchup, OneThread, QUICK_DEPTH, Report, Scope, Setup, search,
};
use passframe_platform::job::{Job, JobResult};
use passframe_runtime::{Input, Kind, Package, Program, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::fighter::{Fighter, LinkedFighters};
use crate::load::LIBRARY_PACKAGE;
use crate::match_session::MatchSession;
use crate::match_setup::MatchSetup;
use crate::replay::Replay;

/// Turns an encoded `Request` into the JSON of a quick search's [`Report`] on combos.
pub static FIND_COMBOS: Job = Job { name: "find combos", run: run_search_job };

/// How long a demonstration goes on after its last hit, which is enough for a KO.
pub const AFTERMATH_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// A matchup, with the packages that a replay of one of its results needs.
#[derive(Clone)]
pub struct LoadedMatchup {
    pub matchup: Matchup,
    /// The library's package, and then the others in the order of linking.
    packages: Vec<Arc<Package>>,
}

impl LoadedMatchup {
    /// Links a fighter with its only victim, if it has one.
    pub fn new(fighter: &Fighter, opponent: Option<&Fighter>) -> Result<LoadedMatchup> {
        let fighters: Vec<_> = std::iter::once(fighter).chain(opponent).collect();
        let LinkedFighters { program, mut packages, kinds } = LinkedFighters::new(&fighters, &[])?;
        packages.insert(0, LIBRARY_PACKAGE.clone());
        let matchup = Matchup {
            program: Arc::new(program),
            fighter: kinds[0],
            opponent: kinds.get(1).copied(),
        };
        Ok(LoadedMatchup { matchup, packages })
    }

    /// Sets a match's first player against its second.
    pub fn of_match(setup: &MatchSetup) -> LoadedMatchup {
        let players = &setup.config().players;
        let matchup = Matchup {
            program: setup.program().clone(),
            fighter: players[0].fighter,
            opponent: players.get(1).map(|player| player.fighter),
        };
        LoadedMatchup { matchup, packages: setup.packages.clone() }
    }

    /// Sets up the match of a demonstration, with scenery.
    pub fn match_setup(&self, setup: &Setup) -> Result<MatchSetup> {
        let mut config = self.matchup.config(setup);
        config.stage.scenery = passframe_stages::default_scenery();
        let program = self.matchup.program.clone();
        let cpu_levels = vec![None; config.players.len()];
        MatchSetup::from_linked(
            self.packages.clone(),
            program,
            config,
            "Test stage".into(),
            cpu_levels,
        )
        .map_err(Error::Content)
    }

    /// Records a demonstration, and what comes of its last hit.
    pub fn record(&self, demonstration: &Demonstration) -> Result<Replay> {
        let mut session = MatchSession::new(self.match_setup(&demonstration.setup)?);
        // The fighters are placed on the first tick.
        let placing = [Input::default()];
        let aftermath = [Input::default(); AFTERMATH_TICKS as usize];
        for input in placing.into_iter().chain(demonstration.attacker_inputs()).chain(aftermath) {
            session.step_with_inputs(&[input, Input::default()]);
        }
        Ok(session.replay)
    }

    /// Starts a quick search for combos, which the game need not wait for.
    pub fn search_in_background(&self) -> BackgroundSearch {
        let request = Request {
            packages: self.packages.iter().map(|package| package.to_bytes().into()).collect(),
            fighter: self.matchup.fighter,
            opponent: self.matchup.opponent,
        };
        let input = postcard::to_allocvec(&request).expect("plain data always encodes");
        let (sender, receiver) = mpsc::channel();
        FIND_COMBOS.spawn(input, Box::new(move |result| _ = sender.send(result)));
        BackgroundSearch { receiver }
    }
}

/// A search that is running as a job.
pub struct BackgroundSearch {
    receiver: Receiver<JobResult>,
}

impl BackgroundSearch {
    /// Returns the report once it is ready, or else a clause that says why there will be none.
    pub fn poll(&self) -> Option<Result<Report, String>> {
        match self.receiver.try_recv() {
            Ok(Ok(output)) => {
                Some(serde_json::from_slice(&output).expect("the job has encoded this"))
            }
            Ok(Err(reason)) => Some(Err(reason)),
            Err(TryRecvError::Disconnected) => Some(Err("it could not be started".into())),
            Err(TryRecvError::Empty) => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Request {
    /// The file of each package, with the library's first.
    packages: Vec<serde_bytes::ByteBuf>,
    fighter: Kind,
    opponent: Option<Kind>,
}

fn run_search_job(input: &[u8]) -> Vec<u8> {
    let request = postcard::from_bytes(input).expect("`search_in_background` has encoded this");
    let result = search_for(&request).map_err(|error| error.to_string());
    serde_json::to_vec(&result).expect("plain data always encodes")
}

fn search_for(request: &Request) -> Result<Report, Box<dyn std::error::Error>> {
    let packages = request.packages.iter().map(|bytes| Package::from_bytes(bytes));
    let packages: Vec<_> = packages.collect::<Result<_, _>>()?;
    let program = Arc::new(Program::link(&packages[0], &packages[1..])?);
    let matchup = Matchup { program, fighter: request.fighter, opponent: request.opponent };
    Ok(search(&matchup, Scope::Combos, QUICK_DEPTH, &OneThread))
}
