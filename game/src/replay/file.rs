//! A replay's file.
//!
//! It is [`MAGIC`], the format version (`u16`, little-endian), and then a zlib stream of [`Body`] in
//! postcard. The setup is JSON, so that a field which is added later can have a default.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use passframe_runtime::{Input, MatchConfig, Package, Program};
use serde::{Deserialize, Serialize};

use super::{MOST_TICKS, Replay};
use crate::bout::Lineup;
use crate::failure::{Failure, Outcome};

const MAGIC: &[u8; 9] = b"PFREPLAY\0";
const VERSION: u16 = 1;
/// Packed or unpacked. It has room for the largest packages and the longest match.
const BYTES: usize = 128 << 20;
const MOST_PLAYERS: usize = 4;

#[derive(Serialize, Deserialize)]
struct Body {
    setup: String,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checks: Vec<u16>,
    hash: u64,
}

#[derive(Serialize, Deserialize)]
struct Setup {
    config: MatchConfig,
    stage_title: String,
    levels: Vec<Option<u8>>,
}

impl Replay {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Replay { lineup, inputs, checks, hash } = self.clone();
        let packages = lineup.packages.iter().map(|package| package.to_bytes()).collect();
        let setup = Setup {
            config: lineup.config().clone(),
            stage_title: lineup.stage_title,
            levels: lineup.levels,
        };
        let body =
            Body { setup: serde_json::json!(setup).to_string(), packages, inputs, checks, hash };
        let body = postcard::to_allocvec(&body).expect("plain data always encodes");
        [&MAGIC[..], &VERSION.to_le_bytes(), &compress_to_vec_zlib(&body, 6)].concat()
    }

    pub(crate) fn open(path: &Path) -> Outcome<Replay> {
        let (name, mut bytes) = (path.display(), Vec::new());
        // Opening a pipe or a device could wait for ever.
        if !path.is_file() {
            return Err(Failure::Call(format!("there is no file `{name}`")));
        }
        (File::open(path).and_then(|file| file.take(BYTES as u64 + 1).read_to_end(&mut bytes)))
            .map_err(|error| Failure::Call(format!("cannot read `{name}`: {error}")))?;
        Replay::from_bytes(&bytes).map_err(|why| Failure::Content(format!("{name}: {why}")))
    }

    /// The bytes need not be trusted.
    fn from_bytes(bytes: &[u8]) -> Result<Replay, String> {
        const DAMAGED: &str = "the replay is damaged: it is cut short or altered";
        let too_large = || format!("the replay is larger than {} MB", BYTES >> 20);
        let rest = bytes.strip_prefix(MAGIC).ok_or("this is not a Passframe replay")?;
        let (version, packed) = rest.split_first_chunk().ok_or(DAMAGED)?;
        match u16::from_le_bytes(*version) {
            _ if bytes.len() > BYTES => return Err(too_large()),
            0 => return Err(DAMAGED.into()),
            VERSION => {}
            later => {
                return Err(format!(
                    "the replay has format version {later}, and this Passframe reads up to version {VERSION}; update Passframe"
                ));
            }
        }
        let body = decompress_to_vec_zlib_with_limit(packed, BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { too_large() } else { DAMAGED.into() }
        })?;
        let Body { setup, packages, inputs, checks, hash } =
            postcard::from_bytes(&body).map_err(|_| DAMAGED)?;
        let Setup { config, stage_title, levels } =
            serde_json::from_str(&setup).map_err(|_| DAMAGED)?;
        let ports = config.players.len();
        let fits = ports <= MOST_PLAYERS
            && levels.len() == ports
            && (1..=ports + 3).contains(&packages.len());
        if !fits || checks.len() > MOST_TICKS as usize || inputs.len() != checks.len() * ports {
            return Err(DAMAGED.into());
        }
        let packages = packages.iter().map(|bytes| Package::from_bytes(bytes).map(Arc::new));
        let packages = packages
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| format!("in the replay, {error}"))?;
        let program = Program::link(&packages[0], packages[1..].iter().map(Arc::as_ref))
            .map_err(|error| format!("the replay does not fit this Passframe: {error}"))?;
        let lineup = Lineup::linked(packages, program, config, stage_title, levels)
            .map_err(|why| format!("the replay is damaged: {why}"))?;
        Ok(Replay { lineup, inputs, checks, hash })
    }
}

#[cfg(test)]
mod tests {
    use passframe_runtime::Button;
    use serde_json::{Value, json};

    use super::*;
    use crate::bout::{Bout, Entrant};
    use crate::content::{Arena, Fighter};
    use crate::replay::Playback;

    fn recorded() -> Replay {
        let fighters = [Fighter::find("mallet".as_ref(), None).unwrap()];
        let fighters = [fighters[0].clone(), fighters[0].clone()];
        let arena = Arena::find("quarry".as_ref()).unwrap();
        let mut bout = Bout::new(
            Lineup::new(&Entrant::all(&fighters, |_| None), &arena, <_>::default(), 1).unwrap(),
        );
        (0..700).for_each(|tick| {
            bout.step(|port| {
                Input::holding([Button::ALL[(tick / 9 * (port + 3)) % Button::ALL.len()]])
            })
        });
        bout.replay
    }

    #[test]
    fn seeking_anywhere_in_any_order_gives_the_match_as_it_was() {
        let replay = Replay::from_bytes(&recorded().to_bytes()).unwrap();
        let mut playback = Playback::new(replay.clone());
        for tick in [650, 1, 299, 300, 301, 9999, 44] {
            playback.seek(tick);
            let now = playback.now();
            assert!(
                now.world.tick() == tick.min(700)
                    && replay.agrees(now.world.tick(), now.simulation.hash(now.world))
            );
        }
        assert_eq!(playback.strayed, None);
    }

    #[test]
    fn a_changed_input_is_caught_on_its_tick() {
        let mut replay = recorded();
        replay.inputs[2..40].fill(Input::holding([Button::Jump, Button::Right]));
        let mut playback = Playback::new(replay);
        playback.seek(u32::MAX);
        assert!((2..5).contains(&playback.strayed.unwrap()));
    }

    #[test]
    fn a_file_that_is_cut_short_or_altered_is_refused() {
        let (bytes, mut random) = (recorded().to_bytes(), fastrand::Rng::with_seed(1));
        for _ in 0..20 {
            let (mut altered, place) = (bytes.clone(), random.usize(..bytes.len()));
            altered[place] ^= 1 << random.u8(..8);
            assert!(
                Replay::from_bytes(&altered).is_err()
                    && Replay::from_bytes(&bytes[..place]).is_err()
            );
        }
        let later = [&MAGIC[..], &[2, 0]].concat();
        assert!(Replay::from_bytes(&later).err().unwrap().ends_with("update Passframe"));
    }

    /// Whoever made the file can give it a good checksum too.
    #[test]
    fn a_wild_number_anywhere_in_the_setup_is_refused_or_played() {
        fn numbers<'v>(value: &'v mut Value, found: &mut Vec<&'v mut Value>) {
            match value {
                Value::Array(items) => {
                    items.iter_mut().take(2).for_each(|item| numbers(item, found))
                }
                Value::Object(fields) => {
                    fields.values_mut().for_each(|field| numbers(field, found))
                }
                Value::Number(_) => found.push(value),
                _ => {}
            }
        }
        let replay = recorded();
        let (config, mut played) = (json!(replay.lineup.config()), 0);
        for wild in [
            json!(0),
            json!(-1),
            json!(255),
            json!(65535),
            json!(u32::MAX),
            json!(3e38),
            json!(-3e38),
            json!(1e-30),
        ] {
            for place in 0.. {
                let (mut config, mut found) = (config.clone(), Vec::new());
                numbers(&mut config, &mut found);
                let Some(number) = found.get_mut(place) else { break };
                **number = wild.clone();
                let Ok(config) = serde_json::from_value(config) else { continue };
                let Ok(mut simulation) =
                    passframe_runtime::Simulation::new(replay.lineup.program().clone(), config)
                else {
                    continue;
                };
                let mut world = simulation.new_world();
                (0..60).for_each(|tick| _ = simulation.step(&mut world, replay.inputs_after(tick)));
                played += 1;
            }
        }
        assert!(played > 200, "{played}");
    }
}
