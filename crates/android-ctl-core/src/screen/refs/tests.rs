use proptest::prelude::*;

use super::*;
use crate::testing::screen;

#[derive(Default)]
struct Reader(Ledger, LastInput);

impl Reader {
    fn read(&mut self, sketch: &str) -> Screen {
        let mut screen = screen(sketch);
        self.0.assign(&mut screen, None, self.1);
        screen
    }

    fn ref_of(&mut self, sketch: &str, selector: &str) -> String {
        let found = self.read(sketch).find(selector).unwrap();
        assert_eq!(found.len(), 1, "{selector}");
        found[0].reference.clone().unwrap()
    }
}

fn inbox(senders: &[&str]) -> String {
    let row = |(at, sender): (usize, &&str)| {
        let (top, bottom) = (100 + at * 100, 200 + at * 100);
        format!(
            " LinearLayout 0,{top},1080,{bottom}\n  TextView 0,{top},800,{bottom} text={sender}\n  Button 800,{top},1080,{bottom} clickable text=Delete\n"
        )
    };
    let rows: String = senders.iter().enumerate().map(row).collect();
    format!("TextView 0,0,1080,100 text=Inbox\nRecyclerView 0,100,1080,2400 scrollable\n{rows}")
}

#[test]
fn a_ref_follows_its_row_when_others_come_and_go() {
    let mut reader = Reader::default();
    let bobs = reader.ref_of(&inbox(&["Ann", "Bob"]), "\"Delete\" right_of=Bob");
    for senders in [&["Cy", "Ann", "Bob"][..], &["Bob"]] {
        assert_eq!(reader.ref_of(&inbox(senders), "\"Delete\" right_of=Bob"), bobs);
    }
    for senders in [&["Bob", "Dee"][..], &["Dee"]] {
        reader.read(&inbox(senders));
    }
    assert_eq!(reader.read(&inbox(&["Dee"])).find(&bobs).unwrap(), []);
    assert_eq!(reader.ref_of(&inbox(&["Dee", "Bob"]), "\"Delete\" right_of=Bob"), bobs, "it has scrolled back");
}

#[test]
fn identical_twins_keep_their_refs_only_while_nothing_moves() {
    let mut reader = Reader::default();
    let second = reader.ref_of(&inbox(&["Ann", "Ann"]), "\"Delete\" index=1");
    assert_eq!(reader.ref_of(&inbox(&["Ann", "Ann"]), "\"Delete\" index=1"), second);
    for senders in [&["Ann", "Ann", "Ann"][..], &["Ann"]] {
        assert_eq!(reader.read(&inbox(senders)).find(&second).unwrap(), []);
    }
}

#[test]
fn a_ref_survives_typing_a_clock_and_a_change_of_state() {
    let form = |time: &str, typed: &str, wifi: &str| {
        format!(
            "TextView 0,0,9,9 text={time}\nEditText 0,9,9,19 text={typed}\nView 0,29,9,39 clickable text=Wi-Fi desc={wifi}"
        )
    };
    let mut reader = Reader(Ledger::default(), LastInput::Edit);
    let refs =
        |screen: Screen| screen.elements.into_iter().skip(1).map(|element| element.reference).collect::<Vec<_>>();
    assert_eq!(refs(reader.read(&form("9:59", "Name", "Off"))), refs(reader.read(&form("10:00", "Ann", "On"))));
}

#[test]
fn the_same_button_under_another_question_is_another_button() {
    let dialog = |question: &str| {
        format!("TextView 0,0,9,9 text={question}\nButton 0,9,9,19 text=OK\nButton 0,19,9,29 text=Cancel")
    };
    let refs = |seen: &[(&str, Option<&str>)]| {
        let mut ledger = Ledger::default();
        let mut read = |question: &str, window| {
            let mut screen = screen(&dialog(question));
            screen.nodes[0].bounds.top = 1;
            ledger.assign(&mut screen, window, Default::default());
            screen.elements[1].reference.clone().unwrap()
        };
        seen.iter().map(|(question, window)| read(question, *window)).collect::<Vec<_>>()
    };
    let (a, b) = (Some("a"), Some("b"));
    let erase = |file: &str| format!("Erase?\nButton 0,0,1,1\nTextView 0,1,9,9 text={file}");
    assert_ne!(refs(&[(&erase("a"), a), (&erase("b"), a)]), ["e2", "e2"]);
    assert_eq!(refs(&[("Save?", a), ("Erase?", a), ("Erase?", b), ("Save?", a)]), ["e2", "e5", "e8", "e2"]);
    assert_eq!(refs(&[("Erase_1?", None), ("Erase_2?", None)]), ["e2", "e5"]);
    assert_eq!(refs(&[("Loading_12%", a), ("Loading_13%", a)]), ["e2", "e2"]);
}

#[test]
fn the_ledger_holds_no_text_from_the_screen() {
    let mut reader = Reader::default();
    reader.read(&inbox(&["Confidential"]));
    assert!(!serde_json::to_string(&reader.0).unwrap().contains("Confidential"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_ref_never_passes_to_another_row(reads in prop::collection::vec(prop::collection::vec(prop::sample::select(&["A", "B", "C", "D"][..]), 0..5), 2..8)) {
        let (mut reader, mut named) = (Reader::default(), HashMap::new());
        for senders in reads {
            let screen = reader.read(&inbox(&senders));
            for (button, sender) in screen.find("Delete").unwrap().into_iter().zip(senders) {
                prop_assert_eq!(*named.entry(button.reference).or_insert(sender), sender);
            }
        }
    }

    #[test]
    fn refs_are_distinct_and_an_unchanged_screen_keeps_them(first in crate::screen::tests::any_sketch(), second in crate::screen::tests::any_sketch()) {
        let mut reader = Reader::default();
        reader.read(&first);
        let (once, again) = (reader.read(&second).elements, reader.read(&second).elements);
        prop_assert_eq!(once.iter().map(|element| &element.reference).collect::<HashSet<_>>().len(), once.len());
        prop_assert_eq!(once, again);
    }
}

#[test]
fn a_button_does_not_outlive_the_texts_that_say_what_it_does() {
    let row = |subject: &str| inbox(&["Ann"]).replace("text=Ann", &format!("text=Ann desc={subject}"));
    let flat = |name: &str| {
        format!("TextView 0,0,9,9 text=People\nTextView 0,9,5,19 text={name}\nButton 5,9,9,19 text=Delete")
    };
    for [before, after] in [["Invoice", "Photos"].map(row), ["Ann", "Bob"].map(flat)] {
        let mut reader = Reader::default();
        assert_ne!(reader.ref_of(&before, "Delete"), reader.ref_of(&after, "Delete"), "{before}");
    }
}

#[test]
fn a_ref_is_called_gone_only_when_nothing_like_it_has_taken_its_place() {
    let fate = |after: &str| {
        let (mut reader, title) = (Reader::default(), "TextView 0,0,9,9 text=Files");
        let upload = reader.ref_of(&format!("{title}\nButton 0,9,9,19 text=Uploading_10%"), "role=button");
        let screen = reader.read(&format!("{title}\n{after}"));
        assert_eq!(screen.ref_status("e77"), RefStatus::NeverGiven);
        screen.ref_status(&upload)
    };
    assert_eq!(
        ["Button 0,9,9,19 text=Uploading_20%", "Button 0,9,9,19 text=Done"].map(fate),
        [RefStatus::Uncertain, RefStatus::Gone]
    );
}

#[test]
fn a_ref_is_not_called_gone_when_only_a_banner_has_turned() {
    let page = |offer: &str| {
        format!("TextView 0,0,9,9 text=Shop\nTextView 0,9,9,19 text={offer}\nButton 0,19,9,29 text=Basket")
    };
    let mut reader = Reader::default();
    for [shown, next] in [["Hats", "Shoes"], ["Shoes", "Hats"], ["Hats", "Shoes"]] {
        let basket = reader.ref_of(&page(shown), "Basket");
        assert_eq!(reader.read(&page(next)).ref_status(&basket), RefStatus::Uncertain, "{shown} to {next}");
    }

    let basket = reader.ref_of(&page("Coats"), "Basket");
    reader.0.assign(&mut screen("Button 0,9,9,19 text=OK"), Some("a dialog"), LastInput::Other);
    assert_eq!(reader.read(&page("Bags")).ref_status(&basket), RefStatus::Uncertain, "it turned behind a dialog");
}
