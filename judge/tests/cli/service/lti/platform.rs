//! The course platform that `lti_platform.py` plays, and a browser's way from there to the judge.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::*;

pub(super) const INSTRUCTOR: &str = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor";
pub(super) const ASSISTANT: &str =
    "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant";
pub(super) const LEARNER: &str = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner";

pub(super) struct Platform {
    child: Child,
    /// It has what a teacher enters in the judge.
    pub(super) settings: Value,
    platform: User,
    judge: User,
}

/// A login that the platform has answered.
pub(super) struct Login {
    judge: User,
    pub(super) secret: String,
    /// This is the form that the platform has the browser post to `path`.
    pub(super) form: String,
    path: String,
}

pub(super) fn member(id: &str, roles: &[&str]) -> Value {
    json!({ "user_id": id, "roles": roles, "name": id.to_uppercase(), "email": format!("{id}@uni.edu") })
}

/// Finds the attribute's value that follows `start` in a page.
#[track_caller]
pub(super) fn attribute(page: &Answer, start: &str) -> String {
    let rest = page.with(200, &[start]).text.split_once(start).unwrap().1;
    rest.split('"').nth(1).unwrap().replace("&amp;", "&")
}

pub(super) fn encoded(fields: &Value) -> String {
    let escaped = |text: &str| text.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
    let pair = |(name, value): (&String, &Value)| format!("{name}={}", escaped(value.as_str().unwrap()));
    Vec::from_iter(fields.as_object().unwrap().iter().map(pair)).join("&")
}

/// Gives the path and query of an address.
fn path_of(address: &str) -> String {
    format!("/{}", address.splitn(4, '/').last().unwrap())
}

impl Platform {
    /// Starts one with the instructor `ida` and the learners `bo` and `cy`, and has `owner` register it.
    pub(super) fn registered(site: &Site, owner: &Browser) -> Self {
        let mut command = Command::new("python3");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lti_platform.py"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let settings: Value = serde_json::from_str(&line.expect("scripts/install has run").unwrap()).unwrap();
        let address = settings["issuer"].as_str().unwrap().replace("http://localhost", "127.0.0.1");
        let platform = Self { child, settings, platform: User::new(&address, ""), judge: site.holder_of("") };
        platform.register(owner);
        platform.enrol(&[member("ida", &[INSTRUCTOR]), member("bo", &[LEARNER]), member("cy", &[LEARNER])]);
        platform
    }

    /// From now on, it launches the judge under a new registration of this teacher's.
    pub(super) fn register(&self, owner: &Browser) {
        let path = owner.post("/platforms", "name=Campus").with(303, &[]).header("location").to_owned();
        let page = owner.get(&path);
        let own = |name| attribute(&page, &format!("id=\"own-{name}\" value="));
        self.state(
            json!({ "tool": { "login": own("login"), "launch": own("launch"), "keys": own("keys") } }),
        );
        owner.post(&path, &encoded(&self.settings)).with(303, &[]);
    }

    /// Changes these keys of its state, and gives all of it.
    pub(super) fn state(&self, changes: Value) -> Value {
        self.platform.post("/state", &changes).ok()
    }

    pub(super) fn enrol(&self, members: &[Value]) {
        self.state(json!({ "members": members }));
    }

    /// Gives the path with which the platform sends a browser to the judge.
    pub(super) fn login_path(&self, launch: &Value) -> String {
        let start =
            self.platform.get(&format!("/start?{}", encoded(&json!({ "launch": launch.to_string() }))));
        path_of(start.with(302, &[]).header("location"))
    }

    #[track_caller]
    pub(super) fn login(&self, launch: Value) -> Login {
        let page = self.judge.get(&self.login_path(&launch));
        let answer = self.platform.get(&path_of(&attribute(&page, "data-next=")));
        let field = |name| format!("{name}={}", attribute(&answer, &format!("name=\"{name}\" value=")));
        Login {
            judge: self.judge.clone(),
            secret: attribute(&page, "data-secret="),
            form: ["id_token", "state"].map(field).join("&"),
            path: path_of(&attribute(&answer, "action=")),
        }
    }

    /// Gives the judge's answer to the button that opens it.
    #[track_caller]
    pub(super) fn open(&self, launch: Value) -> Answer {
        self.judge.send("POST", "/lti/open", &[], self.login(launch).ticket().as_bytes())
    }

    #[track_caller]
    pub(super) fn launch(&self, user: &str) -> Browser {
        Browser::after(&self.judge, &self.open(json!({ "user": user })))
    }

    /// Has `ida` make a new course for this context.
    #[track_caller]
    pub(super) fn set_up(&self, context: &str) -> Browser {
        let form = self.login(json!({ "user": "ida", "context": context })).ticket() + "&zone=Europe/Oslo";
        Browser::after(&self.judge, &self.judge.send("POST", "/lti/set-up", &[], form.as_bytes()))
    }

    /// Has `ida` choose an assignment.
    #[track_caller]
    pub(super) fn deep_link(&self, assignment: i64) {
        let form = format!(
            "{}&assignment={assignment}",
            self.login(json!({ "user": "ida", "pick": true })).ticket()
        );
        let reply = self.judge.send("POST", "/lti/pick", &[], form.as_bytes());
        let form = format!("JWT={}", attribute(&reply, "name=\"JWT\" value="));
        self.platform
            .send("POST", &path_of(&attribute(&reply, "action=")), &[], form.as_bytes())
            .with(200, &["Added"]);
    }

    /// Waits until it has accepted this many scores, and lists the user and the points of each.
    #[track_caller]
    pub(super) fn scores(&self, count: usize) -> Vec<String> {
        let line = |score: &Value| format!("{} {}", score["userId"].as_str().unwrap(), score["scoreGiven"]);
        eventually("scores", || {
            let lines = Vec::from_iter(self.state(json!({}))["scores"].as_array().unwrap().iter().map(line));
            (lines.len() >= count).then_some(lines)
        })
    }
}

impl Drop for Platform {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Login {
    pub(super) fn post(&self) -> Answer {
        self.judge.send("POST", &self.path, &[("sec-fetch-site", "cross-site")], self.form.as_bytes())
    }

    /// Posts the launch, and gives the form with which its page goes on.
    #[track_caller]
    pub(super) fn ticket(&self) -> String {
        format!("ticket={}&secret={}", attribute(&self.post(), "name=\"ticket\" value="), self.secret)
    }
}
