//! The choice of a model, and its key.

use std::fs;

use android_ctl_assist::{Model, Provider};

use crate::KEY;

#[test]
fn a_key_is_private_is_never_shown_and_does_not_follow_a_new_address() {
    let folder = tempfile::tempdir().unwrap();
    let at = |url| Model::new(Provider::Compatible, "m", Some(url)).unwrap();
    let saved = |model: Model| model.save(folder.path()).and_then(|()| Model::required(Some(folder.path()))).unwrap();
    let first = saved(at("http://a/v1").key(&format!("\u{feff}{KEY}\r\n")).unwrap());
    assert!(first.summary().has_key && !format!("{first} {first:?}").contains(KEY));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path().join("model.json")).unwrap()) & 0o77,
        0
    );
    assert!(saved(at(" HTTP://A/v1/ ")).summary().has_key);
    assert!(!saved(at("http://b/v1")).summary().has_key);
    assert!(!fs::read_to_string(folder.path().join("model.json")).unwrap().contains(KEY));
}

#[test]
fn the_first_format_is_read_and_a_later_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let read = |version| {
        let text =
            r#"{"version":V,"provider":"openai","name":"m","url":"https://a/v1/","key":"k","timeout_seconds":9}"#;
        fs::write(folder.path().join("model.json"), text.replace('V', version)).unwrap();
        Model::required(Some(folder.path())).map(|model| (model.summary().has_key, model.summary().timeout_seconds))
    };
    assert_eq!(read("1").unwrap(), (true, 9));
    assert!(read("2").unwrap_err().message().contains("newer"));
}

#[test]
fn an_address_or_a_key_that_could_not_work_is_refused() {
    for url in [None, Some("localhost:11434"), Some("ftp://a"), Some("http://me:pw@a"), Some("http://a/?key=1")] {
        assert!(Model::new(Provider::Compatible, "m", url).is_err(), "{url:?}");
    }
    assert!(Model::new(Provider::OpenAi, " ", None).is_err());
    assert!(Model::new(Provider::OpenAi, "m", None).unwrap().key("a\r\nx-other: b").is_err());
}
