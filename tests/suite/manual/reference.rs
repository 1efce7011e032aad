//! Writes `docs/reference.md` from the tables that the engine runs on.

use passframe_compiler::analysis::{Symbol, library_symbols};
use passframe_runtime::builtins::{self, Access, Builtin, Hook};

fn names(names: &[&str]) -> String {
    names.iter().map(|name| format!("`\"{name}\"`")).collect::<Vec<_>>().join(", ")
}

fn row(builtin: &Builtin) -> String {
    let documented = builtin.parameters.iter().filter(|parameter| !parameter.doc.is_empty());
    let details: String = documented
        .map(|parameter| format!("<br>`{}`: {}", parameter.name, parameter.doc))
        .collect();
    let class = format!("{:?}", builtin.class).to_lowercase();
    format!("| `{builtin}` | {class} | {}{details} |\n", builtin.doc)
}

pub(super) fn page() -> String {
    let mut page = String::from(
        "# Reference\n\n<!-- Made from runtime/src/builtins by `INSTA_UPDATE=always cargo test`. -->\n\n\
         What the engine gives every entity. A builtin's class says what it does in\n\
         [skipped frames](language.md#skipped-frames). One that takes `number` gives an `int` if all its\n\
         arguments are, and otherwise a `float`.\n",
    );
    for (heading, group) in builtins::CATEGORIES {
        page += &format!("\n## {heading}\n\n| Builtin | Class | |\n|---|---|---|\n");
        page.extend(group.iter().map(row));
    }
    page += "\n## Tests\n\nOnly a [test](testing.md) can call these.\n\n| Builtin | |\n|---|---|\n";
    page.extend(
        builtins::TEST_BUILTINS
            .iter()
            .map(|builtin| row(builtin).replace(" | once |", " |").replace(" | query |", " |")),
    );
    let media = passframe_tests::LIBRARY.package().media();
    page += &format!(
        "\n## Standard names\n\nSounds: {}.\n\nParticles: {}.\n\nGrades: {}.\n",
        names(builtins::STANDARD_SOUNDS),
        names(&media.particles.keys().map(String::as_str).collect::<Vec<_>>()),
        names(
            &media
                .files
                .keys()
                .filter_map(|name| name.strip_suffix(".lut.png"))
                .collect::<Vec<_>>()
        ),
    );

    page += "\n## Variables\n\n| Variable | Is | |\n|---|---|---|\n";
    for field in builtins::ENGINE_FIELDS {
        let access = match field.access {
            Access::ReadOnly => "read-only",
            Access::Var => "var",
            Access::Flag => "flag",
        };
        page += &format!("| `{field}` | {access} | {} |\n", field.doc);
    }

    page += "\n## Hooks\n\n| Hook | When | Details |\n|---|---|---|\n";
    for hook in Hook::ALL {
        let details = hook.details().map(|(name, detail)| {
            format!("`{name}: {}` {}", detail.result.map_or("", |ty| ty.name()), detail.doc)
        });
        page += &format!(
            "| `on {}` | {} | {} |\n",
            hook.name(),
            hook.doc(),
            details.collect::<Vec<_>>().join("<br>")
        );
    }
    page
}

/// `docs/library.md`, from the library's declarations and their comments.
pub(super) fn library_page() -> String {
    let mut page = String::from(
        "# The library\n\n<!-- Made from movesets/std by `INSTA_UPDATE=always cargo test`. -->\n\n\
         All that [`movesets/std`](../movesets/std) declares. A fighter can set any variable here, and override\n\
         any function, action or subaction.\n",
    );
    let symbols = library_symbols(&passframe_tests::LIBRARY);
    let mut files: Vec<_> =
        symbols.chunk_by(|a, b| a.0 == b.0).filter(|file| file[0].0.ends_with(".moves")).collect();
    files.sort_by_key(|file| (file[0].0 != "fighter.moves", file[0].0 == "projectile.moves"));
    for file in files {
        page += &format!(
            "\n## [{0}](../movesets/std/{0})\n\n| Declaration | |\n|---|---|\n",
            file[0].0
        );
        for (_, Symbol { signature, doc, .. }) in file {
            let (signature, length) = signature.split_once(" // ").unwrap_or((signature, ""));
            let length = if length.is_empty() { String::new() } else { format!("{length}. ") };
            let doc = doc.split_whitespace().collect::<Vec<_>>().join(" ");
            page += &format!("| `{signature}` | {} |\n", (length + &doc).trim_end());
        }
    }
    let humanoid = passframe_tests::LIBRARY
        .package()
        .rigs()
        .iter()
        .find(|rig| rig.name == "Humanoid")
        .unwrap();
    let bones: Vec<_> = humanoid.bones.iter().map(|bone| format!("`{}`", bone.name)).collect();
    let animations: Vec<_> = humanoid
        .animations
        .iter()
        .map(|each| format!("`\"{}\"` ({})", each.name, each.frames))
        .collect();
    page + &format!(
        "\n## Humanoid\n\nBones: {}.\n\nAnimations, with their frames: {}.\n",
        bones.join(", "),
        animations.join(", ")
    )
}
