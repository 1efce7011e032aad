//! The codes of errors and warnings. A code that has been released is never renumbered or reused.

/// Defines [`Code`] and [`CODES`] from one table, so that a variant's index is that of its text.
macro_rules! codes {
    ($($name:ident = $text:literal,)*) => {
        /// The kind of a diagnostic. The code of an error starts with `E`, a warning's with `W`,
        /// and a note's with `N`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $($name),* }

        /// Every code that the compiler can report.
        pub const CODES: &[&str] = &[$($text),*];
    };
}

codes! {
    // Text and syntax
    NotText = "E101",
    UnknownCharacter = "E102",
    BadString = "E103",
    BadNumber = "E104",
    UnclosedBracket = "E105",
    StrayBracket = "E106",
    Unexpected = "E107",
    Misplaced = "E108",
    ForeignSyntax = "E109",
    Version = "E110",
    UnknownWarning = "W101",
    NoBreakSpace = "W102",

    // Names
    UnknownName = "E201",
    Duplicate = "E202",
    NothingToOverride = "E203",
    OverrideDiffers = "E204",
    Circular = "E205",
    Ambiguous = "E206",
    CannotExtend = "E207",
    NoSuper = "E208",
    BadImport = "E209",
    HidesName = "W201",
    Unused = "W202",

    // Types and values
    WrongType = "E301",
    WrongOperands = "E302",
    MissingArgument = "E303",
    WrongArgument = "E304",
    NotAssignable = "E305",
    NotConstant = "E306",
    Arithmetic = "E307",
    OutOfRange = "E308",
    TypeNeeded = "E309",
    DoesNothing = "E310",
    NoSuchPart = "E311",
    MissingReturn = "E312",
    BadCommand = "E313",
    Pointless = "W301",
    MisplacedChange = "W302",
    UnknownElement = "W303",

    // Time and flow
    TimerOutsideList = "E401",
    TimerInHold = "E402",
    LoopWithoutTimer = "E403",
    Recursion = "E404",
    GotoInExit = "E405",
    OutsideLoop = "E406",
    NoLength = "E407",
    VariantLength = "E408",
    LateAt = "W401",
    AfterTheEnd = "W402",
    HitboxNeverHits = "W403",
    LengthDiffers = "W404",
    PassMistimed = "W405",
    ShouldBeAVariant = "W406",

    // Art and sound
    UnknownAsset = "E501",
    BadRig = "E502",
    BadFile = "E503",
    MissingAnimations = "W501",
    MissingFrame = "W502",
    NameClash = "W503",
    UnfittedRig = "W504",
    BorrowedAnimations = "N501",

    Limit = "E601",

    TestFailed = "E701",

    // Fair play
    PastLimit = "E801",
    OverBudget = "E802",
    TooStrong = "E803",
    Clamped = "W801",
    Limited = "W802",
}

/// The name of each warning, which is as stable as its code.
const WARNINGS: [(Code, &str); 19] = [
    (Code::UnknownWarning, "unknown_warning"),
    (Code::NoBreakSpace, "no_break_space"),
    (Code::HidesName, "hides_name"),
    (Code::Unused, "unused"),
    (Code::Pointless, "pointless"),
    (Code::MisplacedChange, "misplaced_change"),
    (Code::UnknownElement, "unknown_element"),
    (Code::LateAt, "late_at"),
    (Code::AfterTheEnd, "after_the_end"),
    (Code::HitboxNeverHits, "hitbox_never_hits"),
    (Code::LengthDiffers, "length_differs"),
    (Code::PassMistimed, "pass_mistimed"),
    (Code::ShouldBeAVariant, "should_be_a_variant"),
    (Code::MissingAnimations, "missing_animations"),
    (Code::MissingFrame, "missing_frame"),
    (Code::NameClash, "name_clash"),
    (Code::UnfittedRig, "unfitted_rig"),
    (Code::Clamped, "clamped"),
    (Code::Limited, "limited"),
];

/// Lists the names by which warnings are allowed and denied.
pub fn warning_names() -> impl Iterator<Item = &'static str> {
    WARNINGS.iter().map(|&(_, name)| name)
}

impl Code {
    /// Finds a warning by its name, such as `unused`, or by its code, such as `W202`.
    pub(crate) fn from_warning_name(text: &str) -> Option<Code> {
        let &(code, _) =
            WARNINGS.iter().find(|&&(code, name)| name == text || code.as_str() == text)?;
        Some(code)
    }

    /// Returns the name of a warning, or `None` for an error.
    pub(super) fn warning_name(self) -> Option<&'static str> {
        WARNINGS.iter().find(|&&(code, _)| code == self).map(|&(_, name)| name)
    }

    pub(crate) fn as_str(self) -> &'static str {
        CODES[self as usize]
    }
}
