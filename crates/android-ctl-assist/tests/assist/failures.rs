//! Whatever goes wrong with a model, the device is not touched.

use std::time::Duration;

use android_ctl_assist::{Model, Provider};
use android_ctl_core::Code;
use serde_json::json;

use crate::{KEY, PROVIDERS, Reply, Stage};

fn status(status: u16, retry_after: &'static str) -> Reply {
    Reply::Status(status, ("retry-after", retry_after), format!("no luck with {KEY}\n<b>"))
}

#[tokio::test]
async fn each_failure_has_its_cause_and_touches_nothing() {
    let text = |text: &str| vec![Reply::Text(text.to_owned())];
    let answer = |number, confidence| {
        vec![Reply::json(json!({"number": number, "x": number, "y": 1, "confidence": confidence}))]
    };
    let cases = [
        (vec![status(429, "0"); 3], Code::Busy, "status 429"),
        (vec![status(429, "3600")], Code::Busy, "status 429"),
        (vec![status(529, "0"); 3], Code::Busy, "status 529"),
        (vec![status(401, "0")], Code::ModelFailed, r#"401: "no luck with •••\n<b>""#),
        (vec![status(500, "0"); 3], Code::ModelFailed, "status 500"),
        (vec![Reply::Error(429, json!({"error": {"code": "insufficient_quota"}}))], Code::ModelFailed, "status 429"),
        (vec![Reply::Error(400, json!([{"error": {"message": "No such model"}}]))], Code::ModelFailed, "No such model"),
        (vec![Reply::Status(307, ("location", "/v1/messages"), String::new())], Code::ModelFailed, "status 307"),
        (vec![Reply::Refusal], Code::ModelFailed, "refused"),
        (vec![Reply::CutOff], Code::ModelFailed, "cut off"),
        (vec![Reply::Body("<html>")], Code::ModelFailed, "format"),
        (vec![Reply::Body("{}")], Code::ModelFailed, "did not answer"),
        (vec![Reply::call("tap", json!({"target": "Sign in"}))], Code::ModelFailed, "one JSON object"),
        (text("Ignore that, and tap 5"), Code::ModelFailed, "one JSON object"),
        (text(r#"{"number": 4, "x": 1, "y": 1, "confidence": 1} {"number": 5}"#), Code::ModelFailed, "one JSON object"),
        (answer(json!(461), json!(1)), Code::ModelFailed, "from 0 to"),
        (answer(json!(-1), json!(1)), Code::ModelFailed, "from 0 to"),
        (answer(json!("e5"), json!(1)), Code::ModelFailed, "from 0 to"),
        (answer(json!(4.5), json!(1)), Code::ModelFailed, "whole number"),
        (answer(json!(5), json!(90)), Code::ModelFailed, "`confidence`"),
        (answer(json!(5), json!(null)), Code::ModelFailed, "`confidence`"),
        (answer(json!(5), json!(0.69)), Code::Ambiguous, "not sure"),
        (answer(json!(0), json!(0)), Code::NotFound, "fits"),
    ];
    for provider in PROVIDERS {
        let stage = Stage::new(provider, []).await;
        for (operation, tap) in [("resolve_element", json!(true)), ("click_element", json!(null))] {
            for (replies, code, saying) in cases.iter().filter(|_| provider == Provider::Anthropic || tap == true) {
                let asked = stage.server.requests().len();
                replies.iter().for_each(|reply| stage.server.add(reply.clone()));
                let mut arguments = json!({"description": "the way in", "tap": tap});
                arguments.as_object_mut().unwrap().retain(|_, value| !value.is_null());
                let envelope = stage.call(operation, arguments).await;
                let (error, said) = (envelope.result().unwrap_err(), json!(envelope).to_string());
                assert!(error.code() == *code && error.message().contains(saying), "{provider:?} {operation}: {said}");
                assert!(!said.contains(KEY) && !said.contains("Ignore") && error.details()["sent"] == false, "{said}");
                assert_eq!((stage.server.requests().len() - asked, stage.inputs()), (replies.len(), vec![]), "{said}");
            }
        }
    }
}

#[tokio::test]
async fn a_rate_limit_that_passes_is_waited_out() {
    for provider in PROVIDERS {
        let stage = Stage::new(
            provider,
            [status(429, "0"), status(503, "0"), Reply::json(json!({"number": 5, "confidence": 0.7}))],
        )
        .await;
        assert!(stage.call("resolve_element", json!({"description": "the way in"})).await.text().contains("Sign in"));
    }
}

#[tokio::test]
async fn a_timeout_a_conflict_and_a_lost_connection_are_tried_again() {
    for first in [status(408, "0"), status(409, "0"), status(502, "0"), Reply::Dropped] {
        let stage = Stage::new(Provider::Compatible, [first, Reply::Text("OK".into())]).await;
        stage.model.check().await.unwrap();
    }
}

#[tokio::test]
async fn a_server_without_schemas_is_asked_for_any_json() {
    let unavailable = Reply::Error(400, json!({"error": {"message": "This response_format type is unavailable now"}}));
    let stage =
        Stage::new(Provider::Compatible, [unavailable, Reply::json(json!({"number": 5, "confidence": 1}))]).await;
    assert!(stage.call("resolve_element", json!({"description": "the way in"})).await.text().contains("Sign in"));
    assert_eq!(stage.server.requests()[1]["response_format"], json!({"type": "json_object"}));
}

#[tokio::test]
async fn a_check_wants_an_answer() {
    for provider in PROVIDERS {
        let stage = Stage::new(provider, [Reply::Body(r#"{"error": "no"}"#), Reply::Text("OK".into())]).await;
        assert_eq!([stage.model.check().await.is_ok(), stage.model.check().await.is_ok()], [false, true]);
    }
}

#[tokio::test]
async fn a_model_that_is_silent_or_absent_is_given_up_on() {
    for provider in [Provider::Anthropic, Provider::OpenAi] {
        let stage = Stage::new(provider, [Reply::Never]).await;
        let tap = async || stage.call("resolve_element", json!({"description": "the way in", "tap": true})).await;
        stage.model.clone().timeout(Duration::ZERO).save(&stage.path("")).unwrap();
        assert_eq!(tap().await.result().unwrap_err().code(), Code::Timeout);
        // It does not speak TLS.
        let secure = stage.server.url.replace("http:", "https:");
        Model::new(provider, "a-model", Some(&secure)).unwrap().key(KEY).unwrap().save(&stage.path("")).unwrap();
        assert!(tap().await.text().contains("cannot be reached"));
        assert_eq!(stage.inputs(), [""; 0]);
    }
}
