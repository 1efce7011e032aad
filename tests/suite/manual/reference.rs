//! Writes `docs/reference.md` from the tables that the engine runs on.

use passframe_runtime::builtins::{self, Access, Builtin, Hook, Literal, Parameter};

fn literal(value: Literal) -> String {
    match value {
        Literal::None => "none".into(),
        Literal::Bool(value) => value.to_string(),
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => value.to_string(),
        Literal::Vec(x, y) => format!("({x}, {y})"),
        Literal::Root => "root".into(),
    }
}

fn names(names: &[&str]) -> String {
    names.iter().map(|name| format!("`\"{name}\"`")).collect::<Vec<_>>().join(", ")
}

fn row(builtin: &Builtin) -> String {
    let number = |name| if builtin.keeps_ints() { "number" } else { name };
    let parameter = |parameter: &Parameter| {
        let default =
            parameter.default.map(|value| format!(" = {}", literal(value))).unwrap_or_default();
        format!(
            "{}: {}{default}",
            parameter.name,
            number(parameter.ty.map_or("any", |ty| ty.name()))
        )
    };
    let result = builtin.result.map(|ty| number(ty.name()));
    let signature = if builtin.property {
        format!("{}: {}", builtin.name, result.unwrap_or_default())
    } else {
        let parameters: Vec<_> = builtin.parameters.iter().map(parameter).collect();
        let result = result.map(|name| format!(" -> {name}")).unwrap_or_default();
        format!("{}({}){result}", builtin.name, parameters.join(", "))
    };
    let documented = builtin.parameters.iter().filter(|parameter| !parameter.doc.is_empty());
    let details: String = documented
        .map(|parameter| format!("<br>`{}`: {}", parameter.name, parameter.doc))
        .collect();
    let class = format!("{:?}", builtin.class).to_lowercase();
    format!("| `{signature}` | {class} | {}{details} |\n", builtin.doc)
}

pub(super) fn page() -> String {
    let mut page = String::from(
        "# Reference\n\n<!-- Made from runtime/src/builtins by `INSTA_UPDATE=always cargo test`. -->\n\n\
         What the engine gives every entity. A builtin's class says what it does in\n\
         [skipped frames](language.md#skipped-frames). One that takes `number` gives an `int` if all its\n\
         arguments are, and otherwise a `float`.\n",
    );
    for (heading, group) in builtins::GROUPS {
        page += &format!("\n## {heading}\n\n| Builtin | Class | |\n|---|---|---|\n");
        page.extend(group.iter().map(row));
    }
    let media = passframe_tests::LIBRARY.package().media();
    page += &format!(
        "\n## Standard names\n\nSounds: {}.\n\nParticles: {}.\n\nGrades: {}.\n",
        names(builtins::SOUNDS),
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
    for field in builtins::FIELDS {
        let (access, value) = match field.access {
            Access::ReadOnly => ("read-only", String::new()),
            Access::Var => ("var", format!(" = {}", literal(field.default))),
            Access::Flag => ("flag", format!(" = {}", literal(field.default))),
        };
        page += &format!(
            "| `{}: {}{value}` | {access} | {} |\n",
            field.name,
            field.ty.name(),
            field.doc
        );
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
