//! The wordings in which releases have written view blocks.
//!
//! A block stays current for as long as it says what one of them would say of today's figures. To
//! reword something, choose the words by the edition: `if view.edition >= Edition::V0_2`. A
//! release that rewords anything adds an edition here. A corrected result is corrected in all.

use crate::engine::figure::Figure;

/// Named after the first release that wrote it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    V0_1,
    /// Tells of undecided rows, of arms that share only some units, and of reversals.
    V0_2,
    /// Names the methodology of every view, and tells of re-scored, drafted and repeated rows.
    V0_2Alpha2,
}

impl Edition {
    /// The newest first.
    pub const ALL: [Edition; 3] = [Edition::V0_2Alpha2, Edition::V0_2, Edition::V0_1];
    pub const NEWEST: Edition = Edition::ALL[0];

    /// The figure without the facts that this edition did not tell.
    pub fn shown(self, mut figure: Figure) -> Figure {
        if self < Edition::V0_2 {
            figure.undecided = 0;
            figure.shared_units = None;
            figure.reversals.clear();
        }
        figure
    }
}
