//! What a figure was worked out from. Its page, `explain` and its SQL all start from this.

use crate::engine::table::Choice;

#[derive(Debug, Clone, Default)]
pub struct Basis {
    /// A plain figure has one, and a comparison has its subject and then its baseline.
    pub measures: Vec<Measure>,
    /// How the figure follows from the measures, as a phrase, unless it is the one's value or the
    /// contrast of the two.
    pub working: Option<String>,
}

/// A metric on some rows.
#[derive(Debug, Clone)]
pub struct Measure {
    /// What to call it among the figure's other measures.
    pub name: Option<String>,
    /// The metric's name, or its expression if it has none.
    pub metric: String,
    pub table: String,
    /// The version that defines the metric, if the pooled runs have several.
    pub version: Option<String>,
    pub is_added_later: bool,
    pub choice: Choice,
    /// The exclusion whose rows are counted, in place of those that the metric uses.
    pub excluded_as: Option<String>,
}

impl Basis {
    /// The basis of a figure that follows from others, each of which has a name.
    pub fn of_inputs<'a>(
        working: impl Into<String>,
        inputs: impl IntoIterator<Item = (String, &'a Basis)>,
    ) -> Basis {
        let mut measures = Vec::new();
        for (name, input) in inputs {
            for (at, measure) in input.measures.iter().enumerate() {
                let names = [Some(name.as_str()).filter(|it| !it.is_empty()), input.name_of(at)];
                let names: Vec<&str> = names.into_iter().flatten().collect();
                let name = (!names.is_empty()).then(|| names.join(": "));
                measures.push(Measure { name, ..measure.clone() });
            }
        }
        Basis { measures, working: Some(working.into()) }
    }

    /// Whether any of its metrics comes from recount.toml, and not from a methodology.
    pub fn has_later_metric(&self) -> bool {
        self.measures.iter().any(|measure| measure.is_added_later)
    }

    /// What to call one of its measures, if it has several.
    pub fn name_of(&self, at: usize) -> Option<&str> {
        let is_comparison = self.measures.len() == 2 && self.working.is_none();
        let of_arm = is_comparison.then(|| ["subject", "baseline"][at]);
        self.measures[at].name.as_deref().or(of_arm)
    }
}
