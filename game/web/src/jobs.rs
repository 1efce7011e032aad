//! Slow work, which the page hands to a worker.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use passframe_audio::RENDER_TUNE;
use passframe_net::CHECK_FAIR_PLAY;
use passframe_platform::job::{Job, JobResult, OnDone};
use passframe_session::combos::FIND_COMBOS;
use passframe_session::content::BUILD_MOVESET;
use passframe_session::replay::{Playback, Replay};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::page;

/// Every job that the game's crates can start.
static JOBS: [&Job; 4] = [&RENDER_TUNE, &BUILD_MOVESET, &CHECK_FAIR_PLAY, &FIND_COMBOS];

thread_local! {
    static NEXT_ID: Cell<u32> = const { Cell::new(0) };
    static RUNNING: RefCell<BTreeMap<u32, OnDone>> = const { RefCell::new(BTreeMap::new()) };
}

pub(crate) fn send_to_worker(name: &str, input: Vec<u8>, on_done: OnDone) {
    let id = NEXT_ID.replace(NEXT_ID.get() + 1);
    RUNNING.with_borrow_mut(|running| running.insert(id, on_done));
    page::start_job(id, name, input);
}

/// Runs in the worker.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(name: &str, input: &[u8]) -> Vec<u8> {
    let job = JOBS.iter().find(|job| job.name == name).expect("every job is listed");
    (job.run)(input)
}

/// Runs in the page, with what the worker has made.
#[wasm_bindgen(js_name = finishJob)]
pub fn finish_job(id: u32, output: Vec<u8>) {
    end_job(id, Ok(output));
}

/// Runs in the page, with a clause that says why the worker has stopped.
#[wasm_bindgen(js_name = failJob)]
pub fn fail_job(id: u32, reason: String) {
    end_job(id, Err(reason));
}

fn end_job(id: u32, result: JobResult) {
    if let Some(on_done) = RUNNING.with_borrow_mut(|running| running.remove(&id)) {
        on_done(result);
    }
}

/// Plays a replay to its end, and returns its length in ticks. It fails at the first desync.
#[wasm_bindgen(js_name = verifyReplay)]
pub fn verify_replay(bytes: &[u8]) -> Result<u32, JsError> {
    let replay = Replay::from_bytes(bytes).map_err(|reason| JsError::new(&reason))?;
    let mut playback = Playback::new(replay);
    while playback.desync_tick.is_none() && playback.step() {}
    match playback.desync_tick {
        None => Ok(playback.replay.ticks()),
        Some(tick) => Err(JsError::new(&format!(
            "it does not play as it was recorded: tick {tick} is the first that differs"
        ))),
    }
}
