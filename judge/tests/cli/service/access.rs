//! Tokens, roles, and what a student may not see.

use super::client::script;
use super::*;

on_both_databases! {
    fn every_route_refuses_strangers_and_those_for_teachers_refuse_students(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let id = student.judged(RIGHT, "AC");
        let run = student.post("runs", &script(RIGHT)).json()["id"].take();
        let mut closed = 0;
        for (pattern, route) in schema::document(&student).unwrap()["paths"].as_object().unwrap() {
            let path = pattern.replace("problems/{id}", "problems/twice");
            let path = path.replace("runs/{id}", &format!("runs/{}", run.as_str().unwrap())).replace("{id}", &id.to_string());
            for (method, operation) in route.as_object().unwrap().iter().filter(|(key, _)| *key != "parameters") {
                let status = |user: &User| user.send(&method.to_uppercase(), &path, &[], b"{}").status;
                let [nobody, guesser] = ["", "judge_0"].map(|token| status(&site.holder_of(token)));
                let expected = if operation["security"] == json!([]) { 200 } else { 401 };
                assert_eq!([nobody, guesser], [expected; 2], "{method} {path}");
                let is_for_teachers = operation["summary"].as_str().unwrap().ends_with("(teachers)");
                let expected = if is_for_teachers { 403 } else if method == "post" { 400 } else { 200 };
                assert_eq!(status(&student), expected, "{method} {path}");
                closed += usize::from(is_for_teachers);
            }
        }
        assert_eq!(closed, 6);
        assert_has(site.holder_of("").get("problems").header("www-authenticate"), &["Bearer"]);
        student.get("nothing").error(404, &["nothing at this address"]);
        student.send("DELETE", "submissions", &[], b"").error(405, &["method"]);
        student.get("problems/%ff").error(400, &["UTF-8"]);
    }

    fn a_student_finds_only_their_own_submissions(site) {
        let _server = site.serve("");
        let teacher = site.teacher();
        let bo = site.student("bo");
        let cy = site.student("cy");
        let id = bo.judged(RIGHT, "AC");
        for part in ["", "/files", "/events"] {
            cy.get(&format!("submissions/{id}{part}")).error(404, &["you have no submission 1"]);
            cy.get(&format!("submissions/2{part}")).error(404, &["you have no submission 2"]);
            teacher.get(&format!("submissions/{id}{part}")).with(200, &[]);
        }
        for query in ["", "?user=bo", "?problem=twice&verdict=AC"] {
            assert_eq!(cy.get(&format!("submissions{query}")).ok()["submissions"], json!([]));
            assert_eq!(column(&teacher.get(&format!("submissions{query}")).ok()["submissions"], "user"), json!(["bo"]));
        }
    }

    fn nothing_of_a_hidden_test_reaches_a_student(site) {
        let _server = site.serve("");
        let teacher = site.teacher();
        let student = site.student("bo");
        let id = student.submit(&format!("sleep 0.3; {TELLTALE}"));
        assert_no_secret(&format!("{:?}", student.events(id)));
        let tests = &student.result(id, "PA")["tests"];
        assert_eq!(column(tests, "verdict"), json!(["AC", "WA", "WA"]));
        for path in [format!("submissions/{id}"), "problems/twice".to_owned(), format!("submissions/{id}/files")] {
            assert_no_secret(&student.get(&path).with(200, &[]).text);
        }
        teacher.get(&format!("submissions/{id}")).with(200, &SECRET);

        // It cannot read the database or the answers for itself either.
        let prying = format!("cat {0}/class.db* {0}/twice/testdata/secret/* >&2; ls {0} >&2", site.desk.path("").display());
        let said = student.result(student.submit(&prying), "RE")["tests"][0]["stderr"].to_string();
        assert!(said.contains("No such file") && !said.contains("SQLite"), "{said}");
        assert_no_secret(&said);
    }

    fn tokens_are_stored_hashed_and_revoked_at_once(site) {
        let server = site.serve("");
        let first = site.student("bo");
        let second = site.student("bo");
        first.judged(RIGHT, "AC");
        assert_eq!(second.get("submissions").ok()["submissions"][0]["user"], "bo");
        let stored = site.sql("SELECT min(hash) || max(hash) FROM tokens") + &server.log() + &site.judge("token list --json").stdout;
        assert!(![&first, &second].iter().any(|user| stored.contains(&user.token[6..])), "{stored}");

        site.judge("token add bo --role teacher").error(2, &["bo is a student", "revoke"]);
        site.judge("token revoke bob").error(2, &["no account called bob"]);
        site.judge("token revoke bo").prints(0, &["revoked 2 tokens"]);
        second.post("submissions", &script(RIGHT)).error(401, &["revoked"]);
        site.user("bo", "teacher").get("standings").ok();
        let accounts = &site.judge("token list --json").json()["accounts"];
        assert_eq!((column(accounts, "role"), column(accounts, "tokens")), (json!(["teacher"]), json!([1])));
        for name in ["", " bo", "b\u{1b}[2Jo", &"b".repeat(201)] {
            site.run(&["token", "add", name, "--database", &site.database]).error(2, &["cannot be a name", "200 bytes"]);
        }
    }

    fn a_roster_gives_each_newcomer_a_token(site) {
        let _server = site.serve("");
        let _bo = site.student("bo");
        site.desk.write("roster.csv", "Name,Username\nBo,bo\n\"=1+1, Zoë\",zoe\n");
        let reply = site.judge("token import roster.csv");
        assert_eq!((reply.status, reply.stderr.trim()), (0, "left as they were: 1 existing account"));
        let token = reply.stdout.strip_prefix("name,full_name,token\nzoe,\"'=1+1, Zoë\",").unwrap().trim();
        site.holder_of(token).get("standings").error(403, &["teachers"]);
        site.judge("token list").prints(0, &["zoe", "=1+1, Zoë", "student"]);

        site.desk.write("roster.csv", "dee\nb\u{7}d\n");
        site.judge("token import roster.csv").error(2, &["roster.csv", "cannot be a name"]);
        assert_eq!(site.sql("SELECT count(*) FROM accounts"), "2");
    }
}

#[test]
fn rosters_are_read_as_platforms_and_people_write_them() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\n    Points Possible,,,,,10\n\"Ek, Åsa\",1,s1,asa,A,\nBo Li,2,s2,bo,A,\n";
    let rosters = [
        (canvas, "Ek, Åsa"),
        (
            "\"Last Name\"\t\"First Name\"\t\"Username\"\n\"Ek\"\t\"Åsa\"\t\"asa\"\n\"Li\"\t\"Bo\"\t\"bo\"\n",
            "Åsa Ek",
        ),
        ("OrgDefinedId,Username,Last Name,First Name\n#1,#asa,Ek,Åsa\n#2,#bo,Li,Bo\n", "Åsa Ek"),
        ("Class list\n\nName;E-mail\nÅsa Ek;asa\n\nBo Li;bo\n;\n", "Åsa Ek"),
        ("asa, Åsa Ek\nbo\nbo\n", "Åsa Ek"),
        ("asa\n\n bo \n", ""),
    ];
    let desk = Desk::new();
    let import = |bytes: &[u8]| {
        let _ = std::fs::remove_file(desk.path("judge.db"));
        desk.write("roster.csv", bytes).judge("token import roster.csv --json")
    };
    let plain = rosters.map(|(text, name)| (text.as_bytes().to_vec(), name));
    for (bytes, name) in ways_of_saving(canvas).into_iter().map(|bytes| (bytes, "Ek, Åsa")).chain(plain) {
        let added = &import(&bytes).json()["added"];
        assert_eq!((column(added, "name"), &added[0]["full_name"]), (json!(["asa", "bo"]), &json!(name)));
    }
    import(b"Class list\nbo,Bo Li\n").error(2, &["row 1 starts with \"Class list\", which is no login"]);
    import(b"\n").error(2, &["roster.csv: it lists nobody"]);
    import(b"login,name\nbo,Bo Li\nbo,Bo Ek\n").error(2, &["rows 2 and 3 both have \"bo\""]);
    import(b"login,name\n,Bo Li\n").error(2, &["row 2", "no login"]);
    import(b"Name,Seat\nBo Li,4\nBo Li,9\n").error(2, &["rows 2 and 3", "add a column such as Username"]);
    import(b"email,id,name\nb@x.edu,1,Bo Li\nB@x.edu,2,Bo Li\n").error(2, &["rows 2 and 3"]);
    import(b"id;name\n4,19E+11;Bo\n").error(2, &["row 2", "a spreadsheet has rounded"]);
    for unknown in ["Indeks,Osoba\n401223,Bo\n", "Kennung\nasa\nbo\n", "Kennung;Vorname\nasa;Åsa\n"] {
        import(unknown.as_bytes()).error(2, &["row 1 looks like headings"]);
    }
    let added = &import("Nom;Prénom;Identifiant\nEk;Åsa;asa\n".as_bytes()).json()["added"];
    assert_eq!((&added[0]["name"], &added[0]["full_name"]), (&json!("asa"), &json!("Åsa Ek")));
}

#[test]
fn a_later_roster_neither_splits_a_student_nor_merges_two() {
    let desk = Desk::new();
    let import = |text: &str| desk.write("roster.csv", text).judge("token import roster.csv --json");
    import("Email,Name\nbo@x.edu,Bo Li\n17,Åsa Ek\n").json();
    let later = import("Username,Email,ID,Name\nbli,BO@x.edu,3,Bo Li-Ek\ncy,cy@x.edu,17,Cy Fox\n").json();
    assert_eq!((column(&later["added"], "name"), &later["existing"]), (json!(["cy"]), &json!(1)));
    import("Username,Name\nCY,Di Ray\n").error(2, &["\"CY\" is the account of Cy Fox, not of Di Ray"]);
}
