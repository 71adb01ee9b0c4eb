//! A `DatePicker`, as a calendar or as three wheels.

use android_ctl_support::text::excerpt;

use super::{
    Move, Part, Widget, gone, unknown_layout,
    wheel::{Wheel, number},
};
use crate::{
    ops::ui::driver::ScreenState,
    types::{Code, Error, Result},
};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Date {
    year: i64,
    month: i64,
    day: i64,
}

/// Only whole names and their usual short forms, since "marraskuu" is November.
fn month(text: &str) -> Option<i64> {
    let text = text.trim().trim_end_matches(['.', '月', '월']).to_lowercase();
    let is_it = |name: &str| text == name || text == name[..3] || text == "sept" && name == "september";
    number(&text).or_else(|| (1..).zip(MONTHS).find(|(_, name)| is_it(name)).map(|(month, _)| month))
}

fn unknown_month(shown: &str) -> Error {
    Error::new(Code::Unsupported, format!("the month in {} is not in English, or a number", excerpt(shown)))
        .with_hint("change the app's language, or tap the picker's parts")
}

impl Date {
    pub(super) fn parse(text: &str) -> Result<Self> {
        // The clock's parser knows the length of each month. Leap years repeat every 400 years.
        let exists = |Self { year, month, day }: &Self| {
            humantime::parse_rfc3339(&format!("{}-{month:02}-{day:02}T00:00:00Z", 2000 + year % 400)).is_ok()
        };
        let date = match text.split('-').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[year @ 1000..=9999, month, day]) => Some(Self { year, month, day }).filter(exists),
            _ => None,
        };
        date.ok_or_else(|| {
            Error::invalid(format!("{} is not a date", excerpt(text))).with_hint("write it as 2027-03-15")
        })
    }

    /// Android describes each day as "dd MMMM yyyy", in every language.
    fn of_day(day: Part) -> Result<Self> {
        let description = &day.node().description;
        let read = || match description.split(' ').collect::<Vec<_>>()[..] {
            [day, name, year] => Some(Self { year: number(year)?, month: month(name)?, day: number(day)? }),
            _ => None,
        };
        read().ok_or_else(|| unknown_month(description))
    }

    fn on_wheels(self, wheels: &[Wheel]) -> Result<Move> {
        let is_a_year = |wheel: &&Wheel| number(wheel.value).is_some_and(|year| year > 31);
        let others: Vec<_> = wheels.iter().filter(|wheel| !is_a_year(wheel)).collect();
        let (Some(year), &[first, second]) = (wheels.iter().find(is_a_year), &others[..]) else {
            return Err(unknown_layout("date picker"));
        };
        let (months, days) = match (number(first.value), number(second.value)) {
            (Some(_), None) => (second, first),
            // With two numbers, only a leading year tells the order.
            (Some(_), Some(_)) if !is_a_year(&&wheels[0]) => return Err(unknown_layout("date picker")),
            _ => (first, second),
        };
        month(months.value).ok_or_else(|| unknown_month(months.value))?;
        for (wheel, wanted) in [(year, self.year), (months, self.month), (days, self.day)] {
            if let Some(turn) = wheel.towards(wanted, month)? {
                return Ok(turn);
            }
        }
        Ok(Move::Done)
    }

    fn among_years(self, list: Part) -> Move {
        let years = || list.parts().filter_map(|row| Some((number(&row.node().text)?, row)));
        match years().find(|(year, _)| *year == self.year) {
            Some((_, row)) => row.tap(1),
            None => list.scroll(years().any(|(year, _)| year < self.year)),
        }
    }

    fn on_calendar(self, picker: Part) -> Result<Move> {
        let unknown = || unknown_layout("date picker");
        let days = || picker.by_id("month_view").into_iter().flat_map(Part::parts);
        let page = Self::of_day(days().next().ok_or_else(unknown)?)?;
        let months = (self.year - page.year) * 12 + self.month - page.month;
        let out_of_range = || Error::new(Code::NotApplied, "the calendar does not offer that date");
        match picker.by_id("date_picker_header_year") {
            Some(header) if months.abs() > 24 => Ok(header.tap(1)),
            _ if months != 0 => {
                let arrow = picker.by_id(if months > 0 { "next" } else { "prev" }).ok_or_else(out_of_range)?;
                Ok(arrow.tap(months.abs().min(24) as u32))
            }
            _ => match days().find(|day| Self::of_day(*day).is_ok_and(|date| date == self)) {
                Some(day) if day.node().checked || day.node().selected => Ok(Move::Done),
                Some(day) if day.node().disabled => Err(out_of_range()),
                Some(day) => Ok(day.tap(1)),
                // In a low window the last weeks are cut off.
                None => Ok(picker.by_id("month_view").ok_or_else(unknown)?.scroll(page.day < self.day)),
            },
        }
    }
}

impl Widget for Date {
    fn next_move(&mut self, _: &ScreenState, widget: Option<Part>) -> Result<Move> {
        let picker = widget.ok_or_else(gone)?;
        match (Wheel::all_in(picker)?.as_slice(), picker.by_id("date_picker_year_picker")) {
            ([], Some(years)) => Ok(self.among_years(years)),
            ([], None) => self.on_calendar(picker),
            (wheels, _) => self.on_wheels(wheels),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_dates_and_known_months_are_read() {
        assert_eq!(Date::parse("1904-2-29").unwrap(), Date { year: 1904, month: 2, day: 29 });
        assert!(
            ["1900-02-29", "2027-13-01", "15-03-2027", "2027-03", ""].iter().all(|text| Date::parse(text).is_err())
        );
        assert_eq!(["March", "Sept.", "11月", "marraskuu"].map(month), [Some(3), Some(9), Some(11), None]);
    }
}
