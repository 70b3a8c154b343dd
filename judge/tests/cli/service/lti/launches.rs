//! Registrations, and the launches that are taken or refused.

use super::*;

const CLAIM: &str = "https://purl.imsglobal.org/spec/lti/claim";

on_both_databases! {
    fn a_launch_that_cannot_be_trusted_is_refused_with_its_cause(site) {
        let _server = site.serve("");
        let platform = Platform::registered(site, &Browser::sign_in(site, &site.teacher()));
        platform.open(json!({ "user": "bo" })).with(403, &["has not set this course up"]);
        platform.set_up("cs1");
        let refuses = |mut launch: Value, cause| {
            launch["user"] = json!("bo");
            let answer = platform.login(launch).post();
            assert_has(answer.with(403, &[cause]).header("content-security-policy"), &["frame-ancestors *"]);
        };
        refuses(json!({ "lifetime": -100 }), "it has expired");
        refuses(json!({ "signer": "stranger" }), "not made with a key of the platform");
        refuses(json!({ "signer": "nobody" }), "not signed with RS256");
        refuses(json!({ "pick": true }), "only a teacher");
        let roster = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice";
        for (claims, cause) in [
            (json!({ format!("{CLAIM}/deployment_id"): "<2>" }), "deployment &lt;2&gt;, which is not registered"),
            (json!({ "iss": "another" }), "another issuer"),
            (json!({ "aud": "client-2" }), "another client id"),
            (json!({ "aud": ["client-1", "client-2"], "azp": "client-2" }), "another client id"),
            (json!({ "nbf": 4e9 }), "in the future"),
            (json!({ "sub": "" }), "names no user"),
            (json!({ format!("{CLAIM}/version"): "1.1" }), "not 1.3.0"),
            (json!({ format!("{CLAIM}/message_type"): "LtiStartProctoring" }), "type of message"),
            (json!({ format!("{CLAIM}/context"): null }), "within a course"),
            (json!({ format!("{CLAIM}/roles"): "Learner" }), "not those of LTI 1.3"),
            (json!({ roster: { "context_memberships_url": "file:///roster" } }), "is not an address"),
        ] {
            refuses(json!({ "claims": claims }), cause);
        }

        let [mut first, second] = [(); 2].map(|()| platform.login(json!({ "user": "bo" })));
        let ticket = first.ticket();
        first.post().with(403, &["used before"]);
        let state = second.form.split_once('&').unwrap().1;
        first.form = format!("{}&{state}", first.form.split_once('&').unwrap().0);
        first.post().with(403, &["nonce"]);
        for (form, status, cause) in [
            ("id_token=a.b".to_owned(), 403, "not a JSON Web Token"),
            ("error=login_required".to_owned(), 403, "has refused the login: login_required"),
            ("x".repeat(200_000), 413, "128 KiB"),
        ] {
            first.form = form;
            first.post().with(status, &[cause]);
        }

        let stranger = site.holder_of("");
        let open = |form: &str, site| stranger.send("POST", "/lti/open", &[("sec-fetch-site", site)], form.as_bytes());
        open(&ticket.replace(&first.secret, &second.secret), "same-origin").with(403, &["not begun in this browser"]);
        open(&format!("secret={}", first.secret), "same-origin").with(403, &["expired"]);
        open(&ticket, "cross-site").with(403, &["another site"]);
        assert_eq!(site.sql("SELECT count(*) FROM sessions"), "2");
        open(&ticket, "same-origin").with(303, &[]);
        site.sql("UPDATE lti_launches SET expires = expires - 3600 * 1000");
        open(&ticket, "same-origin").with(403, &["expired"]);

        let with_new_key = || platform.login(json!({ "user": "bo", "signer": "successor" })).post();
        eventually("the platform's new key", || (with_new_key().status == 200).then_some(()));

        let login = platform.login_path(&json!({ "user": "bo" }));
        let (path, form) = login.split_once('?').unwrap();
        stranger.send("POST", path, &[], form.as_bytes()).with(200, &["data-next"]);
        stranger.get(&login.replace("iss=", "iss=x")).with(403, &["another issuer"]);
        stranger.get(&login.replace("client-1", "client-2")).with(403, &["another client id"]);
        stranger.get(&login.replace("/lti/1/", "/lti/2/")).with(404, &["no platform"]);
        stranger.get("/lti/1/login").with(400, &["iss"]);
    }

    fn launches_share_one_token_and_end_when_it_is_revoked(site) {
        let _server = site.serve("");
        let ada = Browser::sign_in(site, &site.teacher());
        let platform = Platform::registered(site, &ada);
        let ida = platform.set_up("cs1");
        let sessions = [(); 3].map(|()| platform.launch("bo"));
        let ticket = platform.login(json!({ "user": "bo" })).ticket();
        let open = || site.holder_of("").send("POST", "/lti/open", &[], ticket.as_bytes());
        assert_eq!(open().header("location"), "/courses/1");
        sessions.iter().for_each(|session| _ = session.get("/courses/1").with(200, &["Course cs1"]));
        site.run(&["token", "revoke", "bo@uni.edu (Campus)", "--database", &site.database]).prints(0, &["1 token"]);
        sessions.iter().for_each(|session| _ = session.get("/courses/1").with(303, &[]));
        open().with(403, &["expired"]);
        let again = platform.launch("bo");

        // Its owner can neither put other keys into it nor remove it while it serves another teacher's course.
        let mut settings = platform.settings.clone();
        settings["deployments"] = json!("deployment-1, deployment-2");
        ada.post("/platforms/1", &encoded(&settings)).with(303, &[]);
        settings["keys_url"] = settings["token_url"].clone();
        ada.post("/platforms/1", &encoded(&settings)).with(403, &["only its deployment ids"]);
        ada.post("/platforms/1", "action=remove").with(403, &["courses that you do not teach"]);
        ida.post("/courses/1/platform", "action=unlink").with(303, &[]);
        ada.post("/platforms/1", &encoded(&settings)).with(403, &["only its deployment ids"]);
        again.get("/courses/1").with(200, &[]);
        ada.post("/platforms/1", "action=remove").with(303, &[]);
        again.get("/courses/1").with(303, &[]);
    }
}

#[test]
fn a_registration_shows_the_public_address_and_takes_only_safe_ones() {
    let site = Site::sqlite();
    for url in ["judge.example.org", "https://example.org/judge", "ftp://example.org"] {
        site.judge(&format!("serve twice --public-url {url}")).error(2, &["--public-url", "no path"]);
    }
    let _server = site.serve("--public-url https://judge.example.org/");
    let ada = Browser::sign_in(&site, &site.teacher());
    ada.post("/platforms", "name=+").with(422, &["from 1 to 40"]);
    let platforms =
        ["key=1&name=One", "key=1&name=One", "key=2&name=Two"].map(|form| made(ada.post("/platforms", form)));
    assert_eq!(site.sql("SELECT count(*) || ' ' || count(private_key) FROM lti_platforms"), "2 0");
    let page = ada.get("/platforms/1").text.replace("&quot;", "\"");
    let canvas = page.split_once("id=\"canvas\" tabindex=\"0\">").unwrap().1.split_once("</pre>").unwrap().0;
    let canvas: Value = serde_json::from_str(canvas).unwrap();
    assert_eq!(canvas["oidc_initiation_url"], "https://judge.example.org/lti/1/login");
    assert_eq!(canvas["extensions"][0]["domain"], "judge.example.org");
    site.holder_of("").get("/lti/1/login?iss=&login_hint=1").with(403, &["not finished"]);

    let ids = "issuer=kept&client_id=1&deployments=1";
    for (address, cause) in [
        ("http://lms.invalid/login", "must start with https://"),
        ("http://localhost.invalid/", "must start with https://"),
        ("https://me@lms.invalid/", "is not an address"),
        ("javascript:1", "is not an address"),
        ("", "is not an address"),
    ] {
        let form = format!("{ids}&{}", encoded(&json!({ "login_url": address })));
        ada.post("/platforms/1", &form).with(422, &["the authentication URL", cause, "value=\"kept\""]);
    }
    ada.post("/platforms/1", "issuer=a&client_id=1").with(422, &["deployment ids"]);

    let key = |id: i64| ada.get(&format!("/lti/{id}/keys")).ok()["keys"][0].take();
    let [first, again, second] = platforms.map(key);
    assert!(first == again && first["n"] != second["n"] && first["d"].is_null(), "{first} {second}");
}
