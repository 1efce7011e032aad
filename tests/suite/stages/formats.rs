//! Maps as other versions of Tiled and other programs write them, each against its plain twin.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use glam::vec2;
use passframe_runtime::{Rect, Stage};
use passframe_stages::Reading;

use super::report;

/// A floor, a spawn point and blast lines. The stage's origin is the map's, with `y` up.
const BASICS: &str = r#"<objectgroup>
    <object type="solid" x="-200" y="0" width="100" height="10"/>
    <object type="spawn" x="-150" y="0"><point/></object>
    <object type="blast" x="-500" y="-500" width="1000" height="1000"/>
</objectgroup>"#;

const JSON_BASICS: &str = r#"{"type": "objectgroup", "objects": [
    {"type": "solid", "x": -200, "y": 0, "width": 100, "height": 10},
    {"type": "spawn", "x": -150, "y": 0, "point": true},
    {"type": "blast", "x": -500, "y": -500, "width": 1000, "height": 1000}
]}"#;

/// A sheet of four tiles.
const SHEET: &str = r#"<tileset firstgid="1" name="t" tilewidth="20" tileheight="20" tilecount="4">
    <image source="sheet.png" width="40" height="40"/>
</tileset>"#;

fn level(more: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="20" tileheight="20">
            <properties><property name="level" value="true"/></properties>{BASICS}{more}
        </map>"#
    )
}

fn solids(data: &str) -> String {
    format!(r#"<layer name="Solids" width="2" height="2">{data}</layer>"#)
}

fn csv(cells: &str) -> String {
    solids(&format!(r#"<data encoding="csv">{cells}</data>"#))
}

fn objects(objects: &str) -> String {
    format!("<objectgroup>{objects}</objectgroup>")
}

fn with_properties(attributes: &str, properties: &str) -> String {
    format!("<object {attributes}><properties>{properties}</properties></object>")
}

/// The start of a PNG, which is all that its size needs.
fn png(width: u32, height: u32) -> Vec<u8> {
    let header = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";
    [&header[..], &width.to_be_bytes(), &height.to_be_bytes(), &[8, 6, 0, 0, 0]].concat()
}

/// Reads `maps/map.tmx` among other files, and lists the files that were asked for.
fn read_listing(map: &[u8], files: &[(&str, &[u8])]) -> (Reading, Vec<PathBuf>) {
    let opened = RefCell::new(Vec::new());
    let open = |path: &Path| {
        let mut plain = PathBuf::new();
        for part in path {
            if part == ".." {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        opened.borrow_mut().push(plain.clone());
        let mut all = files.iter().copied().chain([("maps/map.tmx", map)]);
        let file = all.find(|(name, _)| Path::new(name) == plain).ok_or(ErrorKind::NotFound)?;
        Ok(file.1.to_vec())
    };
    let reading = passframe_stages::read_with(Path::new("maps/map.tmx"), &open);
    (reading, opened.into_inner())
}

fn read(more: &str, files: &[(&str, &[u8])]) -> Reading {
    read_listing(level(more).as_bytes(), files).0
}

#[track_caller]
fn clean(reading: Reading) -> Stage {
    assert_eq!(report(&reading), "");
    reading.stage.unwrap()
}

#[track_caller]
fn stage(more: &str) -> Stage {
    clean(read(more, &[]))
}

/// The box round the last piece, as its left, top, width and height on the map.
fn last_piece(stage: &Stage) -> [f32; 4] {
    let bounds = Rect::from_points(stage.pieces.last().unwrap().corners.iter().copied());
    [bounds.min.x, -bounds.max.y, bounds.size().x, bounds.size().y]
}

#[test]
fn a_tileset_needs_no_count_and_no_image() {
    let wanted = stage(&(SHEET.to_owned() + &csv("0,0,1,4")));
    assert_eq!((wanted.grids[0].origin, wanted.grids[0].cells.len()), (vec2(0.0, -40.0), 2));
    let no_count = SHEET.replace(r#" tilecount="4""#, "");
    for tileset in [
        no_count.clone(),
        no_count.replace(r#" width="40" height="40""#, ""),
        no_count.replace(r#" name="t""#, ""),
        no_count.replace(r#"source="sheet.png""#, r#"format="png""#),
        SHEET.replace(r#"tilecount="4""#, r#"tilecount="0""#),
        r#"<tileset firstgid="1" tilewidth="20" tileheight="20"/>"#.into(),
    ] {
        assert_eq!(stage(&(tileset.clone() + &csv("0,0,1,4"))), wanted, "{tileset}");
    }
    assert_eq!(stage(&(csv("0,0,1,4") + SHEET)), wanted, "a tileset after its layer");
}

#[test]
fn a_sheet_has_as_many_tiles_as_its_image() {
    let spaced = r#"<tileset firstgid="1" name="t" tilewidth="20" tileheight="20" margin="3" spacing="2">
        <image source="sheet.png" width="67" height="44"/>
    </tileset>"#;
    stage(&(spaced.to_owned() + &csv("0,0,0,3")));
    let past_the_end = spaced.to_owned() + &csv("0,0,0,4");
    assert_eq!(
        report(&read(&past_the_end, &[])),
        "error: layer `Solids`: it uses tile 3 of tileset `t`, which has no such tile\n"
    );
    // The image has grown by a pixel since the tileset was saved, which makes a second row.
    clean(read(&past_the_end, &[("maps/sheet.png", &png(67, 45))]));
}

#[test]
fn a_tile_of_a_collection_is_as_large_as_its_image() {
    let map = |tile: &str, image: &str| {
        let tileset = format!(
            r#"<tileset firstgid="1" name="t" tilewidth="50" tileheight="50">
                <tile id="7" type="solid" {tile}><image source="rock.png" {image}/></tile>
            </tileset>"#
        );
        tileset + &objects(r#"<object id="9" gid="8" x="10" y="100"/>"#)
    };
    let files = [("maps/rock.png", &png(30, 12)[..])];
    assert_eq!(last_piece(&clean(read(&map("", ""), &files))), [10.0, 88.0, 30.0, 12.0]);
    assert_eq!(last_piece(&stage(&map("", r#"width="30" height="12""#))), [10.0, 88.0, 30.0, 12.0]);
    assert_eq!(last_piece(&stage(&map(r#"width="8" height="9""#, ""))), [10.0, 91.0, 8.0, 9.0]);
    assert!(report(&read(&map("", ""), &[])).contains("the tile is taken to be 50 by 50"));
}

#[test]
fn a_layer_is_read_however_its_cells_are_written() {
    let wanted = stage(&(SHEET.to_owned() + &csv("0,1,2,0")));
    let chunk = |x, cells| format!(r#"<chunk x="{x}" y="0" width="1" height="2">{cells}</chunk>"#);
    for layer in [
        csv(",1,2,0"),
        csv("0,1,\r\n2,0,\r\n"),
        csv("<![CDATA[0,1,2,0]]>"),
        csv("0,1,<!-- the floor -->2,0"),
        csv("2147483648,268435457,2,0"),
        csv(&(chunk(1, "1,0") + &chunk(0, "0,2"))),
        csv("0,1,2,0").replace(r#" width="2" height="2""#, ""),
        solids(r#"<data><tile/><tile gid="1"/><tile gid="2"/></data>"#),
        solids(r#"<data encoding="base64">AAAAAAEAAAACAAAAAAAAAA</data>"#),
        solids(r#"<data encoding="base64" compression="gzip">eJxjYGBgYARiJgYIAAAALAAE</data>"#),
        csv("0,1,2,0") + &solids("") + &solids(r#"<data encoding="csv"/>"#),
    ] {
        assert_eq!(stage(&(SHEET.to_owned() + &layer)), wanted, "{layer}");
    }
    let infinite =
        level(&(SHEET.to_owned() + &csv("0,1,2,0"))).replace("<map", r#"<map infinite="1""#);
    assert_eq!(clean(read_listing(infinite.as_bytes(), &[]).0), wanted);

    // Old versions could move a layer by whole cells.
    let moved =
        stage(&(SHEET.to_owned() + &csv("0,1,2,0").replace("<layer", r#"<layer x="3" y="-1""#)));
    assert_eq!(moved.grids[0].origin - wanted.grids[0].origin, vec2(60.0, 20.0));
}

#[test]
fn a_tile_object_is_placed_by_its_alignment_offset_and_size() {
    let placed = |alignment: &str, inside: &str, size: &str| {
        let tileset = SHEET
            .replace("<tileset", &format!(r#"<tileset objectalignment="{alignment}""#))
            .replace("</tileset>", &format!("{inside}</tileset>"));
        let object = format!(r#"<object type="solid" gid="1" x="100" y="100" {size}/>"#);
        last_piece(&stage(&(tileset + &objects(&object))))
    };
    assert_eq!(placed("unspecified", "", ""), [100.0, 80.0, 20.0, 20.0]);
    assert_eq!(placed("topright", "", ""), [80.0, 100.0, 20.0, 20.0]);
    assert_eq!(placed("center", "", r#"width="60" height="10""#), [70.0, 95.0, 60.0, 10.0]);
    assert_eq!(placed("", "", r#"width="60""#), [100.0, 80.0, 60.0, 20.0]);
    assert_eq!(placed("", r#"<tileoffset x="-5"/>"#, r#"width="40""#), [90.0, 80.0, 40.0, 20.0]);
    // A click in the collision editor leaves a shape of no size.
    let shapes =
        r#"<tile><objectgroup><object width="20" height="5"/><object x="4"/></objectgroup></tile>"#;
    assert_eq!(placed("", shapes, ""), [100.0, 80.0, 20.0, 5.0]);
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
    let instance = |attributes: &str, properties: &str| {
        let attributes = format!(r#"template="../kit/crate.tx" x="0" y="100" {attributes}"#);
        let map = level(&objects(&with_properties(&attributes, properties).repeat(2)));
        let (reading, opened) = read_listing(map.as_bytes(), &files);
        assert_eq!(opened.len(), 4, "each file is read once, and no image: {opened:?}");
        let stage = clean(reading);
        (last_piece(&stage), stage.blocks[0].health, stage.blocks[0].returns_after)
    };
    assert_eq!(instance("", ""), ([0.0, 80.0, 40.0, 20.0], 8, 70));
    assert_eq!(instance(r#"name="" type="" width="0" height="0""#, ""), instance("", ""));
    assert_eq!(
        instance(r#"width="20" height="20""#, r#"<property name="health" value="9"/>"#),
        ([0.0, 90.0, 20.0, 10.0], 9, 70)
    );
}

#[test]
fn templates_in_a_circle_are_refused() {
    let template = br#"<template><object template="../maps/a.tx"/></template>"#;
    let reading = read(&objects(r#"<object template="a.tx"/>"#), &[("maps/a.tx", template)]);
    assert!(report(&reading).contains("use one another in a circle"), "{}", report(&reading));
}

#[test]
fn a_missing_file_is_an_error_only_if_play_needs_it() {
    let tiles = r#"<tileset firstgid="1" source="gone.tsx"/>"#.to_owned() + &csv("0,0,0,1");
    let instance = r#"<objectgroup name="Solids"><object template="gone.tx"/></objectgroup>"#;
    for (map, file) in [(&tiles[..], "gone.tsx"), (instance, "gone.tx")] {
        let place = format!("file `{}`", Path::new("maps").join(file).display());
        let needed = read(map, &[]);
        assert_eq!(
            report(&needed),
            format!("error: {place}: the map needs it, and it is not there\n")
        );
        let unneeded = read(&map.replace("Solids", "Scenery"), &[]);
        assert!(report(&unneeded).starts_with(&format!("warning: {place}: it is not there")));
        assert_eq!(unneeded.stage, Some(stage("")));
    }
}

fn caption(property: &str) -> (String, String) {
    let reading =
        read(&objects(&with_properties(r#"type="mood" width="9" height="9""#, property)), &[]);
    (report(&reading), reading.stage.unwrap().level.unwrap().moods[0].caption.clone())
}

#[test]
fn a_caption_can_have_several_lines() {
    for property in [
        "<property name=\"caption\">Salt &amp; rust\n\nKeep &lt;left&gt;</property>",
        "<property name=\"caption\">Salt &#38; rust\r\n\r\nKeep &#x3c;left>\r\n</property>",
        "<property name=\"caption\"><![CDATA[Salt & rust\n\nKeep <left>]]></property>",
        r#"<property name="caption" value="Salt &amp; rust&#10;&#10;Keep &lt;left>"/>"#,
    ] {
        assert_eq!(caption(property), (String::new(), "Salt & rust\n\nKeep <left>".into()));
    }
    let lines =
        |count| caption(&format!("<property name=\"caption\">{}</property>", "a\n".repeat(count)));
    assert_eq!(lines(6).0, "");
    assert!(lines(7).0.contains("only the first 6 lines of its `caption` are shown"));
}

/// A property of each type that is no number and no bool.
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
        let block = with_properties(r#"type="block" width="9" height="9""#, properties);
        let layers = csv("0,0,1,1").replace("<data", &format!("{list}<data")) + &objects(&block);
        format!("{list}{}<group>{list}{layers}</group>", SHEET.replace("</tileset>", &tile))
    };
    assert_eq!(stage(&map(OTHER_TYPES)), stage(&map("")));
}

#[test]
fn an_entity_takes_numbers_from_its_tile_and_is_warned_of_other_types() {
    let tileset = SHEET.replace(
        "</tileset>",
        r#"<tile id="0" type="Hopper"><properties>
            <property name="health" type="int" value="40"/><property name="sight" value="1"/>
        </properties></tile></tileset>"#,
    );
    let own = r#"<property name="sight" type="float" value="2.5"/><property name="angry" type="bool"/>
        <property name="rank" type="int" propertytype="Rank" value="2"/>
        <property name="facing" propertytype="Side" value="Right"/>"#;
    let object = with_properties(r#"id="4" gid="1""#, &(own.to_owned() + OTHER_TYPES));
    let reading = read(&(tileset + &objects(&object)), &[]);
    insta::assert_snapshot!("entity_properties", report(&reading));
    let placement = &reading.stage.unwrap().level.unwrap().placements[0];
    let values: Vec<_> = placement.values.iter().map(|(name, value)| (&name[..], *value)).collect();
    assert_eq!(values, [("angry", 0.0), ("rank", 2.0), ("sight", 2.5)]);
    assert_eq!(placement.tile_values, [("health".into(), 40.0), ("sight".into(), 1.0)]);
    assert!(!placement.faces_left);
}

#[test]
fn a_setting_in_a_form_that_cannot_be_used_is_named() {
    for (property, wanted) in [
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
        let object = with_properties(r#"type="mood" width="9" height="9""#, property);
        let report = report(&read(&objects(&object), &[]));
        assert!(report.contains(wanted), "{report}");
    }
}

#[test]
fn an_old_or_hand_written_map_is_read() {
    let wedge = |points: &str| {
        objects(&format!(r#"<object type="solid"><polygon points="{points}"/></object>"#))
    };
    let plain = level(&wedge("0,0 9,0 9,9"));
    let prologue = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd"><!-- é -->"#;
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for map in [
        (prologue.to_owned() + &plain).into_bytes(),
        level(&wedge(" 0,0  9,0\n9,9 ")).into_bytes(),
        plain.replace(r#" y="0""#, r#" y="""#).replace(r#""100""#, "' 1e2 '").into_bytes(),
        plain.replace(r#" width="2" height="2" tilewidth="20" tileheight="20""#, "").into_bytes(),
        plain
            .replace("</map>", r#"<imagelayer><image source="sky.png"/></imagelayer></map>"#)
            .into_bytes(),
        utf16,
    ] {
        assert_eq!(clean(read_listing(&map, &[]).0), stage(&wedge("0,0 9,0 9,9")));
    }
}

#[test]
fn json_of_each_version_gives_what_xml_does() {
    let xml_tile = r#"<tile id="1" type="block"><properties><property name="health" value="7"/></properties></tile>"#;
    let mood = with_properties(
        r#"type="mood" width="9" height="9""#,
        "<property name=\"caption\">a\nb</property>",
    );
    let tileset = SHEET.replace("</tileset>", &format!("{xml_tile}</tileset>"));
    let wanted = stage(&(tileset + &csv("0,0,1,2") + &objects(&mood)));
    assert_eq!(wanted.blocks[0].health, 7);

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
                "layers": [{JSON_BASICS}, {{"type": "imagelayer", "image": "sky.png"}},
                    {{"type": "tilelayer", "name": "Solids", "width": 2, "height": 2, "data": [0, 0, 1, 2]}},
                    {{"type": "objectgroup", "objects": [
                        {{"type": "mood", "width": 9, "height": 9, "ellipse": false, "properties": {mood_properties}}}
                    ]}}
                ]}}"#
        );
        let files = [("tiles.tsj", tileset.as_bytes())];
        assert_eq!(clean(read_listing(map.as_bytes(), &files).0), wanted);

        let wrong = map.replace(r#""x": -150"#, r#""id": 5, "x": "far""#);
        assert_eq!(
            report(&read_listing(wrong.as_bytes(), &files).0),
            "error: object 5 in layer ``: its `x` should be from -32768 to 32768, not `far`\n"
        );
    }
}

#[test]
fn json_that_is_too_deep_is_told_the_limit() {
    let groups = r#"{"type": "group", "layers": ["#.repeat(1000) + &"]}".repeat(1000);
    assert!(report(&read_listing(groups.as_bytes(), &[]).0).contains("at most 64 things"));
}
