//! Comparing texts apart from the parts that change by themselves.

/// Longer than this, a word with a digit in it is a sentence in a script that has no spaces.
const LONGEST_QUANTITY: usize = 10;

/// `text` with each time or quantity, such as `9:59 PM` or `1,024.5 KB/s`, replaced by `0`, and no trailing dots.
pub(super) fn without_quantities(text: &str) -> String {
    let text = text.trim_end_matches(['.', '…']);
    if ["now", "just now"].iter().any(|moment| text.eq_ignore_ascii_case(moment)) {
        return "0".to_owned();
    }
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let follows_number = words.last().is_some_and(|last| last == "0");
        let is_quantity = word.contains(char::is_numeric) && word.chars().count() <= LONGEST_QUANTITY;
        // `#12` names a thing, and counts nothing.
        if word.starts_with('#') {
            words.push(word.to_owned());
        } else if !(follows_number && (is_quantity || is_unit(word))) {
            words.push(if is_quantity { "0".to_owned() } else { without_digits(word) });
        }
    }
    words.join(" ")
}

/// `text` without the times, rates and percentages in it. Other numbers stay: they may say which order is shown.
pub(super) fn identifying_part(text: &str) -> String {
    const UNITS: [&str; 15] =
        ["am", "pm", "ms", "s", "sec", "second", "m", "min", "minute", "h", "hour", "kb", "mb", "gb", "fps"];
    let is_unit = |word: &str| {
        let word = word.split('/').next().unwrap_or_default().trim_end_matches([',', '.', ')']);
        UNITS.iter().any(|unit| word == *unit || word.strip_suffix('s') == Some(unit))
    };
    let text = text.trim_end_matches(['.', '…']).to_lowercase().replace("just now", "0 s ago");
    let mut words = text.split_whitespace().peekable();
    let mut kept = Vec::<String>::new();
    while let Some(word) = words.next() {
        let suffix = word.rsplit(char::is_numeric).next().unwrap_or_default();
        let is_live = word.contains(char::is_numeric)
            && (words.next_if(|next| is_unit(next) || *next == "%").is_some()
                || word.contains('%')
                || time_in(word).is_some()
                // As in "Send again in 29".
                || words.peek().is_none() && word.len() <= 2 && kept.last().is_some_and(|last| last == "in")
                || is_unit(suffix));
        kept.push(if is_live { without_quantities(word) } else { word.to_owned() });
    }
    kept.join(" ")
}

/// The first time in `text`, such as `9:59` or `1:02:03`, in units of its last part.
pub(super) fn time_in(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit() && c != ':').find_map(|run| {
        let parts: Vec<_> = run.trim_matches(':').split(':').collect();
        let is_a_time =
            matches!(parts.len(), 2 | 3) && parts[0].len() <= 2 && parts[1..].iter().all(|part| part.len() == 2);
        if !is_a_time {
            return None;
        }
        parts.iter().try_fold(0, |sum, part| Some(sum * 60 + part.parse::<u32>().ok()?))
    })
}

fn is_unit(word: &str) -> bool {
    word.chars().count() <= 4 || ["second", "minute", "hour"].iter().any(|unit| word.starts_with(unit))
}

fn without_digits(word: &str) -> String {
    word.replace(|c: char| c.is_numeric() || ".,:".contains(c), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_quantities_are_alike_and_other_words_are_not() {
        for pair in [
            ["11:59\u{202f}AM", "12:00 PM"],
            ["Sent 1 minute ago", "Sent 2 minutes ago"],
            ["Just now", "1 min ago"],
            ["980 KB/s", "1.2 MB/s"],
            ["Loading.", "Loading…"],
            ["Send again in 29", "Send again in 28"],
            ["正在下载更新，已完成9%", "正在下载更新，已完成10%"],
        ] {
            assert_eq!(without_quantities(pair[0]), without_quantities(pair[1]));
            assert_eq!(identifying_part(pair[0]), identifying_part(pair[1]));
        }
        for pair in [
            ["Order 5 shipped", "Order 5 cancelled"],
            ["Off", "On"],
            ["Order #5", "Order #6"],
            ["订单12345已经发货了", "订单12345已经取消了"],
        ] {
            assert_ne!(without_quantities(pair[0]), without_quantities(pair[1]));
        }
    }

    #[test]
    fn a_number_that_is_no_time_or_rate_tells_two_records_apart() {
        for [one, other] in [
            ["Invoice 1041", "Invoice 1042"],
            ["3 of 10", "4 of 10"],
            ["Total: $10", "Total: $100"],
            ["10.0.0.1:8080", "10.0.0.2:8080"],
        ] {
            assert_ne!(identifying_part(one), identifying_part(other));
        }
    }
}
