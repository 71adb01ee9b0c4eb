//! `dumpsys window` and `dumpsys activity`.

use std::fmt::Write;

use crate::{
    phone::Phone,
    settings::PHYSICAL_DENSITY,
    view::Area,
    windows::{Layer, Window},
};

fn name(window: &Window) -> String {
    format!("Window{{{:x} u0 {}}}", window.hash(), window.title)
}

fn activity_record(phone: &Phone) -> String {
    let activity = phone.activity();
    let hash = if phone.api() >= 36 {
        format!("{}", 90_000 + activity.window)
    } else {
        format!("{:x}", 90_000 + activity.window)
    };
    let stray_brace = if phone.api() == 33 { "}" } else { "" };
    format!("ActivityRecord{{{hash} u0 {}{stray_brace} t7}}", activity.page.short_name())
}

fn focus(phone: &Phone) -> String {
    let window = phone.focused_window().filter(|_| !phone.asleep).map_or("null".to_owned(), |window| name(&window));
    let app = match phone.api() {
        ..30 => format!("AppWindowToken{{5cd8eb9 token=Token{{a45c880 {}}}}}", activity_record(phone)),
        _ => activity_record(phone),
    };
    format!("  mCurrentFocus={window}\n  mFocusedApp={app}\n")
}

pub(super) fn windows(phone: &Phone) -> String {
    let mut dump = "WINDOW MANAGER WINDOWS (dumpsys window windows)\n".to_owned();
    for (at, window) in phone.windows().iter().enumerate() {
        _ = write!(dump, "  Window #{at} {}:\n{}", name(window), details(phone, window));
    }
    let display = phone.display();
    let density = phone.density();
    let scale = phone.setting("system", "font_scale").and_then(|scale| scale.parse::<f32>().ok()).unwrap_or(1.0);
    let shape = if display.right > display.bottom { "land" } else { "port" };
    let kind = if phone.model.television { "television -touch" } else { "finger" };
    _ = writeln!(
        dump,
        "\n  mGlobalConfiguration={{{scale:?} [en_US] ldltr {density}dpi nrml long {shape} {kind} -keyb/v/h}}"
    );
    let neighbour = match phone.api() {
        ..29 => " mAltOrientation=false",
        29..31 => "  mLastOrientation=-1",
        _ => "",
    };
    _ = writeln!(dump, "  mRotation={}{neighbour}", phone.rotation());
    if phone.api() < 29 { dump + &focus(phone) } else { dump }
}

fn details(phone: &Phone, window: &Window) -> String {
    let flags = [
        ("LAYOUT_IN_SCREEN", 0x100, true),
        ("NOT_TOUCHABLE", 0x10, window.layer == Layer::Toast),
        ("SECURE", 0x2000, window.secure),
    ];
    let flags = flags.into_iter().filter(|(.., is_set)| *is_set);
    let attributes = match phone.api() {
        ..28 => format!(
            "WM.LayoutParams{{(0,0)(fillxfill) ty=1 fl=#{:x} pfl=0x20000}}",
            flags.map(|(_, bit, _)| bit).sum::<u32>()
        ),
        _ => format!(
            "{{(0,0)(fillxfill)\n      fl={}\n      pfl=USE_BLAST}}",
            flags.map(|(name, ..)| name).collect::<Vec<_>>().join(" ")
        ),
    };
    // The keyboard's window is far larger than its keys.
    let frame = if window.layer == Layer::Keyboard {
        Area { top: phone.app_area().top, ..window.root.area }
    } else {
        window.root.area
    };
    let mut text = format!(
        "    mDisplayId=0 mSession=Session{{b0e8302 6424:1000}}\n    mOwnerUid=1000 package={} appop=NONE\n    mAttrs={attributes}\n    \
         mGivenContentInsets=[0,{}][0,0] mGivenVisibleInsets=[0,0][0,0]\n    mHasSurface=true isReadyForDisplay()={}\n",
        window.package,
        window.root.area.top - frame.top,
        !phone.asleep,
    );
    _ = match phone.api() {
        ..33 => writeln!(text, "    mFrame={frame} last={frame}"),
        _ => writeln!(text, "    Frames: parent={0} display={0} frame={frame} last={frame}", phone.display()),
    };
    if phone.api() >= 28 {
        _ = writeln!(text, "    isVisible={}", !phone.asleep);
    }
    text
}

pub(super) fn displays(phone: &Phone) -> String {
    let size = format!("{}x{}", phone.display().right, phone.display().bottom);
    let (width, height) = phone.physical_size();
    let base = match (phone.settings.size, phone.settings.density) {
        (None, None) => String::new(),
        (size, _) => {
            let (width, height) = size.unwrap_or((width, height));
            format!(" base={width}x{height} {}dpi", phone.density())
        }
    };
    let mut dump = format!(
        "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n  Display: mDisplayId=0\n    \
         init={width}x{height} {PHYSICAL_DENSITY}dpi{base} cur={size} app={size}\n"
    );
    if phone.api() >= 29 {
        dump += &focus(phone);
        _ = writeln!(dump, "  DisplayRotation\n    mRotation={} mDeferredRotationPauseCount=0", phone.rotation());
    }
    if phone.api() >= 30 {
        let kind = if phone.api() < 34 { "type=ITYPE_IME" } else { "id=3 type=ime" };
        // The frame outlives the keyboard.
        _ = writeln!(
            dump,
            "    InsetsState\n      InsetsSource {kind} frame={0} visibleFrame={0} visible={1}",
            phone.keyboard_area(),
            phone.keyboard
        );
    }
    dump
}

pub(super) fn policy(phone: &Phone) -> String {
    let state = match (phone.api(), phone.asleep) {
        (..28, true) => "0",
        (..28, false) => "2",
        (_, true) => "SCREEN_STATE_OFF",
        (_, false) => "SCREEN_STATE_ON",
    };
    format!(
        "WINDOW MANAGER POLICY STATE (dumpsys window policy)\n    KeyguardServiceDelegate\n      showing={0}\n      \
         showingAndNotOccluded={0}\n      occluded=false\n      secure={1}\n      screenState={state}\n",
        phone.locked,
        phone.model.pin.is_some()
    )
}

pub(super) fn activities(phone: &Phone) -> String {
    let heading = "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\n";
    let record = activity_record(phone);
    let in_task = if phone.api() < 32 { "mResumedActivity: " } else { "topResumedActivity=" };
    if phone.locked || phone.asleep {
        heading.to_owned()
    } else {
        format!("{heading}    {in_task}{record}\n\n  ResumedActivity: {record}\n")
    }
}
