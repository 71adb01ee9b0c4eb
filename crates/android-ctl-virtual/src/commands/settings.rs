//! `settings`.

use android_ctl_core::backend::Output;

use super::{error_output, printed, thrown, without_user};
use crate::phone::Phone;

pub(super) fn run(phone: &mut Phone, words: &[&str]) -> Output {
    match *without_user(words).as_slice() {
        [_, namespace, ..] if !["system", "secure", "global"].contains(&namespace) => {
            error_output(format!("Invalid namespace '{namespace}'"), 255)
        }
        ["get", namespace, key] => printed(format!("{}\n", phone.setting(namespace, key).unwrap_or("null"))),
        // One more word is a tag.
        ["put", namespace, key, value] | ["put", namespace, key, value, _] => put(phone, namespace, key, value),
        ["delete", namespace, key] => {
            let deleted = phone.settings.values.remove(&format!("{namespace}/{key}"));
            printed(format!("Deleted {} rows\n", u8::from(deleted.is_some())))
        }
        ["list", namespace] => {
            let prefix = format!("{namespace}/");
            let values = phone.settings.values.iter();
            let lines = values.filter_map(|(key, value)| Some(format!("{}={value}\n", key.strip_prefix(&prefix)?)));
            printed(lines.collect::<String>())
        }
        _ => error_output("Bad arguments", 255),
    }
}

fn put(phone: &mut Phone, namespace: &str, key: &str, value: &str) -> Output {
    let is_valid = match (namespace, key) {
        ("system", "accelerometer_rotation") => ["0", "1"].contains(&value),
        ("system", "user_rotation") => ["0", "1", "2", "3"].contains(&value),
        ("system", "screen_off_timeout") => value.parse::<u32>().is_ok(),
        ("system", "font_scale") => value.parse::<f32>().is_ok_and(|scale| scale > 0.0),
        _ => true,
    };
    if !is_valid {
        return thrown(
            phone,
            "put",
            &format!("java.lang.IllegalArgumentException: Invalid value: {value} for setting: {key}"),
        );
    }
    if (namespace, key) != ("secure", "location_providers_allowed") || phone.api() > 30 {
        phone.put_setting(namespace, key, value);
    } else if let Some(provider) = value.strip_prefix(['+', '-']) {
        // This one is only ever edited, by `+gps` or `-gps`. A plain value is dropped without a word.
        let allowed = phone.setting(namespace, key).unwrap_or_default().split(',');
        let others = allowed.filter(|other| !["", provider].contains(other));
        let edited = others.chain(value.strip_prefix('+')).collect::<Vec<_>>().join(",");
        phone.put_setting(namespace, key, &edited);
    }
    // Android notes the proxy that it uses in settings of its own, and ignores an empty value.
    if let ("global", "http_proxy", Some((host, port))) = (namespace, key, value.split_once(':')) {
        phone.put_setting(namespace, "global_http_proxy_host", host);
        phone.put_setting(namespace, "global_http_proxy_port", port);
    }
    printed("")
}
