//! Text that is made up.

use crate::flow::command::Random;

const GIVEN_NAMES: &str = "Ada Bruno Chloe Dev Elena Farid Grace Hugo Ines Jonas Keiko Liam Mara Noah Olga Priya";
const FAMILY_NAMES: &str =
    "Adams Berg Costa Diaz Evans Fischer Gupta Haddad Ito Jones Kim Lopez Meyer Novak Okafor Park";
const CITIES: &str = "Accra Bergen Cusco Delhi Essen Faro Geneva Hanoi Izmir Kyoto Lima Milan Nairobi Oslo Perth Quito";
const COUNTRIES: &str = "Austria Brazil Canada Denmark Egypt France Ghana India Japan Kenya Mexico Norway Peru Spain";
const COLOURS: &str = "black blue brown gold green indigo olive orange pink purple red silver teal violet white yellow";
/// For `faker`.
#[cfg(feature = "javascript")]
pub(in crate::flow) const WORD_LISTS: [(&str, &str); 6] = [
    ("given", GIVEN_NAMES),
    ("family", FAMILY_NAMES),
    ("cities", CITIES),
    ("countries", COUNTRIES),
    ("colours", COLOURS),
    ("lorem", "lorem ipsum dolor sit amet elit sed tempor labore magna enim minim veniam quis nisi aute irure velit"),
];

fn one_of(words: &str) -> &str {
    fastrand::choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default()
}

fn letters(length: u16) -> String {
    (0..length).map(|_| fastrand::lowercase()).collect()
}

impl Random {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Text(length) => letters(*length),
            Self::Number(length) => {
                (0..*length).map(|at| fastrand::char(if at == 0 { '1' } else { '0' }..='9')).collect()
            }
            // Mail to this domain reaches nobody.
            Self::Email => format!("{}@example.com", letters(12)),
            Self::Person => format!("{} {}", one_of(GIVEN_NAMES), one_of(FAMILY_NAMES)),
            Self::City => one_of(CITIES).to_owned(),
            Self::Country => one_of(COUNTRIES).to_owned(),
            Self::Colour => one_of(COLOURS).to_owned(),
        }
    }
}
