//! Ready-made requests that a person can pick in their client.

use android_ctl_core::quoted;
use rmcp::{
    ErrorData,
    model::{GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role},
};

use crate::Server;

struct PromptTemplate {
    name: &'static str,
    summary: &'static str,
    /// The name and description of its one argument, which is optional.
    argument: (&'static str, &'static str),
    /// Each is left out unless its operation is offered, and the whole prompt unless the first is.
    steps: &'static [(&'static str, &'static str)],
    closing: &'static str,
}

const TEMPLATES: [PromptTemplate; 2] = [
    PromptTemplate {
        name: "investigate_crash",
        summary: "Find out why an app crashed or stopped responding.",
        argument: ("package", "The app's package name. Default: any app."),
        steps: &[
            (
                "problems",
                "Call `problems` for the crashes and hangs, and read the newest stack trace to its root cause.",
            ),
            ("logs", "Call `logs` for what the app wrote just before it."),
            ("app_info", "Call `app_info` for the version that is installed."),
            ("tap", "If the steps are known and harmless, repeat them to see whether it happens again."),
        ],
        closing: "Report the exception, the first frame in the app's own code, and the likely cause. Keep what you saw \
            apart from what you infer. Do not clear logs or data, as they are the evidence.",
    },
    PromptTemplate {
        name: "walk_through_screen",
        summary: "Go through the screen that is showing, and report what works.",
        argument: ("goal", "What to look for, or to get done."),
        steps: &[
            ("screen", "Call `screen`, and say what this screen is for and what can be operated."),
            ("screenshot", "Call `screenshot` only if the outline leaves something unclear."),
            ("scroll", "Call `scroll` on each list that has more."),
            ("tap", "Try each control with `tap`, and come back. Leave alone whatever would pay, send or delete."),
        ],
        closing: "Report each control and what it did. List apart those that were NOT verified or were not tried.",
    },
];

fn offered(server: &Server) -> impl Iterator<Item = &PromptTemplate> {
    TEMPLATES.iter().filter(|template| template.steps.first().is_some_and(|(operation, _)| server.offers(operation)))
}

pub(crate) fn list(server: &Server) -> Vec<Prompt> {
    let describe = |template: &PromptTemplate| {
        let argument =
            PromptArgument::new(template.argument.0).with_description(template.argument.1).with_required(false);
        Prompt::new(template.name, Some(template.summary), Some(vec![argument]))
    };
    offered(server).map(describe).collect()
}

pub(crate) fn get(server: &Server, request: &GetPromptRequestParams) -> Result<GetPromptResult, ErrorData> {
    let template = offered(server)
        .find(|template| template.name == request.name)
        .ok_or_else(|| ErrorData::invalid_params(format!("there is no prompt {}", quoted(&request.name)), None))?;
    let (argument, _) = template.argument;
    let given = request.arguments.as_ref().and_then(|arguments| arguments.get(argument)?.as_str());
    let subject = given.filter(|text| !text.trim().is_empty()).map(|text| format!(" The {argument}: {}", quoted(text)));
    let steps = template.steps.iter().filter(|(operation, _)| server.offers(operation));
    let steps: String = steps.zip(1..).map(|((_, step), at)| format!("{at}. {step}\n")).collect();
    let text = format!(
        "{}{}\n\n{steps}\nReach a tool that is not listed through `call_tool`. {}",
        template.summary,
        subject.unwrap_or_default(),
        template.closing
    );
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(template.summary))
}
