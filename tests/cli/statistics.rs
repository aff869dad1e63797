//! Figures from `calc` against scipy, statsmodels, scikit-learn and krippendorff. The values come
//! from `statistics_values.py` and `methods_values.py` in `tests/reference`.

use serde::Deserialize;
use serde_json::Value;

use crate::folder::Folder;

/// Rows, and the figures that are expected of them.
const REFERENCES: [(&str, &str); 2] = [
    (include_str!("../reference/illustrative.csv"), include_str!("../reference/statistics.json")),
    (include_str!("../reference/awkward.csv"), include_str!("../reference/methods.json")),
];

#[derive(Deserialize)]
struct Reference {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    arguments: Vec<String>,
    figure: Value,
    within: f64,
}

fn figure(folder: &Folder, file: &str, arguments: &[String]) -> Value {
    let mut command = vec!["calc", file, "--resamples", "3000"];
    command.extend(arguments.iter().map(String::as_str));
    folder.json(0, &command)["figures"][0].take()
}

fn cases(text: &str) -> Vec<Case> {
    serde_json::from_str::<Reference>(text).unwrap().cases
}

/// Whether `found` has every field of `expected`, its numbers within the tolerance.
fn agrees(found: &Value, expected: &Value, within: f64) -> bool {
    match (expected, found.as_f64().zip(expected.as_f64())) {
        (Value::Object(fields), _) => {
            fields.iter().all(|(name, field)| agrees(&found[name], field, within))
        }
        (_, Some((found, expected))) => (found - expected).abs() <= within,
        _ => found == expected,
    }
}

#[test]
fn figures_agree_with_independent_tools() {
    let folder = Folder::new();
    for (rows, expected) in REFERENCES {
        folder.write("rows.csv", rows);
        for case in cases(expected) {
            let found = figure(&folder, "rows.csv", &case.arguments);
            assert!(
                agrees(&found, &case.figure, case.within),
                "{:?}\nfound {found}\nexpected {}",
                case.arguments,
                case.figure
            );
        }
    }
}

#[test]
fn reversing_the_rows_changes_no_figure() {
    let folder = Folder::new();
    for (rows, expected) in REFERENCES {
        let mut lines: Vec<&str> = rows.lines().collect();
        lines[1..].reverse();
        folder.write("rows.csv", rows);
        folder.write("reversed.csv", lines.join("\n"));
        let over_labels = ["macro_f1(truth, guess)", "alpha(guess, q, 'nominal')"];
        let mut all = Vec::from(over_labels.map(|metric| vec!["-m".to_owned(), metric.to_owned()]));
        all.extend(cases(expected).into_iter().map(|case| case.arguments));
        for arguments in all {
            let [first, second] =
                ["rows.csv", "reversed.csv"].map(|file| figure(&folder, file, &arguments));
            assert_eq!(first, second, "{arguments:?}");
        }
    }
}
