//! Plays a replay's match again with live CPU players, and fails if they choose other inputs than those
//! that were recorded. It shows whether CPUs play alike on two platforms.
//!
//! Usage: `cargo run -p passframe-session --example replay_cpus -- FILE.pfreplay`

use std::env;
use std::error::Error;
use std::path::Path;

use passframe_platform::DISK;
use passframe_session::MatchSession;
use passframe_session::replay::Replay;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("give a replay's path")?;
    let replay = Replay::open(DISK, Path::new(&path))?;
    let mut session = MatchSession::new(replay.setup.clone());
    for tick in 0..replay.ticks() {
        let recorded = replay.inputs_after(tick);
        // Only the ports of people are asked for.
        session.step(|port| recorded[port]);
        if session.replay.inputs_after(tick) != recorded {
            return Err(format!("the CPUs choose other inputs after tick {tick}").into());
        }
    }
    println!("the CPUs agree for {} ticks", replay.ticks());
    Ok(())
}
