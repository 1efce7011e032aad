//! The mechanics that are tested in the moveset language itself. Each file of `tests/scenarios` is a
//! moveset with `test` blocks.

use passframe_tests::{compile, plain_report};

use crate::support::{CaseFile, case_files};

#[test]
fn every_scenario_passes() {
    let mut failures = Vec::new();
    for CaseFile { name, bytes } in case_files("scenarios") {
        let compilation = compile(str::from_utf8(&bytes).unwrap());
        assert_eq!(plain_report(&compilation), "", "{name}");
        assert!(compilation.tests().count() > 0, "{name}");
        failures.extend(compilation.tests().filter_map(|test| test.run("", false).failure));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
