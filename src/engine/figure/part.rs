//! The numbers of a figure that an address can pick out.

use super::{Figure, Kind};
use crate::engine::diagnostic::{Code, Problem, did_you_mean};
use crate::engine::number::Style;
use crate::engine::stats::{FigureNote, NoInterval, Pairs};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Part {
    #[default]
    Value,
    N,
    K,
    Units,
    Missing,
    Se,
    Sd,
    SdPop,
    Min,
    Max,
    Low,
    High,
    P,
    PRank,
    Mde,
    Abs,
    Share,
    Rank,
    Both,
    OnlySubject,
    OnlyBaseline,
    Neither,
}

impl Part {
    pub const NAMES: [(&str, Part); 21] = [
        ("n", Part::N),
        ("k", Part::K),
        ("units", Part::Units),
        ("missing", Part::Missing),
        ("se", Part::Se),
        ("sd", Part::Sd),
        ("sd_pop", Part::SdPop),
        ("min", Part::Min),
        ("max", Part::Max),
        ("low", Part::Low),
        ("high", Part::High),
        ("p", Part::P),
        ("p_rank", Part::PRank),
        ("mde", Part::Mde),
        ("abs", Part::Abs),
        ("share", Part::Share),
        ("rank", Part::Rank),
        ("both", Part::Both),
        ("only_subject", Part::OnlySubject),
        ("only_baseline", Part::OnlyBaseline),
        ("neither", Part::Neither),
    ];

    pub fn parse(name: &str) -> Option<Part> {
        Part::NAMES.iter().find(|(known, _)| *known == name).map(|(_, part)| *part)
    }

    /// As `parse`, with a suggestion for an unknown name.
    pub fn named(name: &str) -> Result<Part, Problem> {
        Part::parse(name).ok_or_else(|| {
            Problem::new(Code::BadAddress, format!("`{name}` is no part of a figure"))
                .help(did_you_mean(name, "parts", Part::NAMES.map(|(name, _)| name)))
        })
    }

    pub fn name(self) -> &'static str {
        Part::NAMES.iter().find(|(_, part)| *part == self).map_or("value", |(name, _)| name)
    }

    /// Whether the part comes from the interval or from the spread of the rows.
    pub fn is_of_spread(self) -> bool {
        use Part::*;
        matches!(self, Low | High | Se | Sd | SdPop | Min | Max)
    }

    /// Whether the part is a whole number: of rows or units, or a rank.
    pub fn is_count(self) -> bool {
        use Part::*;
        matches!(self, N | K | Units | Missing | Rank | Both | OnlySubject | OnlyBaseline | Neither)
    }
}

impl Figure {
    /// The part's number, or why there is none.
    pub fn part(&self, part: Part) -> Result<f64, String> {
        let pairs = |pick: fn(Pairs) -> usize| self.pairs.map(|pairs| pick(pairs) as f64);
        let number = match part {
            Part::Value => self.value,
            Part::N => Some(self.n as f64),
            Part::K => self.k.map(|k| k as f64),
            Part::Units => Some(self.units as f64),
            Part::Missing => Some(self.missing as f64),
            Part::Se => self.se,
            Part::Sd => self.dispersion.and_then(|dispersion| dispersion.sd),
            Part::SdPop => self.dispersion.map(|dispersion| dispersion.sd_pop),
            Part::Min => self.dispersion.map(|dispersion| dispersion.min),
            Part::Max => self.dispersion.map(|dispersion| dispersion.max),
            Part::Low => self.interval.map(|interval| interval.low),
            Part::High => self.interval.map(|interval| interval.high),
            Part::P => self.p,
            Part::PRank => self.p_rank,
            Part::Mde => self.mde,
            Part::Abs => self.value.map(f64::abs),
            Part::Share => self.share,
            Part::Rank => self.rank.map(|rank| rank as f64),
            Part::Both => pairs(|pairs| pairs.both),
            Part::OnlySubject => pairs(|pairs| pairs.only_subject),
            Part::OnlyBaseline => pairs(|pairs| pairs.only_baseline),
            Part::Neither => pairs(|pairs| pairs.neither),
        };
        number.ok_or_else(|| self.undefined_text().unwrap_or_else(|| self.why_absent(part)))
    }

    /// The reason that the figure's notes give for its having no interval.
    pub fn noted_no_interval(&self) -> Option<NoInterval> {
        self.notes.iter().find_map(|note| match note {
            FigureNote::NoInterval(reason) => Some(*reason),
            _ => None,
        })
    }

    /// Why a figure that has no interval has none, in words.
    pub fn no_interval_reason(&self) -> String {
        self.noted_no_interval().unwrap_or(NoInterval::KindHasNone).to_string()
    }

    fn why_absent(&self, part: Part) -> String {
        let name = part.name();
        match part {
            Part::P if !matches!(self.kind, Kind::Comparison(_)) => {
                "only a comparison, or a correlation of three or more independent rows, has `p`".to_owned()
            }
            Part::PRank | Part::Mde if !matches!(self.kind, Kind::Comparison(_)) => {
                format!("only a comparison has `{name}`")
            }
            Part::Low | Part::High | Part::Se | Part::Mde => self.no_interval_reason(),
            Part::Sd if self.dispersion.is_some() => {
                let one = if self.nature.is_over_sampled_groups { "group" } else { "row" };
                format!("one {one} has no standard deviation")
            }
            Part::Sd | Part::SdPop | Part::Min | Part::Max => {
                self.no_dispersion_reason(&format!("`{name}`"))
            }
            Part::Rank => {
                "only a group of a `table` or `bars` view has a rank, if the metric has `better` or \
                 the view sorts by it, and all groups are scored under one version"
                    .to_owned()
            }
            Part::K if self.nature.is_mean_of_groups => "a mean over groups or strata has no `k`".to_owned(),
            Part::PRank => "only a comparison of plain rates, means or medians, or of a metric with \
                            `per`, has a test on ranks".to_owned(),
            Part::K => "only a rate or a count has `k`".to_owned(),
            Part::P => "this comparison's method gives no p-value".to_owned(),
            Part::Value | Part::Abs | Part::Share => format!("this figure has no `{name}`"),
            _ => format!(
                "only a paired comparison of rates, one row a unit in each arm, has `{name}`"
            ),
        }
    }

    /// The style in which a part is printed.
    pub fn part_style(&self, part: Part) -> Style {
        match part {
            _ if part.is_count() => Style::count(),
            Part::P | Part::PRank => Style::default(),
            Part::Share => Style::percent(),
            Part::Se | Part::Sd | Part::SdPop | Part::Mde | Part::Abs => {
                Style { signed: false, ..self.style.clone() }
            }
            _ => self.style.clone(),
        }
    }

    /// The test that gives its `p_rank`.
    pub fn rank_test_name(&self) -> &'static str {
        if self.has_paired_ranks {
            "Wilcoxon's signed-rank test"
        } else {
            "the Mann–Whitney test"
        }
    }

    /// The part as readers see it, or `undefined`.
    pub fn part_text(&self, part: Part) -> String {
        match self.part(part) {
            Ok(_) if part == Part::Value => self.value_text(),
            Ok(p) if matches!(part, Part::P | Part::PRank) && p > 0.0 && p < 1e-4 => {
                format!("{p:.1e}")
            }
            Ok(number) => self.part_style(part).print(number),
            Err(_) => "undefined".to_owned(),
        }
    }
}
