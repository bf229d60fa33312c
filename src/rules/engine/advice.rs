//! Leaves out the advice that cannot be followed here.

use crate::{model::Platform, signatures::for_platform, text::regex};

/// What is known of the place where advice will be followed.
pub(crate) struct Setting<'s> {
    pub platform: Option<&'s Platform>,
    pub is_before_cluster: bool,
}

impl Setting<'_> {
    pub(crate) fn fitting(&self, advice: &[String]) -> Vec<String> {
        let is_general = |text: &String| for_platform(text, None).as_ref() == Some(text);
        // Without a platform, one general step serves better than a step for each cloud.
        let only_general = self.platform.is_none() && advice.iter().any(is_general);
        let applying = advice
            .iter()
            .filter(|text| !only_general || is_general(text))
            .filter_map(|text| for_platform(text, self.platform));
        applying.filter(|text| !(self.is_before_cluster && needs_a_cluster(text))).collect()
    }
}

fn needs_a_cluster(step: &str) -> bool {
    let mut commands = regex!(r"`oc ([^`]*)").captures_iter(step);
    commands.any(|command| {
        !["adm release", "mirror", "image ", "version --client"].iter().any(|start| command[1].starts_with(start))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_fits_what_is_known() {
        let advice = ["[AWS] Ask AWS.", "Look: `oc get nodes`", "Check: `oc adm release info`"].map(str::to_owned);
        let aws = Platform::recognise("aws");
        assert_eq!(
            Setting { platform: aws.as_ref(), is_before_cluster: true }.fitting(&advice),
            ["Ask AWS.", &advice[2]]
        );
        assert_eq!(Setting { platform: None, is_before_cluster: false }.fitting(&advice), advice[1..]);
        assert_eq!(Setting { platform: None, is_before_cluster: false }.fitting(&advice[..1]), ["On AWS: Ask AWS."]);
    }
}
