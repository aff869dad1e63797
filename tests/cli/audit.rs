//! Harness logs, as rows and under `audit`. Every log here is illustrative.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::folder::{Folder, assert_mentions};

const STAMP: &str = "2026-01-02T03-04-05.000006";

/// Three ids in two epochs, which reduce to 1, 0.5 and, after an error and a NaN, no score.
fn inspect_log() -> Value {
    let sample = |id, epoch, value| {
        let metadata = json!({"topic": id});
        json!({"id": id, "epoch": epoch, "scores": {"judge": {"value": value}}, "metadata": metadata})
    };
    let metric = |name, value| json!({"name": name, "value": value, "params": {}});
    json!({
        "version": 2, "status": "success",
        "eval": {"task": "quiz", "model": "m", "dataset": {"sample_ids": ["a/1", "b", "c"]}, "config": {"epochs": 2}},
        "results": {"total_samples": 6, "completed_samples": 5, "scores": [{
            "name": "judge", "scorer": "judge", "scored_samples": 2, "unscored_samples": 1,
            "metrics": {"accuracy": metric("accuracy", 0.75), "stderr": metric("stderr", 0.25),
                        "bootstrap_stderr": metric("bootstrap_stderr", 0.17)}}]},
        "samples": [sample("a/1", 1, "C"), sample("a/1", 2, "C"), sample("b", 1, "C"), sample("b", 2, "I"),
                    sample("c", 1, "bare NaN"), {"id": "c", "epoch": 2, "error": {"message": "timeout \\ud83d"}}],
    })
}

fn as_python_writes(log: &Value) -> String {
    (log.to_string().replace("\"bare NaN\"", "NaN")).replace("\\\\ud83d", "\\ud83d")
}

fn zipped(entries: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Zstd);
    for (name, content) in entries {
        zip.start_file(name, options).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn eval_entries(mut log: Value) -> Vec<(String, String)> {
    let samples = log.as_object_mut().unwrap().remove("samples").unwrap();
    let entry = |sample: &Value| {
        let id = sample["id"].as_str().unwrap();
        let name = format!("samples/{id}_epoch_{}.json", sample["epoch"]);
        (name, as_python_writes(sample))
    };
    let mut entries: Vec<_> = samples.as_array().unwrap().iter().map(entry).collect();
    entries.push(("header.json".to_owned(), log.to_string()));
    entries
}

/// `qa` has two filters, and `qa_hard` one; the group `all` weights them by size.
fn lm_eval_folder() -> Folder {
    let folder = Folder::new();
    let rows = |filter: &'static str, scores: &'static [u8]| {
        scores.iter().enumerate().map(move |(id, score)| {
            json!({"doc_id": id, "doc": {"n": id}, "filtered_resps": [], "filter": filter, "metrics": ["acc"],
                   "doc_hash": "a", "prompt_hash": "b", "target_hash": "c", "acc": score})
        })
    };
    let easy = rows("none", &[1, 1, 1, 0]).chain(rows("strict", &[1, 0, 0, 0]));
    folder.write_rows(&format!("log/samples_qa_{STAMP}.jsonl"), easy);
    folder.write_rows(&format!("log/samples_qa_hard_{STAMP}.jsonl"), rows("none", &[1, 0]));
    let results = json!({
        "results": {
            "qa": {"alias": "qa", "acc,none": 0.75, "acc_stderr,none": 0.25, "acc,strict": 0.25},
            "qa_hard": {"alias": "qa_hard", "acc,none": 0.5, "acc_stderr,none": 0.5},
            "all": {"alias": "all", "acc,none": 4.0 / 6.0, "acc_stderr,none": 0.22821773229381923}},
        "group_subtasks": {"all": ["qa", "qa_hard"]},
        "n-samples": {"qa": {"effective": 4}, "qa_hard": {"effective": 2}},
        // printf abcabc | sha256sum
        "task_hashes": {"qa_hard": "bbb59da3af939f7af5f360f2ceb80a496e3bae1cd87dde426db0ae40677e1c2c"},
        "model_name": "m",
    });
    folder.write(&format!("log/results_{STAMP}.json"), results.to_string());
    folder
}

fn promptfoo_log() -> Value {
    let result = |test: u8, reason: u8| {
        json!({"promptIdx": 0, "testIdx": test, "provider": {"id": "p"}, "prompt": {"raw": "hi"}, "vars": {"n": test},
               "success": reason == 0, "score": u8::from(reason == 0), "failureReason": reason,
               "error": (reason > 0).then_some("no"), "namedScores": {"tone": 0.5}})
    };
    let metrics = json!({"score": 1, "testPassCount": 1, "testFailCount": 1, "testErrorCount": 1,
                         "namedScores": {"tone": 1.5, "formula": 9}});
    json!({"results": {"version": 3, "prompts": [{"raw": "hi", "metrics": metrics}],
                       "results": [result(2, 2), result(0, 0), result(1, 1)],
                       "stats": {"successes": 1, "failures": 1, "errors": 1}}})
}

/// The names of the checks with this outcome.
fn named(report: &Value, outcome: &str) -> Vec<String> {
    let checks = report["logs"][0]["checks"].as_array().unwrap().iter();
    let matching = checks.filter(|check| check["outcome"] == outcome);
    matching.map(|check| check["name"].as_str().unwrap().into()).collect()
}

fn figure(folder: &Folder, arguments: &[&str]) -> [f64; 3] {
    let report = folder.json(0, &[&["calc", "-m", "mean(score)"], arguments].concat());
    ["value", "n", "units"].map(|part| report["figures"][0][part].as_f64().unwrap())
}

#[test]
fn both_inspect_containers_agree_with_their_samples() {
    let folder = Folder::new();
    folder.write("a.json", as_python_writes(&inspect_log()));
    folder.write("a.eval", zipped(&eval_entries(inspect_log())));
    for name in ["a.json", "a.eval"] {
        let report = folder.json(0, &["audit", name]);
        assert_eq!(named(&report, "not-recomputable"), ["bootstrap_stderr"]);
        assert_eq!(named(&report, "agrees").len(), 7);
        let samples = json!([{"scope": "judge", "planned": 6, "logged": 6, "scored": 4}]);
        assert_eq!(report["logs"][0]["samples"], samples);
        assert_eq!(figure(&folder, &[name, "--missing", "zero"]), [0.5, 6.0, 3.0]);
    }
}

#[test]
fn a_lost_inspect_sample_fails_the_audit_and_stays_in_n() {
    let (folder, mut log) = (Folder::new(), inspect_log());
    log["samples"].as_array_mut().unwrap().remove(0);
    folder.write("a.json", as_python_writes(&log));
    let differing = named(&folder.json(1, &["audit", "a.json"]), "differs");
    assert_eq!(differing, ["sample_ids × epochs", "total_samples", "completed_samples"]);
    assert_eq!(figure(&folder, &["a.json", "--missing", "zero"])[1], 6.0);
}

#[test]
fn a_metric_that_only_borrows_a_name_is_not_recomputable() {
    let (folder, mut log) = (Folder::new(), inspect_log());
    log["eval"]["scorers"] = json!([{"name": "judge", "metrics": [{"name": "accuracy"}]}]);
    folder.write("a.json", as_python_writes(&log));
    let report = folder.json(0, &["audit", "a.json"]);
    assert_eq!(named(&report, "not-recomputable"), ["accuracy", "bootstrap_stderr"]);
}

/// A log of two ids with these scores in their epochs, whose accuracy is reported under a reducer.
fn reduced_log(reducer: &str, scores: [[Value; 3]; 2], accuracy: f64) -> Folder {
    let mut samples = Vec::new();
    for (id, epochs) in scores.iter().enumerate() {
        for (epoch, score) in (1..).zip(epochs) {
            samples.push(json!({"id": id, "epoch": epoch, "scores": {"judge": score}}));
        }
    }
    let metrics = json!({"accuracy": {"name": "accuracy", "value": accuracy}});
    let log = json!({
        "status": "success", "eval": {"task": "t", "model": "m"}, "samples": samples,
        "results": {"scores": [{"name": "judge", "reducer": reducer, "scored_samples": 2, "metrics": metrics}]},
    });
    let folder = Folder::new();
    folder.write("a.json", as_python_writes(&log).replace("\"bare Infinity\"", "Infinity"));
    folder
}

#[test]
fn a_reducer_whose_options_the_log_lacks_is_not_said_to_differ() {
    let scores =
        |values: Value| [0, 1].map(|id| [0, 1, 2].map(|epoch| json!({"value": values[id][epoch]})));
    let graded = json!([[0.6, 0.9, 0.2], [0.2, 0.2, 1.0]]);
    let cases = [
        ("at_least_2", graded.clone(), 0.5),
        ("mean", json!([["good", "good", "good"], ["bad", "bad", "bad"]]), 0.5),
        ("mean", json!([[1, 1, "bare Infinity"], [1, 1, 1]]), 9.0),
    ];
    for (reducer, values, accuracy) in cases {
        let said = reduced_log(reducer, scores(values), accuracy).run(2, &["audit", "a.json"]);
        assert_mentions(&said, &["0 different", "no figure in this log could be recomputed"]);
    }
    // No threshold gives this.
    reduced_log("at_least_2", scores(graded), 0.75).run(1, &["audit", "a.json"]);
}

#[test]
fn an_excluded_epoch_has_no_vote() {
    let excluded = json!({"value": "bare NaN", "reason": "excluded"});
    let epochs = [json!({"value": "C"}), excluded.clone(), excluded];
    reduced_log("majority", [epochs.clone(), epochs], 1.0).run(0, &["audit", "a.json"]);
}

#[test]
fn the_last_of_two_entries_of_one_name_counts() {
    let mut entries = eval_entries(inspect_log());
    let stale = entries[0].1.replace("\"C\"", "\"I\"");
    entries.insert(0, ("samples/Z/1_epoch_1.json".to_owned(), stale));
    let mut bytes = zipped(&entries);
    for at in memchr::memmem::find_iter(&bytes.clone(), b"samples/Z") {
        bytes[at + 8] = b'a';
    }
    let folder = Folder::new();
    folder.write("a.eval", bytes);
    assert_eq!(folder.json(0, &["audit", "a.eval"])["ok"], true);
}

#[test]
fn an_unfinished_or_damaged_log_is_refused() {
    let (folder, mut aborted) = (Folder::new(), inspect_log());
    aborted["status"] = "cancelled".into();
    let mut entries = eval_entries(inspect_log());
    let whole = zipped(&entries);
    entries.pop();
    let mut bomb = whole.clone();
    let last_entry = memchr::memmem::rfind(&bomb, b"PK\x01\x02").unwrap();
    bomb[last_entry + 24..last_entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (name, bytes, cause) in [
        ("a.json", aborted.to_string().into_bytes(), "cancelled"),
        ("b.json", inspect_log().to_string()[..300].into(), "cut short"),
        ("c.eval", zipped(&entries), "did not finish"),
        ("d.eval", whole[..whole.len() - 30].into(), "no whole Inspect log"),
        ("e.eval", bomb, "past the limit"),
    ] {
        folder.write(name, bytes);
        assert_mentions(&folder.run(2, &["audit", name]), &[name, cause]);
        assert_mentions(&folder.run(2, &["calc", name, "-m", "count(*)"]), &[cause]);
    }
}

#[test]
fn a_log_with_nothing_to_recompute_is_no_success() {
    let (folder, mut log) = (Folder::new(), inspect_log());
    log["samples"] = Value::Null;
    folder.write("a.json", log.to_string());
    let said = folder.run(2, &["audit", "a.json"]);
    assert_mentions(&said, &["not recomputable", "accuracy", "no figure in this log"]);
    assert_eq!(folder.json(2, &["audit", "a.json"])["ok"], false);
    folder.write("rows.json", "[{\"ok\": true}]");
    assert_mentions(&folder.run(2, &["audit", "rows.json"]), &["no harness log"]);
}

#[test]
fn lm_eval_keeps_filters_and_tasks_apart() {
    let folder = lm_eval_folder();
    for path in ["log".to_owned(), format!("log/samples_qa_{STAMP}.jsonl")] {
        let report = folder.json(0, &["audit", &path]);
        assert_eq!(named(&report, "agrees").len(), 11, "{report:#}");
    }
    let pooled = figure(&folder, &["log", "--where", "variant = 'none'"]);
    assert_eq!(pooled, [4.0 / 6.0, 6.0, 6.0]);
}

#[test]
fn lm_eval_rows_that_keep_the_mean_but_not_the_count_are_caught() {
    let (folder, name) = (lm_eval_folder(), format!("log/samples_qa_hard_{STAMP}.jsonl"));
    folder.write(&name, folder.read(&name).repeat(2));
    let differing = named(&folder.json(1, &["audit", "log"]), "differs");
    assert_eq!(differing[..3], ["n-samples", "distinct doc_id", "task_hashes"]);
    let said = folder.run(0, &["calc", "log", "-m", "count(*)"]);
    assert_mentions(&said, &["4 samples of `qa_hard`"]);
}

#[test]
fn lm_eval_rows_without_a_filter_take_it_from_their_order() {
    let (folder, name) = (lm_eval_folder(), format!("log/samples_qa_{STAMP}.jsonl"));
    let bare = folder.read(&name).replace(r#""metrics":["acc"],"#, "");
    let bare = bare.replace(r#""filter":"none","#, "");
    folder.write(&name, bare.replace(r#""filter":"strict","#, ""));
    folder.run(0, &["audit", "log"]);
    assert_eq!(figure(&folder, &["log", "--where", "variant = 'strict'"])[0], 0.25);
}

#[test]
fn promptfoo_tells_an_error_from_a_failed_assertion() {
    let (folder, mut log) = (Folder::new(), promptfoo_log());
    folder.write("a.json", log.to_string());
    let report = folder.json(0, &["audit", "a.json"]);
    assert_eq!(named(&report, "not-recomputable"), ["formula (sum)"]);
    let passes = ["a.json", "--where", "scorer = 'success'", "--missing", "exclude"];
    assert_eq!(figure(&folder, &passes), [0.5, 2.0, 2.0]);
    log["results"]["prompts"][0]["metrics"]["testPassCount"] = 2.into();
    folder.write("a.json", log.to_string());
    assert_eq!(named(&folder.json(1, &["audit", "a.json"]), "differs"), ["testPassCount"]);
}

#[test]
fn promptfoo_repeats_share_a_unit_and_named_scores_keep_their_weights() {
    let (folder, mut log) = (Folder::new(), promptfoo_log());
    for result in log["results"]["results"].as_array_mut().unwrap() {
        result["vars"] = json!({});
        result["testCase"] = json!({});
        result["gradingResult"] = json!({"namedScoreWeights": {"tone": 4}});
    }
    let metrics = &mut log["results"]["prompts"][0]["metrics"];
    metrics["namedScores"] = json!({"tone": 6});
    metrics["namedScoreWeights"] = json!({"tone": 12});
    folder.write("old.json", log.to_string());
    assert_mentions(
        &folder.run(0, &["audit", "old.json"]),
        &["identical tests", "0 not recomputable"],
    );
    log["runtimeOptions"] = json!({"repeat": 3});
    folder.write("new.json", log.to_string());
    let passes = ["new.json", "--where", "scorer = 'success'", "--missing", "zero"];
    assert_eq!(figure(&folder, &passes), [1.0 / 3.0, 3.0, 1.0]);
}

#[test]
fn a_key_may_have_the_name_of_its_scorer() {
    let (folder, mut log) = (Folder::new(), inspect_log());
    for sample in &mut log["samples"].as_array_mut().unwrap()[..4] {
        let value = &mut sample["scores"]["judge"]["value"];
        *value = json!({"judge": value});
    }
    folder.write("a.json", as_python_writes(&log));
    assert_eq!(
        folder.json(0, &["audit", "a.json"])["logs"][0]["samples"][0]["scope"],
        "judge/judge"
    );
}

#[test]
fn helm_averages_trials_and_keeps_perturbed_copies_apart() {
    let typos = json!({"name": "typos", "robustness": true, "computed_on": "perturbed"});
    let worst = json!({"name": "robustness", "robustness": true, "computed_on": "worst"});
    let stat = |perturbation: &Value, count: f64, mean: f64| {
        json!({"name": {"name": "em", "split": "test", "perturbation": perturbation}, "count": count as u8,
               "sum": mean * count, "sum_squared": 0, "min": mean, "mean": mean})
    };
    let entry = |id, trial, perturbation: &Value, score| {
        json!({"instance_id": id, "train_trial_index": trial, "perturbation": perturbation,
               "stats": [stat(perturbation, 1.0, score)]})
    };
    let (folder, plain) = (Folder::new(), &Value::Null);
    let entries = json!([
        entry("a", 0, plain, 1.0),
        entry("b", 0, plain, 0.0),
        entry("a", 0, &typos, 0.0),
        entry("a", 1, plain, 1.0)
    ]);
    folder.write("run/per_instance_stats.json", entries.to_string());
    folder.write("run/run_spec.json", r#"{"name": "qa:model=m"}"#);
    for (worst_case, exit) in [(0.5, 0), (0.75, 1)] {
        let stats =
            json!([stat(plain, 2.0, 0.75), stat(&typos, 1.0, 0.0), stat(&worst, 2.0, worst_case)]);
        folder.write("run/stats.json", stats.to_string());
        assert!(named(&folder.json(exit, &["audit", "run"]), "not-recomputable").is_empty());
    }
    let rows = ["run", "--where", "task = 'qa' AND variant = 'test'"];
    assert_eq!(figure(&folder, &rows), [2.0 / 3.0, 3.0, 2.0]);
}
