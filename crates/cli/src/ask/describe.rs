//! `mustsee describe`: picks the objects, and prints their descriptions.

use clap::Args;
use session::query::describe::text::Describer;

use super::{
    context::{Ask, Context},
    select::{IfAbsent, Selection},
};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee describe co ingress
  mustsee describe node worker-0
  mustsee describe pod -n shop cart        # every pod whose name starts so";

#[derive(Args)]
pub(crate) struct Describe {
    #[command(flatten)]
    pub selection: Selection,
    /// With =false, leave out the events
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value_t = true, action = clap::ArgAction::Set)]
    pub show_events: bool,
}

impl Ask for Describe {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let groups = self.selection.groups(context, IfAbsent::TakeAsPrefix)?;
        let describer = Describer {
            objects: context.objects(),
            report: context.explorer.report(),
            shows_secrets: context.shows_secrets,
            shows_events: self.show_events,
        };
        let mut is_first = true;
        for group in &groups {
            for description in describer.describe(&group.resource.kind, &group.objects) {
                if !is_first {
                    context.out.write("\n\n");
                }
                is_first = false;
                context.out.columns(&description, 2);
            }
        }
        if is_first && !context.out.has_failed() {
            let is_namespaced = groups.iter().any(|group| group.resource.is_namespaced);
            context
                .out
                .note(&self.selection.within.none_found("resources", is_namespaced));
        }
        Ok(())
    }
}
