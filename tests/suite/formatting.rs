//! The formatter: its style, and that it changes nothing but layout.

use fastrand::Rng;
use passframe_compiler::{Moveset, format};
use passframe_tests::{bundled_moveset, moveset, plain_report};

use crate::support::{CaseFile, NOTHING, case_files, compiled_listing, seed_count};

/// Formats a source that has no syntax errors.
fn formatted(source: &str) -> String {
    let mut result = format(&moveset(source));
    assert_eq!(plain_report(&result.problems), "");
    match result.changed.pop() {
        Some((_, text)) => text,
        None => source.into(),
    }
}

#[test]
fn no_break_spaces_become_plain_except_in_text() {
    let pasted = "const\u{a0}A =\u{202f}\"a\u{a0}b\"\u{a0}\n";
    assert_eq!(formatted(pasted), "const A = \"a\u{a0}b\"\n");
}

#[test]
fn commands_presets_imports_and_entity_loops_are_spaced() {
    let messy = "import   mallet\ncommand  boom( window :9 )=back  for 40 ,forward+attack\npreset  heavy( damage :9 )\n\
                 fn f(){for  shot  in all( Projectile ){log(shot)}}\n";
    let tidy = "import mallet\ncommand boom(window: 9) = back for 40, forward + attack\npreset heavy(damage: 9)\n\
                fn f() { for shot in all(Projectile) { log(shot) } }\n";
    assert_eq!(formatted(messy), tidy);
}

#[test]
fn there_is_one_style() {
    let messy = "

//Top.\t
const A=[ 1,2 , ] ; const B :[int;2]=[- 1;2];
entity   Rook:Fighter
{

  /// Docs.
\tfn f (a:int,b :vec=( 0,- 1 ))->float{ return a*- 2+b . x
  }



override subaction Jab1 ( frames:9 ) { // why
main{at 4;hitbox( id:0 ,
damage:A [0] ,   // inside
);
  if ! on_ground&&held(up)||
  // between
  held (down){ play Jab2 from(1+1) ; }
  else if(true){
  }
  else
  { for i in 0 .. 3{wait - -i;;} }
  ( velocity ).x=- 1
} gfx { }
}}
rig R{animation a(frames:2){key 1 : p (ease:snap){b(- 3)}}}// end";
    insta::assert_snapshot!(formatted(messy));
}

#[test]
fn a_word_of_a_tree_is_spaced_as_a_keyword_only_before_a_block() {
    let tidy = "fn f() {\n    when(1)\n    until (a || b) && c { when(2); if a {} }\n}\n";
    let messy = tidy.replace("until (", "until(").replace("when(", "when (");
    assert_eq!(formatted(&messy), tidy);
}

#[test]
fn the_bundled_movesets_are_formatted() {
    for name in passframe_movesets::names() {
        let result = format(&bundled_moveset(name));
        let changed_paths: Vec<_> = result.changed.into_iter().map(|(path, _)| path).collect();
        assert_eq!(changed_paths, NOTHING, "run `passframe fmt` on {name}");
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    assert_eq!(
        formatted("\u{feff}const A=1\r\nconst B=2"),
        "\u{feff}const A = 1\r\nconst B = 2\r\n"
    );
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_alone() {
    let mut moveset = Moveset::new();
    moveset.add("a.moves", "const A=");
    moveset.add("b.moves", "const B=unknown");
    moveset.add("c.moves", b"// \xe9 \n\n");

    let result = format(&moveset);

    assert_eq!(result.changed, [("b.moves".into(), "const B = unknown\n".into())]);
    assert_eq!(result.problems.diagnostics().len(), 2);
}

/// Lists untidy ways to write a character of code. Most characters have none.
fn untidy_spellings(character: char) -> &'static [&'static str] {
    match character {
        '{' => &["{", "\n{", "{\n\n", "{ // open\n", "{;"],
        '}' => &["}", "\n}", "\n// close\n\n}"],
        '(' => &["(", " ( ", "(\n", "( // in\n"],
        ')' => &[")", "\n)"],
        ',' => &[",", " ,\n"],
        ' ' => &[" ", "\t  "],
        _ => &[],
    }
}

/// Adds spaces, line ends, comments and separators wherever they cannot change the meaning.
fn scramble(source: &str, random: &mut Rng) -> String {
    let mut messy = String::new();
    for line in source.lines() {
        // Brackets, spaces and slashes may be inside a string, so a line with one is kept as it is.
        if line.contains('"') {
            messy += line.trim();
        } else {
            let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
            for character in code.trim().chars() {
                match random.choice(untidy_spellings(character)) {
                    Some(spelling) => messy += spelling,
                    None => messy.push(character),
                }
            }
            messy += comment;
        }
        messy += random.choice(["\n", " \n  ", "\n\t"]).unwrap();
    }
    messy
}

fn comments(source: &str) -> Vec<&str> {
    source.lines().filter_map(|line| Some(line[line.find("//")?..].trim_end())).collect()
}

#[test]
fn formatting_keeps_the_instructions_and_the_comments_and_is_idempotent() {
    let mut cases = case_files("language");
    let all_of_mallet = passframe_movesets::files("mallet").flat_map(|(_, bytes)| bytes.to_vec());
    cases.push(CaseFile { name: "mallet".into(), bytes: all_of_mallet.collect() });

    for CaseFile { name, bytes } in cases {
        for seed in 0..seed_count(2) {
            let messy = scramble(str::from_utf8(&bytes).unwrap(), &mut Rng::with_seed(seed));
            let tidy = formatted(&messy);
            assert_eq!(formatted(&tidy), tidy, "{name}, seed {seed}");
            assert_eq!(comments(&tidy), comments(&messy), "{name}, seed {seed}");
            assert_eq!(
                compiled_listing(&tidy).expect(&name),
                compiled_listing(&messy).expect(&name),
                "{name}, seed {seed}"
            );
        }
    }
}
