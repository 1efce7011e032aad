//! Finding the source of a call that a move made, and changing the numbers in its arguments.

use glam::vec2;
use passframe_compiler::editing::{
    SourceEdit, SourceNode, find_calls, format_number, format_point,
};
use passframe_runtime::builtins;
use passframe_runtime::sandbox::CallRecord;

use crate::draft::Draft;

/// A call of a builtin in the source.
pub(crate) struct CallSite {
    pub(crate) node: SourceNode,
    /// The names of the builtin's parameters, in order.
    pub(crate) parameters: Vec<&'static str>,
}

impl CallSite {
    /// Finds the source of a recorded call. Returns `None` if the record is not of a builtin, or if
    /// the call cannot be told apart from others on its line.
    pub(crate) fn find(draft: &Draft, record: &CallRecord) -> Option<CallSite> {
        let builtin = builtins::find(record.call.name)?;
        let parameters: Vec<_> =
            builtin.parameters.iter().map(|parameter| parameter.name).collect();
        let source = draft.text_or_library_text(&record.file)?;
        let file_name = record.file.as_str().into();
        let mut calls = find_calls(&file_name, source, builtin.name, record.line as usize);

        // Calls on one line are told apart by their first argument, such as a hitbox's id.
        let first_value = record.call.args.first().map(|(_, value)| value.to_string());
        let has_first_value = |call: &SourceNode| {
            let text = parameters.first().and_then(|name| call.argument_text(&parameters, name));
            text.map(|text| text.trim_matches('"')) == first_value.as_deref()
        };
        let index = if calls.len() == 1 { 0 } else { calls.iter().position(has_first_value)? };
        Some(CallSite { node: calls.swap_remove(index), parameters })
    }

    /// Returns the changes that set an argument to one number, or to the two of a point. Only number
    /// literals are changed, and it is an error if the argument is written with none.
    pub(crate) fn set_numbers(
        &self,
        name: &str,
        numbers: &[f32],
    ) -> Result<Vec<SourceEdit>, String> {
        let call = &self.node;
        let Some(argument) = call.argument(&self.parameters, name) else {
            let value = match *numbers {
                [x, y] => format_point(vec2(x, y)),
                _ => format_number(numbers[0]),
            };
            return Ok(call.set_arguments(&self.parameters, &[(name, value)]));
        };
        let components = match call.vec_components(&argument.value) {
            Some(components) => components.to_vec(),
            None => vec![argument.value.clone()],
        };

        let mut has_literal = false;
        let mut changes = Vec::new();
        for (component, &new_number) in components.iter().zip(numbers) {
            let Some(old_number) = call.number_literal(component) else { continue };
            has_literal = true;
            if new_number != old_number {
                changes.push(call.replace(component, format_number(new_number)));
            }
        }
        if !has_literal {
            let expression = call.text(&argument.value);
            return Err(format!(
                "The {name} is `{expression}`, not a plain number; change it in {}, line {}",
                call.file,
                call.line_number()
            ));
        }
        Ok(changes)
    }
}
