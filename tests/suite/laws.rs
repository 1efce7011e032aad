//! The two laws of skipping, on random programs.
//!
//! Each program is made together with its timeline: what it does on each frame, worked out here with
//! no compiler and no interpreter. The real thing must agree with that on every tick.

mod program;

use std::collections::BTreeMap;

use fastrand::Rng;
use passframe_runtime::bytecode::{Constant, Instruction, Operand, Stamps};
use passframe_runtime::{Button, Input, MatchConfig, Package, Stage};
use passframe_tests::{Scene, build, kind, link};

use program::{Deed, FLAGS, Move, SPEEDS};

const TICKS: u32 = 60;
/// Positions count in these parts of a frame.
const PARTS: u32 = 504_000;

fn seeds() -> impl Iterator<Item = Rng> {
    (0..crate::seeds(300)).map(Rng::with_seed)
}

/// What should have happened so far.
#[derive(Debug)]
struct Expected<'m> {
    of: &'m Move,
    /// In parts, counted on through laps.
    position: u32,
    speed: u32,
    frames_run: u32,
    flags: [i32; FLAGS],
    /// The damage of each open hitbox.
    hitboxes: BTreeMap<i32, i32>,
    logs: Vec<String>,
    count: i32,
}

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Live,
    SkipForPlay,
    SkipForPass,
}

impl Expected<'_> {
    fn new(of: &Move) -> Expected<'_> {
        let (flags, hitboxes, logs) = Default::default();
        Expected {
            of,
            position: PARTS,
            speed: PARTS,
            frames_run: 0,
            flags,
            hitboxes,
            logs,
            count: 0,
        }
    }

    fn done(&self) -> bool {
        !self.of.looping && self.frames_run > self.of.frames
    }

    fn run_to(&mut self, last: u32, run: Run) {
        while self.frames_run < last && !self.done() {
            let frame = self.frames_run % self.of.frames + 1;
            self.frames_run += 1;
            if frame == 1 {
                self.hitboxes.clear();
                self.flags = if self.done() { return } else { [0; FLAGS] };
            }
            for deed in self.of.on_frame(frame) {
                match deed {
                    Deed::Hitbox { id, damage } => _ = self.hitboxes.insert(id, damage),
                    Deed::ClearOne(id) => _ = self.hitboxes.remove(&id),
                    Deed::ClearAll => self.hitboxes.clear(),
                    Deed::Set { flag, to } => self.flags[flag] = to,
                    Deed::Add { flag } => self.flags[flag] += 1,
                    Deed::Speed(index) if run != Run::SkipForPass => self.speed = SPEEDS[index].1,
                    Deed::Log(number) if run == Run::Live => self.logs.push(number.to_string()),
                    Deed::Count if run == Run::Live => self.count += 1,
                    _ => {}
                }
            }
        }
    }

    /// Phase 1 of any tick but the first.
    fn advance(&mut self) {
        self.position += self.speed;
        self.run_to(self.position / PARTS, Run::Live);
    }

    /// The entity's `report` has logged its flags and its count, as two vectors.
    fn check(&self, scene: &Scene, source: &str) {
        let entity = scene.fighter(0);
        let context = format!("tick {}\n{source}", scene.world.tick());
        assert_eq!(scene.faults(), [""; 0], "{context}");
        let frame =
            if self.done() { self.of.frames } else { (self.frames_run - 1) % self.of.frames + 1 };
        assert_eq!((entity.frame(), entity.done()), (frame, self.done()), "{context}");

        let mut hitboxes: Vec<_> = entity
            .open_hitboxes()
            .map(|(offset, damage)| (offset.x as i32, damage as i32))
            .collect();
        hitboxes.sort_unstable();
        assert_eq!(hitboxes, Vec::from_iter(self.hitboxes.clone()), "{context}");

        let (reports, logs): (Vec<_>, Vec<_>) =
            scene.logs().into_iter().partition(|log| log.starts_with('('));
        let [a, b, c] = self.flags;
        assert_eq!(
            reports[reports.len() - 2..],
            [format!("({a}, {b})"), format!("({c}, {})", self.count)],
            "{context}"
        );
        assert_eq!(logs, self.logs, "{context}");
    }
}

fn entity(members: &str) -> String {
    format!(
        "entity Probe {{
    start = Run
    flag f0 = 0; flag f1 = 0; flag f2 = 0
    var count = 0
    var yes = true
    fn report() {{ log((f0, f1)); log((f2, count)) }}
    fn pause(frames: int) {{ wait frames }}
{members}
}}"
    )
}

fn scene(package: &Package) -> Scene {
    let program = link([package]);
    let probe = kind(&program, 0, "Probe");
    Scene::new(program, MatchConfig::new(Stage::flat(), [probe]))
}

#[test]
fn a_subaction_played_from_any_frame_has_the_same_state() {
    for mut random in seeds() {
        let subject = Move::random(&mut random);
        let from = random.u32(1..=3 * subject.frames);
        let source = entity(&format!(
            "action Run {{ enter {{ play S from {from} }} step {{ report() }} }}\n{}",
            subject.source("S")
        ));
        let (mut scene, mut expected) = (scene(&build(&source)), Expected::new(&subject));
        expected.position = from * PARTS;
        expected.run_to(from - 1, Run::SkipForPlay);
        expected.run_to(from, Run::Live);
        for _ in 0..TICKS {
            expected.check(scene.wait(1), &source);
            expected.advance();
        }
    }
}

#[test]
fn a_subaction_passed_to_on_any_tick_has_the_same_state() {
    for mut random in seeds() {
        let subject = Move::random(&mut random);
        let ((speed, parts), ticks) = (random.choice(SPEEDS).unwrap(), random.u32(1..20));
        // What the lead-in leaves open must all go.
        let source = entity(&format!(
            "action Run {{
                 enter {{ play Lead; speed({speed}) }}
                 step {{ if held(jump) {{ pass S }} report() }}
             }}
             subaction Lead(frames: 400) {{ main {{ f0 = 77; f1 += 5; hitbox(id: 0); hitbox(id: 9) }} }}\n{}",
            subject.source("S")
        ));
        let (mut scene, mut expected) = (scene(&build(&source)), Expected::new(&subject));
        scene.wait(ticks - 1);
        (expected.position, expected.speed) = (PARTS + parts * (ticks - 1), parts);
        expected.run_to(expected.position / PARTS, Run::SkipForPass);
        for _ in 0..TICKS {
            expected.check(scene.hold(1, [&[Button::Jump], &[]]), &source);
            expected.advance();
        }
    }
}

#[test]
fn passing_among_twins_fires_each_event_exactly_once() {
    const TWINS: [(&str, Button); 5] = [
        ("A", Button::Left),
        ("B", Button::Right),
        ("C", Button::Up),
        ("SharesAll", Button::Down),
        ("SharesMost", Button::Jump),
    ];
    for mut random in seeds() {
        let subject = Move::random(&mut random);
        let choose: Vec<_> = TWINS
            .iter()
            .map(|(twin, button)| format!("if held({}) {{ pass {twin} }}", button.name()))
            .collect();
        // Either the action passes, or a list does, in the middle of a tick's frames.
        let conductor = format!(
            "conductor {{ loop {{ if !held(grab) {{ choose() }} wait {} }} }}",
            random.u32(1..4)
        );
        let twins = ["A", "B", "C"]
            .map(|name| subject.source(name).replacen('{', &format!("{{ {conductor}"), 1));
        let source = entity(&format!(
            "fn choose() {{ {} }}
             action Run {{ enter {{ play A }} step {{ if held(grab) {{ choose() }} report() }} }}
             subaction SharesAll: A {{}}
             subaction SharesMost: A {{ {conductor} }}\n{}",
            choose.join(" else "),
            twins.join("\n")
        ));
        let (mut scene, mut expected) = (scene(&build(&source)), Expected::new(&subject));
        expected.run_to(1, Run::Live);
        for _ in 0..TICKS {
            let twin = random.choice(TWINS).filter(|_| random.u8(..3) > 0).map(|twin| twin.1);
            scene.step(&[Input::holding(
                twin.into_iter().chain(random.bool().then_some(Button::Grab)),
            )]);
            expected.check(&scene, &source);
            expected.advance();
        }
    }
}

#[test]
fn a_shared_list_never_notices_a_pass_whatever_it_does() {
    for mut random in seeds() {
        // These branch on draws and on variables that they write, and hold.
        let subject = (Move::random(&mut random).source("A"))
            .replace("yes == true", "chance(0.5)")
            .replace("yes == false", "count % 2 == 0")
            .replace("wait i", "hold while chance(0.6) { count += 1 }");
        let source = entity(&format!(
            "action Run {{
                 enter {{ play A }}
                 step {{ if held(up) {{ pass B }} else {{ pass A }} report() }}
             }}
             subaction B: A {{ extra {{ loop {{ particle(\"dust\"); wait 2 }} }} }}\n{subject}"
        ));
        let package = build(&source);
        let (mut still, mut passing) = (scene(&package), scene(&package));
        for _ in 0..TICKS {
            passing.step(&[Input::holding(random.bool().then_some(Button::Up))]);
        }
        assert_eq!(passing.logs(), still.wait(TICKS).logs(), "{source}");
    }
}

#[test]
fn an_event_runs_only_on_the_frames_that_it_is_stamped_with() {
    let (mut events, mut exact) = (0, 0);
    for mut random in seeds() {
        let subject = Move::random(&mut random);
        let source = entity(&format!("action Run {{}}\n{}", subject.source("S")));
        let package = build(&source);
        for located in package.code().routines.iter().flat_map(|routine| &routine.code) {
            let Instruction::Builtin { name, arguments, .. } = &located.instruction else {
                continue;
            };
            let ("log", [Operand::Constant(Constant::Int(number))]) = (
                package.code().name(*name),
                &arguments.first().map_or(&[][..], |first| &first.value),
            ) else {
                continue;
            };
            for frame in subject.frames_of(Deed::Log(*number)) {
                let Stamps { first, last, step } =
                    located.stamps.unwrap_or_else(|| panic!("log({number})\n{source}"));
                let within = (first..=last.unwrap_or(u32::MAX)).contains(&frame)
                    && (frame - first).is_multiple_of(step);
                assert!(
                    within,
                    "log({number}) runs on {frame}, not {:?}\n{source}",
                    located.stamps
                );
                (events, exact) = (events + 1, exact + usize::from(last.is_some()));
            }
        }
    }
    assert!(exact * 2 > events, "only {exact} of {events} have bounded stamps");
}
