use proptest::prelude::*;

use super::*;

const PLUGIN: &str = "plugins { id(\"com.android.application\") }\n";

const GROOVY: &str = r#"
/* android { defaultConfig { applicationId "a.comment" } } /* */
def pattern = ~/"}/
android {
    namespace 'a.code'
    flavorDimensions 'tier', 'store'
    defaultConfig
    {
        resValue "string", "url", "https://a.b/*${names["}{"]}" // applicationId "a.comment"
        applicationId "a.shop"
        manifestPlaceholders = [
            applicationId: "a.map",
        ]
    }
    productFlavors {
        play { dimension 'store'; applicationIdSuffix 'play'; getIsDefault().set(true) }
        direct { dimension 'store'; applicationId 'a.direct' }
        free { dimension 'tier'; applicationIdSuffix '.free' }
        'paid' { dimension 'tier'; applicationId 'a.paid' }
    }
    buildTypes {
        debug { applicationIdSuffix '.debug' }
        staging { initWith debug }
        nightly { if (ci) applicationIdSuffix '.ci' }
    }
}"#;

const KOTLIN: &str = r#"
/* /* nested */ android { defaultConfig { applicationId = "a.comment" } } */
val raw = """ } \"""
extensions.configure<com.android.build.api.dsl.ApplicationExtension> {
    flavorDimensions += listOf("tier", "store")
    defaultConfig.applicationId =
        "a.shop"
    productFlavors {
        create("play") { dimension = "store"; applicationIdSuffix = "play"; isDefault = true }
        register("direct") { dimension = "store"; applicationId = "a.direct" }
        val free by creating { dimension = "tier"; applicationIdSuffix = ".free" }
        maybeCreate("paid").apply { dimension = "tier"; applicationId = "a.paid" }
    }
    buildTypes.getByName("debug") { applicationIdSuffix = ".debug" }
    buildTypes {
        create("staging") { initWith(getByName("debug")) }
        create("nightly") { applicationIdSuffix = today() }
    }
}"#;

#[test]
fn both_languages_give_each_variant_its_id() {
    for (file, script) in [("app/build.gradle", GROOVY), ("composeApp/build.gradle.kts", KOTLIN)] {
        for (variant, expected) in [
            (None, "ambiguous"),
            (Some("release"), "ambiguous"),
            (Some("free"), "a.shop.free.play.debug"),
            (Some("FREERELEASE"), "a.shop.free.play"),
            (Some("freeDirectRelease"), "a.direct.free"),
            (Some("paidDirectStaging"), "a.paid.debug"),
            (Some("paidNightly"), "invalid_input"),
            (Some("gold"), "not_found"),
        ] {
            assert_eq!(outcome(&[(file, &format!("{PLUGIN}{script}"))], variant), expected, "{file} {variant:?}");
        }
    }
}

#[test]
fn flavors_that_share_an_id_are_no_tie() {
    let script = module("a.b") + "\nandroid.productFlavors { one {}\n two {}\n all { minSdk 26 } }";
    let root = project(&[("build.gradle", &script)]);
    let variant = |name| find_app(root.path(), name).unwrap().variant.unwrap();
    assert_eq!([variant(None), variant(Some("two"))], ["debug", "twoDebug"]);
}

fn with_lookups(script: &str) -> String {
    let files = [
        ("settings.gradle", ""),
        ("build.gradle", "buildscript { ext { rootId = 'a.root' } }\napply from: 'shared.gradle'"),
        ("shared.gradle", "ext.sharedId = 'a.shared'"),
        ("suffix.gradle", "android.buildTypes.debug.applicationIdSuffix = '.applied'"),
        ("app/outer.gradle", "apply from: '../suffix.gradle'"),
        ("gradle.properties", "# appId=a.comment\nappId = a.property\n"),
        ("gradle/libs.versions.toml", "[versions]\napp-id = 'a.catalog'\n"),
        ("app/src/main/AndroidManifest.xml", MANIFEST),
        ("app/build.gradle", &format!("{PLUGIN}{script}")),
    ];
    outcome(&files, None)
}

fn with_id(before: &str, id: &str) -> String {
    with_lookups(&format!("{before}\nandroid {{ namespace = 'a.code'\n defaultConfig {{\n applicationId = {id}\n}} }}"))
}

#[test]
fn simple_values_are_looked_up() {
    for (before, id, expected) in [
        ("def base = 'a'", "\"${base}.b\" + '.c'", "a.b.c"),
        ("private const val ID: String = \"a.b\"", "ID", "a.b"),
        ("val id by extra(\"a.b\")", "id", "a.b"),
        ("extra[\"id\"] = \"a.b\"", "extra[\"id\"] as String", "a.b"),
        ("val appId: String by project", "appId", "a.property"),
        ("val appId = property(\"appId\")", "appId", "a.property"),
        ("", "providers.gradleProperty(\"appId\").get()", "a.property"),
        ("", "libs.versions.app.id.get()", "a.catalog"),
        ("", "rootProject.ext.rootId", "a.root"),
        ("", "sharedId", "a.shared"),
        ("", "namespace", "a.code"),
        ("apply from: \"$rootDir/suffix.gradle\"", "'a.b'", "a.b.applied"),
        ("apply from: \"$projectDir/outer.gradle\"", "'a.b'", "a.b.applied"),
    ] {
        assert_eq!(with_id(before, id), expected, "{before} {id}");
    }
    assert_eq!(with_lookups("android { namespace 'a.code' }"), "a.code");
    assert_eq!(with_lookups(""), "a.manifest");
}

#[test]
fn an_id_that_only_a_build_could_tell_is_never_guessed() {
    for (before, id) in [
        ("", "Config.id"),
        ("", "System.getenv('appId')"),
        ("", "findProperty('other') ?: 'a.b'"),
        ("", "'a.b'\n  .toUpperCase()"),
        ("", "if (ci) \"a.ci\" else \"a.b\""),
        ("", "run { 'a.b' }"),
        ("", "'a.b'\n if (ci)\n applicationIdSuffix '.ci'"),
        ("", "'a.b'\n if (ci) { } else { applicationId 'a.c' }"),
        ("", "'a.b'\n applicationId += '.c'"),
        ("", "'a.b"),
        ("", "'not a name'"),
        ("def id = 'a.b'\nif (ci) { id = 'a.ci' }", "id"),
        ("if (ci) appId = 'a.ci'", "appId"),
        ("def appId = 'a.local'", "project.appId"),
        ("def a = b + b\ndef b = a + a", "a"),
        ("if (ci) apply from: '../suffix.gradle'", "'a.b'"),
        ("android.productFlavors { brands.each { create(it) { applicationId it } } }", "'a.b'"),
        ("android.buildTypes.all { applicationIdSuffix name }", "'a.b'"),
        ("android.productFlavors { a { dimension X.a }\n b { dimension X.b } }", "'a.b'"),
        ("androidComponents.onVariants(all(), { it.applicationId.set('a.c') })", "'a.b'"),
        ("}", "'a.b'"),
    ] {
        assert_eq!(with_id(before, id), "invalid_input", "{before} {id}");
    }
    let error = find_app(project(&[("build.gradle", &module("$x"))]).path(), None).unwrap_err();
    assert!(error.message().contains("build.gradle\" line 3 is computed") && error.hint() == Some(SET_PACKAGE));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_jumbled_script_gives_a_package_or_a_one_line_error(
        words in prop::collection::vec(prop::sample::select(
            "android {|defaultConfig {|productFlavors {|a {|{|}|}|applicationId |package:|'a.b'|\"|'''|`|${|$|\\|\
             /|/*|*/|//|(|)|[|]|=|+|.|,|;|\n|def |a |if |else |é".split('|').collect::<Vec<_>>()), 0..30),
        file in prop::sample::select(vec!["build.gradle", "build.gradle.kts", "app.config.js"]),
    ) {
        match find_app(project(&[(file, &format!("{}\n{}", module("a.b"), words.concat()))]).path(), None) {
            Ok(app) => prop_assert!(check_package(&app.package).is_ok()),
            Err(error) => prop_assert!(!error.message().contains('\n') && error.hint().is_some()),
        }
    }
}

#[test]
fn a_build_type_in_a_variable_gives_its_id_or_an_error() {
    for (block, expected) in [
        (r#"val tested = getByName("debug") { applicationIdSuffix = ".test" }"#, "a.shop.test"),
        (r#"val debug = getByName("debug") { }; debug.applicationIdSuffix = ".test""#, "a.shop.test"),
        (r#"val tested = getByName("debug"); tested.applicationIdSuffix = ".test""#, "invalid_input"),
        (r#"val tested = pick() { applicationIdSuffix = ".test" }"#, "invalid_input"),
    ] {
        let script =
            format!("{PLUGIN}android {{\n defaultConfig.applicationId = \"a.shop\"\n buildTypes {{ {block} }} }}");
        assert_eq!(outcome(&[("app/build.gradle.kts", &script)], None), expected, "{block}");
    }
}

#[test]
fn a_constant_of_the_projects_build_logic_is_read() {
    for (file, source, name, expected) in [
        ("buildSrc/src/main/kotlin/Ids.kt", "object Ids {\n const val APP = \"a.shop\"\n}", "Ids.APP", "a.shop"),
        ("logic/src/Ids.kt", "const val BASE = \"a\"\nconst val APP: String = \"$BASE.shop\"", "APP", "a.shop"),
        ("buildSrc/src/Ids.java", "class Ids { static final String APP = \"a.shop\"; }", "Ids.APP", "a.shop"),
        ("logic/src/Ids.kt", "object A { val APP = \"a.a\" }\nobject B { val APP = \"a.b\" }", "APP", "invalid_input"),
        ("logic/src/Ids.kt", "fun f() { val APP = \"a.local\" }", "APP", "invalid_input"),
    ] {
        let script = format!("{PLUGIN}android {{ defaultConfig {{ applicationId = {name} }} }}");
        let files =
            [("settings.gradle.kts", "includeBuild(\"logic\")"), (file, source), ("app/build.gradle.kts", &script)];
        assert_eq!(outcome(&files, None), expected, "{source}");
    }
}

#[test]
fn a_convention_plugin_that_changes_the_id_is_an_error_where_it_is_applied() {
    let logic = [
        ("settings.gradle.kts", "pluginManagement { includeBuild(\"logic\") }"),
        ("gradle/libs.versions.toml", "[plugins]\nown-tiers = { id = \"shop.tiers\" }"),
        ("logic/build.gradle.kts", "register(\"t\") {\n id = \"shop.tiers\"\n implementationClass = \"a.Tiers\"\n}"),
        ("logic/src/Tiers.kt", "class Tiers { override fun apply(it: Project) { it.addTiers() } }"),
        ("logic/src/More.kt", "fun Project.addTiers() { flavors { applicationIdSuffix = \".free\" } }"),
        ("logic/src/shop.suffix.gradle.kts", "android.buildTypes.debug.applicationIdSuffix = \".debug\""),
        ("logic/src/shop.report.gradle.kts", "task { applicationId = variant.applicationId }"),
    ];
    for (plugin, expected) in [
        ("alias(libs.plugins.own.tiers)", "invalid_input"),
        ("id(\"shop.tiers\")", "invalid_input"),
        ("id(\"shop.suffix\")", "invalid_input"),
        ("id(\"shop.report\")", "a.shop"),
    ] {
        let script = format!("{PLUGIN}plugins {{ {plugin} }}\nandroid.defaultConfig.applicationId = \"a.shop\"");
        assert_eq!(outcome(&[&logic[..], &[("app/build.gradle.kts", &script)]].concat(), None), expected, "{plugin}");
    }
    let script = format!("{PLUGIN}android.defaultConfig.applicationId = \"a.shop\"");
    for block in ["subprojects", "project(':app')", "configure(apps)"] {
        let root = format!("{block} {{ afterEvaluate {{ android.buildTypes.debug.applicationIdSuffix = '.debug' }} }}");
        assert_eq!(outcome(&[("build.gradle", &root), ("app/build.gradle", &script)], None), "invalid_input");
    }
}

#[test]
fn a_module_that_the_settings_leave_out_is_no_app() {
    for (settings, expected) in [
        ("include ':app', ':lib'", "a.new"),
        ("include ':shop'\nproject(':shop').projectDir = file('app')", "a.new"),
        ("include ':lib'", "not_found"),
        ("include ':app'\nfolders.each { include it }", "ambiguous"),
    ] {
        let (new, old) = (module("a.new"), module("a.old"));
        let files = [("settings.gradle", settings), ("app/build.gradle", &new), ("old/build.gradle", &old)];
        assert_eq!(outcome(&files, None), expected, "{settings}");
    }
}
