//! Tables as tools save them, and the steps that reshape them. All rows are illustrative.

use serde_json::Value;

use crate::folder::{Folder, advised, assert_mentions};

fn with(name: &str, content: &str) -> Folder {
    let folder = Folder::new();
    folder.write(name, content);
    folder
}

#[test]
fn a_file_without_a_header_keeps_its_first_row_once_the_advice_is_followed() {
    for rows in [
        "pos\nneg\npos\nneg\n",
        "0\n1\n1\n0\n",
        "yes\nno\nno\nno\n",
        "m\t1\t.2\nm\t2\t.4\nm\t3\t.9\nm\t4\t.1\n",
    ] {
        let folder = with("a.txt", rows);
        let said = folder.refusal("a.txt -m 'count(*)'");
        folder.gives(&format!("a.txt -m 'count(*)' {}", advised(&said, "--columns")), &[4.0]);
    }
    for (name, rows) in [("a.csv", "alpha,0.5\nbeta,0.7\n"), ("a.txt", "the cat\nhello\n")] {
        let (_, said) = with(name, rows).calc(&format!("{name} -m 'count(*)'"));
        assert_mentions(&said, &["is taken for the header", "--columns"]);
    }
    let (_, said) = with("a.csv", "model,acc\na,1\n").calc("a.csv --columns m,x -m 'count(*)'");
    assert_mentions(&said, &["looks like a header"]);
}

#[test]
fn a_first_row_without_numbers_is_no_part_of_the_header() {
    let cases = [
        "model,x,\nbase,,\nb,1,\nc,2,\n",
        "model,x,\nbase,NA,\nb,1,\nc,2,\n",
        "model,,x\nbase,,\nb,,1\nc,,2\n",
        ",x,y\na,,\nb,,\nc,3,1\n",
        "| model | x |\n|:--|---|\n| a | 1 |\n| b | 1 |\n| c | 1 |\n",
    ];
    for rows in cases {
        for flags in ["", "--header-line 1"] {
            let line = format!("a.csv {flags} -m 'count(*)' -m 'sum(x)' --missing zero");
            with("a.csv", rows).gives(&line, &[3.0, 3.0]);
        }
    }
    assert_eq!(
        with("a.csv", "m,x,\na,timeout,\nb,1,\nc,2,\n").calc("a.csv -m 'count(*)'").0,
        [3.0]
    );
}

#[test]
fn each_doubt_about_a_first_line_is_settled_by_its_advice() {
    let classes = "truth,guess\npos,pos\nneg,neg\npos,pos\n";
    let cases = [
        ("# loss acc\n0.5 0.7 1\n0.4 0.8 2\n", "--delimiter whitespace", "--columns", 2.0),
        ("# loss acc\n0.5 0.7 1\n0.4 0.8 2\n", "--delimiter whitespace", "--header-line", 2.0),
        ("a,NA\nb,6\nc,7\nd,8\n", "", "--columns", 4.0),
        (classes, "--columns t,g", "--header-line 1", 3.0),
        (classes, "--columns t,g", "--header-line 0", 4.0),
        ("Runs,,\nsee,,notes\nup,,here\nm,x,y\na,1,2\nb,3,4\n", "", "--header-line", 2.0),
        ("m x\na 1\nb 2\n", "", "--delimiter", 2.0),
    ];
    for (rows, flags, advice, count) in cases {
        let (folder, line) = (with("a.txt", rows), format!("a.txt {flags} -m 'count(*)'"));
        let (_, said) = folder.calc(&line);
        folder.gives(&format!("{line} {}", advised(&said, advice)), &[count]);
    }
    with("a.txt", "# name x\n1 a 0.5\n2 b 0.25\n")
        .gives("a.txt --delimiter whitespace -m 'sum(x)'", &[0.75]);
}

#[test]
fn spaces_part_cells_when_asked() {
    let folder = with("a.txt", "# acc f1\n 0.5   0.25\n1.5\t0.75\n");
    assert_mentions(&folder.calc("a.txt -m 'count(*)'").1, &["--delimiter whitespace"]);
    folder.gives("a.txt --delimiter whitespace -m 'sum(acc)' -m 'sum(f1)'", &[2.0, 1.0]);
    folder.gives("a.txt --delimiter whitespace --columns a,b -m 'sum(b)'", &[1.0]);
}

#[test]
fn the_tables_of_pandas_and_r_keep_their_labels() {
    let cases = [
        (",acc\nbase,0.5\ntuned,0.75\n", "acc", "_index = 'tuned'"),
        (",acc,acc\n,mean,std\nmodel,,\na,0.5,0.1\nb,0.75,0.2\n", "acc.mean", "model = 'b'"),
        ("model,acc,acc\n,mean,std\na,0.5,0.1\nb,0.75,0.2\n", "acc.mean", "model = 'b'"),
        ("\"acc\" \"b c\"\n\"x y\" 0.5 1\n\"z\" 0.75 2\n", "acc", "_index = 'z'"),
        ("\"acc\",\"b\"\n\"x\",0.5,1\n\"z\",0.75,2\n", "acc", "_index = 'z'"),
    ];
    for (rows, column, condition) in cases {
        let folder = with("a.csv", rows);
        folder.gives("a.csv -m 'count(*)'", &[2.0]);
        folder.gives(&format!("a.csv -m 'sum({column})' --where \"{condition}\""), &[0.75]);
    }
}

#[test]
fn a_record_of_empty_cells_never_leaves_n_in_silence() {
    let cases = [
        ("ok,ms\n1,1\n,\n0,2\n", 3.0, "n counts 1 row"),
        ("ok,ms\n1,1\n0,2\n,\n", 2.0, "n leaves out 1 row"),
    ];
    for (rows, count, words) in cases {
        let folder = with("a.csv", rows);
        let (values, said) = folder.calc("a.csv -m 'count(*)'");
        assert_eq!(values, [count]);
        assert_mentions(&said, &[words]);
        folder.gives("a.csv -m 'count(*)' --empty-rows keep", &[3.0]);
        folder.gives("a.csv -m 'count(*)' --empty-rows skip", &[2.0]);
    }
}

#[test]
fn the_advice_on_summaries_leaves_them_all_out() {
    let google = r#"{"benchmarks": [{"run_type": "iteration", "x": 1}, {"run_type": "aggregate", "x": 9},
        {"run_type": "iteration", "x": 2}, {"run_type": "aggregate", "x": 9}]}"#;
    let cases = [
        ("a.csv", "", "Type,Name,x\nGET,/a,1\nGET,/b,2\n,Aggregated,3\n"),
        ("a.csv", "", "m,x\na,1\nb,2\nMean,1.5\nSD,0.7\n"),
        ("a.csv", "", "m,x\na,1\nb,2\nTotal,\n"),
        ("a.csv", "", "m,x\na,1\nb,2\nSource: our own runs,\n"),
        (
            "a.csv",
            "",
            "name,iterations,real_time,cpu_time,x\nf,1,1,1,1\nf_mean,1,1,1,1\ng,1,1,1,2\n",
        ),
        ("a.txt", "--columns m,q,x", "map\t1\t1\nmap\t2\t2\nmap\tall\t1.5\n"),
        ("a.json", "--at benchmarks", google),
        ("a.json", "--at .", r#"{"a": {"x": 1}, "b": {"x": 2}, "macro avg": {"x": 1.5}}"#),
    ];
    for (name, flags, rows) in cases {
        let (folder, line) = (with(name, rows), format!("{name} {flags} -m 'sum(x)'"));
        let said = if rows.ends_with(",\n") { folder.refusal(&line) } else { folder.calc(&line).1 };
        folder.gives(&format!("{line} {}", advised(&said, "--where")), &[3.0]);
    }
}

#[test]
fn a_last_question_without_a_score_is_no_note() {
    with("a.csv", "question,ok\nwho is it,1\nwhat is it,\n").gives("a.csv -m 'count(*)'", &[2.0]);
}

#[test]
fn the_hint_leads_to_the_rows_in_each_layout_of_json() {
    let cases = [
        (r#"{"cpu": {"flags": ["a", "b", "c", "d"]}, "runs": [{"x": 1}, {"x": 2}]}"#, "--at"),
        (r#"{"x": [1, 2], "ok": [0, 1]}"#, "--input"),
        (r#"{"x": {"0": 1, "1": 2}, "ok": {"0": 0, "1": 1}}"#, "--input"),
        (r#"{"columns": ["ok", "x"], "index": [0, 1], "data": [[0, 1], [1, 2]]}"#, "--input"),
        (r#"{"0": {"x": 1, "ok": 0}, "1": {"x": 2, "ok": 1}}"#, "--at"),
        (
            r#"{"schema": {"fields": [{"name": "a"}, {"name": "b"}, {"name": "x"}]}, "data": [{"x": 1}, {"x": 2}]}"#,
            "--at",
        ),
    ];
    for (json, flag) in cases {
        let folder = with("a.json", json);
        let said = folder.refusal("a.json -m 'sum(x)'");
        folder.gives(&format!("a.json -m 'sum(x)' {}", advised(&said, flag)), &[3.0]);
    }
    with("a.json", "[[0, 1], [1, 2]]")
        .gives("a.json -m 'sum(x)' --input columns --columns ok,x", &[3.0]);
}

#[test]
fn columns_are_matched_by_label_and_must_be_equally_long() {
    let folder = with("a.json", r#"{"x": {"a": 1, "b": 2}, "w": {"b": 10, "a": 100}}"#);
    folder.gives("a.json --input columns -m 'sum(x * w)'", &[120.0]);
    folder.write("a.json", r#"{"x": [1, 2], "w": [1]}"#);
    assert_mentions(
        &folder.refusal("a.json --input columns"),
        &["`x` has 2 values, but `w` has 1"],
    );
}

#[test]
fn lists_are_exploded_in_parallel_and_in_depth() {
    let folder =
        with("a.json", r#"{"t": [2, 9], "n": [1, 3], "raw": [[1, 2], [4]], "short": [1]}"#);
    folder.gives("a.json --explode t,n -m 'sum(t / n)'", &[5.0]);
    folder.gives("a.json --explode 'raw[]' -m 'sum(raw)' --by _outer", &[3.0, 4.0]);
    assert_mentions(&folder.refusal("a.json --explode t,short -m 'sum(t)'"), &["2 elements"]);
    assert_mentions(&folder.refusal("a.json --explode raw -m 'sum(raw)'"), &["`[]`"]);
}

#[test]
fn unpivoted_rows_pair_on_the_row_that_they_came_from() {
    let folder = with("a.csv", "q,old,new\nx,1,2\ny,10,12\nz,20,23\n");
    folder.gives("a.csv --unpivot old,new -m 'sum(_value)' --by _key", &[37.0, 31.0]);
    let arms = ["--where", "_key = 'new'", "--vs", "_key = 'old'", "--unit", "_row"];
    let command = ["calc", "a.csv", "--unpivot", "old,new", "-m", "mean(_value)"];
    let figure = &folder.json(0, &[&command[..], &arms].concat())["figures"][0];
    assert!((figure["se"].as_f64().unwrap() - (1.0_f64 / 3.0).sqrt()).abs() < 1e-12, "{figure}");
    assert_mentions(&folder.refusal("a.csv --unpivot old,nwe -m 'count(*)'"), &["`new`"]);
}

#[test]
fn rows_are_numbered_in_each_file_unless_it_numbers_them_itself() {
    let folder = with("a.csv", "x\n5\n\n5\n");
    folder.write("b.jsonl", "{\"x\": 1}\n\n{\"x\": 1}\n");
    folder.gives("a.csv b.jsonl -m 'sum(_row)' --by _file", &[6.0, 3.0]);
    with("a.csv", "_row\n7\n").gives("a.csv -m 'sum(_row)'", &[7.0]);
}

#[test]
fn another_letter_case_is_the_last_resort() {
    let folder = with("a.csv", "ID,Score,Err,x,X1,xY,Xy\n1,2,boom,0,0,0,0\n");
    folder.gives("a.csv -m 'sum(score)'", &[2.0]);
    assert_mentions(&folder.refusal("a.csv -m 'sum(xy)'"), &["no row has the field `xy`"]);
    folder.write("gold.csv", "id,score\n1,30\n");
    folder.write(
        "m.toml",
        "[tables.gold]\nfiles = 'gold.csv'\n[tables.rows]\noptional_fields = 'err'\n\
         join = [{ table = 'gold', on = 'id' }]\n",
    );
    folder
        .gives("a.csv gold.csv --methodology m.toml -m 'sum(score)' -m 'count(err)'", &[30.0, 0.0]);
}

#[test]
fn only_a_run_that_an_older_reader_would_misread_has_format_2() {
    let (plain, lists) = ("x,y\n1,2\n", "{\"x\": [[1]]}\n");
    let cases = [
        (1, plain, "", ""),
        (1, lists, "", "[tables.rows]\nexplode = 'x'"),
        (1, "{\"x\": [1, 2]}", "--input columns", ""),
        (2, "1,2\n", "--columns x,y", ""),
        (2, "x y\n1 2\n", "--delimiter whitespace", ""),
        (2, "x,y\n1,2\n,\n3,4\n", "", ""),
        (2, ",y\na,2\n", "", ""),
        (2, "x,y\n\"1,5 s\",2\n", "--decimal ,", ""),
        (2, lists, "", "[tables.rows]\nexplode = ['x']"),
        (2, lists, "", "[tables.rows]\nexplode = 'x[]'"),
        (2, plain, "", "[tables.rows]\nunpivot = ['x', 'y']"),
        (2, plain, "", "[tables.rows]\ncolumns.z = 'number(x)'"),
        (2, plain, "", "[metrics.m]\nvalue = 'sum(log2(x))'"),
    ];
    for (format, rows, flags, rules) in cases {
        let folder = with("a.csv", rows);
        folder.write("methodology/v1.toml", format!("version = 'v1'\n{rules}"));
        let flags = Vec::from_iter(flags.split_whitespace());
        folder.run(0, &[&["publish", "a.csv", "--name", "r"], &flags[..]].concat());
        let record: Value = serde_json::from_str(&folder.read("published/r/run.json")).unwrap();
        assert_eq!(record["format"], format, "{rows} {flags:?} {rules}");
    }
}
