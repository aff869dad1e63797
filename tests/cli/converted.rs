//! Workbooks and JUnit reports. All rows are illustrative.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::folder::{Folder, assert_mentions};

const REPORT: &str = r#"<?xml version="1.0"?>
<testsuites><testsuite name="outer"><testsuite name="a &amp; b" tests="3" failures="1">
  <testcase classname="c" name="one" time="1,000.5"><system-out><![CDATA[<failure/>]]></system-out></testcase>
  <testcase name="two" time="0.25"><failure message="no"/></testcase>
  <testcase name="three" time="0"><skipped/></testcase></testsuite>
  <testcase name="four" time="0,25"><error/><properties><property name="k" value="7"/></properties></testcase>
  <testcase name="five" time="1" status="notrun"/>
</testsuite></testsuites>"#;

/// Style 1 is a date.
const STYLES: &str =
    r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;

/// Each sheet is a name and the XML inside its `worksheet`.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: String| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut entries, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (at, (name, xml)) in sheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" sheetId="{}" r:id="r{at}"/>"#, at + 1);
        links += &link(at, "worksheet", format!("worksheets/{at}.xml"));
        entries.push((format!("xl/worksheets/{at}.xml"), format!("<worksheet>{xml}</worksheet>")));
    }
    let main = link(0, "officeDocument", "xl/workbook.xml".into());
    let fixed = [
        ("_rels/.rels", format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml", STYLES.to_owned()),
    ];
    entries.extend(fixed.map(|(name, xml)| (name.to_owned(), xml)));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    for (name, xml) in entries {
        zip.start_file(name, options).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `|` parts cells. A cell that starts with `<` is XML, and one that is no number is text.
fn rows(text: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.starts_with('<') => cell.to_owned(),
        Ok(_) => format!("<c><v>{cell}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split('|').map(cell)));
    format!("<sheetData>{}</sheetData>", String::from_iter(text.lines().map(row)))
}

fn with_sheet(xml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.xlsx", workbook(&[("Results", xml)]));
    folder
}

#[test]
fn a_sheet_is_read_under_its_title_with_its_dates_and_merged_labels() {
    let day = |serial: u32| format!(r#"<c s="1"><v>{serial}</v></c>"#);
    let cells = format!(
        "Scores\n\nmodel|acc|day\na|0.5|{}\n|0.25|{}\nb|1|{}",
        day(46022),
        day(46023),
        day(46024)
    );
    let folder =
        with_sheet(&(rows(&cells) + r#"<mergeCells><mergeCell ref="A4:A5"/></mergeCells>"#));
    folder.gives("a.xlsx -m 'sum(acc)' --by model", &[0.75, 1.0]);
    folder.gives("a.xlsx -m \"count_if(day >= '2026-01-01')\"", &[2.0]);
}

#[test]
fn a_decimal_comma_in_a_text_moves_no_stored_number() {
    let folder = with_sheet(&rows("id|x\na|1.125\nb|2,5"));
    folder.gives("a.xlsx -m 'sum(x)'", &[3.625]);
    folder.gives("a.xlsx -m 'sum(x)' --decimal ,", &[3.625]);
}

#[test]
fn a_formula_without_a_result_is_pointed_out() {
    let folder = with_sheet(&rows("id|x\na|<c><f>1+1</f><v>0</v></c>"));
    assert_mentions(&folder.calc("a.xlsx -m 'sum(x)'").1, &["have no results"]);
    let folder = with_sheet(&rows("id|x\na|<c><f>1+1</f></c>"));
    assert_mentions(&folder.refusal("a.xlsx -m 'sum(x)' --missing zero"), &["#UNCALCULATED"]);
    with_sheet(&rows("id|x\na|<c><f>1+1</f><v>2</v></c>")).gives("a.xlsx -m 'sum(x)'", &[2.0]);
}

#[test]
fn a_last_row_of_stored_but_empty_cells_never_leaves_n_in_silence() {
    for cells in ["x\n1\n2\n<c/>", "x|y\n1|1\n2|2\n<c/>|<c/>"] {
        let folder = with_sheet(&rows(cells));
        assert_mentions(&folder.calc("a.xlsx -m 'count(*)'").1, &["n leaves out 1 empty row"]);
        folder.gives("a.xlsx -m 'count(*)' --empty-rows keep", &[3.0]);
        folder.gives("a.xlsx -m 'count(*)' --empty-rows skip", &[2.0]);
    }
    with_sheet(&rows("x|y\n1|1\n<c/>\n<c/>")).gives("a.xlsx -m 'count(*)'", &[1.0]);
}

#[test]
fn one_of_several_sheets_must_be_named() {
    let folder = Folder::new();
    folder.write(
        "a.xlsx",
        workbook(&[("Dev", &rows("x\n1")), ("Blank", &rows("")), ("Test", &rows("x\n2"))]),
    );
    assert_mentions(&folder.refusal("a.xlsx"), &["`Dev`, `Test`", "--sheet"]);
    assert_mentions(&folder.refusal("a.xlsx --sheet Tset"), &["`Test`"]);
    folder.gives("a.xlsx --sheet Test -m 'sum(x)'", &[2.0]);
    folder.gives("a.xlsx --sheet Dev --sheet Test -m 'sum(x)' --by _file", &[1.0, 2.0]);
}

#[test]
fn a_file_that_grows_without_end_is_refused() {
    let far_cell = r#"<sheetData><row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
    let padded = rows("x\n1") + &" ".repeat(2_000_000);
    for xml in [far_cell, &padded] {
        let folder = with_sheet(xml);
        folder.write("recount.toml", "[limits]\nrow_bytes = 100000\n");
        assert_mentions(&folder.refusal("a.xlsx"), &["past the limit"]);
    }
    let folder = Folder::new();
    folder.write("recount.toml", "[limits]\nrow_bytes = 100000\n");
    let endless = format!("<testsuite>{}", " ".repeat(2_000_000));
    folder.write("a.xml.zst", zstd::encode_all(endless.as_bytes(), 1).unwrap());
    assert_mentions(&folder.refusal("a.xml.zst"), &["past the limit"]);
    let entities = r#"<!DOCTYPE t [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><testsuite><testcase name="&b;"/></testsuite>"#;
    folder.write("a.xml", entities);
    assert_mentions(&folder.refusal("a.xml"), &["malformed"]);
}

#[test]
fn a_junit_report_has_a_row_for_each_test_case() {
    let folder = Folder::new();
    folder.write("a.xml", REPORT);
    folder.gives("a.xml -m 'sum(seconds)' --by outcome", &[0.25, 0.25, 1000.5, 1.0]);
    folder.gives(
        "a.xml -m \"count_if(suite = 'a & b')\" -m 'sum(properties.k)' --missing zero",
        &[3.0, 7.0],
    );
    folder.write("a.xml", REPORT.replace("tests=\"3\"", "tests=\"4\""));
    assert_mentions(&folder.calc("a.xml -m 'count(*)'").1, &["counts 4 tests, but lists 3"]);
    folder.write("a.xml", REPORT.replace("</testsuites>", ""));
    assert_mentions(&folder.refusal("a.xml"), &["cut short", "a.xml:8"]);
}

#[test]
fn the_original_is_sealed_beside_its_rows_and_in_a_folder_is_only_attached() {
    let folder = Folder::new();
    folder.write("out/a.xml", REPORT);
    folder.write("out/a.xlsx", workbook(&[("S", &rows("x\n1\n2"))]));
    folder.write("out/plain.csv", "x\n1\n");
    let cases: [(&str, &[&str], u64); 4] = [
        ("folder", &["out"], 1),
        ("named", &["out", "--rows", "*.xml"], 6),
        ("xml", &["out/a.xml"], 5),
        ("book", &["out/a.xlsx"], 2),
    ];
    for (name, paths, count) in cases {
        folder.run(0, &[&["publish", "--name", name], paths].concat());
        assert_eq!(folder.json(0, &["explain", &format!("{name}/count")])["figure"]["n"], count);
    }
    assert_eq!(folder.read("published/xml/data/out/a.xml"), REPORT);
    assert_mentions(&folder.read("published/book/run.json"), &[r#""made_from": "out/a.xlsx""#]);
}
