//! `content`, for the media store and for counting text messages. It exits with 0 after an error.

use crate::backend::Command;

const SCAN_CALL_SINCE: u32 = 30;

/// Has the media store take in a file. Before API 30 that happens some time after the command.
pub(crate) fn scan(api_level: u32, path: &str) -> Command {
    if api_level >= SCAN_CALL_SINCE {
        return Command::new("content").args([
            "call",
            "--uri",
            "content://media",
            "--method",
            "scan_file",
            "--arg",
            path,
        ]);
    }
    let address = format!("file://{}", path.replace('%', "%25").replace('#', "%23").replace('?', "%3F"));
    Command::new("am").args(["broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d", &address])
}

fn ids(uri: &str) -> Command {
    Command::new("content").args(["query", "--uri", uri, "--projection", "_id"])
}

/// `table` is `images` or `video`.
pub(crate) fn find_media(table: &str, path: &str) -> Command {
    ids(&format!("content://media/external/{table}/media"))
        .args(["--where", &format!("_data='{}'", path.replace('\'', "''"))])
}

pub(crate) fn received_messages() -> Command {
    ids("content://sms/inbox")
}

pub(crate) fn count_rows(text: &str) -> Option<usize> {
    let rows = text.lines().filter(|line| line.starts_with("Row: ")).count();
    (rows > 0 || text.starts_with("No result found")).then_some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_in_a_name_stays_text_and_an_error_is_no_empty_table() {
        assert_eq!(find_media("images", "/a' or '1").words().last().unwrap(), b"_data='/a'' or ''1'");
        let outputs =
            ["Row: 0 _id=4\r\nRow: 1 _id=9\n", "No result found.\n", "", "Error while accessing provider:sms"];
        assert_eq!(outputs.map(count_rows), [Some(2), Some(0), None, None]);
    }
}
