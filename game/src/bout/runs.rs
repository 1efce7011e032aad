//! Runs of controller inputs that finish the bundled levels. They are in `game/tests/runs`.
//!
//! A line is a number of ticks, the stick in 127ths, and the buttons that are held.

use std::path::{Path, PathBuf};

use glam::vec2;
use passframe_cpu::Cpu;
use passframe_runtime::{Button, Input, Rules};

use super::{MatchSession, MatchSetup, PlayerSetup, winner};
use crate::content::{Fighter, StageEntry};

/// Between them, the runs have three fighters.
const RUNS: [(&str, &str); 3] =
    [("windmill_way", "thistle"), ("the_deep_cut", "cairn"), ("furnace_gate", "mallet")];

fn file(level: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/runs/{level}.txt"))
}

fn bout(level: &str, fighter: &str) -> MatchSession {
    let fighters = Fighter::find_all(&[fighter.into()]).unwrap();
    let arena = StageEntry::find(Path::new(level)).unwrap();
    MatchSession::new(
        MatchSetup::new(&PlayerSetup::all(&fighters, |_| None), &arena, Rules::default(), 0)
            .unwrap(),
    )
}

#[test]
fn a_run_of_controller_inputs_finishes_each_level() {
    assert!(passframe_stages::levels().eq(RUNS.map(|run| run.0)));
    for (level, fighter) in RUNS {
        let mut bout = bout(level, fighter);
        for line in std::fs::read_to_string(file(level)).unwrap().lines() {
            let mut words = line.split(' ');
            let [ticks, x, y] = [(); 3].map(|()| words.next().unwrap().parse::<f32>().unwrap());
            let input = Input::holding(words.map(|name| Button::named(name).unwrap()))
                .with_stick(vec2(x, y) / 127.0);
            (0..ticks as u32).for_each(|_| bout.step(|_| input));
        }
        let brawls = bout.simulation.config().stage.level.as_ref().unwrap().brawls.len();
        let score = bout.simulation.score(&bout.world, 0);
        assert_eq!(
            (winner(&bout.world), bout.faults),
            (Some(0), 0),
            "the run of {level} is out of date: cargo test record_runs -- --ignored"
        );
        // A boss's room is still closed when its defeat ends the level.
        assert!(
            bout.world.progress().brawls_won.count_ones() as usize + 1 >= brawls && score.kos > 10
        );
    }
}

#[test]
#[ignore = "it writes the runs"]
fn record_runs() {
    for (level, fighter) in RUNS {
        let (mut bout, mut inputs) = (bout(level, fighter), Vec::new());
        let mut cpu = Cpu::new(&bout.simulation, 0, 9);
        while bout.world.outcome().is_none() && inputs.len() < 60_000 {
            let input = cpu.input(&bout.simulation, &bout.world);
            bout.step(|_| input);
            inputs.push(input);
        }
        assert_eq!(winner(&bout.world), Some(0), "{level}");
        let lines = inputs.chunk_by(Input::eq).map(|held| {
            let stick = (held[0].stick() * 127.0).round().as_ivec2();
            let buttons: String =
                held[0].buttons().flat_map(|button| [" ", button.name()]).collect();
            format!("{} {} {}{buttons}\n", held.len(), stick.x, stick.y)
        });
        std::fs::write(file(level), lines.collect::<String>()).unwrap();
    }
}
