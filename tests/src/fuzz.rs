//! Fuzzing: seeded cases, made by damaging real files in ways that keep them nearly valid.
//!
//! A test tries a few seeds. `PASSFRAME_MINUTES` keeps it going on new ones, and `PASSFRAME_SEED`
//! starts it from one.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

/// A case that takes this long has hung.
const HANG: Duration = Duration::from_secs(90);

const SCRAPS: &str = "{ } ( ) [ ] , : ; . .. = - \" \n \r é \u{2028} \u{1b} \u{a0} \\ // # none super() override \
    self owner return break loop hold play pass goto wait at let if else for repeat extend entity rig [1;2]";
const NUMBERS: &str = "0 1 -1 2 0.0 0.0000001 16 17 63 64 255 256 9999 10000 10001 65536 2147483647 -2147483648 \
    4294967296 99999999999999999999999999999999999999.0";

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("it is a whole number"))
}

/// `case` says whether its input was accepted. Some must be and some not, or the cases test little.
pub fn run(usual: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let (start, first) = (Instant::now(), setting("PASSFRAME_SEED").unwrap_or(0));
    let soak = setting("PASSFRAME_MINUTES").map(|minutes| Duration::from_secs(60 * minutes));
    let (begun, watched) = mpsc::channel();
    std::thread::spawn(move || {
        let mut seed = first;
        loop {
            seed = match watched.recv_timeout(HANG) {
                Ok(seed) => seed,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    _ = std::io::Write::write_all(
                        &mut std::io::stderr(),
                        format!("seed {seed} hangs\n").as_bytes(),
                    );
                    std::process::abort()
                }
            }
        }
    });
    let (mut counts, mut panics) = ([0_u64; 2], BTreeMap::new());
    for seed in (first..)
        .take_while(|seed| soak.map_or(seed - first < usual, |soak| start.elapsed() < soak))
    {
        _ = begun.send(seed);
        match panic::catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))) {
            Ok(is_accepted) => counts[usize::from(is_accepted)] += 1,
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map_or("", |text| text);
                let kind: String =
                    text.chars().filter(|it| !it.is_ascii_digit()).take(60).collect();
                panics.entry(kind).or_insert(seed);
            }
        }
    }
    println!("{} cases refused and {} accepted", counts[0], counts[1]);
    assert!(panics.is_empty(), "the first seed of each kind of panic: {panics:#?}");
    assert!(counts[0] > 0 && counts[1] > 0);
}

fn words(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let pieces = text.split_inclusive(move |letter| !is_in_word(letter));
    pieces
        .flat_map(|piece| {
            <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len()))
        })
        .filter(|it| !it.is_empty())
        .collect()
}

/// A few slips. Most put a word or a line where another of its sort was, so that the text gets past the parser.
pub fn mutate_text(random: &mut Rng, original: &str, donor: &str) -> String {
    let mut text = original.to_owned();
    for _ in 0..random.u8(..6).saturating_sub(2).max(1) {
        let by_line = random.u8(..3) == 0;
        let [mut own, other] = [&text[..], donor]
            .map(|it| if by_line { it.split_inclusive('\n').collect() } else { words(it) });
        let pick = |random: &mut Rng, all: &[&str], is_fit: fn(char) -> bool| {
            random.choice(Vec::from_iter((0..all.len()).filter(|&at| all[at].starts_with(is_fit))))
        };
        let Some(at) = pick(random, &own, |_| true) else { break };
        let scrap = |random: &mut Rng, all: &'static str| {
            random.choice(Vec::from_iter(all.split(' '))).unwrap_or_default()
        };
        match random.u8(..12) {
            0 => own[at] = "",
            1 => own.insert(at, scrap(random, SCRAPS)),
            2 if random.u8(..4) == 0 => own.truncate(at),
            2 => _ = own.splice(at..at, vec![own[at]; random.usize(1..300)]),
            3 | 4 => own.insert(at, random.choice(&other).unwrap_or(&"")),
            _ if by_line => own.insert(at, own[random.usize(..own.len())]),
            5..9 => pick(random, &own, |it| it.is_ascii_digit())
                .into_iter()
                .for_each(|at| own[at] = scrap(random, NUMBERS)),
            _ => {
                let from = if random.bool() { own.clone() } else { other };
                let swap = pick(random, &own, char::is_alphabetic).zip(pick(
                    random,
                    &from,
                    char::is_alphabetic,
                ));
                swap.into_iter().for_each(|(at, other)| own[at] = from[other]);
            }
        }
        text = own.concat();
    }
    text
}

pub fn mutate_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..random.u8(1..4) {
        let Some(at) = random.choice(0..bytes.len()) else { return };
        match random.u8(..8) {
            0 => _ = bytes.remove(at),
            1 => _ = bytes.splice(at..at, vec![0xff; random.usize(1..5)]),
            2 => bytes[at] ^= 1 << random.u8(..8),
            3 => bytes[at] = random.u8(..),
            4 => bytes[at] = bytes[at].wrapping_add(1),
            _ => bytes[at] = random.u8(..12),
        }
    }
}

/// Changes one part of some data, and keeps its shape.
pub fn mutate_json(random: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(fields) => random
            .choice(fields.values_mut())
            .into_iter()
            .for_each(|field| mutate_json(random, field)),
        Value::Array(items) if !items.is_empty() => {
            let [at, other] = [(); 2].map(|()| random.usize(..items.len()));
            match random.u8(..24) {
                0 => items.truncate(at),
                1 => _ = items.remove(at),
                2 => items.extend(vec![items[at].clone(); random.usize(1..70)]),
                3 | 4 => items[at] = items[other].clone(),
                _ => mutate_json(random, &mut items[at]),
            }
        }
        Value::Number(number) if number.is_f64() => {
            *value =
                json!(random.choice([0.0, -1.0, 1e-30, 0.5, 9999.0, -9999.0, 1e9, 3e38, -3e38]));
        }
        Value::Number(number) => {
            let near = number.as_i64().unwrap_or(0).saturating_add(random.i64(-2..3)).max(0);
            *value = json!(random.choice([
                near,
                near,
                near,
                0,
                1,
                63,
                64,
                255,
                10_000,
                65_535,
                u32::MAX.into()
            ]));
        }
        Value::Bool(truth) => *truth ^= true,
        Value::String(text) => {
            *text = random
                .choice(["", "root", "Idle", "hitbox", "\u{1b}", "../é"])
                .unwrap_or_default()
                .into()
        }
        _ => {}
    }
}

/// A package with something changed, if the verifier still takes it.
pub fn mutate_package(
    random: &mut Rng,
    original: &passframe_runtime::Package,
) -> Option<passframe_runtime::Package> {
    fn change<T: serde::Serialize + serde::de::DeserializeOwned>(
        random: &mut Rng,
        part: &mut T,
    ) -> Option<()> {
        *part = if random.u8(..3) == 0 {
            let mut encoded = postcard::to_allocvec(part).ok()?;
            mutate_bytes(random, &mut encoded);
            postcard::from_bytes(&encoded).ok()?
        } else {
            let mut value = json!(part);
            mutate_json(random, &mut value);
            serde_json::from_value(value).ok()?
        };
        Some(())
    }
    let (mut code, mut rigs, mut media) =
        (original.code().clone(), original.rigs().to_vec(), (**original.media()).clone());
    for _ in 0..random.u8(1..4) {
        match random.u8(..8) {
            0 | 1 if !rigs.is_empty() => random.choice(&mut rigs).and_then(|it| change(random, it)),
            2 if !media.particles.is_empty() => change(random, &mut media.particles),
            3 if !media.sheets.is_empty() => change(random, &mut media.sheets),
            4 => change(random, &mut code),
            5 => random.choice(&mut code.entities).and_then(|it| change(random, it)),
            _ => random.choice(&mut code.routines).and_then(|it| change(random, it)),
        }?;
    }
    passframe_runtime::Package::new(code, rigs, original.docs().to_vec(), media).ok()
}
