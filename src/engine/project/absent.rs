//! Tells a slip in a rule from a value that one run happens to lack.

use foldhash::HashSet;

use super::Project;
use super::load::load_run;
use crate::engine::diagnostic::Problem;
use crate::engine::figure::Needs;
use crate::engine::table::Doubt;

/// A warning for each of these values of rules that no published run has either. It reads
/// the runs again, but only while some value is still in doubt.
pub fn warn_of_values_in_no_run(project: &Project, mut doubted: Vec<Doubt>) -> Vec<Problem> {
    let mut places = HashSet::default();
    doubted.retain(|doubt| {
        let warning = doubt.warning();
        places.insert((warning.location(), warning.message.clone()))
    });
    for name in project.store.names() {
        if doubted.is_empty() {
            break;
        }
        let needs_of = |doubt: &Doubt| Needs {
            table: Some(doubt.table.clone()),
            formulas: vec![doubt.subject.clone()],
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
    doubted.iter().map(Doubt::warning).collect()
}
