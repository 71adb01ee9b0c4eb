//! Finding a script's line where QuickJS gives none, or an earlier one. It goes by the text alone. Lines count from 1.

fn has_word(line: &str, wanted: &[&str]) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    super::words(code).any(|word| wanted.contains(&word))
}

fn starts_a_loop(line: &str) -> bool {
    has_word(line, &["for", "while", "do"])
}

/// The line of an endless loop. QuickJS gives the last line that read a name, which can be before the loop.
pub(super) fn of_loop(source: &str, reported: usize) -> usize {
    // For each brace that is open, whether it is a loop's.
    let mut blocks = Vec::new();
    let mut depth = 0;
    let mut in_a_later_block = None;
    for (line, number) in source.lines().zip(1..) {
        if number == reported && blocks.contains(&true) {
            return reported;
        } else if number == reported {
            depth = blocks.len();
        }
        if number >= reported && blocks.len() < depth {
            break;
        } else if number >= reported && starts_a_loop(line) && blocks.len() == depth {
            return number;
        } else if number >= reported && starts_a_loop(line) {
            in_a_later_block.get_or_insert(number);
        }
        for brace in line.matches(['{', '}']) {
            if brace == "{" { blocks.push(starts_a_loop(line)) } else { _ = blocks.pop() }
        }
    }
    in_a_later_block.unwrap_or(reported)
}

fn only(source: &str, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
    let mut found = source.lines().zip(1..).filter(|(line, _)| is_wanted(line)).map(|(_, number)| number);
    found.next().filter(|_| found.next().is_none())
}

/// For a script that has left no room for the error that would name its line.
pub(super) fn of_only_loop(source: &str) -> Option<usize> {
    only(source, starts_a_loop)
}

/// For a script that threw `text` and not an `Error`.
pub(super) fn of_throw(source: &str, text: &str) -> Option<usize> {
    only(source, |line| has_word(line, &["throw"]) && line.contains(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loop_is_the_one_that_holds_the_line_or_else_the_next_in_its_block() {
        let source = "log(a) // for now\nfunction f() {\n  g()\n  for (;;) {\n    h()\n  }\n}\nfunction g() {\n  h()\n}\nwhile (1) {}";
        assert_eq!([1, 3, 5, 9, 11, 99].map(|line| of_loop(source, line)), [11, 4, 5, 9, 11, 99]);
        assert_eq!(of_loop("f()\nif (1) {\n  while (1) {}\n}", 1), 3);
    }
}
