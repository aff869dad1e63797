//! The form of a table's cells, given by an example such as `0.0 ± SD` or `0.0% (n = 80)`.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::keys::Text;
use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::figure::Figure;

/// A value, and then the name of a spread that stands for that spread's number.
static NAMED_SPREAD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<value>[^±(\[]*?(?<digits>\d+(?:\.\d+)?)[^±(\[\d]*?)(?<opening>\s*(?:±|\+/-|\(|\[)\s*)(?<name>SD|SE|CI)(?<closing>[)\]]?)$";
    Regex::new(pattern).expect("the pattern is a valid constant")
});

/// Puts a figure's numbers into the text of a claim, if they fit its words. Documents know how.
pub type Restate = fn(&str, &Figure) -> Option<String>;

#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct CellForm {
    example: Text,
    /// The example as a claim would have to write it.
    whole: String,
    spread: Option<NamedSpread>,
}

#[derive(Debug, Clone)]
struct NamedSpread {
    value: String,
    name: String,
    /// What the example writes on either side of the spread, and what a claim does.
    shown: [String; 2],
    stated: [String; 2],
}

/// A figure in the form of an example.
#[derive(Debug, Clone)]
pub struct Worded {
    pub shown: String,
    /// The same with its spread named, so that it holds as a claim without the table's notes.
    pub statement: String,
}

impl<'de> Deserialize<'de> for CellForm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(CellForm::parse(&Text::deserialize(deserializer)?))
    }
}

impl CellForm {
    fn parse(example: &Text) -> CellForm {
        let Some(found) = NAMED_SPREAD.captures(example.trim()) else {
            let whole = example.trim().to_owned();
            return CellForm { example: example.clone(), whole, spread: None };
        };
        let (value, name) = (&found["value"], &found["name"]);
        let is_range = name == "CI" && !found["closing"].is_empty();
        let (stated, number) = if is_range {
            ([" (CI ".to_owned(), ")".to_owned()], format!("{}–{value}", &found["digits"]))
        } else {
            ([" ± ".to_owned(), format!(" {name}")], value.trim_start_matches('+').to_owned())
        };
        let whole = format!("{value}{}{number}{}", stated[0], stated[1]);
        let shown = ["opening", "closing"].map(|group| found[group].to_owned());
        let spread = NamedSpread { value: value.to_owned(), name: name.to_owned(), shown, stated };
        CellForm { example: example.clone(), whole, spread: Some(spread) }
    }

    /// A figure that lacks the spread, as that of one seed does, is shown as its value alone.
    pub fn word(&self, figure: &Figure, restate: Restate) -> Result<Worded> {
        let whole = restate(&self.whole, figure);
        if let Some((spread, statement)) = self.spread.as_ref().zip(whole.clone())
            && let Some((value, rest)) = statement.split_once(&spread.stated[0])
        {
            let number = rest.strip_suffix(&spread.stated[1]).unwrap_or(rest);
            let [opening, closing] = &spread.shown;
            return Ok(Worded { shown: format!("{value}{opening}{number}{closing}"), statement });
        }
        let alone = || restate(&self.spread.as_ref()?.value, figure);
        let text = whole.or_else(alone).ok_or_else(|| self.misfit(figure))?;
        Ok(Worded { shown: text.clone(), statement: text })
    }

    /// What follows "Each cell is the value", if the cells do not say it themselves.
    pub fn terms(&self, level: Option<String>) -> Option<String> {
        let spread = self.spread.as_ref()?;
        let (is_bracketed, level) = (!spread.shown[1].is_empty(), level.unwrap_or_default());
        let name = match spread.name.as_str() {
            "SD" => "standard deviation".to_owned(),
            "SE" => "standard error".to_owned(),
            _ if is_bracketed => format!("{level} interval"),
            _ => format!("{level} interval’s half-width"),
        };
        Some(format!(
            "{} its {}",
            if is_bracketed { "with, in brackets," } else { "±" },
            name.trim()
        ))
    }

    pub fn names_spread(&self) -> bool {
        self.spread.is_some()
    }

    pub fn misfit(&self, figure: &Figure) -> Problem {
        let message = format!("{} cannot be written as `{}`", figure.summary(), *self.example);
        let help = "give an example such as \"0.0% ± SD\", with a unit and a spread that the metric \
                    has; an SD needs a mean, or a metric with `per`";
        self.example.problem(Code::BadConfig, message).help(help)
    }
}
