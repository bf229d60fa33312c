//! The manual, which the build has made of the docs.

use model::text::route::Route;
use yew::prelude::*;

use super::controls::segments;

/// Each page's name, title and HTML. None of it is from the input.
const PAGES: &[(&str, &str, &str)] = &include!(concat!(env!("OUT_DIR"), "/manual.rs"));

#[derive(PartialEq, Properties)]
pub(crate) struct ManualProps {
    pub route: Route,
}

#[component]
pub(crate) fn Manual(ManualProps { route }: &ManualProps) -> Html {
    let (open, _, text) = PAGES
        .iter()
        .find(|(name, ..)| *name == route.get("doc"))
        .unwrap_or(&PAGES[0]);
    use_effect_with(route.clone(), |route| {
        if let Some(heading) = gloo::utils::document().get_element_by_id(route.get("section")) {
            heading.scroll_into_view();
        }
    });
    let contents = PAGES.iter().map(|(name, title, _)| {
        (
            *title,
            Route::view("manual").with("doc", name),
            name == open,
        )
    });
    html! {
        <section class="panel" id="manual" aria-busy="false">
            {segments("Contents", contents)}
            <article key={*open}>{Html::from_html_unchecked(AttrValue::Static(text))}</article>
        </section>
    }
}
