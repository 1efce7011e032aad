//! The listing of a package's bytecode, and the frame stamps in it.
//!
//! A stamp is the frames on which the compiler has worked out that an instruction can run.

use passframe_compiler::listing;
use passframe_tests::build;

/// The width of the column of stamps at the start of each line of a listing.
const STAMP_COLUMN_WIDTH: usize = 15;

/// Compiles a list of these statements, and returns the stamp that the listing gives its last
/// `log`.
fn last_log_stamp(statements: &str) -> String {
    let listing = listing(&build(&format!(
        "entity Probe {{
            var n = 3
            fn pause(frames: int) {{ wait frames }}
            subaction Main(frames: 60) {{ main {{ {statements} }} }}
        }}"
    )));
    let line = listing.lines().rfind(|line| line.contains("log(")).unwrap();
    line[..STAMP_COLUMN_WIDTH].trim().to_owned()
}

#[test]
fn events_are_stamped_wherever_their_frames_can_be_known() {
    for (statements, expected) in [
        ("wait 4; log(0)", "5"),
        ("at 9; at 2; wait -1; log(0)", "9"),
        ("repeat 6 { wait 1; log(0) }", "2-7"),
        ("for i in 0..5 { at 5 + 4 * i; log(0) }", "5,9..21"),
        ("let gap = 3; pause(gap * 2); at frame + 1; log(0)", "8"),
        ("let i = 0; while i < 3 { i += 1; wait 2 } log(0)", "7"),
        ("if held(up) { wait 2 } else { wait 6 } log(0)", "3,7"),
        ("if held(up) { wait 2 } at 20; log(0)", "20"),
        ("if held(up) { wait 2; play Main } log(0)", "1"),
        ("at 3; hold while held(up) { n += 1 } log(0)", "3"),
        ("loop { wait 4; log(0) }", "5,9.."),
        ("at 5; wait n; log(0)", "5+"),
        ("play Main; log(0)", ""),
    ] {
        assert_eq!(last_log_stamp(statements), expected, "{statements}");
    }
}

#[test]
fn comments_and_blank_lines_leave_a_listing_as_it_was() {
    let source = "entity Probe {\nsubaction Main(frames: 9) {\nmain {\nwait 2\nlog(1)\n}\n}\n}";
    let commented = source.replace('\n', "\n\n// a note\n");
    assert_eq!(listing(&build(&commented)), listing(&build(source)));
}
