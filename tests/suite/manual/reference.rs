//! Generates `docs/reference.md` from the tables that the engine runs on, and `docs/library.md`
//! from the library's source.

use passframe_compiler::analysis::{Symbol, library_symbols};
use passframe_runtime::builtins::{self, Access, Builtin, Hook};
use passframe_tests::LIBRARY;

/// Generates `docs/reference.md`.
pub(super) fn builtins_page() -> String {
    let mut page = String::from(
        "# Reference\n\n<!-- Made from runtime/src/builtins by `INSTA_UPDATE=always cargo test`. -->\n\n\
         This page lists the builtins (built-in functions), variables and hooks that the engine gives every entity.\n\
         A builtin's class says what the builtin does in [skipped frames](language.md#skipped-frames). A builtin\n\
         that takes `number` returns an `int` if all its arguments are `int`, and otherwise returns a `float`.\n",
    );
    for (heading, category) in builtins::CATEGORIES {
        page += &format!("\n## {heading}\n\n| Builtin | Class | Description |\n|---|---|---|\n");
        for builtin in *category {
            let class = format!("{:?}", builtin.class).to_lowercase();
            page += &format!("| `{builtin}` | {class} | {} |\n", builtin_description(builtin));
        }
    }

    page += "\n## Tests\n\nOnly a [test](testing.md) can call these builtins.\n\n| Builtin | Description |\n|---|---|\n";
    for builtin in builtins::TEST_BUILTINS {
        page += &format!("| `{builtin}` | {} |\n", builtin_description(builtin));
    }

    page += &standard_names_section();
    page += &variables_section();
    page += &hooks_section();
    page
}

/// Writes a builtin's documentation, and a line for each parameter that has its own.
fn builtin_description(builtin: &Builtin) -> String {
    let mut description = builtin.doc.to_owned();
    for parameter in builtin.parameters.iter().filter(|parameter| !parameter.doc.is_empty()) {
        description += &format!("<br>`{}`: {}", parameter.name, parameter.doc);
    }
    description
}

fn standard_names_section() -> String {
    let media = LIBRARY.package().media();
    let sounds = quoted_list(builtins::STANDARD_SOUNDS.iter().copied());
    let particles = quoted_list(media.particles.keys().map(String::as_str));
    let grades = quoted_list(media.files.keys().filter_map(|name| name.strip_suffix(".lut.png")));
    format!(
        "\n## Standard names\n\nSounds: {sounds}.\n\nParticles: {particles}.\n\nGrades: {grades}.\n"
    )
}

/// Writes names as string literals in code spans, with commas between them.
fn quoted_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`\"{name}\"`")).collect::<Vec<_>>().join(", ")
}

fn variables_section() -> String {
    let mut section =
        String::from("\n## Variables\n\n| Variable | Kind | Description |\n|---|---|---|\n");
    for field in builtins::ENGINE_FIELDS {
        let access = match field.access {
            Access::ReadOnly => "read-only",
            Access::Var => "var",
            Access::Flag => "flag",
        };
        section += &format!("| `{field}` | {access} | {} |\n", field.doc);
    }
    section
}

fn hooks_section() -> String {
    let mut section = String::from("\n## Hooks\n\n| Hook | When | Details |\n|---|---|---|\n");
    for hook in Hook::ALL {
        let is_own = |name: &str| Hook::hitbox_details().all(|(shared, _)| shared != name);
        let mut details = Vec::new();
        for (name, detail) in hook.details().filter(|&(name, _)| is_own(name)) {
            details.push(format!("`{}` {}", detail_signature(name, detail), detail.doc));
        }
        if hook.has_hitbox() {
            details.push("The [hitbox's details](#details-of-a-hitbox).".into());
        }
        section +=
            &format!("| `on {}` | {} | {} |\n", hook.name(), hook.doc(), details.join("<br>"));
    }
    section += "\n### Details of a hitbox\n\n| Detail | Description |\n|---|---|\n";
    for (name, detail) in Hook::hitbox_details() {
        section += &format!("| `{}` | {} |\n", detail_signature(name, detail), detail.doc);
    }
    section
}

fn detail_signature(name: &str, detail: &Builtin) -> String {
    format!("{name}: {}", detail.result.map_or("", |ty| ty.name()))
}

/// Generates `docs/library.md`, from the library's declarations and their doc comments.
pub(super) fn library_page() -> String {
    let mut page = String::from(
        "# The standard library\n\n<!-- Made from movesets/std by `INSTA_UPDATE=always cargo test`. -->\n\n\
         This page lists everything that the standard library, [`movesets/std`](../movesets/std), declares. A fighter\n\
         can set any variable here, and override any function, action or subaction.\n",
    );
    let symbols = library_symbols(&LIBRARY);
    let mut files: Vec<_> = symbols.iter().map(|&(file, _)| file).collect();
    files.dedup();
    files.retain(|file| file.ends_with(".moves"));
    // `fighter.moves` comes first and `projectile.moves` last. The other files keep their order.
    files.sort_by_key(|&file| match file {
        "fighter.moves" => 0,
        "projectile.moves" => 2,
        _ => 1,
    });

    for file in files {
        page += &format!(
            "\n## [{file}](../movesets/std/{file})\n\n| Declaration | Description |\n|---|---|\n"
        );
        for (symbol_file, symbol) in &symbols {
            if *symbol_file == file {
                page += &declaration_row(symbol);
            }
        }
    }
    page + &humanoid_section()
}

fn declaration_row(symbol: &Symbol) -> String {
    let doc = symbol.doc.split_whitespace().collect::<Vec<_>>().join(" ");
    // A subaction's signature ends in a comment that gives its length, which goes in the
    // description.
    let (signature, description) = match symbol.signature.split_once(" // ") {
        Some((signature, length)) => (signature, format!("{length}. {doc}")),
        None => (symbol.signature.as_str(), doc),
    };
    format!("| `{signature}` | {} |\n", description.trim_end())
}

fn humanoid_section() -> String {
    let humanoid = LIBRARY.package().rigs().iter().find(|rig| rig.name == "Humanoid").unwrap();
    let bones: Vec<_> = humanoid.bones.iter().map(|bone| format!("`{}`", bone.name)).collect();
    let animations: Vec<_> = humanoid
        .animations
        .iter()
        .map(|animation| format!("`\"{}\"` ({})", animation.name, animation.frames))
        .collect();
    format!(
        "\n## Humanoid\n\nBones: {}.\n\nAnimations, with their frames: {}.\n",
        bones.join(", "),
        animations.join(", ")
    )
}
