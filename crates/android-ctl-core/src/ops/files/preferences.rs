//! An app's preferences.

use android_ctl_support::{
    redact::is_telling,
    text::{has_words, word},
};

use super::AppFiles;
use crate::{
    android::preferences::{self, Entry},
    engine::{Context, Operation, operation},
    types::{Category, Info, Listing, Outcome, Result, Risk, record},
};

type Parser = fn(&[u8]) -> Option<Vec<Entry>>;

/// Each store's folder, the end of its files' names, and its parser.
const STORES: [(&str, &str, Parser); 2] = [
    ("shared_prefs", ".xml", preferences::parse_shared),
    ("files/datastore", ".preferences_pb", preferences::parse_datastore),
];

operation! {
    /// List a debuggable app's SharedPreferences and Preferences DataStore, as they are saved.
    ///
    /// Keywords: SharedPreferences, shared preferences, shared_prefs, prefs, DataStore, key value, feature flags, saved
    /// settings, UserDefaults.
    Preferences as preferences {
        /// The app.
        package: String,
    }
    optional {
        /// Only keys or files whose name contains this.
        search: String,
        /// Default: 200.
        limit: u32,
    }
}

record! {
    /// One value that an app has saved.
    Preference {
        /// The name of its file, without the extension.
        file: String,
        /// Its key.
        key: String,
        /// Such as `boolean`, `int`, `string` or `set`.
        kind: String,
        /// As text. A set is a JSON array, and bytes are in Base64.
        value: String,
    }
}

impl Operation for Preferences {
    type Output = Listing<Preference>;
    const INFO: Info = Info::new("preferences", Category::Files, Risk::Read).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let files = AppFiles::open(cx, &self.package).await?;
        let (mut all, mut unreadable) = (Vec::new(), Vec::new());
        for (folder, extension, parse) in STORES {
            for name in files.list(folder).await? {
                let Some(file) = name.strip_suffix(extension) else { continue };
                let Some(entries) = parse(&files.read(&format!("{folder}/{name}")).await?) else {
                    unreadable.push(word(&name).into_owned());
                    continue;
                };
                all.extend(entries.into_iter().map(|(key, kind, value)| Preference {
                    file: file.to_owned(),
                    key,
                    kind,
                    value,
                }));
            }
        }
        // Redaction finds a secret by the name just before it, and here the two are separate fields.
        for secret in all.iter().filter(|it| it.kind == "string" && is_telling(&it.key)) {
            cx.note_secret(&secret.value);
        }
        all.retain(|it| has_words(&it.key, &self.search) || has_words(&it.file, &self.search));
        let hint = (!unreadable.is_empty())
            .then(|| format!("left out, as damaged or half written: {}", unreadable.join(", ")));
        Ok(Outcome { hint, ..Outcome::observed(Listing::first(all, self.limit)) })
    }
}
