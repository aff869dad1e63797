//! Tells a slip in a rule from a value that one run happens to lack.

use foldhash::HashSet;

use super::Project;
use super::load::load_run;
use crate::engine::diagnostic::Problem;
use crate::engine::figure::Needs;
use crate::engine::table::AbsentValue;

/// A warning for each of these values of rules that no published run has either. It reads
/// the runs again, but only while some value is still in doubt.
pub fn warn_of_values_in_no_run(project: &Project, mut doubted: Vec<AbsentValue>) -> Vec<Problem> {
    let mut places = HashSet::default();
    doubted.retain(|absent| {
        let warning = absent.warning();
        places.insert((warning.location(), warning.message.clone()))
    });
    for name in project.store.names() {
        if doubted.is_empty() {
            break;
        }
        let needs_of = |absent: &AbsentValue| Needs {
            table: Some(absent.table.clone()),
            formulas: vec![absent.subject.clone()],
            ..Needs::default()
        };
        let needs: Vec<Needs> = doubted.iter().map(needs_of).collect();
        let scoring = project.under_own_rules(name);
        let Ok(dataset) = scoring.and_then(|scoring| load_run(project, &scoring, &needs, false))
        else {
            continue;
        };
        doubted.retain(|it| !dataset.table(&it.table).is_ok_and(|table| table.has_value(it)));
    }
    doubted.iter().map(AbsentValue::warning).collect()
}
