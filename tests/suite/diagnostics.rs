//! Each file of `diagnostics/` has one mistake, and is named after the code that it must give.

use passframe_compiler::{CODES, compile};
use passframe_tests::{LIBRARY, moveset};

#[test]
fn one_mistake_gives_one_message() {
    let mut wrong = Vec::new();
    for (name, bytes) in crate::cases("diagnostics") {
        let compilation = compile(moveset(bytes.clone()).add("empty.png", []), &LIBRARY);
        let shown =
            format!("{}\n{}", String::from_utf8_lossy(&bytes), compilation.report("", false));
        let codes: Vec<_> =
            compilation.diagnostics().iter().map(|found| found.code().to_lowercase()).collect();
        if !name.starts_with("several") && codes != [&name[..4]] {
            wrong.push(format!("{name}:\n{shown}"));
        }
        assert_eq!(
            compilation.into_package().is_some(),
            codes.iter().all(|code| code.starts_with('w')),
            "{name}"
        );
        insta::with_settings!({ snapshot_path => "../diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, shown);
        });
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_code_has_a_case() {
    let cases = crate::cases("diagnostics");
    for code in CODES {
        assert!(cases.iter().any(|(name, _)| name.starts_with(&code.to_lowercase())), "{code}");
    }
}
