//! Dates, quantities, versions, infinities and lists in cells. All rows are illustrative.

use crate::folder::{Folder, advised, assert_mentions};

fn column(cells: &[&str]) -> Folder {
    let folder = Folder::new();
    let rows: String = cells.iter().map(|cell| format!("r,\"{cell}\"\n")).collect();
    folder.write("a.csv", format!("id,x\n{rows}"));
    folder
}

#[test]
fn an_infinity_is_beyond_every_number_and_otherwise_missing() {
    let folder = column(&["0.2", "0.3", "inf", "-inf"]);
    folder.write("a.jsonl", "{\"x\": 0.2}\n{\"x\": 0.3}\n{\"x\": Infinity}\n{\"x\": -Infinity}\n");
    for name in ["a.csv", "a.jsonl"] {
        let metrics = "-m 'count_if(x > 0.25)' -m 'count_if(x < 0)' -m 'count(x)' -m 'sum(x)'";
        folder.gives(&format!("{name} {metrics} --missing exclude"), &[2.0, 1.0, 2.0, 0.5]);
    }
}

#[test]
fn timestamps_compare_as_instants() {
    let folder =
        column(&["2026-01-02T04:00:00Z", "2026-01-02T06:00:00Z", "2026-01-02T06:00:00+02:00"]);
    folder.gives("a.csv -m \"count_if(x >= '2026-01-02 05:00:00')\"", &[1.0]);
    folder.gives("a.csv -m \"count_if(x = '2026-01-02 04:00')\"", &[2.0]);
    folder.gives("a.csv -m \"count_if(date(x) = '2026-01-02')\"", &[3.0]);
}

#[test]
fn a_doubtful_comparison_is_mended_by_its_advice() {
    let cases = [
        (["11/15/2025", "12/15/2025", "01/15/2026"], "'12/01/2025'", "date(", "'2025-12-01'"),
        (["5%", "12%", "30%"], "'9%'", "number(", "0.09"),
        (["900 ms", "2 s", "10 s"], "'1 s'", "number(", "1"),
        (["1.9", "1.10", "1.11"], "'1.10'", "coalesce(", "1010000"),
        (["1.9.0", "1.10.0", "1.10.2"], "'1.10.0'", "coalesce(", "1010000"),
    ];
    for (cells, bound, remedy, new_bound) in cases {
        let folder = column(&cells);
        let (_, said) = folder.calc(&format!("a.csv -m 'count(*)' --where \"x >= {bound}\""));
        assert_mentions(&said, &["warning[doubtful-order]"]);
        let condition = format!("{} >= {new_bound}", advised(&said, remedy));
        folder.gives(&format!("a.csv -m 'count(*)' --where \"{condition}\""), &[2.0]);
    }
    column(&["0.5", "0.25", "0.125"]).gives("a.csv -m 'count_if(x > 0.2)'", &[2.0]);
}

#[test]
fn a_view_warns_of_steps_in_the_wrong_order_until_it_lists_them() {
    for (early, late) in [("12/15/2025", "01/15/2026"), ("1.9", "1.10")] {
        let rows = format!("at,ms\n{early},1\n{early},2\n{late},3\n{late},5\n");
        let view = "[views.v]\nkind = 'drift'\nrun = 'r'\nmetric = 'mean(ms)'\nperiod = 'at'\n";
        let folder = Folder::of_rows(&rows, view);
        folder.write("FINDINGS.md", "<!-- recount:view v -->\n<!-- /recount -->\n");
        folder.run(0, &["update"]);
        folder.fails("doubtful-order", &["check", "--strict"]);
        folder.write("recount.toml", format!("{view}order = ['{early}', '{late}']\n"));
        folder.run(0, &["update"]);
        folder.run(0, &["check", "--strict"]);
    }
}

#[test]
fn a_number_with_a_unit_is_read_as_the_help_says() {
    for (cells, sum) in
        [(["12 ms", "1,250.5 ms"], 1262.5), (["$5", "$2.50"], 7.5), (["12,5 ms", "3 ms"], 15.5)]
    {
        let folder = column(&cells);
        let said = folder.refusal("a.csv -m 'sum(x)'");
        folder.gives(&format!("a.csv -m \"sum({})\"", advised(&said, "number(")), &[sum]);
    }
    column(&["1.250,5 ms", "1,250 ms"]).gives("a.csv --decimal , -m 'sum(number(x))'", &[1251.75]);
    column(&["8", "1000"]).gives("a.csv -m 'min(log2(x))' -m 'max(log10(x))'", &[3.0, 3.0]);
}

#[test]
fn number_warns_of_mixed_units_and_of_a_comma_that_may_be_decimal() {
    for (cells, sum) in [(["500 ms", "1.5 s"], 2000.0), (["1,250 ms", "3 ms"], 1253.0)] {
        let folder = column(&cells);
        let (_, said) = folder.calc("a.csv -m 'sum(number(x))'");
        folder.gives(&format!("a.csv -m \"sum({})\"", advised(&said, "number(")), &[sum]);
    }
}

#[test]
fn what_is_no_date_or_quantity_is_refused_at_its_line() {
    let folder = column(&["01/02/2026", "13/02/2026"]);
    let said = folder.refusal("a.csv -m \"count(date(x, '%m/%d/%Y'))\"");
    assert_mentions(&said, &["a.csv:3", "`13/02/2026`"]);
    assert_mentions(&folder.refusal("a.csv -m 'sum(number(x))'"), &["a.csv:2"]);
}

#[test]
fn a_list_that_is_compared_with_a_text_is_pointed_out() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"t": [1, 2], "errors": ["", "timeout"], "none": []}"#);
    let line = "a.json -m \"count_if(errors = '')\"";
    assert_mentions(&folder.calc(&format!("{line} --explode t")).1, &["`errors` is a list"]);
    folder.gives(&format!("{line} --explode t,errors"), &[1.0]);
    folder.gives("a.json -m \"count_if(none = '[]')\"", &[1.0]);
}
