use std::sync::Arc;

use super::testing::InlineFiles;
use super::*;
use crate::engine::diagnostic::Source;
use crate::engine::methodology::Methodology;

fn table(name: &str, rules: &str, files: &[(&str, &str)], columns: &[&str]) -> Result<Arc<Table>> {
    let methodology = Methodology::parse(&Source::file("m.toml", rules)).unwrap();
    let wanted =
        Wanted::from([(name.to_owned(), columns.iter().map(|name| (*name).to_owned()).collect())]);
    load(&methodology, &wanted, &InlineFiles(files), &RunFacts::default(), &Limits::default())[name]
        .clone()
}

fn used(table: &Table, column: &str) -> Vec<String> {
    table
        .all()
        .used
        .iter()
        .map(|&row| table.column(column).unwrap().get(row as usize).key().into_owned())
        .collect()
}

fn filters(pairs: &[(&str, &[&str])]) -> Filters {
    pairs
        .iter()
        .map(|(column, values)| {
            ((*column).to_owned(), values.iter().map(|value| (*value).to_owned()).collect())
        })
        .collect()
}

#[test]
fn the_steps_run_in_order() {
    let rules = "[tables.gold]\nfiles = 'gold.csv'\n[tables.rows]\nfiles = '{model}/r.csv'\nkey = ['model', 'id']\nduplicates = 'last'\n\
        join = [{ table = 'gold', on = 'id' }]\ncolumns.wrong = 'NOT right'\ncolumns.right = 'answer = gold.answer'\nexclude.retired = 'retired'";
    let files = [
        ("gold.csv", "id,answer,retired\n1.0,a,no\n2,b,yes"),
        ("m/r.csv", "id,answer\n1,x\n2,b\n1,a"),
        ("n/r.csv", "id,answer\n1,x"),
    ];
    let rows = table("rows", rules, &files, &["wrong", "model"]).unwrap();
    assert_eq!(used(&rows, "wrong"), ["false", "true"]);
    let of_m = rows.select(&filters(&[("model", &["m"])])).unwrap();
    assert_eq!(
        of_m.excluded().into_iter().collect::<Vec<_>>(),
        [("duplicate".to_owned(), 1), ("retired".to_owned(), 1)]
    );
    assert!(rows.select(&filters(&[("model", &["n"])])).unwrap().excluded().is_empty());
}

#[test]
fn a_lookup_must_match_exactly_once() {
    let rules =
        "[tables.gold]\nfiles = 'gold.csv'\n[tables.rows]\njoin = [{ table = 'gold', on = 'id' }]";
    let said = |gold| {
        table("rows", rules, &[("gold.csv", gold), ("a.csv", "id\n1\n2")], &[])
            .unwrap_err()
            .to_string()
    };
    assert_eq!(said("id\n1"), "a.csv:3: `id` = `2` matches no row of `gold`");
    assert_eq!(said("id\n1\n1\n2"), "a.csv:2: `id` = `1` matches more than one row of `gold`");
}

#[test]
fn a_faulty_value_fails_its_column_unless_its_row_is_excluded() {
    let files = [("a.csv", "score,error\n7,\ntimeout,yes")];
    let columns = "[tables.rows]\ncolumns.good = 'score > 5'\ncolumns.bad = 'NOT good'\n";
    let strict = table("rows", columns, &files, &["bad", "error"]).unwrap();
    assert_eq!(
        strict.column("bad").unwrap_err().to_string(),
        "a.csv:3: `score` is `timeout`, where a number is needed"
    );
    assert!(strict.column("error").is_ok());
    let lenient =
        table("rows", &format!("{columns}exclude.errored = 'error'"), &files, &["bad"]).unwrap();
    assert_eq!(used(&lenient, "bad"), ["false"]);
    assert!(table("rows", &format!("{columns}exclude.low = 'bad'"), &files, &[]).is_err());
}

#[test]
fn a_rollup_counts_what_its_source_lost() {
    let rules = "[tables.rows]\nexclude.void = \"judge = 'v'\"\n[tables.panels]\nfrom = 'rows'\ngroup_by = 'item'\nmissing = 'exclude'\n\
        columns.mean = 'sum(score) / count(*)'\ncolumns.double = 'mean * 2'";
    let files = [("a.csv", "item,judge,score\na,x,1\na,y,3\na,z,\nb,v,9\nc,x,5\nc,v,0")];
    let panels = table("panels", rules, &files, &["double"]).unwrap();
    assert_eq!(used(&panels, "double"), ["4", "10"]);
    assert_eq!(panels.all().excluded()["void"], 2);
    assert_eq!(panels.missing_behind(["double"].into_iter(), &panels.all().used), 1);
    assert_eq!(
        Table::pool(&[&panels; 2].map(|it| super::Share::whole(it))).all().excluded()["void"],
        4
    );
}

#[test]
fn every_value_of_a_filter_must_occur() {
    let rows =
        table("rows", "", &[("a.csv", "arm,size\nR0,1\nR1,1.0\nR1,2\nr0 ,3")], &["arm", "size"])
            .unwrap();
    assert_eq!(
        rows.select(&filters(&[("size", &["1.00"]), ("arm", &["R1", "R0"])])).unwrap().used,
        [0, 1]
    );
    assert!(rows.select(&filters(&[("size", &["2"]), ("arm", &["R0"])])).unwrap().is_nothing());
    assert_eq!(
        rows.select(&filters(&[("arm", &["R0", "R9"])])).unwrap_err().message,
        "no row has `arm` = `R9`"
    );
    assert_eq!(rows.similar_keys("arm").unwrap().line, Some(5));
}

#[test]
fn a_row_file_must_belong_to_a_table() {
    let methodology =
        Methodology::parse(&Source::unnamed("[tables.rows]\nfiles = '*.csv'")).unwrap();
    let problem = require_all_taken(&methodology, &["a.csv".to_owned(), "config.json".to_owned()])
        .unwrap_err();
    assert_eq!(problem.file.as_deref(), Some("config.json"));
}
