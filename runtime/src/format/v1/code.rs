//! The frozen types of a version 1 package's `code` and `docs` sections.
//!
//! Postcard stores fields and variants by position, so their order here is the file format.

use crate::bytecode as today;
use crate::format::frozen;

frozen! {
    struct NameId(u32) => today::NameId;
    struct RefId(u32) => today::RefId;
    struct RoutineId(u32) => today::RoutineId;

    enum Type => today::Type {
        Int, Float, Bool, Vec, String, Enum, Button, Bone, Sound, Particle, Action, Subaction,
        Entity, Kind, Palette, Grade, Color,
    }

    struct Code => today::Code {
        files: Vec<String>,
        names: Vec<String>,
        references: Vec<Reference>,
        functions: Vec<Function>,
        entities: Vec<Entity>,
        routines: Vec<Routine>,
    }

    enum Home => today::Home { Engine, Library, Own }

    struct Reference => today::Reference {
        home: Home,
        entity: Option<String>,
        action: Option<String>,
        name: String,
    }

    struct Entity => today::Entity {
        name: String,
        base: Option<RefId>,
        rig: Option<RefId>,
        start: Option<RefId>,
        fields: Vec<Field>,
        values: Vec<(RefId, Vec<Constant>)>,
        functions: Vec<Function>,
        hooks: Vec<Function>,
        actions: Vec<Action>,
        subactions: Vec<Subaction>,
    }

    struct Field => today::Field { name: String, flag: bool, ty: Type, words: u16 }

    struct Function => today::Function { name: String, overrides: bool, routine: RoutineId }

    struct Action => today::Action {
        name: String,
        overrides: bool,
        parameters: Vec<Field>,
        variables: Vec<Field>,
        setup: Option<RoutineId>,
        enter: Option<RoutineId>,
        step: Option<RoutineId>,
        exit: Option<RoutineId>,
        hooks: Vec<Function>,
    }

    struct Subaction => today::Subaction {
        name: String,
        overrides: bool,
        timing: Timing,
        animation: Option<String>,
        lists: Vec<(String, RoutineId)>,
    }

    enum Timing => today::Timing {
        Fixed { frames: u32, looping: bool },
        Animation { frames: u32, looping: bool },
        VariantOf(base: RefId),
        Replaced { looping: Option<bool> },
    }

    struct Routine => today::Routine {
        file: u32,
        parameters: u16,
        result: u16,
        registers: u16,
        code: Vec<Located>,
    }

    struct Located => today::LocatedInstruction {
        instruction: Instruction,
        line: u32,
        stamps: Option<Stamps>,
    }

    struct Stamps => today::Stamps { first: u32, last: Option<u32>, step: u32 }

    struct Doc => today::Doc { entity: String, topic: Topic, text: String }

    enum Topic => today::DocTopic {
        Entity,
        Action(name: String),
        Subaction(name: String),
        Tree(name: String),
    }

    enum Place => today::Place { Register(register: u16), Field(field: RefId, word: u16) }

    enum Constant => today::Constant {
        None,
        Bool(value: bool),
        Int(value: i32),
        Float(value: f32),
        Name(name: NameId),
        Action(action: RefId),
        Subaction(subaction: RefId),
        Kind(kind: RefId),
    }

    enum Operand => today::Operand { At(place: Place), Constant(constant: Constant) }

    struct Region => today::Region { start: Place, words: u16, offset: Operand }

    enum Callee => today::Callee { Function(function: RefId), Super }

    struct Argument => today::Argument { name: NameId, ty: Type, value: Vec<Operand> }

    enum UnaryOp => today::UnaryOp { Not, NegateInt, NegateFloat, ToFloat }

    enum BinaryOp => today::BinaryOp {
        AddInt, SubtractInt, MultiplyInt, RemainderInt, LessInt, LessOrEqualInt,
        AddFloat, SubtractFloat, MultiplyFloat, DivideFloat, RemainderFloat, LessFloat,
        LessOrEqualFloat, EqualFloat, Equal, NotEqual, And,
    }

    enum Instruction => today::Instruction {
        Move { to: Place, from: Vec<Operand> },
        Unary { op: UnaryOp, to: Place, a: Operand },
        Binary { op: BinaryOp, to: Place, a: Operand, b: Operand },
        Index { to: Place, index: Operand, length: u16, stride: u16 },
        Load { to: Place, words: u16, from: Region },
        Store { to: Region, from: Vec<Operand> },
        Narrow { to: Place, handle: Operand, kind: Option<RefId> },
        Read { to: Place, words: u16, handle: Operand, from: Region },
        Write { handle: Operand, to: Region, op: Option<BinaryOp>, from: Vec<Operand> },
        Jump { to: u32 },
        JumpIf { test: Operand, is: bool, to: u32 },
        Next { counter: u16, end: u16, to: u32 },
        Call { callee: Callee, arguments: Vec<Operand>, result: Place, words: u16 },
        Builtin { name: NameId, arguments: Vec<Argument>, result: Option<Place> },
        Return { value: Vec<Operand> },
        Wait { frames: Operand },
        At { frame: Operand },
        JumpIfSkipping { to: u32 },
        Hold { again: u32 },
        Play { subaction: Operand, from: Option<Operand> },
        Pass { subaction: Operand },
        Goto { action: Operand, arguments: Vec<Operand> },
    }
}
