//! Showing a call's updates: lines as they come, and progress bars on a terminal.

use std::{
    collections::HashMap,
    io::{self, IsTerminal, Write},
};

use android_ctl_core::{News, Update, catalog::Envelope, logs::Level, quoted};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    colour::{self, RED, YELLOW},
    output::{self, Format},
};

pub(crate) struct UpdatePrinter {
    format: Format,
    is_fleet: bool,
    bars: MultiProgress,
    by_device: HashMap<String, ProgressBar>,
}

impl UpdatePrinter {
    pub(crate) fn new(format: Format, is_fleet: bool) -> Self {
        Self { format, is_fleet, bars: MultiProgress::new(), by_device: HashMap::new() }
    }

    pub(crate) fn show(&mut self, update: &Update) -> io::Result<()> {
        match (self.format, &update.news) {
            (Format::Lines, _) => {
                writeln!(io::stdout().lock(), "{}", serde_json::to_string(update).unwrap_or_default())
            }
            (_, News::Progress { what, done, total, unit, .. }) => {
                self.update_bar(&update.device, what, (*done, *total), unit);
                Ok(())
            }
            (Format::Json, _) => Ok(()),
            // Pieces of lines from several devices cannot be told apart, so these wait for the end.
            (_, News::Output { .. }) if self.is_fleet => Ok(()),
            (_, News::Output { bytes, stderr: true, .. }) => write_output(io::stderr(), bytes, &update.news),
            (_, News::Output { bytes, .. }) => write_output(io::stdout(), bytes, &update.news),
            _ => self.print_line(update),
        }
    }

    fn print_line(&self, update: &Update) -> io::Result<()> {
        let device = if self.is_fleet { format!("{} ", quoted(&update.device)) } else { String::new() };
        let text = update.news.text();
        let line = match &update.news {
            News::Log(entry) if entry.level >= Level::Error => colour::paint(RED, text.trim_end()),
            News::Log(entry) if entry.level == Level::Warn => colour::paint(YELLOW, text.trim_end()),
            _ => colour::highlight(text.trim_end()),
        };
        self.bars.suspend(|| writeln!(anstream::stdout().lock(), "{device}{line}"))
    }

    fn update_bar(&mut self, device: &str, what: &str, (done, total): (u64, u64), unit: &str) {
        let bar = self.by_device.entry(device.to_owned()).or_insert_with(|| {
            let count = if unit == "bytes" {
                "{bytes}/{total_bytes} {bytes_per_sec}".to_owned()
            } else {
                format!("{{pos}}/{{len}} {unit}")
            };
            let style = ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {count}"))
                .unwrap_or(ProgressStyle::default_bar());
            self.bars.add(ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear))
        });
        bar.set_message(if self.is_fleet { format!("{} {what}", quoted(device)) } else { what.to_owned() });
        bar.set_length(total);
        bar.set_position(done);
    }

    /// Prints the envelope, and returns the exit code.
    pub(crate) fn conclude(mut self, envelope: &Envelope) -> u8 {
        self.by_device.clear();
        let Some(closing) = envelope.closing().filter(|_| self.format == Format::Text) else {
            return output::report(envelope, self.format);
        };
        // On stderr, so that a pipe gets only what was streamed.
        output::aside(closing);
        output::exit_code(envelope)
    }
}

/// A file or a pipe gets a command's output as it is, and a terminal with its control characters made visible.
fn write_output(mut stream: impl Write + IsTerminal, bytes: &[u8], news: &News) -> io::Result<()> {
    let shown = if stream.is_terminal() { &news.text().into_bytes() } else { bytes };
    stream.write_all(shown).and_then(|()| stream.flush())
}
