//! The languages that statements are written in.

/// Each has its tag, its name in Polygon's folders, and its own name.
const LANGUAGES: &str = "
    ar arabic العربية  az azerbaijani Azərbaycanca  be belarusian Беларуская  bg bulgarian Български
    bn bengali বাংলা  bs bosnian Bosanski  ca catalan Català  cs czech Čeština  da danish Dansk  de german Deutsch
    el greek Ελληνικά  en english English  es spanish Español  et estonian Eesti  fa persian فارسی
    fi finnish Suomi  fr french Français  he hebrew עברית  hi hindi हिन्दी  hr croatian Hrvatski
    hu hungarian Magyar  hy armenian Հայերեն  id indonesian Indonesia  is icelandic Íslenska  it italian Italiano
    ja japanese 日本語  ka georgian ქართული  kk kazakh Қазақша  ko korean 한국어  ky kyrgyz Кыргызча
    lt lithuanian Lietuvių  lv latvian Latviešu  mk macedonian Македонски  mn mongolian Монгол  nb bokmal Bokmål
    nl dutch Nederlands  no norwegian Norsk  pl polish Polski  pt portuguese Português  ro romanian Română
    ru russian Русский  sk slovak Slovenčina  sl slovene Slovenščina  sr serbian Српски  sv swedish Svenska
    th thai ไทย  tr turkish Türkçe  uk ukrainian Українська  uz uzbek Oʻzbekcha  vi vietnamese Việt  zh chinese 中文
";

fn languages() -> impl Iterator<Item = [&'static str; 3]> {
    let mut words = LANGUAGES.split_ascii_whitespace();
    std::iter::from_fn(move || Some([words.next()?, words.next()?, words.next()?]))
}

/// Gives the tag of a listed language, from a name such as `english`, `en` or `pt_BR`.
pub(super) fn known_tag(name: &str) -> Option<String> {
    let (first, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    let first = first.to_lowercase();
    let [tag, ..] = languages().find(|[tag, in_english, _]| first == *tag || first == *in_english)?;
    match region {
        "" => Some(tag.to_owned()),
        _ => regex!("^([A-Za-z]{2}|[A-Z][a-z]{3}|ISC)$").is_match(region).then(|| format!("{tag}-{region}")),
    }
}

/// Like [`known_tag`], for a place that can only name a language. There an unlisted name is taken as it is.
pub(crate) fn language_tag(name: &str) -> Option<String> {
    let is_tag = || regex!("^[A-Za-z]{2,20}([-_][A-Za-z0-9]{1,8}){0,2}$").is_match(name);
    known_tag(name).or_else(|| is_tag().then(|| name.replace('_', "-")))
}

/// Gives the language's name for its own readers, such as `Português (BR)`.
pub(crate) fn language_name(tag: &str) -> String {
    let (first, region) = tag.split_once('-').unwrap_or((tag, ""));
    match languages().find(|[own, ..]| *own == first) {
        Some([.., name]) if region.is_empty() => name.to_owned(),
        Some([.., name]) => format!("{name} ({region})"),
        None => tag.to_owned(),
    }
}
