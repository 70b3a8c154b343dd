//! Courses: who may reach what, assignments and their rules, uploaded problems, and marks.

mod access;
mod agreement;
mod assignments;
mod marking;
mod problems;
mod similarity;

use super::browser::Browser;
use super::client::{Answer, script};
use super::*;

/// The settings of an assignment in which `twice` is worth 10 points.
const LAB: &str = "title=Lab&problem-0=twice&weight-0=10";
const PAST: &str = "due-date=2020-03-02&due-time=23:59";
const FUTURE: &str = "due-date=2999-03-02&due-time=23:59";

/// A person with a token for the API and a session for the pages.
struct Person {
    id: String,
    api: User,
    browser: Browser,
}

/// Course 1 in Oslo's zone, with a teacher, an assistant and two students.
struct Course {
    ada: Person,
    tom: Person,
    bo: Person,
    cy: Person,
}

impl Person {
    fn new(site: &Site, name: &str, role: &str) -> Self {
        let api = site.user(name, role);
        let id = site.sql(&format!("SELECT id FROM accounts WHERE name = '{name}'"));
        Self { id, browser: Browser::sign_in(site, &api), api }
    }

    fn get(&self, path: &str) -> Answer {
        self.browser.get(path)
    }

    fn post(&self, path: &str, fields: &str) -> Answer {
        self.browser.post(path, fields)
    }

    /// Sends a form that must be taken, and gives the address that it leads to.
    #[track_caller]
    fn does(&self, path: &str, fields: &str) -> String {
        self.post(path, fields).with(303, &[]).header("location").to_owned()
    }

    /// Sends a form on a student's page in assignment 1, having seen that page as it is now.
    fn decide(&self, student: &Person, query: &str, fields: &str) -> Answer {
        let path = format!("/assignments/1/students/{}{query}", student.id);
        let page = self.get(&path);
        let [seen, covered] = ["seen", "covered"].map(|name| hidden_value(&page, name));
        self.post(&path, &format!("seen={seen}&covered={covered}&{fields}"))
    }

    /// Saves an assignment's settings over those that it has now.
    #[track_caller]
    fn sets(&self, assignment: u32, settings: &str) {
        let path = format!("/assignments/{assignment}/settings");
        self.does(&path, &format!("version={}&{settings}", hidden_value(&self.get(&path), "version")));
    }

    fn upload(&self, course: u32, name: &str, zip: &[u8]) -> Answer {
        self.browser.upload(&format!("/courses/{course}/problems"), ("zip", name, zip))
    }

    /// Waits until nothing is in the queue, and gives the cell of each student's total in assignment 1.
    fn totals(&self) -> Vec<String> {
        let sheet = eventually("an empty queue", || {
            Some(self.get("/assignments/1/marks.csv").with(200, &[]).text.clone())
                .filter(|text| !text.contains("in the queue"))
        });
        csv::Reader::from_reader(sheet.as_bytes()).records().map(|row| row.unwrap()[2].to_owned()).collect()
    }
}

impl Course {
    fn new(site: &Site) -> Self {
        let ada = Person::new(site, "ada", "teacher");
        let [tom, bo, cy] = ["tom", "bo", "cy"].map(|name| Person::new(site, name, "student"));
        assert_eq!(ada.does("/courses", "title=Algorithms&zone=Europe/Oslo"), "/courses/1");
        ada.does("/courses/1/people", "action=add&role=student&roster=BO%0Acy");
        ada.does("/courses/1/people", "action=add&role=assistant&roster=tom");
        Self { ada, tom, bo, cy }
    }

    /// Also has assignment 1, with these settings besides those of [`LAB`].
    fn with_lab(site: &Site, settings: &str) -> Self {
        let course = Self::new(site);
        assert_eq!(
            course.ada.does("/courses/1/new-assignment", &format!("{LAB}&{settings}")),
            "/assignments/1"
        );
        course
    }
}

#[track_caller]
fn hidden_value(page: &Answer, name: &str) -> String {
    let (_, rest) = page.with(200, &[]).text.split_once(&format!("name=\"{name}\" value=\"")).unwrap();
    rest.split('"').next().unwrap().to_owned()
}
