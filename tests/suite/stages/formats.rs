//! Maps as other versions of Tiled and other programs write them. Most tests check that an unusual
//! spelling of a map gives the same stage as the plain one.

use std::path::Path;

use glam::vec2;
use passframe_runtime::stage::Block;
use passframe_stages::Reading;

use super::inline_maps::{
    JSON_BASE_LAYER, TILESET, csv_layer, expect_stage, last_piece_bounds, level_map, level_stage,
    object_layer, object_with_properties, png_header, read_and_list_paths, read_level, read_map,
    solid_layer,
};
use super::report;
use crate::support::assert_contains;

#[test]
fn a_tileset_needs_no_count_and_no_image() {
    let layer = csv_layer("0,0,1,4");
    let expected = level_stage(&format!("{TILESET}{layer}"));
    assert_eq!(expected.grids[0].origin, vec2(0.0, -40.0));
    assert_eq!(expected.grids[0].cells.len(), 2);

    let no_count = TILESET.replace(r#" tilecount="4""#, "");
    for tileset in [
        no_count.clone(),
        no_count.replace(r#" width="40" height="40""#, ""),
        no_count.replace(r#" name="t""#, ""),
        no_count.replace(r#"source="sheet.png""#, r#"format="png""#),
        TILESET.replace(r#"tilecount="4""#, r#"tilecount="0""#),
        r#"<tileset firstgid="1" tilewidth="20" tileheight="20"/>"#.into(),
    ] {
        assert_eq!(level_stage(&format!("{tileset}{layer}")), expected, "{tileset}");
    }
    assert_eq!(level_stage(&format!("{layer}{TILESET}")), expected, "a tileset after its layer");
}

#[test]
fn a_sheet_has_as_many_tiles_as_its_image() {
    let three_tiles = r#"<tileset firstgid="1" name="t" tilewidth="20" tileheight="20" margin="3" spacing="2">
        <image source="sheet.png" width="67" height="44"/>
    </tileset>"#;
    level_stage(&format!("{three_tiles}{}", csv_layer("0,0,0,3")));

    let past_the_end = format!("{three_tiles}{}", csv_layer("0,0,0,4"));
    assert_eq!(
        report(&read_level(&past_the_end, &[])),
        "error: layer `Solids`: it uses tile 3 of tileset `t`, which has no such tile\n"
    );

    // The image has grown by a pixel since the tileset was saved, which makes a second row.
    expect_stage(read_level(&past_the_end, &[("maps/sheet.png", &png_header(67, 45))]));
}

#[test]
fn a_tile_of_a_collection_is_as_large_as_its_image() {
    let map = |tile_size: &str, image_size: &str| {
        let tileset = format!(
            r#"<tileset firstgid="1" name="t" tilewidth="50" tileheight="50">
                <tile id="7" type="solid" {tile_size}><image source="rock.png" {image_size}/></tile>
            </tileset>"#
        );
        tileset + &object_layer(r#"<object id="9" gid="8" x="10" y="100"/>"#)
    };

    let sized_by_file =
        expect_stage(read_level(&map("", ""), &[("maps/rock.png", &png_header(30, 12))]));
    assert_eq!(last_piece_bounds(&sized_by_file), [10.0, 88.0, 30.0, 12.0]);

    let sized_by_image = level_stage(&map("", r#"width="30" height="12""#));
    assert_eq!(last_piece_bounds(&sized_by_image), [10.0, 88.0, 30.0, 12.0]);

    let sized_by_tile = level_stage(&map(r#"width="8" height="9""#, ""));
    assert_eq!(last_piece_bounds(&sized_by_tile), [10.0, 91.0, 8.0, 9.0]);

    let with_no_size = read_level(&map("", ""), &[]);
    assert_contains(&report(&with_no_size), "the tile is taken to be 50 by 50");
}

#[test]
fn a_layer_is_read_however_its_cells_are_written() {
    let plain_content = format!("{TILESET}{}", csv_layer("0,1,2,0"));
    let expected = level_stage(&plain_content);
    let chunk = |x, cells| format!(r#"<chunk x="{x}" y="0" width="1" height="2">{cells}</chunk>"#);
    for layer in [
        csv_layer(",1,2,0"),
        csv_layer("0,1,\r\n2,0,\r\n"),
        csv_layer("<![CDATA[0,1,2,0]]>"),
        csv_layer("0,1,<!-- the floor -->2,0"),
        // These are cells 0 and 1, each with one of the flag bits at the top set.
        csv_layer("2147483648,268435457,2,0"),
        csv_layer(&(chunk(1, "1,0") + &chunk(0, "0,2"))),
        csv_layer("0,1,2,0").replace(r#" width="2" height="2""#, ""),
        solid_layer(r#"<data><tile/><tile gid="1"/><tile gid="2"/></data>"#),
        solid_layer(r#"<data encoding="base64">AAAAAAEAAAACAAAAAAAAAA</data>"#),
        solid_layer(
            r#"<data encoding="base64" compression="gzip">eJxjYGBgYARiJgYIAAAALAAE</data>"#,
        ),
        csv_layer("0,1,2,0") + &solid_layer("") + &solid_layer(r#"<data encoding="csv"/>"#),
    ] {
        assert_eq!(level_stage(&format!("{TILESET}{layer}")), expected, "{layer}");
    }

    let infinite = level_map(&plain_content).replace("<map", r#"<map infinite="1""#);
    assert_eq!(expect_stage(read_map(infinite.as_bytes(), &[])), expected);

    // Old versions of Tiled could move a layer by whole cells.
    let moved = level_stage(&plain_content.replace("<layer", r#"<layer x="3" y="-1""#));
    assert_eq!(moved.grids[0].origin - expected.grids[0].origin, vec2(60.0, 20.0));
}

#[test]
fn a_tile_object_is_placed_by_its_alignment_offset_and_size() {
    let bounds = |alignment: &str, tileset_content: &str, size: &str| {
        let tileset = TILESET
            .replace("<tileset", &format!(r#"<tileset objectalignment="{alignment}""#))
            .replace("</tileset>", &format!("{tileset_content}</tileset>"));
        let object = format!(r#"<object type="solid" gid="1" x="100" y="100" {size}/>"#);
        last_piece_bounds(&level_stage(&(tileset + &object_layer(&object))))
    };
    assert_eq!(bounds("unspecified", "", ""), [100.0, 80.0, 20.0, 20.0]);
    assert_eq!(bounds("topright", "", ""), [80.0, 100.0, 20.0, 20.0]);
    assert_eq!(bounds("center", "", r#"width="60" height="10""#), [70.0, 95.0, 60.0, 10.0]);
    assert_eq!(bounds("", "", r#"width="60""#), [100.0, 80.0, 60.0, 20.0]);
    assert_eq!(bounds("", r#"<tileoffset x="-5"/>"#, r#"width="40""#), [90.0, 80.0, 40.0, 20.0]);
    // A click in the collision editor leaves a shape of no size.
    let shapes =
        r#"<tile><objectgroup><object width="20" height="5"/><object x="4"/></objectgroup></tile>"#;
    assert_eq!(bounds("", shapes, ""), [100.0, 80.0, 20.0, 5.0]);
}

#[test]
fn an_instance_has_what_its_template_and_tile_have() {
    let tileset = br#"<tileset name="t" tilewidth="20" tileheight="20">
        <image source="sheet.png"/>
        <tile id="1" class="block">
            <properties><property name="health" value="3"/></properties>
            <objectgroup>
                <properties><property name="returns_after" value="70"/></properties>
                <object template="shapes/slab.tj" y="10"/>
            </objectgroup>
        </tile>
    </tileset>"#;
    let slab = br#"{"type": "template", "object": {"width": 20, "height": 10}}"#;
    let template = br#"<template>
        <tileset firstgid="5" source="..\art\tiles.tsx"/>
        <object gid="6" width="40" height="40"><properties><property name="health" value="8"/></properties></object>
    </template>"#;
    let files: [(&str, &[u8]); 3] =
        [("art/tiles.tsx", tileset), ("art/shapes/slab.tj", slab), ("kit/crate.tx", template)];
    // The map has two copies of the instance.
    let instance = |attributes: &str, properties: &str| {
        let attributes = format!(r#"template="../kit/crate.tx" x="0" y="100" {attributes}"#);
        let map =
            level_map(&object_layer(&object_with_properties(&attributes, properties).repeat(2)));
        let (reading, opened) = read_and_list_paths(map.as_bytes(), &files);
        // The four are the map and the three `files`.
        assert_eq!(opened.len(), 4, "each file is read once, and no image: {opened:?}");
        expect_stage(reading)
    };

    let plain = instance("", "");
    let with_blank_attributes = instance(r#"name="" type="" width="0" height="0""#, "");
    for stage in [plain, with_blank_attributes] {
        assert_eq!(last_piece_bounds(&stage), [0.0, 80.0, 40.0, 20.0]);
        assert_eq!(stage.blocks[0], Block { health: 8, returns_after: 70 });
    }

    let overriding =
        instance(r#"width="20" height="20""#, r#"<property name="health" value="9"/>"#);
    assert_eq!(last_piece_bounds(&overriding), [0.0, 90.0, 20.0, 10.0]);
    assert_eq!(overriding.blocks[0], Block { health: 9, returns_after: 70 });
}

#[test]
fn templates_in_a_circle_are_refused() {
    let template = br#"<template><object template="../maps/a.tx"/></template>"#;
    let reading =
        read_level(&object_layer(r#"<object template="a.tx"/>"#), &[("maps/a.tx", template)]);
    assert_contains(&report(&reading), "use one another in a circle");
}

#[test]
fn a_missing_file_is_an_error_only_if_play_needs_it() {
    let tiles = r#"<tileset firstgid="1" source="gone.tsx"/>"#.to_owned() + &csv_layer("0,0,0,1");
    let instance = r#"<objectgroup name="Solids"><object template="gone.tx"/></objectgroup>"#;
    for (map, file) in [(&tiles[..], "gone.tsx"), (instance, "gone.tx")] {
        let location = format!("file `{}`", Path::new("maps").join(file).display());
        let needed = read_level(map, &[]);
        assert_eq!(
            report(&needed),
            format!("error: {location}: the map needs it, and it is not there\n")
        );
        let unneeded = read_level(&map.replace("Solids", "Scenery"), &[]);
        assert!(report(&unneeded).starts_with(&format!("warning: {location}: it is not there")));
        assert_eq!(unneeded.stage, Some(level_stage("")));
    }
}

/// Reads a level whose only mood area has this property.
fn read_mood(property: &str) -> Reading {
    let mood = object_with_properties(r#"type="mood" width="9" height="9""#, property);
    read_level(&object_layer(&mood), &[])
}

#[test]
fn a_caption_can_have_several_lines() {
    for property in [
        "<property name=\"caption\">Salt &amp; rust\n\nKeep &lt;left&gt;</property>",
        "<property name=\"caption\">Salt &#38; rust\r\n\r\nKeep &#x3c;left>\r\n</property>",
        "<property name=\"caption\"><![CDATA[Salt & rust\n\nKeep <left>]]></property>",
        r#"<property name="caption" value="Salt &amp; rust&#10;&#10;Keep &lt;left>"/>"#,
    ] {
        let level = expect_stage(read_mood(property)).level.unwrap();
        assert_eq!(level.moods[0].caption, "Salt & rust\n\nKeep <left>");
    }
}

#[test]
fn a_caption_of_more_than_six_lines_gets_a_warning() {
    let report_for = |line_count| {
        let reading = read_mood(&format!(
            "<property name=\"caption\">{}</property>",
            "a\n".repeat(line_count)
        ));
        assert!(reading.stage.is_some());
        report(&reading)
    };
    assert_eq!(report_for(6), "");
    assert_contains(&report_for(7), "only the first 6 lines of its `caption` are shown");
}

/// A property of each type that is neither a number nor a bool.
const OTHER_TYPES: &str = r##"
    <property name="notes">one
two</property>
    <property name="tint" type="color" value="#ff102030"/>
    <property name="script" type="file" value="a.lua"/>
    <property name="friend" type="object" value="3"/>
    <property name="temper" propertytype="Temper" value="Calm"/>
    <property name="body" type="class" propertytype="Body">
        <properties><property name="mass" type="float" value="2"/></properties>
    </property>
    <property name="loot" type="list"><item value="gem"/><item type="list"><item value="1"/></item></property>"##;

#[test]
fn a_property_of_any_type_can_be_anywhere() {
    let map = |properties: &str| {
        let list = format!("<properties>{properties}</properties>");
        let tile = format!(r#"{list}<tile id="0">{list}</tile></tileset>"#);
        let block = object_with_properties(r#"type="block" width="9" height="9""#, properties);
        let layers =
            csv_layer("0,0,1,1").replace("<data", &format!("{list}<data")) + &object_layer(&block);
        format!("{list}{}<group>{list}{layers}</group>", TILESET.replace("</tileset>", &tile))
    };
    assert_eq!(level_stage(&map(OTHER_TYPES)), level_stage(&map("")));
}

#[test]
fn an_entity_takes_numbers_from_its_tile_and_is_warned_of_other_types() {
    let tileset = TILESET.replace(
        "</tileset>",
        r#"<tile id="0" type="Hopper"><properties>
            <property name="health" type="int" value="40"/><property name="sight" value="1"/>
        </properties></tile></tileset>"#,
    );
    let own_properties = r#"<property name="sight" type="float" value="2.5"/><property name="angry" type="bool"/>
        <property name="rank" type="int" propertytype="Rank" value="2"/>
        <property name="facing" propertytype="Side" value="Right"/>"#;
    let object =
        object_with_properties(r#"id="4" gid="1""#, &(own_properties.to_owned() + OTHER_TYPES));
    let reading = read_level(&(tileset + &object_layer(&object)), &[]);

    insta::assert_snapshot!("entity_properties", report(&reading));
    let placement = &reading.stage.unwrap().level.unwrap().placements[0];
    let values: Vec<_> = placement.values.iter().map(|(name, value)| (&name[..], *value)).collect();
    assert_eq!(values, [("angry", 0.0), ("rank", 2.0), ("sight", 2.5)]);
    assert_eq!(placement.tile_values, [("health".into(), 40.0), ("sight".into(), 1.0)]);
    assert!(!placement.faces_left);
}

#[test]
fn a_setting_in_a_form_that_cannot_be_used_is_named() {
    for (property, expected) in [
        (r#"<property name="health" type="list"/>"#, "it is a list, and should be one value"),
        (
            r#"<property name="motion" type="class"><properties><property name="speed" value="2"/></properties></property>"#,
            "make its `speed` a property of its own",
        ),
        (
            r#"<property name="music" type="int" propertytype="Tune" value="1"/>"#,
            "save its enum as a string",
        ),
    ] {
        assert_contains(&report(&read_mood(property)), expected);
    }
}

#[test]
fn an_old_or_hand_written_map_is_read() {
    let wedge = |points: &str| {
        object_layer(&format!(r#"<object type="solid"><polygon points="{points}"/></object>"#))
    };
    let plain = level_map(&wedge("0,0 9,0 9,9"));
    let prologue = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd"><!-- é -->"#;
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for map in [
        (prologue.to_owned() + &plain).into_bytes(),
        level_map(&wedge(" 0,0  9,0\n9,9 ")).into_bytes(),
        plain.replace(r#" y="0""#, r#" y="""#).replace(r#""100""#, "' 1e2 '").into_bytes(),
        plain.replace(r#" width="2" height="2" tilewidth="20" tileheight="20""#, "").into_bytes(),
        plain
            .replace("</map>", r#"<imagelayer><image source="sky.png"/></imagelayer></map>"#)
            .into_bytes(),
        utf16,
    ] {
        assert_eq!(expect_stage(read_map(&map, &[])), level_stage(&wedge("0,0 9,0 9,9")));
    }
}

#[test]
fn json_of_each_version_gives_what_xml_does() {
    let xml_tile = r#"<tile id="1" type="block"><properties><property name="health" value="7"/></properties></tile>"#;
    let mood = object_with_properties(
        r#"type="mood" width="9" height="9""#,
        "<property name=\"caption\">a\nb</property>",
    );
    let tileset = TILESET.replace("</tileset>", &format!("{xml_tile}</tileset>"));
    let expected = level_stage(&(tileset + &csv_layer("0,0,1,2") + &object_layer(&mood)));
    assert_eq!(expected.blocks[0].health, 7);

    // Each version is the tileset's tiles, the map's properties and the mood's properties.
    let old_tiles = r#""tiles": {"1": {"type": "block"}}, "tileproperties": {"1": {"health": 7}}"#;
    let new_tiles = r#""tiles": [{"id": 1, "class": "block", "properties": [{"name": "health", "type": "int", "value": 7}]}]"#;
    let old = [old_tiles, r#"{"level": true}"#, r#"{"caption": "a\nb"}"#];
    let new = [
        new_tiles,
        r#"[{"name": "level", "type": "bool", "value": true}, {"name": "tags", "type": "list", "value": [{"value": 1}]}]"#,
        r#"[{"name": "caption", "value": "a\nb"}, {"name": "body", "type": "class", "value": {"shape": {"mass": 2}}}]"#,
    ];
    for [tiles, map_properties, mood_properties] in [old, new] {
        let tileset =
            format!(r#"{{"tilewidth": 20.0, "tileheight": 20, "image": "sheet.png", {tiles}}}"#);
        let map = format!(
            r#"{{"orientation": "orthogonal", "tilewidth": 20, "tileheight": 20, "properties": {map_properties},
                "tilesets": [{{"firstgid": 1, "source": "../tiles.tsj"}}],
                "layers": [{JSON_BASE_LAYER}, {{"type": "imagelayer", "image": "sky.png"}},
                    {{"type": "tilelayer", "name": "Solids", "width": 2, "height": 2, "data": [0, 0, 1, 2]}},
                    {{"type": "objectgroup", "objects": [
                        {{"type": "mood", "width": 9, "height": 9, "ellipse": false, "properties": {mood_properties}}}
                    ]}}
                ]}}"#
        );
        let files = [("tiles.tsj", tileset.as_bytes())];
        assert_eq!(expect_stage(read_map(map.as_bytes(), &files)), expected);

        let wrong = map.replace(r#""x": -150"#, r#""id": 5, "x": "far""#);
        assert_eq!(
            report(&read_map(wrong.as_bytes(), &files)),
            "error: object 5 in layer ``: its `x` should be from -32768 to 32768, not `far`\n"
        );
    }
}

#[test]
fn json_that_is_too_deep_is_told_the_limit() {
    let groups = r#"{"type": "group", "layers": ["#.repeat(1000) + &"]}".repeat(1000);
    assert_contains(&report(&read_map(groups.as_bytes(), &[])), "at most 64 things");
}
