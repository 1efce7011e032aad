//! Random subactions, each with its own timeline.

use fastrand::Rng;

pub(super) const FLAGS: usize = 3;

/// Each as it is written, and in 504,000ths. None is so high that a pass on every frame would fault.
pub(super) const SPEEDS: [(&str, u32); 9] = [
    ("1", 504_000),
    ("0.1", 50_400),
    ("1/3", 168_000),
    ("0.7", 352_800),
    ("2/3", 336_000),
    ("1.5", 756_000),
    ("2", 1_008_000),
    ("23/7", 1_656_000),
    ("11", 5_544_000),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Deed {
    Hitbox {
        id: i32,
        damage: i32,
    },
    ClearOne(i32),
    ClearAll,
    Set {
        flag: usize,
        to: i32,
    },
    Add {
        flag: usize,
    },
    /// An index into [`SPEEDS`].
    Speed(usize),
    Log(i32),
    /// Adds 1 to a `var`.
    Count,
}

#[derive(Debug)]
enum Statement {
    Do(Deed),
    Wait(u32),
    /// A wait inside a function.
    Pause(u32),
    At(u32),
    /// Waits for as many frames as the innermost `for` has counted.
    WaitIndex,
    For(u32, Vec<Statement>),
    /// The compiler cannot tell which way it goes.
    If(bool, Vec<Statement>, Vec<Statement>),
    /// Its body ends in a wait.
    Loop(Vec<Statement>),
}

#[derive(Debug)]
pub(super) struct Move {
    pub(super) frames: u32,
    pub(super) looping: bool,
    lists: Vec<Vec<Statement>>,
    /// Each deed with its frame, list after list.
    timeline: Vec<(u32, Deed)>,
}

impl Move {
    pub(super) fn random(random: &mut Rng) -> Move {
        let (frames, looping) = (random.u32(1..=24), random.bool());
        let lists: Vec<_> = (0..random.u32(1..=3)).map(|_| block(random, 0, false)).collect();
        let mut timeline = Vec::new();
        lists.iter().for_each(|list| follow(list, &mut 1, 0, frames, &mut timeline));
        Move { frames, looping, lists, timeline }
    }

    pub(super) fn on_frame(&self, frame: u32) -> impl Iterator<Item = Deed> {
        self.timeline.iter().filter(move |event| event.0 == frame).map(|event| event.1)
    }

    pub(super) fn frames_of(&self, deed: Deed) -> impl Iterator<Item = u32> {
        self.timeline.iter().filter(move |event| event.1 == deed).map(|event| event.0)
    }

    pub(super) fn source(&self, name: &str) -> String {
        let lists = self
            .lists
            .iter()
            .enumerate()
            .map(|(index, list)| format!("\n    list{index} {}", written(list)));
        format!(
            "subaction {name}(frames: {}, looping: {}) {{{}\n}}",
            self.frames,
            self.looping,
            lists.collect::<String>()
        )
    }
}

fn block(random: &mut Rng, depth: u32, counting: bool) -> Vec<Statement> {
    use Statement::*;
    let statement = |random: &mut Rng| match random.u32(..if depth < 2 { 21 } else { 17 }) {
        0 | 1 => Do(Deed::Hitbox { id: random.i32(0..3), damage: random.i32(1..99) }),
        2 => Do(Deed::ClearOne(random.i32(0..3))),
        3 => Do(Deed::ClearAll),
        4 => Do(Deed::Set { flag: random.usize(..FLAGS), to: random.i32(1..50) }),
        5 => Do(Deed::Add { flag: random.usize(..FLAGS) }),
        6 => Do(Deed::Speed(random.usize(..SPEEDS.len()))),
        7..=9 => Do(Deed::Log(random.i32(0..i32::MAX))),
        10 => Do(Deed::Count),
        11 if counting => WaitIndex,
        11..=13 => Wait(random.u32(0..4)),
        14 => Pause(random.u32(0..4)),
        15 | 16 => At(random.u32(0..20)),
        17 | 18 => For(random.u32(0..4), block(random, depth + 1, true)),
        19 => If(
            random.bool(),
            block(random, depth + 1, counting),
            block(random, depth + 1, counting),
        ),
        _ => Loop(
            block(random, depth + 1, counting)
                .into_iter()
                .chain([Wait(random.u32(1..4))])
                .collect(),
        ),
    };
    (0..random.u32(1..=10 >> depth)).map(|_| statement(random)).collect()
}

fn follow(
    block: &[Statement],
    stamp: &mut u32,
    index: u32,
    frames: u32,
    timeline: &mut Vec<(u32, Deed)>,
) {
    for statement in block {
        match statement {
            _ if *stamp > frames => return,
            Statement::Do(deed) => timeline.push((*stamp, *deed)),
            Statement::Wait(frames) | Statement::Pause(frames) => *stamp += frames,
            Statement::At(frame) => *stamp = *frame.max(stamp),
            Statement::WaitIndex => *stamp += index,
            Statement::For(times, body) => {
                (0..*times).for_each(|index| follow(body, stamp, index, frames, timeline))
            }
            Statement::If(first, a, b) => {
                follow(if *first { a } else { b }, stamp, index, frames, timeline)
            }
            Statement::Loop(body) => {
                (0..frames).for_each(|_| follow(body, stamp, index, frames, timeline))
            }
        }
    }
}

fn written(block: &[Statement]) -> String {
    let statements = block.iter().map(|statement| match statement {
        Statement::Do(Deed::Hitbox { id, damage }) => {
            format!("hitbox(id: {id}, offset: ({id}, 0), damage: {damage})")
        }
        Statement::Do(Deed::ClearOne(id)) => format!("clear_hitbox({id})"),
        Statement::Do(Deed::ClearAll) => "clear_hitboxes()".into(),
        Statement::Do(Deed::Set { flag, to }) => format!("f{flag} = {to}"),
        Statement::Do(Deed::Add { flag }) => format!("f{flag} += 1"),
        Statement::Do(Deed::Speed(index)) => format!("speed({})", SPEEDS[*index].0),
        Statement::Do(Deed::Log(number)) => format!("log({number})"),
        Statement::Do(Deed::Count) => "count += 1".into(),
        Statement::Wait(frames) => format!("wait {frames}"),
        Statement::Pause(frames) => format!("pause({frames})"),
        Statement::At(frame) => format!("at {frame}"),
        Statement::WaitIndex => "wait i".into(),
        Statement::For(times, body) => format!("for i in 0..{times} {}", written(body)),
        Statement::If(first, a, b) => {
            format!("if yes == {first} {} else {}", written(a), written(b))
        }
        Statement::Loop(body) => format!("loop {}", written(body)),
    });
    format!("{{ {} }}", statements.collect::<Vec<_>>().join("; "))
}
