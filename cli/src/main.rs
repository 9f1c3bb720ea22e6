//! The `lanepipe` command.

fn main() {
    lanepipe_cli::main()
}
