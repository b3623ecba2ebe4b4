//! Keys and passwords that are given in the wrong place.

use crate::project::Project;
use crate::tools::{Outcome, evmgate};

const KEY: &str = "k3y0fTheN0de";

/// The port of a server that hangs up on everyone.
fn closed_door() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    port
}

#[track_caller]
fn is_refused_unseen(folder: &Project, outcome: Outcome) {
    let Outcome { stdout, stderr, .. } = outcome.exits(2);
    assert!(!(stdout + &stderr).contains(KEY), "{stderr}");
    assert_eq!(folder.root.read_dir().unwrap().count(), 0, "{stderr}");
}

#[test]
fn a_url_whose_flag_was_forgotten_is_never_repeated() {
    let (folder, port) = (Project::empty(), closed_door());
    let commands = [
        "@",
        "watch @",
        "scan @",
        "index add @",
        "index remove @",
        "index list @",
        "index @",
        "similar @",
        "graph @",
        "explain @",
        "baseline @",
        "init @",
        "completions @",
        "malicious known add @",
        "plugin test @",
        "check @ --format json",
        "watch --rpcurl=@",
        "watch --confirmations @",
        "scan --from-block=@",
        "check --format @",
    ];
    let flags =
        ["watch --checkpoint @", "watch --labels @", "scan 0x1 --model bsc=@", "check --base @", "check --output @"];
    let urls = [format!("https://127.0.0.1:{port}/v3/{KEY}"), format!("postgres://gate:{KEY}@127.0.0.1:{port}/db")];
    let others = [
        format!("127.0.0.1:{port}/v3/{KEY}"),
        format!("host=127.0.0.1 port={port} password={KEY}"),
        format!("gate:{KEY}@127.0.0.1:{port}"),
    ];
    for (commands, secrets) in [(&commands[..], &urls[..]), (&flags, &urls), (&commands, &others)] {
        for (command, secret) in commands.iter().flat_map(|command| secrets.iter().map(move |it| (command, it))) {
            let args = command.split(' ').map(|word| word.replace('@', secret));
            is_refused_unseen(&folder, Outcome::of(evmgate(&folder.root).args(args), ""));
        }
    }
    folder.run(&["index", "add", &urls[0]]).says("`https://***` looks like a URL").says("--rpc-url");
    folder.run(&["watch", &urls[0]]).says("--rpc-url");
    for command in ["watch", "scan"] {
        is_refused_unseen(&folder, folder.run(&[command, &KEY.repeat(2)]));
    }
}

#[test]
fn a_connection_string_never_becomes_a_folder() {
    let (folder, port) = (Project::empty(), closed_door());
    for location in [
        "host=127.0.0.1 port={port} password=#",
        "host=127.0.0.1 port={port} password=a #",
        "Server=127.0.0.1:{port};Password=#",
        "host=127.0.0.1 port={port} user=gate;password=#",
        "gate:#@127.0.0.1:{port}/db",
        "postgres:/gate:#@127.0.0.1:{port}/db",
        "jdbc:postgresql://127.0.0.1:{port}/db?password=#",
        "postgres://gate:a@#@127.0.0.1:{port}/db",
        "postgres://127.0.0.1:{port}/db?password=#@b",
    ] {
        let location = location.replace('#', KEY).replace("{port}", &port.to_string());
        let mut add = evmgate(&folder.root);
        is_refused_unseen(&folder, Outcome::of(add.args(["index", "add"]).env("EVMGATE_INDEX", location), ""));
    }
}

#[test]
fn paths_and_text_that_resemble_urls_are_still_taken() {
    let folder = Project::empty();
    folder.write("app.v2/build/code.hex", crate::inputs::example_code("deployedBytecode"));
    folder.run(&["app.v2/build", "--output", "reports.d/today"]).exits(1);
    folder.run(&["baseline", "app.v2/build", "--reason", "https://tracker.example/12"]).exits(0);
    folder.run(&["index", "add", "app.v2/build", "--index", "./name=a"]).exits(0);
    folder.run(&["app.v3/code.hex"]).exits(2).says("app.v3/code.hex");
}
