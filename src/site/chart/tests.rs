use std::fmt::Write;

use super::canvas::Canvas;
use super::text::Font;
use super::*;
use crate::engine::document::Notation;
use crate::engine::document::markdown::Markdown;
use crate::engine::view::testing::view;

const RULES: &str = "
statistics = { resamples = 100, missing = 'exclude' }
metrics.good = { value = 'rate(ok)', better = 'higher' }
metrics.cost = { value = 'mean(x)', better = 'lower' }
";

const KINDS: [(&str, &str); 11] = [
    ("table", "metrics = ['good', 'cost']\nby = 'arm'"),
    ("bars", "metrics = 'cost'\nby = 'arm'\ntotal = true"),
    ("curve", "metric = 'good'\nx = 'size'\nseries = 'arm'\nscale = 'log'"),
    ("forest", "metric = 'good'\nby = 'arm'\nbaseline = 'size = 10'"),
    ("heatmap", "metric = 'cost'\nx = 'arm'\ny = 'size'"),
    ("histogram", "value = 'x'\nby = 'arm'"),
    ("confusion", "truth = 'arm'\nprediction = 'guess'"),
    ("accuracy", "class = 'arm'\noutcome = \"CASE WHEN ok THEN 'TP' ELSE 'FN' END\""),
    ("pareto", "x = 'cost'\ny = 'good'\nby = 'arm'"),
    ("shapley", "metric = 'good'\ncoalition = 'on'"),
    ("drift", "metric = 'cost'\nperiod = 'arm'"),
];

/// Illustrative rows with negative values; a third arm has no `x` at all.
fn rows(arms: &[String]) -> String {
    let mut csv = "arm,guess,size,on,ok,x\n".to_owned();
    for (at, arm) in arms.iter().enumerate() {
        for row in 0..12 {
            let guess = &arms[(at + row / 10) % arms.len()];
            let (size, on) = ([10, 50, 300][row % 3], ["", "a", "b", "a+b"][row % 4]);
            let ok = (row * 5) % 12 < 4 + at * 5 % 8;
            let x = (at != 2).then(|| (row as i64 * 3 - 25 + at as i64 % 7 * 20).to_string());
            writeln!(csv, "{arm},{guess},{size},{on},{ok},{}", x.unwrap_or_default()).unwrap();
        }
    }
    csv
}

fn views(arms: &[String]) -> impl Iterator<Item = View> {
    let rows = rows(arms);
    (KINDS.into_iter())
        .map(move |(kind, keys)| view(RULES, &format!("kind = '{kind}'\n{keys}"), &rows).unwrap())
}

fn named(arms: &[&str]) -> Vec<String> {
    arms.iter().map(|arm| arm.to_string()).collect()
}

/// Each label's text, and its left, right, top and bottom.
fn boxes(canvas: &Canvas) -> Vec<(&str, [f64; 4])> {
    let mut boxes = Vec::new();
    for (class, labels) in canvas.sheets().flat_map(|sheet| &sheet.labels) {
        let fonts = [Font::Bold, Font::Body, Font::Small, Font::Quiet];
        let font = fonts.into_iter().find(|font| class.starts_with(font.class())).unwrap();
        let back = 0.5 * f64::from(class.contains("middle")) + f64::from(class.contains("end"));
        for label in labels {
            let (width, y) = (font.width(&label.text), label.y.0);
            let left = label.x.0 - width * back;
            boxes.push((label.text.as_str(), [left, left + width, y - 10.0, y + 3.0]));
        }
    }
    boxes
}

fn assert_tidy(name: &str, chart: &Chart) {
    for canvas in [&chart.wide, &chart.narrow] {
        let (boxes, width) = (boxes(canvas), canvas.width);
        for (at, (text, a)) in boxes.iter().enumerate() {
            let is_inside =
                a[0] > -1.0 && a[1] < width + 1.0 && a[2] >= 0.0 && a[3] <= canvas.bottom;
            assert!(is_inside, "{name} at {width}: `{text}` is clipped at {a:?}");
            for (other, b) in &boxes[..at] {
                let meet = a[0] < b[1] && b[0] < a[1] && a[2] < b[3] && b[2] < a[3];
                assert!(!meet, "{name} at {width}: `{text}` runs into `{other}`");
            }
        }
    }
}

#[test]
fn every_kind_keeps_its_drawing() {
    for view in views(&named(&["plain", "typed"])) {
        insta::assert_snapshot!(view.kind.name(), draw(&view).inline());
    }
}

#[test]
fn no_label_is_clipped_or_runs_into_another() {
    let long = [
        "meta-llama/Llama-3.1-405B-Instruct-Turbo-FP8 with retrieval and a second pass",
        "通义千问大模型七十二亿参数指令微调版本加检索",
        "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
        "x",
    ];
    let many = (0..60).map(|arm| format!("model-{arm}")).collect();
    for arms in [named(&["only"]), named(&long), many] {
        views(&arms).for_each(|view| assert_tidy(view.kind.name(), &draw(&view)));
    }
}

#[test]
fn names_that_differ_in_the_middle_stay_apart() {
    let sizes = ["8B", "70B", "405B", "1B", "3B", "11B"];
    let model = |size| format!("meta-llama/Meta-Llama-3.1-{size}-Instruct-Turbo");
    for count in [3, 6] {
        let arms: Vec<String> = sizes[..count].iter().map(model).collect();
        for view in views(&arms).filter(|view| view.kind.name() != "shapley") {
            let (name, chart) = (view.kind.name(), draw(&view));
            assert_tidy(name, &chart);
            for canvas in [&chart.wide, &chart.narrow] {
                let mut labels = canvas.sheets().flat_map(|it| it.labels.values().flatten());
                assert!(labels.all(|label| label.whole.is_none()), "{name} cuts a label");
                let text: String = boxes(canvas).into_iter().map(|(text, _)| text).collect();
                // The third arm has no cost, and so no place in some charts.
                assert!(text.contains("8B") && text.contains("70B"), "{name}: {text}");
            }
        }
    }
}

#[test]
fn a_small_number_is_never_cut() {
    let mut rows = "arm,guess,size,on,ok,x\n".to_owned();
    for row in 0..36 {
        let (arm, size) = (["a", "b", "c"][row % 3], [10, 50][row % 2]);
        writeln!(rows, "{arm},a,{size},,{},{}e-7", row % 5 < 2, 60 + row).unwrap();
    }
    for (kind, keys) in KINDS.into_iter().filter(|(kind, _)| *kind != "shapley") {
        let chart = draw(&view(RULES, &format!("kind = '{kind}'\n{keys}"), &rows).unwrap());
        assert_tidy(kind, &chart);
        assert!(!chart.inline().contains('…'), "{kind}: {}", chart.inline());
    }
}

#[test]
fn every_sheet_of_a_tall_chart_fits_a_page() {
    let arms: Vec<String> = (0..70).map(|arm| format!("model-{arm}")).collect();
    for view in views(&arms) {
        for sheet in draw(&view).wide.sheets() {
            let height = sheet.bottom - sheet.top;
            assert!(height < 900.0, "{}: {height}", view.kind.name());
        }
    }
}

#[test]
fn a_truth_value_comes_with_its_column() {
    let bars = view(RULES, "kind = 'bars'\nmetrics = 'cost'\nby = 'ok'", &rows(&named(&["a"])));
    assert!(draw(&bars.unwrap()).inline().contains(">ok = true</text>"));
}

#[test]
fn degenerate_rows_still_give_a_drawing() {
    let extremes = ["0", "1e-320", "-1.7e308", "1.7e308", ""];
    let pairs = extremes.iter().flat_map(|a| extremes.map(|b| (a, b)));
    let all_excluded = format!("{RULES}tables.rows.exclude.all = 'size > 0'");
    for ((a, b), rules) in
        pairs.map(|pair| (pair, RULES)).chain([((&"1", "2"), all_excluded.as_str())])
    {
        let rows = format!("arm,guess,size,on,ok,x\np,q,10,,1,{a}\nq,q,50,a,0,{b}");
        for (kind, keys) in KINDS {
            match view(rules, &format!("kind = '{kind}'\n{keys}"), &rows) {
                Ok(view) => {
                    let file = draw(&view).file();
                    assert!(
                        !file.contains("NaN") && file.len() < 30_000,
                        "{kind} of {a} and {b}: {file}"
                    );
                    let markdown = Markdown.write_block(&view.block());
                    let rows = markdown.lines().filter(|line| line.starts_with('|')).count();
                    let expected: usize =
                        view.tables.iter().map(|table| 2 + table.rows.len()).sum();
                    assert_eq!(rows, expected, "{kind} of {a} and {b}: {markdown}");
                    let is_no_number = |word| ["NaN", "inf"].contains(&word);
                    let mut words = markdown.split(|c: char| !c.is_alphabetic());
                    assert!(!words.any(is_no_number), "{kind} of {a} and {b}: {markdown}");
                }
                Err(problem) => assert_eq!(kind, "shapley", "{problem}"),
            }
        }
    }
}

#[test]
fn row_text_stays_text() {
    for view in views(&named(&["<img src=x>", "\"&\u{1}\u{ffff}"])) {
        let chart = draw(&view);
        for svg in [chart.inline(), chart.file()] {
            assert!(
                !svg.contains("<img")
                    && !svg.contains("\"&\\")
                    && !svg.contains(['\u{1}', '\u{ffff}']),
                "{svg}"
            );
        }
    }
}

#[test]
fn five_charts_leave_a_page_light() {
    let arms: Vec<String> = (0..10).map(|arm| format!("model-{arm}")).collect();
    let mut sizes: Vec<usize> = views(&arms).map(|view| draw(&view).inline().len()).collect();
    sizes.sort();
    let largest: usize = sizes.iter().rev().take(5).sum();
    assert!(largest < 100_000, "{sizes:?}");
}

#[test]
fn single_figures_keep_their_drawings() {
    let forest = "kind = 'forest'\nmetric = 'good'\nby = 'arm'\nbaseline = 'a'";
    let forest = view(RULES, forest, &rows(&named(&["a", "b"]))).unwrap();
    let cell = |column, arm: &str| forest.cell(column, &[("arm".into(), arm.into())]).unwrap();
    let (a, b) = (cell("good", "a"), cell("good", "b"));
    let pairs = before_after("Regrade", ["v1", "v2"], &[("all".into(), &a, &b)]);
    let difference = interval(&cell("difference", "b")).unwrap();
    assert_tidy("before and after", &pairs);
    assert_tidy("interval", &difference);
    insta::assert_snapshot!("before_after", pairs.inline());
    insta::assert_snapshot!("interval_file", difference.file());
    insta::assert_snapshot!("badge", badge("good <rate>", &a));
    assert!(interval(&cell("difference", "a")).is_none());
}

#[test]
fn the_panels_of_one_metric_share_their_axis() {
    let keys = "kind = 'table'\nmetrics = 'mean(x)'\nby = 'arm'\nacross = 'set'";
    let chart = draw(&view("", keys, "arm,set,x\na,u,1\nb,u,2\na,v,900\nb,v,1000").unwrap());
    let zeros = boxes(&chart.wide).into_iter().filter(|(text, _)| *text == "0");
    let places: Vec<f64> = zeros.map(|(_, edges)| edges[0]).collect();
    assert!(matches!(places[..], [first, second] if first == second), "{places:?}");
}
