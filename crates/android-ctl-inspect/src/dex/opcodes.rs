//! Dalvik's instructions: the name and the layout of each.

use std::sync::LazyLock;

use super::Pool;

/// As the specification names them, without the letters that say what the last operand is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    F10x,
    F12x,
    F11n,
    F11x,
    F10t,
    F20t,
    F22x,
    F21t,
    F21s,
    /// With how far the literal is shifted.
    F21h(u32),
    F21c(Pool),
    F23x,
    F22b,
    F22t,
    F22s,
    F22c(Pool),
    F30t,
    F32x,
    F31i,
    F31t,
    F31c,
    F35c(Pool),
    F3rc(Pool),
    F45cc,
    F4rcc,
    F51l,
}

const KINDS: &str = "|-wide|-object|-boolean|-byte|-char|-short";
const INVOKES: &str = "virtual|super|direct|static|interface";
const CONVERSIONS: &str = "neg-int|not-int|neg-long|not-long|neg-float|neg-double|int-to-long|int-to-float|int-to-double|\
    long-to-int|long-to-float|long-to-double|float-to-int|float-to-long|float-to-double|double-to-int|double-to-long|\
    double-to-float|int-to-byte|int-to-char|int-to-short";
const WHOLE: &str = "add|sub|mul|div|rem|and|or|xor|shl|shr|ushr";
const FRACTIONAL: &str = "add|sub|mul|div|rem";

pub(super) static OPCODES: LazyLock<Vec<Option<(String, Format)>>> = LazyLock::new(|| {
    use Format::*;
    let mut table = vec![None; 256];
    // Instructions in a row, whose names are a start, one of some middles, and an end.
    let mut run = |first: usize, start: &str, middles: &str, end: &str, format: Format| {
        for (slot, middle) in table.iter_mut().skip(first).zip(middles.split('|')) {
            *slot = Some((format!("{start}{middle}{end}"), format));
        }
    };
    for (first, kind) in [(0x01, "move"), (0x04, "move-wide"), (0x07, "move-object")] {
        run(first, kind, "", "", F12x);
        run(first + 1, kind, "", "/from16", F22x);
        run(first + 2, kind, "", "/16", F32x);
    }
    for (first, start, middles, format) in [
        (0x00, "nop", "", F10x),
        (0x0a, "move-", "result|result-wide|result-object|exception", F11x),
        (0x0e, "return-void", "", F10x),
        (0x0f, "return", "|-wide|-object", F11x),
        (0x12, "const/4", "", F11n),
        (0x13, "const/16", "", F21s),
        (0x14, "const", "", F31i),
        (0x15, "const/high16", "", F21h(16)),
        (0x16, "const-wide/16", "", F21s),
        (0x17, "const-wide/32", "", F31i),
        (0x18, "const-wide", "", F51l),
        (0x19, "const-wide/high16", "", F21h(48)),
        (0x1a, "const-string", "", F21c(Pool::String)),
        (0x1b, "const-string/jumbo", "", F31c),
        (0x1c, "const-class", "", F21c(Pool::Type)),
        (0x1d, "monitor-", "enter|exit", F11x),
        (0x1f, "check-cast", "", F21c(Pool::Type)),
        (0x20, "instance-of", "", F22c(Pool::Type)),
        (0x21, "array-length", "", F12x),
        (0x22, "new-instance", "", F21c(Pool::Type)),
        (0x23, "new-array", "", F22c(Pool::Type)),
        (0x24, "filled-new-array", "", F35c(Pool::Type)),
        (0x25, "filled-new-array/range", "", F3rc(Pool::Type)),
        (0x26, "fill-array-data", "", F31t),
        (0x27, "throw", "", F11x),
        (0x28, "goto", "", F10t),
        (0x29, "goto/16", "", F20t),
        (0x2a, "goto/32", "", F30t),
        (0x2b, "", "packed-switch|sparse-switch", F31t),
        (0x2d, "cmp", "l-float|g-float|l-double|g-double|-long", F23x),
        (0x32, "if-", "eq|ne|lt|ge|gt|le", F22t),
        (0x38, "if-", "eqz|nez|ltz|gez|gtz|lez", F21t),
        (0x44, "aget", KINDS, F23x),
        (0x4b, "aput", KINDS, F23x),
        (0x52, "iget", KINDS, F22c(Pool::Field)),
        (0x59, "iput", KINDS, F22c(Pool::Field)),
        (0x60, "sget", KINDS, F21c(Pool::Field)),
        (0x67, "sput", KINDS, F21c(Pool::Field)),
        (0x6e, "invoke-", INVOKES, F35c(Pool::Method)),
        (0x7b, "", CONVERSIONS, F12x),
        (0xfa, "invoke-polymorphic", "", F45cc),
        (0xfb, "invoke-polymorphic/range", "", F4rcc),
        (0xfc, "invoke-custom", "", F35c(Pool::CallSite)),
        (0xfd, "invoke-custom/range", "", F3rc(Pool::CallSite)),
        (0xfe, "const-method-handle", "", F21c(Pool::MethodHandle)),
        (0xff, "const-method-type", "", F21c(Pool::Proto)),
    ] {
        run(first, start, middles, "", format);
    }
    run(0x74, "invoke-", INVOKES, "/range", F3rc(Pool::Method));
    for (first, verbs, kind) in
        [(0x90, WHOLE, "-int"), (0x9b, WHOLE, "-long"), (0xa6, FRACTIONAL, "-float"), (0xab, FRACTIONAL, "-double")]
    {
        run(first, "", verbs, kind, F23x);
        run(first + 0x20, "", verbs, &format!("{kind}/2addr"), F12x);
    }
    run(0xd0, "", "add|rsub|mul|div|rem|and|or|xor", "-int/lit16", F22s);
    run(0xd1, "rsub-int", "", "", F22s);
    run(0xd8, "", "add|rsub|mul|div|rem|and|or|xor|shl|shr|ushr", "-int/lit8", F22b);
    table
});
