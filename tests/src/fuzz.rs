//! A seeded fuzzer: a runner, and mutators that damage real files but keep them nearly valid.
//!
//! A test tries a few seeds by default. `PASSFRAME_MINUTES` keeps it trying new seeds for that
//! long, and `PASSFRAME_SEED` sets the first seed.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use fastrand::Rng;
use passframe_runtime::Package;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A case that takes this long is taken to have hung.
const HANG_TIMEOUT: Duration = Duration::from_secs(90);

/// Punctuation, keywords and odd characters to insert into source, with spaces between them.
const EDGE_CASE_TOKENS: &str = "{ } ( ) [ ] , : ; . .. = - \" \n \r é \u{2028} \u{1b} \u{a0} \\ // # none super() override \
    self owner return break loop hold play pass goto wait at let if else for repeat extend entity rig [1;2]";
/// Numbers on and around the language's limits, with spaces between them.
const EDGE_CASE_NUMBERS: &str = "0 1 -1 2 0.0 0.0000001 16 17 63 64 255 256 9999 10000 10001 65536 2147483647 -2147483648 \
    4294967296 99999999999999999999999999999999999999.0";
/// The floats that replace one in a JSON value.
const EDGE_CASE_FLOATS: [f64; 9] = [0.0, -1.0, 1e-30, 0.5, 9999.0, -9999.0, 1e9, 3e38, -3e38];
/// The strings that replace one in a JSON value.
const EDGE_CASE_STRINGS: [&str; 6] = ["", "root", "Idle", "hitbox", "\u{1b}", "../é"];

/// Runs `case` once for each seed, and fails if it panics or hangs on any.
///
/// `case` returns whether the code under test accepted its input. Some inputs must be accepted and
/// some refused, since otherwise the cases test little.
pub fn run(default_case_count: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let start = Instant::now();
    let first_seed = env_number("PASSFRAME_SEED").unwrap_or(0);
    let soak_time =
        env_number("PASSFRAME_MINUTES").map(|minutes| Duration::from_secs(60 * minutes));
    let watchdog = spawn_watchdog(first_seed);

    let mut accepted = 0_u64;
    let mut refused = 0_u64;
    let mut panics = BTreeMap::new();
    for seed in first_seed.. {
        let is_finished = match soak_time {
            Some(duration) => start.elapsed() >= duration,
            None => seed - first_seed >= default_case_count,
        };
        if is_finished {
            break;
        }
        watchdog.send(seed).expect("the watchdog is running");
        match panic::catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))) {
            Ok(true) => accepted += 1,
            Ok(false) => refused += 1,
            Err(payload) => {
                panics.entry(panic_signature(&*payload)).or_insert(seed);
            }
        }
    }

    println!("{refused} cases refused and {accepted} accepted");
    assert!(panics.is_empty(), "the first seed of each kind of panic: {panics:#?}");
    assert!(refused > 0, "no input was refused");
    assert!(accepted > 0, "no input was accepted");
}

fn env_number(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Starts a thread that aborts the process if a case hangs. The caller sends each seed as its case
/// begins, and drops the sender to stop the thread.
fn spawn_watchdog(first_seed: u64) -> Sender<u64> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut current_seed = first_seed;
        loop {
            match receiver.recv_timeout(HANG_TIMEOUT) {
                Ok(seed) => current_seed = seed,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    // The test harness would capture `eprintln!`, and lose it in the abort.
                    _ = writeln!(std::io::stderr(), "seed {current_seed} hangs");
                    std::process::abort()
                }
            }
        }
    });
    sender
}

/// Returns the start of a panic's message without its digits, so that repeats of one bug are equal.
fn panic_signature(payload: &(dyn Any + Send)) -> String {
    let message = payload.downcast_ref::<String>().map_or("", String::as_str);
    message.chars().filter(|character| !character.is_ascii_digit()).take(60).collect()
}

/// Makes one to three small edits to a text, some of which borrow from `donor`. Most edits put a
/// word or a line where a similar one was, so that the text still gets past the parser.
pub fn mutate_text(random: &mut Rng, original: &str, donor: &str) -> String {
    let mut text = original.to_owned();
    // Four times in six there is only one edit, since each makes the text likelier to be refused.
    let edit_count = random.u8(..6).saturating_sub(2).max(1);
    for _ in 0..edit_count {
        let Some(edited) = edit_text(random, &text, donor) else { break };
        text = edited;
    }
    text
}

/// Makes one edit to the lines or the tokens of a text. Returns `None` if the text is empty.
fn edit_text(random: &mut Rng, text: &str, donor: &str) -> Option<String> {
    let by_line = random.u8(..3) == 0;
    let split = if by_line { split_lines } else { split_tokens };
    let mut pieces = split(text);
    let donor_pieces = split(donor);
    let index = choose_piece(random, &pieces, |_| true)?;

    match random.u8(..12) {
        0 => pieces[index] = "",
        1 => pieces.insert(index, choose_word(random, EDGE_CASE_TOKENS)),
        2 if random.u8(..4) == 0 => pieces.truncate(index),
        2 => {
            let copies = vec![pieces[index]; random.usize(1..300)];
            pieces.splice(index..index, copies);
        }
        3 | 4 => pieces.insert(index, random.choice(&donor_pieces).unwrap_or(&"")),
        _ if by_line => {
            let line = pieces[random.usize(..pieces.len())];
            pieces.insert(index, line);
        }
        5..9 => {
            if let Some(number_index) =
                choose_piece(random, &pieces, |first| first.is_ascii_digit())
            {
                pieces[number_index] = choose_word(random, EDGE_CASE_NUMBERS);
            }
        }
        _ => {
            // One name replaces another. It comes from the text itself, or from the donor.
            let sources = if random.bool() { pieces.clone() } else { donor_pieces };
            let target_index = choose_piece(random, &pieces, char::is_alphabetic);
            let source_index = choose_piece(random, &sources, char::is_alphabetic);
            if let (Some(target_index), Some(source_index)) = (target_index, source_index) {
                pieces[target_index] = sources[source_index];
            }
        }
    }
    Some(pieces.concat())
}

fn split_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Splits a text into its words and the single characters between them, losing nothing.
pub fn split_tokens(text: &str) -> Vec<&str> {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let mut tokens = Vec::new();
    for piece in text.split_inclusive(is_separator) {
        let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
        tokens.push(word);
        tokens.push(separator);
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// Chooses the index of a piece whose first character matches a predicate.
fn choose_piece(random: &mut Rng, pieces: &[&str], predicate: fn(char) -> bool) -> Option<usize> {
    let candidates: Vec<_> =
        (0..pieces.len()).filter(|&index| pieces[index].starts_with(predicate)).collect();
    random.choice(candidates)
}

/// Chooses one word from a list that has spaces between its words.
fn choose_word(random: &mut Rng, list: &'static str) -> &'static str {
    let words: Vec<_> = list.split(' ').collect();
    random.choice(words).unwrap_or_default()
}

/// Removes, inserts or changes bytes in one to three places.
pub fn mutate_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..random.u8(1..4) {
        let Some(index) = random.choice(0..bytes.len()) else { return };
        match random.u8(..8) {
            0 => {
                bytes.remove(index);
            }
            1 => {
                bytes.splice(index..index, vec![0xff; random.usize(1..5)]);
            }
            2 => bytes[index] ^= 1 << random.u8(..8),
            3 => bytes[index] = random.u8(..),
            4 => bytes[index] = bytes[index].wrapping_add(1),
            _ => bytes[index] = random.u8(..12),
        }
    }
}

/// Changes one number, bool, string or array somewhere in a JSON value, and keeps its type.
pub fn mutate_json(random: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(fields) => {
            if let Some(field) = random.choice(fields.values_mut()) {
                mutate_json(random, field);
            }
        }
        Value::Array(items) if !items.is_empty() => mutate_json_array(random, items),
        Value::Number(number) if number.is_f64() => *value = json!(random.choice(EDGE_CASE_FLOATS)),
        Value::Number(number) => {
            let near = number.as_i64().unwrap_or(0).saturating_add(random.i64(-2..3)).max(0);
            let choices = [near, near, near, 0, 1, 63, 64, 255, 10_000, 65_535, u32::MAX.into()];
            *value = json!(random.choice(choices));
        }
        Value::Bool(boolean) => *boolean = !*boolean,
        Value::String(text) => *text = random.choice(EDGE_CASE_STRINGS).unwrap_or_default().into(),
        _ => {}
    }
}

/// Changes one item of an array that is not empty or, less often, changes the array's length.
fn mutate_json_array(random: &mut Rng, items: &mut Vec<Value>) {
    let index = random.usize(..items.len());
    let other_index = random.usize(..items.len());
    match random.u8(..24) {
        0 => items.truncate(index),
        1 => {
            items.remove(index);
        }
        2 => items.extend(vec![items[index].clone(); random.usize(1..70)]),
        3 | 4 => items[index] = items[other_index].clone(),
        _ => mutate_json(random, &mut items[index]),
    }
}

/// Copies a package with one to three changes to its code, rigs or media. Returns `None` if a
/// changed part no longer deserializes, or the verifier refuses the result.
pub fn mutate_package(random: &mut Rng, original: &Package) -> Option<Package> {
    let mut code = original.code().clone();
    let mut rigs = original.rigs().to_vec();
    let mut media = (**original.media()).clone();
    for _ in 0..random.u8(1..4) {
        match random.u8(..8) {
            0 | 1 if !rigs.is_empty() => mutate_one_of(random, &mut rigs)?,
            2 if !media.particles.is_empty() => mutate_serialized(random, &mut media.particles)?,
            3 if !media.sheets.is_empty() => mutate_serialized(random, &mut media.sheets)?,
            4 => mutate_serialized(random, &mut code)?,
            5 => mutate_one_of(random, &mut code.entities)?,
            _ => mutate_one_of(random, &mut code.routines)?,
        }
    }
    Package::new(code, rigs, original.docs().to_vec(), media).ok()
}

/// Applies [`mutate_serialized`] to one item of a slice. Returns `None` too if the slice is empty.
fn mutate_one_of<T: Serialize + DeserializeOwned>(random: &mut Rng, items: &mut [T]) -> Option<()> {
    let item = random.choice(items)?;
    mutate_serialized(random, item)
}

/// Changes a value by damaging its postcard or JSON form. Returns `None` if the damaged form does
/// not deserialize.
fn mutate_serialized<T: Serialize + DeserializeOwned>(
    random: &mut Rng,
    value: &mut T,
) -> Option<()> {
    if random.u8(..3) == 0 {
        let mut bytes = postcard::to_allocvec(value).ok()?;
        mutate_bytes(random, &mut bytes);
        *value = postcard::from_bytes(&bytes).ok()?;
    } else {
        let mut json = json!(value);
        mutate_json(random, &mut json);
        *value = serde_json::from_value(json).ok()?;
    }
    Some(())
}
