//! Whether a row's numbers are the sums or the means of other rows.

use crate::engine::input::formats::csv::CellNumber;

/// A number in a cell.
#[derive(Clone, Copy)]
pub struct Amount {
    value: f64,
    /// How far rounding to its decimals may have moved it. A whole number is taken to be exact.
    slack: f64,
}

pub fn amount(cell: &str, decimal: char) -> Option<Amount> {
    let plain = CellNumber::parse(cell.trim_end_matches('%'), decimal)?.plain();
    let value: f64 = plain.parse().ok()?;
    let fraction = plain.split_once('.').map(|(_, fraction)| fraction);
    let rounded = fraction.filter(|it| *it != "0" && !it.contains(['e', 'E']));
    let slack = rounded.map_or(0.0, |digits| 0.6 * libm::pow(0.1, digits.len() as f64));
    // The numbers may have been added up in single precision.
    Some(Amount { value, slack: slack.max(1e-6 * value.abs()) })
}

/// The running totals of each column.
#[derive(Default)]
pub struct Totals(Vec<ColumnTotal>);

#[derive(Clone, Copy)]
struct ColumnTotal {
    count: usize,
    sum: f64,
    least: f64,
    most: f64,
}

impl Totals {
    pub fn add(&mut self, row: &[Option<Amount>]) {
        let empty = ColumnTotal { count: 0, sum: 0.0, least: f64::MAX, most: f64::MIN };
        self.0.resize(row.len(), empty);
        for (total, amount) in self.0.iter_mut().zip(row) {
            if let Some(Amount { value, .. }) = *amount {
                total.count += 1;
                total.sum += value;
                total.least = total.least.min(value);
                total.most = total.most.max(value);
            }
        }
    }

    /// Whether the row holds the sum of some column, or the means of half of them; one mean among
    /// many columns is often chance. It gives `None` if no column shows anything.
    pub fn are_summed_in(&self, row: &[Option<Amount>]) -> Option<bool> {
        let (mut means, mut others) = (0, 0);
        for (column, (total, amount)) in self.0.iter().zip(row).enumerate() {
            let Some(Amount { value, slack }) = *amount else { continue };
            let ColumnTotal { count, sum, least, most } = *total;
            let is_row_number = column == 0 && value == most + 1.0;
            if count < 2 || is_row_number {
                continue;
            }
            let is_sum = (value - sum).abs() <= slack;
            // A mean of larger numbers may have been rounded to a whole one.
            let slack =
                if value.abs() >= 10.0 && value.fract() == 0.0 { slack.max(0.5) } else { slack };
            let is_mean = (value - sum / count as f64).abs() <= slack;
            // A number that one of the rows has too, as in a column of zeros and ones, shows nothing.
            if is_sum && !(least..=most).contains(&value) {
                return Some(true);
            } else if is_mean && least < value && value < most {
                means += 1;
            } else if !is_sum && !is_mean {
                others += 1;
            }
        }
        (means + others > 0).then_some(means >= others)
    }
}
