//! Turns the user's docs into the page's manual, so that it needs no network and no Markdown parser of its own.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "page")]
    manual::write()?;
    Ok(())
}

#[cfg(feature = "page")]
mod manual {
    use std::{env, fs, io, path::PathBuf};

    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

    /// In the order of the manual's contents.
    const PAGES: [&str; 12] = [
        "guide",
        "why",
        "review",
        "sharing",
        "inputs",
        "evidence",
        "applications",
        "comparing",
        "commands",
        "signatures",
        "privacy",
        "accuracy",
    ];

    /// Writes a Rust array with each page's name, title and HTML.
    pub(super) fn write() -> io::Result<()> {
        let mut pages = Vec::new();
        for name in PAGES {
            let path = format!("docs/{name}.md");
            println!("cargo::rerun-if-changed={path}");
            let text = fs::read_to_string(path)?;
            let title = text
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# ")
                .to_owned();
            pages.push((name, title, as_html(name, &text)));
        }
        fs::write(
            PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("manual.rs"),
            format!("{pages:?}"),
        )
    }

    /// Without its pictures, and without the links to files that the page lacks.
    fn as_html(page: &str, text: &str) -> String {
        let (mut is_in_picture, mut is_link_kept) = (false, false);
        let events = Parser::new_ext(text, Options::ENABLE_TABLES)
            .into_offset_iter()
            .filter_map(|(mut event, range)| {
                match &mut event {
                    Event::Start(Tag::Image { .. }) => is_in_picture = true,
                    Event::End(TagEnd::Image) => {
                        is_in_picture = false;
                        return None;
                    }
                    Event::Start(Tag::Heading { id, .. }) => {
                        *id = Some(anchor(&text[range]).into())
                    }
                    Event::Start(Tag::Link { dest_url, .. }) => {
                        let address = address(page, dest_url);
                        is_link_kept = address.is_some();
                        *dest_url = address?.into();
                    }
                    Event::End(TagEnd::Link) if !is_link_kept => return None,
                    _ => {}
                }
                (!is_in_picture).then_some(event)
            });
        let mut page = String::new();
        html::push_html(&mut page, events);
        page.replace(
            "<a href=\"https:",
            "<a target=\"_blank\" rel=\"noreferrer\" href=\"https:",
        )
    }

    /// As GitHub makes it of a heading.
    fn anchor(heading: &str) -> String {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    }

    fn address(page: &str, link: &str) -> Option<String> {
        if link.starts_with("https://") {
            return Some(link.to_owned());
        }
        let (file, section) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() {
            page
        } else {
            file.strip_suffix(".md")?
        };
        PAGES
            .contains(&target)
            .then(|| format!("#view=manual&doc={target}&section={section}"))
    }
}
