//! Texts that are given one order, while what they look like has another.

use std::cmp::Ordering;

use super::looks::Looks;

/// Values that come in the wrong order if they are what they look like.
#[derive(Debug, Clone, PartialEq)]
pub struct Disorder {
    /// There are two if nothing shows whether the day or the month comes first.
    looks: Vec<Looks>,
    /// The first is put before the second. Without a pair, the strays are the only fault.
    pair: Option<[String; 2]>,
    /// The values that look like nothing of the kind, as `timeout` does among durations.
    strays: Vec<String>,
}

impl Disorder {
    /// Looks among the values of the column `name`, which `order` is about to compare.
    pub fn among(
        name: &str,
        texts: Vec<&str>,
        order: impl Fn(&str, &str) -> Ordering,
    ) -> Option<Disorder> {
        Disorder::beside(name, &texts, &[], false, order)
    }

    /// Also takes the values with which a formula compares them, and whether it quotes those.
    pub fn beside(
        name: &str,
        texts: &[&str],
        bounds: &[&str],
        are_quoted: bool,
        order: impl Fn(&str, &str) -> Ordering,
    ) -> Option<Disorder> {
        let looks = Looks::of(name, texts, bounds, are_quoted);
        let first = looks.first()?;
        let strays = texts.iter().filter(|text| first.meaning(text).is_none());
        let strays: Vec<String> = strays.map(|text| (*text).to_owned()).collect();
        let pair = looks.iter().find_map(|looks| {
            let of_texts = texts.iter().filter_map(|text| Some((looks.meaning(text)?.rank, *text)));
            let of_bounds = bounds.iter().filter_map(|it| Some((looks.bound(it)?.rank, *it)));
            first_fault(of_texts.chain(of_bounds).collect(), &order)
        });
        // Any word comes after every date that starts with a digit.
        let has_late_strays = matches!(first, Looks::Dates { .. })
            && !strays.is_empty()
            && bounds.iter().any(|bound| first.bound(bound).is_some());
        (pair.is_some() || has_late_strays).then_some(Disorder { looks, pair, strays })
    }

    /// Whether there is no fault but strays, all of which are among these texts.
    pub fn is_only_of(&self, texts: &[&str]) -> bool {
        self.pair.is_none() && self.strays.iter().all(|stray| texts.contains(&stray.as_str()))
    }

    /// Says what is wrong with the order of the column `name`.
    pub fn describe(&self, name: &str) -> String {
        let looks = match self.looks[0] {
            Looks::Dates { .. } => "dates, but is ordered as text",
            Looks::Times { .. } => "times, but is ordered as text",
            Looks::Quantities { .. } | Looks::Magnitudes => "quantities, but is ordered as text",
            Looks::Versions => "versions, but is not ordered as such",
        };
        match &self.pair {
            Some([first, second]) => {
                format!("`{name}` seems to hold {looks}: `{first}` comes before `{second}`")
            }
            None => format!(
                "`{name}` seems to hold dates, but `{}` is ordered among them",
                self.strays[0]
            ),
        }
    }

    /// An expression that has the order that was probably meant. `subject` is one too.
    pub fn remedy(&self, subject: &str) -> String {
        self.looks[0].expression(&self.without_strays(subject))
    }

    /// Says what to compare in place of `subject`, and with what in place of the `bounds`.
    pub fn advice(&self, subject: &str, bounds: &[&str]) -> String {
        let for_looks = |looks: &Looks| {
            let mut advice = format!("`{}`", looks.expression(&self.without_strays(subject)));
            let written =
                bounds.iter().filter_map(|it| Some(format!("`{}`", looks.bound(it)?.literal)));
            match &Vec::from_iter(written)[..] {
                [] => advice += " with the other side in the same form",
                written => advice += &format!(" with {}", written.join(" and ")),
            }
            advice
        };
        match &self.looks[..] {
            [by_month, by_day] => format!(
                "if the month comes first, compare {}; if the day does, compare {}",
                for_looks(by_month),
                for_looks(by_day)
            ),
            looks => format!("compare {} instead", for_looks(&looks[0])),
        }
    }

    fn without_strays(&self, subject: &str) -> String {
        const MOST_NAMED: usize = 10;
        let quoted = |text: &String| format!("'{}'", text.replace('\'', "''"));
        match &self.strays[..] {
            [] => subject.to_owned(),
            [only] => format!("nullif({subject}, {})", quoted(only)),
            several => {
                let named: Vec<String> = several.iter().take(MOST_NAMED).map(quoted).collect();
                format!("CASE WHEN {subject} NOT IN ({}) THEN {subject} END", named.join(", "))
            }
        }
    }
}

/// Takes texts with the ranks of their meanings, and gives the first two that `order` swaps.
fn first_fault(
    mut ranked: Vec<(f64, &str)>,
    order: impl Fn(&str, &str) -> Ordering,
) -> Option<[String; 2]> {
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_swapped =
        |pair: &&[(f64, &str)]| pair[0].0 < pair[1].0 && order(pair[0].1, pair[1].1).is_gt();
    let pair = ranked.windows(2).find(is_swapped)?;
    Some([pair[1].1, pair[0].1].map(str::to_owned))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::value::natural_order;

    fn remedy(name: &str, texts: &str) -> Option<String> {
        Disorder::among(name, texts.split('|').collect(), natural_order).map(|it| it.remedy("x"))
    }

    #[test]
    fn an_order_is_doubted_only_where_it_would_differ() {
        assert_eq!(remedy("x", "12/15/2025|01/15/2026").unwrap(), "date(x, '%m/%d/%Y')");
        assert_eq!(remedy("x", "30.11.2025|01.12.2025").unwrap(), "date(x, '%d.%m.%Y')");
        assert_eq!(remedy("x", "30.11.25|15.12.25").unwrap(), "date(x, '%d.%m.%y')");
        assert_eq!(remedy("x", "Jan|Feb").unwrap(), "date(x, '%b')");
        assert_eq!(remedy("x", "1.5%|1.25%").unwrap(), "number(x)");
        assert_eq!(remedy("x", "900 ms|2 s").unwrap(), "number(x, 'ms')");
        assert!(remedy("x", "1.9|1.10").unwrap().contains("split_part"));
        assert!(remedy("python", "3.9|3.11").is_some());
        let honest = "01/15/2026|02/15/2026, 5%|12%, 0.5|0.25, 1.9.0|1.10.0, b|a, 1.10|1.25, \
                      1.5|1.10|1.25, 0.5|0.25|timeout, base|2026-01-02|2026-01-03, May|Ann|April|Bo, \
                      1.9.10|1.10.9, 10.0.19041|10.1.0";
        for texts in honest.split(", ") {
            assert_eq!(remedy("x", texts), None, "{texts}");
        }
        assert_eq!(remedy("conversion", "0.5|0.25"), None);
    }
}
