//! Finding operations by the words in their names and help.

use super::{Catalog, Entry};

impl Catalog {
    /// The operations that share words with `query`, best first. An empty query gives them all.
    pub fn search(&self, query: &str) -> Vec<&Entry> {
        let query = query.to_lowercase();
        let words: Vec<_> = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).collect();
        let weight = |entry: &Entry, word: &str| {
            let category = entry.info.category.to_string();
            let places = [(entry.info.name, 8.0), (&category, 4.0), (&entry.summary, 4.0), (&entry.help, 1.0)];
            let has_word = |text: &str| {
                let stem = word.trim_end_matches('s');
                text.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|other| other.starts_with(stem))
            };
            places.into_iter().find(|(text, _)| has_word(text)).map_or(0.0, |(_, weight)| weight)
        };
        // A word that few operations have says more than one that many do.
        let words: Vec<_> = words
            .iter()
            .map(|word| (word, self.0.iter().filter(|entry| weight(entry, word) > 0.0).count().max(1)))
            .collect();
        let score = |entry| words.iter().map(|(word, users)| weight(entry, word) / *users as f64).sum::<f64>();
        let mut found: Vec<_> = self.0.iter().map(|entry| (score(entry), entry)).collect();
        found.retain(|(score, _)| *score > 0.0 || query.trim().is_empty());
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}
