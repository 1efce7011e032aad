//! The limits on stages and levels.

use std::path::Path;

use super::{Source, each, is_the_limit};

/// Three objects are on every map: a floor, a spawn point and the blast lines.
fn level(tile_side: usize, more: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="{tile_side}" tileheight="{tile_side}">
            <properties><property name="level" value="true"/></properties>
            <tileset firstgid="1" name="t" tilewidth="{tile_side}" tileheight="{tile_side}" tilecount="1">
                <tile id="0" type="solid"/>
            </tileset>
            <objectgroup>
                <object type="solid" x="0" y="100" width="9000" height="10"/>
                <object type="spawn" x="50" y="100"><point/></object>
                <object type="blast" x="-500" y="-500" width="9999" height="9999"/>
            </objectgroup>
            {more}
        </map>"#
    )
}

fn objects(count: usize, object: impl Fn(usize) -> String) -> String {
    level(8, &format!("<objectgroup>{}</objectgroup>", each(count, object)))
}

fn points(class: &str, count: usize) -> String {
    objects(count, |i| {
        format!(r#"<object type="{class}" x="{}" y="100"><point/></object>"#, 60 + 4 * i)
    })
}

fn rooms(class: &str, count: usize) -> String {
    objects(count, |i| {
        format!(r#"<object type="{class}" x="{}" width="400" height="200"/>"#, 9 * i)
    })
}

/// Any other file that the map names is a template.
fn errors(map: &str) -> String {
    let template = r#"<template><object type="scenery"/></template>"#;
    let open = |path: &Path| Ok(if path.ends_with("map.tmx") { map } else { template }.into());
    let reading = passframe_stages::read_with(Path::new("map.tmx"), &open);
    match reading.stage {
        Some(stage) => passframe_stages::limit_violation(&stage).unwrap_or_default().into(),
        None => reading.problems.iter().map(|problem| format!("{problem}\n")).collect(),
    }
}

#[test]
fn a_map_at_a_limit_opens_and_past_it_is_told_the_limit() {
    let cases: [(usize, Source); _] = [
        (16 << 20, |n| level(8, &" ".repeat(n - level(8, "").len()))),
        (257, |n| objects(n - 1, |i| format!(r#"<object template="{i}.tx"/>"#))),
        (64, |n| level(8, &("<group>".repeat(n - 1) + &"</group>".repeat(n - 1)))),
        (20_000, |n| {
            objects(n - 3, |i| {
                let (x, y) = (i % 200 * 9, 200 + i / 200 * 9);
                format!(r#"<object type="solid" x="{x}" y="{y}" width="4" height="4"/>"#)
            })
        }),
        (32_768, |n| {
            objects(1, |_| format!(r#"<object type="solid" x="{}" width="9" height="9"/>"#, n - 9))
        }),
        (256, |n| {
            let corners = each(n, |i| format!(" {},{}", 9 * i, i * i / 16));
            let outline = format!(r#"<polygon points="{}"/>"#, corners.trim());
            objects(1, |_| format!(r#"<object type="solid" y="200">{outline}</object>"#))
        }),
        (256, |n| points("spawn", n - 1)),
        (256, |n| objects(n, |_| r#"<object type="ledge" y="100"><point/></object>"#.into())),
        (2048, |n| points("Gem", n)),
        (64, |n| rooms("brawl", n)),
        (64, |n| rooms("secret", n)),
    ];
    for (limit, map) in cases {
        is_the_limit(limit, &format!(" {limit}"), |n| errors(&map(n)));
    }
}

#[test]
fn a_map_has_two_million_cells_of_4_pixels_or_more() {
    let tiled = |side, width: usize, height: usize| {
        let cells = format!(r#"<data encoding="csv">1{}</data>"#, ",0".repeat(width * height - 1));
        errors(&level(
            side,
            &format!(r#"<layer width="{width}" height="{height}">{cells}</layer>"#),
        ))
    };
    assert_eq!(tiled(4, 2048, 1024), "");
    assert!(tiled(4, 2049, 1024).contains("2097152 cells"));
    assert!(tiled(3, 1, 1).contains("at least 4 pixels"));
}
