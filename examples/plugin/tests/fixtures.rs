#[test]
fn the_marked_lines_are_reported() {
    evmgate_plugin_api::testing::check_fixtures(env!("CARGO_PKG_NAME"), "fixtures");
}
