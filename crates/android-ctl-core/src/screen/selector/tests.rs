use proptest::prelude::*;

use super::*;
use crate::{
    screen::{Query, Screen},
    testing::screen,
    types::Code,
};

fn settings() -> Screen {
    screen(
        "
         LinearLayout 0,0,1080,100 id=toolbar
          TextView 0,0,800,100 text=Save
          Button 800,0,1080,100 clickable text=Save id=save
         LinearLayout 0,100,1080,200 clickable
          TextView 0,100,800,200 text=Wi‑Fi&#160;calls
          Switch 800,100,1080,200 checkable checked
         TextView 0,200,400,300 text=Name
         EditText 400,200,1080,300 text=Save hint=Yours
         TextView 0,300,400,400 text=Town
         EditText 400,300,1080,400 hint=Nearest enabled=false
         View 0,400,1080,500 clickable desc=Files&#10;Tab_1_of_3
         Button 0,500,500,600 text=ok id=first
         Button 500,500,1080,600 text=OK
         TextView 0,600,1080,700 text=a.c_(1=2)
         Button 0,0,0,0 text=Later",
    )
}

fn refs(selector: &str) -> String {
    let found = settings().find(selector).unwrap();
    found.iter().map(|element| element.reference.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_label_matches_exactly_first_and_a_control_beats_text() {
    for (selector, expected) in [
        ("Save", "e2"),
        ("OK", "e10"),
        ("Ok", "e9 e10"),
        ("wi-fi  CALLS", "e3"),
        ("files", "e8"),
        ("ｆｉｌｅｓ", "e8"),
        ("a.c (1=2)", "e11"),
        ("#save", "e2"),
        ("e4", "e4"),
        ("\"e4\"", ""),
        ("Sav", ""),
        ("Later", ""),
    ] {
        assert_eq!(refs(selector), expected, "{selector}");
    }
    assert!(settings().hidden_match(&Selector::parse("Later").unwrap()).is_some());
}

#[test]
fn terms_hold_across_the_views_of_one_line() {
    for (selector, expected) in [
        ("role=switch text*=wi-fi checked=true", "e3"),
        ("checked=false", ""),
        ("text=Save", "e2 e5"),
        ("text=save", ""),
        ("text=a.c (1=2) role=text", "e11"),
        ("text=a.c", ""),
        ("text~=\"^a.c \\(\\d\"", "e11"),
        ("desc=\"Files\\nTab 1 of 3\"", "e8"),
        ("ID=app:id/save", "e2"),
        ("id=toolbar", "-"),
        ("class=EditText enabled=false", "e7"),
        ("hint='Yours' package=app", "e5"),
        ("role=field index=-1", "e7"),
        ("role=field index=2", ""),
        #[cfg(feature = "xpath")]
        ("xpath=//android.widget.Switch[@checked='true']", "e3"),
        #[cfg(feature = "xpath")]
        ("role=button xpath=//node[@text = 'ok' or @text='a:b']", "e9"),
    ] {
        assert_eq!(refs(selector), expected, "{selector}");
    }
}

#[test]
fn a_direction_picks_the_nearest() {
    for (selector, expected) in [
        ("role=field right_of=Town", "e7"),
        ("role=field below=\"Wi-Fi calls\"", "e5"),
        ("role=field below=(role=switch) index=1", "e7"),
        ("role=text left-of=(role=field above=(hint=\"Nearest\"))", "e4"),
        ("role=button inside=#toolbar", "e2"),
        ("class=LinearLayout has=e2", "-"),
        ("right_of=Nothing", ""),
    ] {
        assert_eq!(refs(selector), expected, "{selector}");
    }
}

#[test]
fn each_of_several_matches_gets_a_selector_of_its_own() {
    let screen = settings();
    for source in [
        "Ok",
        "text=Save",
        #[cfg(feature = "xpath")]
        "xpath=//android.widget.EditText",
    ] {
        let selector = Selector::parse(source).unwrap();
        let several = screen.visible(&selector).unwrap();
        assert_eq!(several.len(), 2);
        for (position, found) in several.into_iter().enumerate() {
            assert_eq!(
                screen.find(&screen.unique_selector(&selector, position, found)).unwrap(),
                [screen.describe(found)]
            );
        }
    }
}

#[test]
fn a_bad_selector_names_its_fault() {
    let deep = format!("{}a{}", "has=(".repeat(20), ")".repeat(20));
    for (selector, fault) in [
        (" ", "empty"),
        ("text=\"open", "closing quote"),
        ("text=\"a\" txet=b", "not a selector term"),
        ("below=(a", "closing bracket"),
        ("id=", "no value"),
        ("role=knob", "not a role"),
        ("role*=b", "only `=`"),
        ("checked=1", "true or false"),
        ("index=first", "whole number"),
        ("text~=(", "regular expression"),
        #[cfg(feature = "xpath")]
        ("xpath=//[", "XPath"),
        #[cfg(feature = "xpath")]
        ("xpath=//a:b", "namespaces"),
        #[cfg(feature = "xpath")]
        ("xpath=count(//*)", "not elements"),
        #[cfg(feature = "xpath")]
        ("xpath=//*[//*[//*[//*[//*[//*]]]]]", "too slow"),
        (&deep, "limit of 16"),
        (&"x".repeat(70_000), "limit of 65536"),
    ] {
        let error = settings().find(selector).unwrap_err();
        assert!(error.code() == Code::InvalidInput && error.message().contains(fault), "{selector}: {error}");
    }
}

#[test]
#[cfg(not(feature = "xpath"))]
fn xpath_names_the_feature_that_it_needs() {
    let error = settings().find("xpath=//*").unwrap_err();
    assert!(error.code() == Code::Unsupported && error.message().contains("`xpath`"), "{error}");
}

#[test]
fn a_query_is_built_in_steps() {
    let (fields, toolbar) = (Query::from("role=field"), Query::from("#toolbar"));
    for (query, expected) in [
        (toolbar.child("role=text"), "e1"),
        (toolbar.child("Save"), "e2"),
        (Query::from("e1").sibling("role=button"), "e2"),
        (Query::from("e5").with("hint*", "our"), "e5"),
        (fields.related("right_of", "Town"), "e7"),
        (fields.nth(-1), "e7"),
        (fields.nth(1).nth(0), "e7"),
        (fields.nth(0).nth(1), ""),
        (fields.nth(0).with("hint", "Nearest"), ""),
        (fields.nth(0).related("right_of", "Town"), ""),
        (fields.nth(1).with("hint", "Nearest"), "e7"),
        #[cfg(feature = "xpath")]
        (Query::from("xpath=//*[@text='ok' or @text='OK']").nth(1).with("role", "button"), "e10"),
        (Query::default().with("text", "a.c (1=2)"), "e11"),
        (Query::from("540,50"), ""),
        (Query::from("Name").or("OK").or("id=save"), "e2 e4 e10"),
        (Query::from("Name").or("OK").with("role", "text"), "e4"),
        (Query::from("OK").or(fields.nth(0)).nth(0), "e5"),
        (Query::from("id=save").parent().child("role=text"), "e1"),
        (Query::from("class=Switch").parent(), "e3"),
        (fields.with("has_text", "YOUR"), "e5"),
        (fields.with("has_not_text~", "^Y"), "e7"),
        (Query::from("class=LinearLayout").related("has_not", "id=save"), "e3"),
        (Query::from("role=text").related("above", "Town").item(0), "e4"),
    ] {
        assert_eq!(refs(&query.to_string()), expected, "{query}");
    }
    for malformed in [fields.with("txet", "a"), Query::default().with("txet", "a"), fields.child("role=knob").nth(0)] {
        assert_eq!(settings().find(&malformed.to_string()).unwrap_err().code(), Code::InvalidInput, "{malformed}");
    }
}

fn jumble(parts: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(parts.split('¦').collect::<Vec<_>>()), 0..12)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_selector_matches_or_is_refused_in_one_line(
        terms in jumble("text=¦id~=¦desc*=¦below=¦has=¦ or=¦parent_of=¦has_text=¦index=¦-¦1¦(¦)¦\"¦'¦\\¦ ¦é¦\n¦OK¦e2"),
        path in jumble("//¦/¦*¦node¦[¦]¦(¦)¦@text¦=¦'é'¦1¦-¦ div 0¦|¦..¦::¦:¦$¦substring(¦,¦ancestor¦last()¦text()"),
    ) {
        let xpath = cfg!(feature = "xpath").then(|| format!("xpath={path}"));
        for selector in [terms].into_iter().chain(xpath) {
            match settings().find(&selector) {
                Ok(found) => prop_assert!(found.iter().all(|element| !element.bounds.is_empty())),
                Err(error) => prop_assert!(error.code() == Code::InvalidInput && !error.message().contains('\n')),
            }
        }
    }

    #[test]
    fn text_in_a_query_is_never_syntax(text in jumble("a¦ b=¦ id=¦(¦)¦\"¦'¦\\¦é¦#¦e2¦\n")) {
        let text = format!("x{text}x");
        let escaped: String = text.chars().map(|c| format!("&#{};", u32::from(c))).collect();
        let screen = screen(&format!("View 0,0,9,19 id=row\n Button 0,0,9,9 text={escaped}\n Button 0,9,9,19 text=other"));
        let query = Query::from("id=row").child(Query::default().with("text", &text)).nth(0).with("role", "button");
        let found = screen.find(&query.to_string()).unwrap();
        prop_assert_eq!(found.iter().map(|element| &element.text).collect::<Vec<_>>(), [&text]);
    }

    #[test]
    fn the_xml_of_a_screen_reads_back_as_that_screen(text in "[a<&>\"'\n\t\u{85}é]{0,9}") {
        let escaped: String = text.chars().map(|c| format!("&#{};", u32::from(c))).collect();
        let screen = screen(&format!("View 0,0,9,19\n View 0,0,9,9\n  Button 0,0,9,9 text=x{escaped}x\n Button 0,9,9,19"));
        let again = Screen::parse(screen.xml(None).as_bytes()).unwrap();
        prop_assert_eq!(again.elements(), screen.elements());
    }

    #[test]
    fn a_label_copied_from_the_outline_selects_its_element(label in "[a-z=e1(é\"\\\\']\\PC{0,9}[a-z]") {
        let escaped: String = label.chars().map(|c| format!("&#{};", u32::from(c))).collect();
        let screen = screen(&format!("Button 0,0,9,9 text={escaped}"));
        let outline = screen.outline();
        prop_assert_eq!(screen.find(outline.split_once("e1 button ").unwrap().1).unwrap().len(), 1);
    }
}
