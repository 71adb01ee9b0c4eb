//! Writing out small screens.

/// A window of the app `a.b` that fills the display.
pub fn screen(nodes: &[String]) -> String {
    let nodes = nodes.concat().replace("<node ", r#"<node package="a.b" "#);
    format!(r#"<hierarchy><node package="a.b" bounds="[0,0][1080,2400]">{nodes}</node></hierarchy>"#)
}

/// A view as wide as the display. `attributes` are XML, and a word without a value is true.
pub fn view(class: &str, [top, bottom]: [i32; 2], text: &str, attributes: &str, children: &[String]) -> String {
    let pair = |word: &str| if word.contains('=') { format!(" {word}") } else { format!(r#" {word}="true""#) };
    let (attributes, children): (String, _) = (attributes.split_whitespace().map(pair).collect(), children.concat());
    let bounds = format!("[0,{top}][1080,{bottom}]");
    format!(r#"<node class="android.widget.{class}" text="{text}" bounds="{bounds}"{attributes}>{children}</node>"#)
}

pub fn text(top: i32, text: &str) -> String {
    view("TextView", [top, top + 100], text, "", &[])
}

pub fn button(top: i32, text: &str) -> String {
    view("Button", [top, top + 100], text, "clickable", &[])
}

pub fn field(top: i32, id: &str, text: &str, attributes: &str) -> String {
    view("EditText", [top, top + 100], text, &format!(r#"clickable hint="" resource-id="{id}" {attributes}"#), &[])
}
