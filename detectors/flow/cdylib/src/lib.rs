//! The flow detector as a loadable library. The symbol lives here so that the linked-in copy does not export it too.

evmgate_plugin_api::export_plugin!(evmgate_flow::Flow);
