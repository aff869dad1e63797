use super::{Sample, paths};
use crate::engine::input::{Delimiter, FieldChoice};

fn csv(text: impl AsRef<[u8]>) -> Sample {
    Sample::new("a.csv", text)
}

/// The values alone, without their lines.
fn values(sample: &Sample, fields: &str) -> String {
    let rows = sample.rows(fields);
    let values = rows.split(' ').map(|row| row.split_once(':').map_or(row, |(_, values)| values));
    values.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_saved_form_gives_the_clean_rows() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let texts = [
        "id,x\né,1234.5\nb,-2\n",
        "\u{feff}id,x\r\né,1234.5\r\nb,-2",
        "id,x\ré,1234.5\rb,-2\r",
        "id;x\né;1234,5\nb;-2\n",
        "id;x\né;1.234,5\nb;−2\n",
        "id;x\né;1\u{a0}234,5\nb;-2\n",
        "id,x\né,\"1,234.5\"\nb,-2\n",
        "id,x\né,\"1234,5\"\nb,-2\n",
        "id\tx\né\t1'234.5\nb\t-2\n",
        "id|x\né|1234.5\nb|-2\n",
        "sep=;\nid;x\né;1234.5\nb;-2\n",
        "Results,\n,\nid,x\né,1234.5\n,\n  \nb,-2\n,\n\n",
        "Results, July\n\nid;x\né;1234,5\nb;-2\n",
        "# made by a, b, c\nid,x\né,1234.5\nb,-2\n",
        "Exported,today,\nBy,lab,\n,,\nid,x,y\né,1234.5,\nb,-2,\n",
        " id , x ,\n \"é\" ,  1234.5,\nb , -2 ,\n",
        "\"\",\"id\",\"x\"\n\"1\",\"é\",1234.5\n\"2\",\"b\",-2\n",
        ",,\n,id,x\n,é,1234.5\n,b,-2\n",
    ];
    let encoded: [Vec<u8>; 3] = [
        b"id,x\n\xe9,1234.5\nb,-2\n".to_vec(),
        utf16("\u{feff}id\tx\r\né\t1234.5\r\nb\t-2\r\n", u16::to_le_bytes),
        utf16("id,x\né,1234.5\nb,-2\n", u16::to_be_bytes),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(values(&csv(&bytes), "id x"), "é|1234.5 b|-2", "{text:?}");
    }
}

#[test]
fn a_row_is_on_the_line_where_it_starts() {
    let sample = csv("Title\r\n\r\na,b\r\n\"x\r\n\"\"y\"\"\",1\r\n\r\n5\" disk,2\r\n\"Hi\"!,3\r\n");
    assert_eq!(sample.rows("a b"), "4:x\r\n\"y\"|1 7:5\" disk|2 8:\"Hi\"!|3");
}

#[test]
fn blank_lines_inside_one_column_are_missing_values() {
    assert_eq!(csv("x\n1\n\n2\n\n\n").rows("x"), "2:1 3: 4:2");
    assert_eq!(csv("x\n1\n\"\"\n").rows("x"), "2:1 3:");
    assert_eq!(csv("Scores\n\nx\n1\n2\n").rows("x"), "4:1 5:2");
    assert_eq!(csv(",x\n0,a\n1,b\n").rows("x"), "2:a 3:b");
}

#[test]
fn marks_are_settled_by_the_whole_file_and_only_in_columns_of_numbers() {
    let cases = [
        ("a;b\n1,234;1.10\n0,5;v2\n", "1.234|1.10 0.5|v2"),
        ("a;b\n1;1,234\n2;2,500\n", "1|1.234 2|2.500"),
        ("a;b\n1.234;0,5\n", "1234|0.5"),
        ("a,b\n\"1,234\",0.5\n", "1234|0.5"),
        ("a,b\n1.234,2\n", "1.234|2"),
        ("a,b\n\"1,5\",0.5\n", "1,5|0.5"),
        ("a,b\n1.234,10.200.100.100\n", "1.234|10.200.100.100"),
        ("a;b\n1,5;x\nred;y\nblue;z\n", "1,5|x red|y blue|z"),
    ];
    for (text, expected) in cases {
        assert_eq!(values(&csv(text), "a b"), expected, "{text:?}");
    }
}

#[test]
fn an_ambiguous_number_is_refused_only_when_it_is_used() {
    for text in ["a,b\nx,7\ny,\"1,234\"\n", "a\tb\nx\t7\ny\t1,234\n", "a;b\n3.5;7\n4;1,234\n"] {
        let mut sample = csv(text);
        sample.is_refused("b", 3, "--decimal");
        assert_eq!(sample.batches("a").unwrap()[0].lines, [2, 3]);
        sample.options.hints.decimal = Some('.');
        assert_eq!(sample.rows("b"), "2:7 3:1234");
        sample.options.hints.decimal = Some(',');
        assert_eq!(sample.rows("b"), "2:7 3:1.234");
    }
    csv("a;b\nx;1.234\n").is_refused("b", 2, "--decimal");
}

#[test]
fn what_is_not_a_table_is_refused_with_its_line() {
    let cases = [
        ("a,b\n1,2\n3\n", 3, "has 1 cell"),
        ("a,b\n1,2\n3,4,5\n", 3, "has 3 cells"),
        ("a\n1,5\n2,5\n", 2, "--delimiter"),
        ("a,b,a\n1,2,3\n", 1, "two columns are named `a`"),
        ("a,b\n1,2\na,b\n3,4\n", 3, "repeats the header"),
        ("a,b\n1,\"x\n2,y\n", 2, "does not close"),
        ("a,b\n1,\"x\n2,\"y\"\n", 2, "does not close"),
        ("5,6\n7,8\n", 1, "not the names"),
        ("Run,,Cost\n1,2,3\n", 1, "--header-line"),
    ];
    for (text, line, words) in cases {
        csv(text).is_refused("a", line, words);
    }
    csv(b"a\nx\n\x93\xfa\x96\x7b\x8c\xea\x82\xc5\n").is_refused("a", 3, "--encoding");
    csv("version https://git-lfs.github.com/spec/v1\nsize 1\n").is_refused(
        "a",
        None,
        "git lfs pull",
    );
    csv(b"PK\x03\x04\x14\0").is_refused("a", None, "workbook");
    csv("\n").is_refused("a", None, "empty");
}

#[test]
fn options_overrule_detection() {
    let mut sample = csv(b"\"odd, title\nRun,,\na:b\n\x93\xfa:1\n");
    sample.options.hints.header_line = Some(3);
    sample.options.hints.delimiter = Some(Delimiter::Char(':'));
    sample.options.hints.encoding = "shift_jis".parse().ok();
    assert_eq!(sample.rows("a b"), "4:日|1");
}

#[test]
fn a_summary_row_is_pointed_out_but_never_dropped() {
    for (footer, rows) in [("Total,3", "2:1 3:2 4:3"), ("Mean,1.5", "2:1 3:2 4:1.5")] {
        let sample = csv(format!("id,x\na,1\nb,2\n{footer}\n"));
        assert_eq!(sample.rows("x"), rows);
        assert_eq!(sample.batches("x").unwrap()[0].footers[0].1.line, 4);
    }
}

#[test]
fn an_accent_far_down_still_sets_the_encoding() {
    let row = format!("{},1\r\n", "a".repeat(4000));
    let bytes = [b"id,x\r\n", row.repeat(300).as_bytes(), b"\xe9,2\r\n"].concat();
    assert!(csv(bytes).rows("id x").ends_with(" 302:é|2"));
}

#[test]
fn rewriting_loses_no_row_and_no_value() {
    let sample = csv("id;x;t.p\n\" a,\";1,5;secret\n;;secret\n");
    let (text, rows) = sample.selected(&FieldChoice::Drop(paths("t")), "id x");
    assert_eq!(rows, "2: a,|1.5 3:|");
    assert!(!text.contains("secret"));
    assert_eq!(sample.selected(&FieldChoice::Keep(paths("x")), "x id").1, "2:1.5| 3:|");
}

#[test]
fn a_row_of_units_is_pointed_out() {
    let warnings = |text| csv(text).inputs().unwrap().warnings;
    assert_eq!(warnings("id,time\n,ms\na,1\nb,2\n")[0].line, Some(2));
    assert!(warnings("id,time\nc,NA\na,1\nb,2\n").is_empty());
}

#[test]
fn a_flood_of_delimiters_or_blank_lines_is_refused() {
    csv(format!("a\n{}", ",".repeat(1_000_000))).is_refused("a", 2, "1,000,000 cells");
    let mut blanks = csv(format!("a,b\n{}1,2\n", "\n".repeat(20)));
    blanks.request.limits.row_bytes = 10;
    blanks.is_refused("a", 13, "blank lines");
}
