//! Crashes and ANRs, from the event log. Most crashes show no dialog, so the screen alone cannot reveal them.

use crate::backend::Command;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Crash {
    pub(crate) process: String,
    pub(crate) not_responding: bool,
    /// The exception's class. Its message is left out: an app may have put what was typed in it.
    pub(crate) exception: Option<String>,
    /// Its pid, its user and its time within the minute, which the helper and `logcat` give alike in any time zone.
    pub(crate) stamp: String,
}

impl Crash {
    pub(crate) fn is_of(&self, package: &str) -> bool {
        super::ps::belongs_to(&self.process, package)
    }
}

/// The crashes since a time on the device's clock. With 0, all that the log still has.
pub(crate) fn command(since_ms: u64) -> Command {
    let since = (since_ms > 0).then(|| format!("{}.{:03}", since_ms / 1000, since_ms % 1000));
    let logcat = Command::new("logcat").args(["-b", "events", "-d", "-v", "threadtime"]).option("-T", since);
    logcat.args(["-s", "am_crash", "am_anr"])
}

pub(crate) fn parse(log: &str) -> Vec<Crash> {
    let crash = |line: &str| {
        let (head, fields) = line.split_once(": [")?;
        let not_responding = match head.split_whitespace().next_back()? {
            "am_crash" => false,
            "am_anr" => true,
            _ => return None,
        };
        // Two numbers, the process, its flags, and then the exception or the reason.
        let mut fields = fields.split(',');
        let seconds = head.split([' ', ':']).find(|word| word.contains('.')).unwrap_or_default();
        let stamp = [fields.next()?, fields.next()?, seconds].join(" ");
        let process = fields.next()?.to_owned();
        let exception = fields.nth(1).filter(|_| !not_responding).map(str::to_owned);
        Some(Crash { process, not_responding, exception, stamp })
    };
    log.lines().filter_map(crash).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_belongs_to_the_package_of_its_process() {
        let found = parse(
            "--------- beginning of events\n\
             03-01 10:00:00.123  600  900 I am_crash: [4100,0,com.shop:sync,952745542,java.lang.Error,a, b,A.java,7]\n\
             03-01 10:00:05.000  600  901 I am_anr  : [0,4200,com.shop,952745542,Input dispatching timed out]\n",
        );
        let facts: Vec<_> =
            found.iter().map(|c| (c.is_of("com.shop"), c.not_responding, c.exception.as_deref())).collect();
        assert_eq!(facts, [(true, false, Some("java.lang.Error")), (true, true, None)]);
        assert!(!found[0].is_of("com.sho"));
        assert_eq!(parse("00.123 am_crash: [4100,0,com.shop:sync,952745542,java.lang.Error,]"), found[..1]);
        assert_ne!(parse("01.123 am_crash: [4100,0,com.shop:sync,952745542,java.lang.Error,]"), found[..1]);
    }
}
