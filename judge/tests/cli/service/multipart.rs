//! Encodes a form as a browser does if the form can have a file.

const BOUNDARY: &str = "a-line-that-no-field-holds";

/// Gives the content type and the body. A file has the name of its field, its own name and its contents.
pub(crate) fn encode(fields: &[(&str, &str)], file: Option<(&str, &str, &[u8])>) -> (String, Vec<u8>) {
    let texts = fields.iter().map(|(name, text)| (format!("name=\"{name}\""), text.as_bytes()));
    let file = file.map(|(field, name, bytes)| (format!("name=\"{field}\"; filename=\"{name}\""), bytes));
    let mut body = Vec::new();
    for (names, bytes) in texts.chain(file) {
        body.extend(format!("--{BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n").bytes());
        body.extend([bytes, b"\r\n"].concat());
    }
    body.extend(format!("--{BOUNDARY}--\r\n").bytes());
    (format!("multipart/form-data; boundary={BOUNDARY}"), body)
}
