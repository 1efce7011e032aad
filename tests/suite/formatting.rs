//! The formatter: its style, and that it changes nothing else.

use passframe_compiler::{Moveset, compile, format, listing};
use passframe_tests::{LIBRARY, bundled, moveset};

fn formatted(source: &str) -> String {
    let mut result = format(&moveset(source));
    assert_eq!(result.problems.report("", false), "");
    result.changed.pop().map_or(source.into(), |file| file.1)
}

#[test]
fn no_break_spaces_become_plain_except_in_text() {
    let pasted = "const\u{a0}A =\u{202f}\"a\u{a0}b\"\u{a0}\n";
    assert_eq!(formatted(pasted), "const A = \"a\u{a0}b\"\n");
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
    assert_eq!(formatted(&tidy.replace("until (", "until(").replace("when(", "when (")), tidy);
}

#[test]
fn the_bundled_movesets_are_formatted() {
    for name in passframe_movesets::names() {
        let changed: Vec<_> =
            format(&bundled(name)).changed.into_iter().map(|file| file.0).collect();
        assert_eq!(changed, [""; 0], "run `passframe fmt` on {name}");
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_stay_and_a_broken_file_is_left_alone() {
    assert_eq!(
        formatted("\u{feff}const A=1\r\nconst B=2"),
        "\u{feff}const A = 1\r\nconst B = 2\r\n"
    );
    let mut files = Moveset::new();
    files
        .add("a.moves", "const A=")
        .add("b.moves", "const B=unknown")
        .add("c.moves", b"// \xe9 \n\n");
    let result = format(&files);
    assert_eq!(
        (result.changed, result.problems.diagnostics().len()),
        (vec![("b.moves".into(), "const B = unknown\n".into())], 2)
    );
}

/// Adds spaces, line ends, comments and separators wherever they cannot change the meaning.
fn scramble(source: &str, random: &mut fastrand::Rng) -> String {
    let mut messy = String::new();
    for line in source.lines() {
        let (code, comment) =
            line.split_at(line.find("//").filter(|_| !line.contains('"')).unwrap_or(line.len()));
        let plain = !code.contains('"');
        for letter in code.trim().chars() {
            let choices: &[&str] = match letter {
                '{' if plain => &["{", "\n{", "{\n\n", "{ // open\n", "{;"],
                '}' if plain => &["}", "\n}", "\n// close\n\n}"],
                '(' if plain => &["(", " ( ", "(\n", "( // in\n"],
                ')' if plain => &[")", "\n)"],
                ',' if plain => &[",", " ,\n"],
                ' ' if plain => &[" ", "\t  "],
                _ => &[],
            };
            match random.choice(choices) {
                Some(choice) => messy += choice,
                None => messy.push(letter),
            }
        }
        messy += &[comment, random.choice(["\n", " \n  ", "\n\t"]).unwrap()].concat();
    }
    messy
}

#[test]
fn formatting_keeps_the_instructions_and_the_comments_and_is_idempotent() {
    let mallet = passframe_movesets::files("mallet").map(|(name, bytes)| (name.to_owned(), bytes));
    let whole: Vec<u8> = mallet.flat_map(|file| file.1.to_vec()).collect();
    let mut cases = crate::cases("language");
    cases.push(("mallet".into(), whole));
    let compiled = |source: &str| {
        compile(&moveset(source), &LIBRARY).into_package().map(|package| listing(&package))
    };
    let comments = |source: &str| -> Vec<String> {
        source.lines().filter_map(|line| Some(line[line.find("//")?..].trim_end().into())).collect()
    };
    for (name, bytes) in cases {
        for seed in 0..crate::seeds(2) {
            let messy =
                scramble(str::from_utf8(&bytes).unwrap(), &mut fastrand::Rng::with_seed(seed));
            let tidy = formatted(&messy);
            assert_eq!(formatted(&tidy), tidy, "{name}, seed {seed}");
            assert_eq!(comments(&tidy), comments(&messy), "{name}, seed {seed}");
            assert_eq!(
                compiled(&tidy).expect(&name),
                compiled(&messy).expect(&name),
                "{name}, seed {seed}"
            );
        }
    }
}
