use std::sync::Arc;

use super::*;
use crate::engine::diagnostic::{Located, Result, Source};
use crate::engine::methodology::{Methodology, Rules};
use crate::engine::table::testing::InlineFiles;
use crate::engine::table::{Limits, RunFacts};

fn figure(rules: &str, rows: &str, metric: &str) -> Result<Figure> {
    let methodology = Methodology::parse(&Source::file("m.toml", rules))?;
    let rules = Arc::new(Rules::of(methodology));
    let metric = Located::unnamed(metric);
    let needs = [Needs { metrics: vec![metric.clone()], ..Needs::default() }];
    let dataset = Dataset::load(
        rules,
        &needs,
        &InlineFiles(&[("a.csv", rows)]),
        RunFacts::default(),
        Limits::default(),
        true,
    );
    let metric = dataset.metric(&metric, None)?;
    metric.figure(&dataset.rows_for(&metric, &Selection::default())?)
}

const GAPPY: &str = "qid,x\na,2\na,4\nb,NA\nc,6";

#[test]
fn a_missing_input_follows_the_declared_rule() {
    let under = |rule: &str, metric| {
        let figure = figure(&format!("statistics.missing = '{rule}'"), GAPPY, metric).unwrap();
        (figure.value.unwrap(), figure.n, figure.missing)
    };
    assert_eq!(
        figure("", GAPPY, "mean(x)").unwrap_err().to_string(),
        "a.csv:4: `x` is missing here (1 row in all)"
    );
    assert_eq!(under("zero", "mean(x)"), (3.0, 4, 1));
    assert_eq!(under("exclude", "mean(x)"), (4.0, 3, 1));
    assert_eq!(under("exclude", "sum(x) / count(*)"), (4.0, 3, 1));
    assert_eq!(under("error", "count_if(x > 3)"), (2.0, 3, 1));
    assert_eq!(under("error", "mean(coalesce(x, 8))"), (5.0, 4, 0));
}

#[test]
fn a_named_metric_keeps_its_own_rows_inside_another() {
    let rules = "metrics.a = { value = 'sum(x)', where = \"qid = 'a'\" }\nmetrics.all = { value = 'sum(x)', missing = 'exclude' }";
    assert_eq!(figure(rules, GAPPY, "a / all + count").unwrap().value, Some(4.5));
}

#[test]
fn units_are_counted_or_suggested() {
    let rows = "qid,ok\na,1\na,0\nb,1";
    assert_eq!(
        figure("statistics.unit = 'qid'", rows, "rate(ok)").unwrap().n_text(),
        "3 rows, 2 questions"
    );
    assert!(figure("", rows, "rate(ok)").unwrap().notes[0].to_string().contains("--unit qid"));
    assert!(figure("statistics.unit = false", rows, "rate(ok)").unwrap().notes.is_empty());
    assert_eq!(
        figure("statistics.unit = 'qid'", "qid,ok\na,1\n,0", "rate(ok)").unwrap_err().line,
        Some(3)
    );
}

#[test]
fn a_spelled_missing_value_that_counts_as_present_is_pointed_out() {
    for metric in ["count(x)", "count_if(x IS NOT NULL)"] {
        let counted = figure("", GAPPY, metric).unwrap();
        assert_eq!(counted.value, Some(4.0));
        assert!(counted.notes[0].to_string().contains("nullif(x, 'NA')"), "{metric}");
    }
    assert_eq!(figure("", GAPPY, "count(nullif(x, 'NA'))").unwrap().value, Some(3.0));
}

#[test]
fn booleans_spelled_two_ways_are_the_same_classes() {
    let rows = "ok,said,x\n1,yes,9\n0,no,1\n1,no,2\n0,no,1";
    for metric in ["kappa(ok, x > 5)", "kappa(ok, said)", "recall(ok, x > 5, 1)"] {
        assert_eq!(figure("", rows, metric).unwrap().value, Some(0.5), "{metric}");
    }
}

#[test]
fn metrics_cannot_expand_without_end() {
    let circle =
        figure("metrics.a.value = 'b'\nmetrics.b.value = 'a + count'", GAPPY, "a").unwrap_err();
    assert!(circle.message.starts_with("a metric is defined by itself"), "{circle}");
    let doubling: String = (0..60)
        .map(|level| {
            format!(
                "metrics.a{level}.value = 'a{0} + b{0}'\nmetrics.b{level}.value = 'a{0} - b{0}'\n",
                level + 1
            )
        })
        .collect();
    assert!(figure(&doubling, GAPPY, "a0").unwrap_err().message.contains("limit"));
}
