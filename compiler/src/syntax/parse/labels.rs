//! The labels of the grammar's rules, as they appear in "expected …" messages.

pub(super) const ITEM: &str =
    "`entity`, `extend`, `import`, `rig`, `particle`, `enum`, `const`, `command`, `preset` or `fn`";
pub(super) const MEMBER: &str =
    "`var`, `flag`, `const`, `fn`, `action`, `subaction`, `command`, `preset`, `on` or `test`";
pub(super) const IMPORT_TARGET: &str = "a bundled fighter's name, or a path in quotes";
pub(super) const TEST_TITLE: &str = "a title in quotes";
pub(super) const ACTION_MEMBER: &str = "`enter`, `step`, `exit`, `var` or `on`";
pub(super) const LIST: &str = "a list, such as `main { … }`";
pub(super) const STATEMENT: &str = "a statement";
pub(super) const VALUE: &str = "a value";
pub(super) const NAME: &str = "a name";
pub(super) const TYPE: &str = "a type";
pub(super) const LINE_END: &str = "the end of the line";
/// A label that is left out of messages. It marks what may come almost anywhere, such as an
/// operator, since listing that would not help.
pub(super) const SILENT: &str = "";
