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
fn an_infinity_that_a_calculation_loses_is_pointed_out() {
    let folder = column(&["inf", "14", "3"]);
    for (metric, right) in [
        ("count_if(x * 1000 > 60000)", 1.0),
        ("count_if(number(x) > 60)", 1.0),
        ("max(greatest(x, 0))", 1e9),
    ] {
        let (_, said) = folder.calc(&format!("a.csv -m '{metric}'"));
        let (head, tail) = metric.split_at(metric.rfind('x').unwrap());
        folder
            .gives(&format!("a.csv -m '{head}{}{}'", advised(&said, "CASE"), &tail[1..]), &[right]);
    }
    folder.gives(
        "a.csv -m 'max(least(x, 60))' -m 'count_if(x IS NOT NULL AND 2 * x > 9)'",
        &[60.0, 1.0],
    );
}

#[test]
fn a_doubtful_comparison_is_mended_by_its_advice() {
    let cases = [
        ("11/15/2025|12/15/2025|01/15/2026", "12/01/2025"),
        ("12/30/2025|01/05/2026|01/15/2026|unknown", "01/01/2026"),
        ("2025-12-30|2026-01-05|2026-01-15|NA", "2026-01-01"),
        ("Dec 30 2025|Jan 5 2026|Feb 2 2026", "Jan 1 2026"),
        ("12/30/2025 10:00|1/5/2026 9:00|1/15/2026 9:00", "1/1/2026"),
        ("9:30|10:15|11:00", "10:00"),
        ("5%|12%|30%", "9%"),
        ("900 ms|2 s|10 s", "1 s"),
        ("900 ms|1200 ms|1500 ms", "1 s"),
        ("9 ms|200 ms|1000 ms|timeout|crash|killed", "100 ms"),
        ("350M|7B|13B|70B", "13B"),
        ("1.9|1.10|1.11", "1.10"),
        ("1.9.0|1.10.0|1.10.2", "1.10.0"),
        ("3.9|3.10|3.13-dev|nightly", "3.10"),
    ];
    for (cells, bound) in cases {
        let folder = column(&Vec::from_iter(cells.split('|')));
        let (_, said) = folder.calc(&format!("a.csv -m \"count_if(x >= '{bound}')\""));
        assert_mentions(&said, &["warning[doubtful-order]"]);
        let help: Vec<&str> = said.split_once("help:").unwrap().1.split('`').collect();
        folder.gives(&format!("a.csv -m \"count_if({} >= {})\"", help[1], help[3]), &[2.0]);
    }
    column(&["0.5", "0.25", "0.125"]).gives("a.csv -m 'count_if(x > 0.2)'", &[2.0]);
    column(&["1.5", "1.10", "1.25"]).gives("a.csv -m 'count_if(x > 1.2)'", &[2.0]);
    column(&["2026-01-05", "2026-01-06", "never"])
        .gives("a.csv -m \"count_if(x <> 'never' AND x > '2026-01-01')\"", &[2.0]);
}

#[test]
fn advice_on_dates_leaves_open_what_the_rows_do() {
    let (_, said) =
        column(&["01/02/2025", "05/01/2025"]).calc("a.csv -m \"count_if(x >= '2025-02-01')\"");
    assert_mentions(&said, &["date(x, '%m/%d/%Y')", "date(x, '%d/%m/%Y')"]);
    let folder = Folder::new();
    folder.write("a.json", r#"[{"t": 1735689600000}, {"t": 1772323200000}]"#);
    assert_mentions(
        &folder.refusal("a.json -m \"count_if(t >= '2026-01-01')\""),
        &["`1767225600000`"],
    );
}

#[test]
fn a_quantity_follows_the_decimal_mark_of_its_file() {
    let folder = Folder::new();
    folder.write("a.csv", "x;v;t\n0,5;1.500 €;1.500 s\n0,7;750 €;0.5 s\n");
    folder.gives("a.csv -m 'sum(number(v))' -m 'sum(number(t))'", &[2250.0, 2.0]);
    folder.write("a.csv", "m;v\na;1.500 €\nb;750 €\n");
    let (_, said) = folder.calc("a.csv -m 'sum(number(v))'");
    folder.gives(&format!("a.csv -m 'sum(number(v))' {}", advised(&said, "--decimal")), &[2250.0]);
    folder.write("a.csv", "answer,secs\n\"1,000\",1.125\n\"3,5\",2.250\ncat,3.500\n");
    folder.gives("a.csv -m 'sum(secs)'", &[6.875]);
}

#[test]
fn the_unit_that_number_converts_to_is_the_figures() {
    let folder = Folder::of_rows(
        "m,t\na,12 ms\nb,14 ms\n",
        "[metrics.t]\nvalue = \"mean(number(t, 'ms'))\"\n",
    );
    folder.write("FINDINGS.md", "It took [13 ms](fig:r/t), or [0.013 s](fig:r/t).\n");
    folder.run(0, &["check", "--strict"]);
    folder.write("FINDINGS.md", "It took [13 s](fig:r/t).\n");
    folder.fails("wrong-number", &["check"]);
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

#[test]
fn grades_that_are_ordered_as_text_are_pointed_out() {
    let folder = Folder::new();
    folder.write("rows.csv", "x\nlow\nmid\nhigh\nhigh\n");
    let said = folder.run(0, &["calc", "rows.csv", "-m", "count_if(x >= 'mid')"]);
    assert_mentions(&said, &["doubtful-order", "`high` comes before `mid`"]);
    let said = folder.run(0, &["calc", "rows.csv", "-m", "count_if(x IN ('mid', 'high'))"]);
    assert!(!said.contains("doubtful-order"), "{said}");
}
