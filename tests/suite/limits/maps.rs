//! The limits on stages and levels.

use std::path::Path;

use super::{SourceWriter, assert_limit, numbered};
use crate::support::assert_contains;

/// Writes a level's map with square tiles, and this XML at its end. Every such map already has
/// three objects: a floor, a spawn point and the blast lines.
fn level_map(tile_size: usize, extra_xml: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="{tile_size}" tileheight="{tile_size}">
            <properties><property name="level" value="true"/></properties>
            <tileset firstgid="1" name="t" tilewidth="{tile_size}" tileheight="{tile_size}" tilecount="1">
                <tile id="0" type="solid"/>
            </tileset>
            <objectgroup>
                <object type="solid" x="0" y="100" width="9000" height="10"/>
                <object type="spawn" x="50" y="100"><point/></object>
                <object type="blast" x="-500" y="-500" width="9999" height="9999"/>
            </objectgroup>
            {extra_xml}
        </map>"#
    )
}

/// Writes a map with `count` more objects, each written from its index.
fn map_with_objects(count: usize, object: impl Fn(usize) -> String) -> String {
    level_map(8, &format!("<objectgroup>{}</objectgroup>", numbered(count, object)))
}

fn map_with_points(class: &str, count: usize) -> String {
    map_with_objects(count, |i| {
        format!(r#"<object type="{class}" x="{}" y="100"><point/></object>"#, 60 + 4 * i)
    })
}

fn map_with_areas(class: &str, count: usize) -> String {
    map_with_objects(count, |i| {
        format!(r#"<object type="{class}" x="{}" width="400" height="200"/>"#, 9 * i)
    })
}

/// Reads a map, and returns why it is refused, or `""` if it is not. Any other file that the map
/// names is a template.
fn map_errors(map: &str) -> String {
    let template = r#"<template><object type="scenery"/></template>"#;
    let open = |path: &Path| {
        let text = if path.ends_with("map.tmx") { map } else { template };
        Ok(text.into())
    };
    let reading = passframe_stages::read_with(Path::new("map.tmx"), &open);
    match reading.stage {
        Some(stage) => passframe_stages::limit_violation(&stage).unwrap_or_default().into(),
        None => reading.problems.iter().map(|problem| format!("{problem}\n")).collect(),
    }
}

#[test]
fn a_map_at_a_limit_opens_and_past_it_is_told_the_limit() {
    // The first six cases count the bytes in a file, the files with the map itself, the depth of
    // nested elements, the objects, the pixels from the origin, and the corners of a polygon. A
    // case writes fewer than `n` where the map already has some of what it counts.
    let cases: [(usize, SourceWriter); _] = [
        (16 << 20, |n| level_map(8, &" ".repeat(n - level_map(8, "").len()))),
        (257, |n| map_with_objects(n - 1, |i| format!(r#"<object template="{i}.tx"/>"#))),
        (64, |n| level_map(8, &("<group>".repeat(n - 1) + &"</group>".repeat(n - 1)))),
        (20_000, |n| {
            map_with_objects(n - 3, |i| {
                let x = i % 200 * 9;
                let y = 200 + i / 200 * 9;
                format!(r#"<object type="solid" x="{x}" y="{y}" width="4" height="4"/>"#)
            })
        }),
        (32_768, |n| {
            map_with_objects(1, |_| {
                format!(r#"<object type="solid" x="{}" width="9" height="9"/>"#, n - 9)
            })
        }),
        (256, |n| {
            let corners = numbered(n, |i| format!(" {},{}", 9 * i, i * i / 16));
            let outline = format!(r#"<polygon points="{}"/>"#, corners.trim());
            map_with_objects(1, |_| format!(r#"<object type="solid" y="200">{outline}</object>"#))
        }),
        (256, |n| map_with_points("spawn", n - 1)),
        (256, |n| {
            map_with_objects(n, |_| r#"<object type="ledge" y="100"><point/></object>"#.into())
        }),
        (2048, |n| map_with_points("Gem", n)),
        (64, |n| map_with_areas("brawl", n)),
        (64, |n| map_with_areas("secret", n)),
    ];
    for (limit, write_map) in cases {
        assert_limit(limit, &format!(" {limit}"), |n| map_errors(&write_map(n)));
    }
}

#[test]
fn a_map_has_two_million_cells_of_4_pixels_or_more() {
    let errors = |tile_size, width: usize, height: usize| {
        let cells = format!(r#"<data encoding="csv">1{}</data>"#, ",0".repeat(width * height - 1));
        let layer = format!(r#"<layer width="{width}" height="{height}">{cells}</layer>"#);
        map_errors(&level_map(tile_size, &layer))
    };
    assert_eq!(errors(4, 2048, 1024), "");
    assert_contains(&errors(4, 2049, 1024), "2097152 cells");
    assert_contains(&errors(3, 1, 1), "at least 4 pixels");
}
