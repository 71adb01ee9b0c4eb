//! Comparing a label with what a person would type for it.

use unicode_normalization::UnicodeNormalization;

/// How alike two texts must be, from the strictest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    Exact,
    Loose,
    /// Flutter joins a row's texts with line breaks: "Explorer\nTab 1 of 3".
    OneLine,
    /// What a field holds.
    Value,
}

impl Strictness {
    pub(super) const ALL: [Self; 4] = [Self::Exact, Self::Loose, Self::OneLine, Self::Value];

    pub(super) fn to(self, wanted: &str) -> impl Fn(&str) -> bool {
        // React Native ends a label with a comma where a state would follow.
        let loose = |text: &str| loose(text).trim_matches([',', ' ']).to_owned();
        let wanted = if self == Self::Exact { wanted.to_owned() } else { loose(wanted) };
        move |shown| match self {
            _ if wanted.is_empty() => false,
            Self::Exact => shown == wanted,
            Self::Loose | Self::Value => loose(shown) == wanted,
            Self::OneLine => shown.lines().any(|line| loose(line) == wanted),
        }
    }
}

/// In lower case, with one kind of space, hyphen and apostrophe, and nothing invisible.
pub(super) fn loose(text: &str) -> String {
    let plain = text.nfkc().filter_map(|c| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2018}' | '\u{2019}' => Some('\''),
        '\u{ad}'
        | '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => None,
        c => Some(c),
    });
    // Going through upper case makes "ß" equal "SS", as on a button in capitals.
    let plain = plain.collect::<String>().to_uppercase().to_lowercase();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}
