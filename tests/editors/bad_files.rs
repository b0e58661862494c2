//! Files that cannot be read get exit code 2, with the file and the cause.

use keygrid::RuleSet;

use super::*;

#[test]
fn a_missing_file_is_named() {
    let map = tmx(1, 1, "<tileset firstgid=\"9\" source=\"gone.tsx\"/>");
    refuses("", &[("a.tmx", &map)], &["cannot open the tileset `gone.tsx`", "a.tmx"]);
    refuses("", &[("a.tmx", &map), ("gone.tsx", "<tileset><tile id=")], &["truncated", "gone.tsx"]);
    refuses(
        "",
        &[("a.tmx", &tmx(1, 1, &objects("<object template=\"gone.tx\"/>")))],
        &["the template `gone.tx`"],
    );
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for (rules, text) in [("tiled", VAULT), ("ldtk", CELLAR)] {
        let rules = RuleSet::load(rules).unwrap();
        for end in (60..text.trim_end().len()).step_by(text.len() / 200) {
            let error = rules.level(&text[..end]).unwrap_err();
            assert!(error.message().contains("truncated"), "at {end}: {error}");
        }
    }
    refuses("", &[("a.json", "{\"height\": 3, \"lay")], &["truncated", "a.json"]);
    refuses("", &[("a.tmx", "")], &["empty", "a.tmx"]);
}

#[test]
fn newer_major_versions_and_other_grids_are_refused() {
    refuses(
        "",
        &[("a.tmx", &VAULT.replace("\"1.10\"", "\"2.0\""))],
        &["version 2.0, newer", "a.tmx"],
    );
    refuses("", &[("a.tmj", r#"{"version": "1.99", "layers": 5}"#)], &["version 1.99, newer"]);
    refuses(
        "",
        &[("a.ldtk", &CELLAR.replace("1.5.3", "2.0.0"))],
        &["version 2.0.0, newer", "a.ldtk"],
    );
    refuses(
        "",
        &[("a.tmx", &VAULT.replace("1.10", &format!("{}.1", "9".repeat(30))))],
        &["newer than the 1.12"],
    );
    for grid in ["isometric", "hexagonal", "staggered"] {
        refuses("", &[("a.tmx", &VAULT.replace("orthogonal", grid))], &[grid, "a.tmx"]);
    }
}

#[test]
fn a_file_of_another_kind_is_explained() {
    refuses(
        "",
        &[("a.json", r#"{"name": "package"}"#)],
        &["not a level for `ldtk`, `minigrid` or `tiled`", "--rules"],
    );
    refuses("", &[("a.tsx", "<tileset/>")], &["holds <tileset>"]);
    refuses("-r tiled", &[("a.ldtk", CELLAR)], &["it is an LDtk project"]);
    refuses("-r dungeon", &[("a.tmx", VAULT)], &["reads text"]);
}

#[test]
fn damaged_data_is_never_misread() {
    refuses("", &[("a.tmx", &tmx(3, 1, &csv("2,3")))], &["layer `main`", "holds 2 tiles"]);
    refuses("", &[("a.tmx", &tmx(3, 1, &csv("2,x,3")))], &["`x`", "line 3"]);
    refuses("", &[("a.tmx", &tmx(3, 1, "<layer name='main'/>"))], &["layer `main`", "no data"]);
    refuses("", &[("a.tmx", "   <map =></map>")], &["not valid XML", "line 1, column 9"]);
    refuses("", &[("a.tmx", &VAULT.replace("x=\"64\"", "x=\"NaN\""))], &["cannot be `NaN`"]);
    for compression in ["zlib", "gzip", "zstd"] {
        let layer = |data: &str| {
            tmx(
                3,
                1,
                &format!(
                    "<layer><data encoding=\"base64\" compression=\"{compression}\">{data}</data></layer>"
                ),
            )
        };
        refuses(
            "",
            &[("a.tmx", &layer(&tiled::packed(&[2, 0, 3], compression)[..16]))],
            &["damaged or truncated"],
        );
        refuses(
            "",
            &[("a.tmx", &layer(&tiled::packed(&[0; 10_000], compression)))],
            &["more tiles than the 3"],
        );
    }
}

#[test]
fn sizes_and_nesting_have_limits() {
    refuses("", &[("a.tmx", &tmx(4_000_000_000, 4_000_000_000, ""))], &["more than the limit"]);
    refuses("--max-cells 54", &[("a.tmx", VAULT)], &["11 x 5 cells"]);
    refuses("", &[("a.tmx", &tmx(10_000, 10_000, &csv("1")))], &["more tiles than the limit"]);
    let far = objects(r#"<object x="0" y="0"/><object x="1e9" y="1e9"/>"#);
    refuses(
        "",
        &[("a.tmx", &tmx(1, 1, &far).replace("<map ", "<map infinite=\"1\" "))],
        &["more than the limit"],
    );
    for depth in [40, 50_000] {
        refuses(
            "",
            &[("a.tmx", &tmx(1, 1, &("<group>".repeat(depth) + &"</group>".repeat(depth))))],
            &["nested deeper"],
        );
        let json = format!(
            r#"{{"tilewidth": 1, "tileheight": 1, "width": 1, "height": 1, "layers": [{}{}]}}"#,
            r#"{"layers": ["#.repeat(depth),
            "]}".repeat(depth)
        );
        refuses("", &[("a.tmj", &json)], &["nested deeper"]);
    }
    refuses(
        "",
        &[("a.tmx", &tmx(1, 1, &objects(&"<object type=\"wall\"/>".repeat(300))))],
        &["limit of 256"],
    );
    refuses(
        "",
        &[("a.tmx", &format!("<!DOCTYPE map [<!ENTITY a \"b\">]>{}", tmx(1, 1, "")))],
        &["entities"],
    );
}

#[test]
fn tiles_do_not_count_as_elements_or_values() {
    let ends = objects(r#"<object type="start" x="0" y="0"/><object type="exit" x="16" y="0"/>"#);
    let chunk = format!(
        r#"<chunk x="0" y="0" width="1001" height="1000">{}</chunk>"#,
        "<tile/>".repeat(1_001_000)
    );
    assert_eq!(
        answer("", &[("a.tmx", &tmx(2, 1, &format!("<layer><data>{chunk}</data></layer>{ends}")))]),
        "1"
    );
    let tiles = r#"{"px":[0,0],"t":0},"#.repeat(1_000_000);
    let project = CELLAR.replacen(
        r#""autoLayerTiles": []"#,
        &format!(r#""autoLayerTiles": [{tiles}{{}}]"#),
        1,
    );
    assert!(project.len() > tiles.len());
    assert_eq!(answer("", &[("a.ldtk", &project)]), "11");
}

#[test]
fn a_map_reads_alike_however_it_was_saved() {
    let padded = VAULT.replacen("\"color\" value=\"red\"", "\" Color \" value=\"red \"", 1);
    let with_dtd = VAULT.replace("<map ", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map ");
    for map in [
        format!("\u{feff}{VAULT}"),
        format!("\n{VAULT}"),
        VAULT.replace('\n', "\r\n"),
        with_dtd,
        padded,
    ] {
        assert_eq!(answer("", &[("a.tmx", &map)]), "21");
    }
    assert_eq!(answer("", &[("a.json", &format!("\u{feff}{CELLAR}"))]), "11");
}
