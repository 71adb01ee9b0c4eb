//! Selecting by position, relative to what another selector matches.

use super::Match;
use crate::{
    screen::Screen,
    types::{Error, Rect, Result},
};

/// Every candidate is compared with every anchor.
const MAX_ANCHORS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Below,
    Above,
    LeftOf,
    RightOf,
    Inside,
    Has,
    HasNot,
    SiblingOf,
}

impl Relation {
    pub(super) fn is_direction(self) -> bool {
        !matches!(self, Self::Inside | Self::Has | Self::HasNot | Self::SiblingOf)
    }

    pub(super) fn keep_related(self, screen: &Screen, mut found: Vec<Match>, anchors: &[Match]) -> Result<Vec<Match>> {
        if anchors.len() > MAX_ANCHORS {
            return Err(Error::invalid(format!(
                "a position is relative to more than the limit of {MAX_ANCHORS} elements"
            )));
        }
        let contains = |outer: usize, inner: usize| (outer + 1..screen.nodes[outer].end).contains(&inner);
        found.retain(|found| {
            let is_related = anchors.iter().any(|anchor| match self {
                // A label stands for its whole row.
                Self::Inside if found.head == anchor.head => contains(anchor.scope(), found.node),
                Self::Inside => contains(anchor.head, found.head),
                Self::Has | Self::HasNot => contains(found.head, anchor.node),
                Self::SiblingOf => {
                    let shares_parent = screen.nodes[anchor.node].parent.is_some_and(|at| contains(at, found.node));
                    let is_part_of_anchor = found.node == anchor.node || contains(anchor.node, found.node);
                    !is_part_of_anchor && (shares_parent || found.head == anchor.head)
                }
                _ => self.gap(screen, *anchor, *found).is_some(),
            });
            is_related != (self == Self::HasNot)
        });
        Ok(found)
    }

    /// For each anchor, the closest in this direction. Ties are all kept, and so are reported as ambiguous.
    pub(super) fn keep_nearest(self, screen: &Screen, mut found: Vec<Match>, anchors: &[Match]) -> Vec<Match> {
        let least = |anchor: &Match| found.iter().filter_map(|found| self.gap(screen, *anchor, *found)).min();
        let least: Vec<_> = anchors.iter().filter_map(|anchor| Some((*anchor, least(anchor)?))).collect();
        found.retain(|found| least.iter().any(|(anchor, gap)| self.gap(screen, *anchor, *found) == Some(*gap)));
        found
    }

    /// How far `found` is from `anchor`, if it lies in this direction. Left and right mean on the same row.
    fn gap(self, screen: &Screen, anchor: Match, found: Match) -> Option<i32> {
        let (from, to) = (screen.nodes[anchor.node].bounds, screen.nodes[found.head].bounds);
        let across = |a: Rect, b: Rect| (a.left - b.right).max(b.left - a.right).max(0);
        let down = |a: Rect, b: Rect| (a.top - b.bottom).max(b.top - a.bottom).max(0);
        let same_row = to.is_level_with(screen.nodes[anchor.head].bounds);
        let lies_there = match self {
            Self::Below => to.top >= from.center().y,
            Self::Above => to.bottom <= from.center().y,
            Self::LeftOf => same_row && to.right <= from.center().x,
            _ => same_row && to.left >= from.center().x,
        };
        (lies_there && found.head != anchor.head).then(|| across(from, to) + down(from, to))
    }
}
