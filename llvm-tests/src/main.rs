//! The `lanepipe` command, for lit to run.

fn main() {
    lanepipe_cli::main()
}
