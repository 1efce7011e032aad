pub(crate) fn open_window(_: passframe_runtime::Simulation) -> crate::failure::Outcome {
    Ok(())
}
