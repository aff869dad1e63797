//! The JSON of benchmarking tools. All samples are illustrative.

use serde_json::{Value, json};

use crate::folder::{Folder, advised, assert_mentions};

/// Each holds the samples 100, 110 and 120, and states their mean as `MEAN`.
fn files() -> [Value; 6] {
    let stats =
        json!({"mean": "MEAN", "stddev": 10.0, "median": 110.0, "min": 100.0, "max": 120.0});
    let with = |mut object: Value, key: &str, value: Value| {
        object[key] = value;
        object
    };
    let times = json!([100.0, 110.0, 120.0]);
    let run =
        |time: f64| json!({"time_wall_clock": {"value": time, "unit": "second"}, "exit_code": 0});
    let result = |time: f64| json!({"name": "f", "run_name": "f", "run_type": "iteration", "real_time": time});
    let summary = |name: &str, time: Value| json!({"name": format!("f_{name}"), "run_name": "f", "run_type": "aggregate", "aggregate_name": name, "real_time": time});
    // scipy: t.ppf(0.9995, 2) * 10 / sqrt(3).
    let jmh = json!({"score": "MEAN", "scoreError": 182.43722641, "scoreUnit": "ns/op"});
    let histogram = json!([[[[100.0, 1], [110.0, 1]]], [[[120.0, 1]]]]);
    [
        json!({"results": [with(with(stats.clone(), "command", json!("f")), "times", times.clone())]}),
        json!({"primary_metric": "time_wall_clock", "results": [
            {"command": "f", "measurements": [run(100.0), run(110.0), run(120.0)], "summary": {"time_wall_clock": stats}}]}),
        json!({"benchmarks": [result(100.0), result(110.0), result(120.0),
            summary("mean", json!("MEAN")), summary("stddev", json!(10.0)), summary("cv", json!(10.0 / 110.0))]}),
        json!({"benchmarks": [{"name": "f", "stats": with(stats, "data", times)}]}),
        json!([{"benchmark": "f", "primaryMetric": with(jmh.clone(), "rawData", json!([[100.0, 110.0], [120.0]]))}]),
        json!([{"benchmark": "f", "primaryMetric": with(jmh, "rawDataHistogram", histogram)}]),
    ]
}

#[test]
fn each_tool_gives_its_samples_and_is_audited() {
    let folder = Folder::new();
    for file in files() {
        folder.write("a.json", file.to_string().replace("\"MEAN\"", "110.0"));
        let said = folder.refusal("a.json -m 'sum(value)'");
        let metrics = "-m 'sum(value)' -m 'max(sample)' --where \"benchmark = 'f'\"";
        folder.gives(&format!("a.json {} {metrics}", advised(&said, "--input")), &[330.0, 3.0]);
        assert_mentions(&folder.run(0, &["audit", "a.json"]), &["0 different, 0 not recomputable"]);
        folder.write("a.json", file.to_string().replace("\"MEAN\"", "109.99"));
        assert_mentions(&folder.run(1, &["audit", "a.json"]), &["1 different"]);
    }
}

#[test]
fn a_failed_run_is_no_time_of_zero_and_mixed_units_are_pointed_out() {
    let folder = Folder::new();
    let results = json!([
        {"name": "f", "real_time": 2.5, "time_unit": "ms"},
        {"name": "g", "real_time": 0, "time_unit": "ns", "error_occurred": true, "error_message": "oops"}]);
    folder.write("a.json", json!({"benchmarks": results}).to_string());
    let said = folder.refusal("a.json --input bench -m 'mean(value)'");
    assert_mentions(&said, &["`value` is missing", "1 sample failed", "several units"]);
}

#[test]
fn settings_that_share_a_name_are_told_apart() {
    let folder = Folder::new();
    let result = |size: &str, bins: Value| json!({"benchmark": "f", "mode": "sample", "params": {"size": size}, "primaryMetric": {"rawDataHistogram": [[bins]]}});
    folder.write(
        "a.json",
        json!([result("1", json!([[2.0, 3]])), result("9", json!([[5.0, 1]]))]).to_string(),
    );
    folder.gives("a.json --input bench -m 'sum(value)' --by benchmark", &[6.0, 5.0]);
    folder.write("a.json", json!([result("1", json!([[2.0, u64::MAX]]))]).to_string());
    assert_mentions(&folder.refusal("a.json --input bench"), &["past the limit"]);
}

#[test]
fn a_file_of_summaries_alone_is_refused() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        json!({"benchmarks": [{"name": "f", "stats": {"mean": 1.5}}]}).to_string(),
    );
    assert_mentions(&folder.refusal("a.json --input bench"), &["--benchmark-save-data"]);
    folder.run(2, &["audit", "a.json"]);
}
