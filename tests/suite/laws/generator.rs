//! A generator of random subactions, each with its source and the timeline that it should have.

use fastrand::Rng;

/// How many flags the entity has, named from `f0` on.
pub(super) const FLAG_COUNT: usize = 3;

/// One frame, in the fixed-point units of positions and speeds. Each of [`SPEEDS`] is a whole
/// number of those units.
pub(super) const FRAME: u32 = 504_000;

/// A playback speed, in frames a tick.
#[derive(Clone, Copy)]
pub(super) struct Speed {
    pub(super) source: &'static str,
    pub(super) fixed_point: u32,
}

/// The speeds to try. None is so high that a pass on every frame would fault.
pub(super) const SPEEDS: [Speed; 9] = [
    Speed { source: "1", fixed_point: FRAME },
    Speed { source: "0.1", fixed_point: FRAME / 10 },
    Speed { source: "1/3", fixed_point: FRAME / 3 },
    Speed { source: "0.7", fixed_point: FRAME * 7 / 10 },
    Speed { source: "2/3", fixed_point: FRAME * 2 / 3 },
    Speed { source: "1.5", fixed_point: FRAME * 3 / 2 },
    Speed { source: "2", fixed_point: FRAME * 2 },
    Speed { source: "23/7", fixed_point: FRAME * 23 / 7 },
    Speed { source: "11", fixed_point: FRAME * 11 },
];

/// A statement that changes something, and takes no time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    OpenHitbox {
        id: i32,
        damage: i32,
    },
    ClearHitbox {
        id: i32,
    },
    ClearHitboxes,
    SetFlag {
        flag: usize,
        value: i32,
    },
    IncrementFlag {
        flag: usize,
    },
    /// Sets the speed to the one at this index in [`SPEEDS`].
    SetSpeed(usize),
    Log(i32),
    /// Adds 1 to the variable `count`.
    IncrementCount,
}

#[derive(Debug)]
enum Statement {
    Effect(Effect),
    Wait(u32),
    /// Calls a function that waits for this many frames.
    WaitInFunction(u32),
    At(u32),
    /// Waits for as many frames as the innermost `for` has counted.
    WaitForCounter,
    For {
        count: u32,
        body: Vec<Statement>,
    },
    /// Branches on a variable, so that the compiler cannot tell which way it goes.
    If {
        condition: bool,
        then_block: Vec<Statement>,
        else_block: Vec<Statement>,
    },
    /// Loops for ever. The body ends in a wait of at least one frame.
    Loop(Vec<Statement>),
}

/// A subaction of one to three random lists, which are scripts that run side by side.
#[derive(Debug)]
pub(super) struct RandomSubaction {
    pub(super) frames: u32,
    pub(super) looping: bool,
    lists: Vec<Vec<Statement>>,
    /// Each effect with its frame. All of one list's effects come before any of the next list's.
    timeline: Vec<(u32, Effect)>,
}

impl RandomSubaction {
    pub(super) fn new(random: &mut Rng) -> RandomSubaction {
        let frames = random.u32(1..=24);
        let looping = random.bool();
        let list_count = random.u32(1..=3);
        let lists: Vec<_> =
            (0..list_count).map(|_| random_block(random, Nesting::default())).collect();

        let mut timeline = Vec::new();
        for list in &lists {
            let mut tracer = ListTracer { stamp: 1, last_frame: frames, timeline: &mut timeline };
            tracer.trace_block(list, 0);
        }
        RandomSubaction { frames, looping, lists, timeline }
    }

    /// Lists the effects of one frame, in the order in which they happen.
    pub(super) fn effects_on(&self, frame: u32) -> impl Iterator<Item = Effect> {
        self.timeline.iter().filter(move |&&(stamp, _)| stamp == frame).map(|&(_, effect)| effect)
    }

    /// Lists the frames on which an effect happens.
    pub(super) fn frames_with(&self, effect: Effect) -> impl Iterator<Item = u32> {
        self.timeline.iter().filter(move |&&(_, other)| other == effect).map(|&(stamp, _)| stamp)
    }

    /// Writes the subaction's declaration, under this name.
    pub(super) fn source(&self, name: &str) -> String {
        let mut lists = String::new();
        for (index, list) in self.lists.iter().enumerate() {
            lists += &format!("\n    list{index} {}", block_source(list));
        }
        format!(
            "subaction {name}(frames: {}, looping: {}) {{{lists}\n}}",
            self.frames, self.looping
        )
    }
}

/// Where a block stands within its list.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: u32,
    is_inside_for: bool,
}

/// Makes up to 10 statements at the top of a list, and half as many at each level further in.
fn random_block(random: &mut Rng, nesting: Nesting) -> Vec<Statement> {
    let length = random.u32(1..=10 >> nesting.depth);
    (0..length).map(|_| random_statement(random, nesting)).collect()
}

fn random_statement(random: &mut Rng, nesting: Nesting) -> Statement {
    // The choices from 17 on have blocks inside them, so they stop at a depth of 2.
    let choice_count = if nesting.depth < 2 { 21 } else { 17 };
    let inner = Nesting { depth: nesting.depth + 1, ..nesting };
    match random.u32(..choice_count) {
        0 | 1 => Statement::Effect(Effect::OpenHitbox {
            id: random.i32(0..3),
            damage: random.i32(1..99),
        }),
        2 => Statement::Effect(Effect::ClearHitbox { id: random.i32(0..3) }),
        3 => Statement::Effect(Effect::ClearHitboxes),
        4 => Statement::Effect(Effect::SetFlag {
            flag: random.usize(..FLAG_COUNT),
            value: random.i32(1..50),
        }),
        5 => Statement::Effect(Effect::IncrementFlag { flag: random.usize(..FLAG_COUNT) }),
        6 => Statement::Effect(Effect::SetSpeed(random.usize(..SPEEDS.len()))),
        7..=9 => Statement::Effect(Effect::Log(random.i32(0..i32::MAX))),
        10 => Statement::Effect(Effect::IncrementCount),
        11 if nesting.is_inside_for => Statement::WaitForCounter,
        11..=13 => Statement::Wait(random.u32(0..4)),
        14 => Statement::WaitInFunction(random.u32(0..4)),
        15 | 16 => Statement::At(random.u32(0..20)),
        17 | 18 => Statement::For {
            count: random.u32(0..4),
            body: random_block(random, Nesting { is_inside_for: true, ..inner }),
        },
        19 => Statement::If {
            condition: random.bool(),
            then_block: random_block(random, inner),
            else_block: random_block(random, inner),
        },
        _ => {
            let mut body = random_block(random, inner);
            body.push(Statement::Wait(random.u32(1..4)));
            Statement::Loop(body)
        }
    }
}

/// Works out the frame on which each effect of one list happens.
struct ListTracer<'a> {
    /// The frame that the list has reached.
    stamp: u32,
    last_frame: u32,
    timeline: &'a mut Vec<(u32, Effect)>,
}

impl ListTracer<'_> {
    /// Follows a block until it ends or passes the last frame. `counter` is that of the innermost
    /// `for`.
    fn trace_block(&mut self, block: &[Statement], counter: u32) {
        for statement in block {
            if self.stamp > self.last_frame {
                return;
            }
            match statement {
                Statement::Effect(effect) => self.timeline.push((self.stamp, *effect)),
                Statement::Wait(frames) | Statement::WaitInFunction(frames) => self.stamp += frames,
                Statement::At(frame) => self.stamp = self.stamp.max(*frame),
                Statement::WaitForCounter => self.stamp += counter,
                Statement::For { count, body } => {
                    for inner_counter in 0..*count {
                        self.trace_block(body, inner_counter);
                    }
                }
                Statement::If { condition, then_block, else_block } => {
                    self.trace_block(if *condition { then_block } else { else_block }, counter);
                }
                Statement::Loop(body) => {
                    while self.stamp <= self.last_frame {
                        self.trace_block(body, counter);
                    }
                }
            }
        }
    }
}

fn block_source(block: &[Statement]) -> String {
    let statements: Vec<_> = block.iter().map(statement_source).collect();
    format!("{{ {} }}", statements.join("; "))
}

fn statement_source(statement: &Statement) -> String {
    match statement {
        Statement::Effect(effect) => effect_source(*effect),
        Statement::Wait(frames) => format!("wait {frames}"),
        Statement::WaitInFunction(frames) => format!("pause({frames})"),
        Statement::At(frame) => format!("at {frame}"),
        Statement::WaitForCounter => "wait i".into(),
        Statement::For { count, body } => format!("for i in 0..{count} {}", block_source(body)),
        Statement::If { condition, then_block, else_block } => {
            format!(
                "if yes == {condition} {} else {}",
                block_source(then_block),
                block_source(else_block)
            )
        }
        Statement::Loop(body) => format!("loop {}", block_source(body)),
    }
}

fn effect_source(effect: Effect) -> String {
    match effect {
        // Computed arguments are stored apart from constant ones, so half of the hitboxes have some.
        Effect::OpenHitbox { id, damage } if damage % 2 == 0 => {
            format!("hitbox(id: {id}, offset: (one * {id}, 0), damage: one * {damage})")
        }
        Effect::OpenHitbox { id, damage } => {
            format!("hitbox(id: {id}, offset: ({id}, 0), damage: {damage})")
        }
        Effect::ClearHitbox { id } => format!("clear_hitbox({id})"),
        Effect::ClearHitboxes => "clear_hitboxes()".into(),
        Effect::SetFlag { flag, value } => format!("f{flag} = {value}"),
        Effect::IncrementFlag { flag } => format!("f{flag} += 1"),
        Effect::SetSpeed(index) => format!("speed({})", SPEEDS[index].source),
        Effect::Log(number) => format!("log({number})"),
        Effect::IncrementCount => "count += 1".into(),
    }
}
