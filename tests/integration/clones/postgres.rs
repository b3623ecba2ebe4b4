//! A PostgreSQL server of the test's own, on loopback.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use tempfile::TempDir;

use crate::tools::{Outcome, tool};

const NOBODY: u32 = 65534;

pub struct Postgres {
    pub url: String,
    folder: TempDir,
    is_root: bool,
}

impl Postgres {
    pub fn start() -> Self {
        Self::start_with(|_| "")
    }

    /// `prepare` may put files beside the data folder, and returns further options.
    pub fn start_with(prepare: impl FnOnce(&Self) -> &'static str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self { url: format!("postgres://gate:secret@127.0.0.1:{port}/postgres"), folder, is_root };
        if is_root && !has_namespaces() {
            chown(server.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        std::fs::write(server.folder.path().join("password"), "secret").unwrap();
        server.run(
            "initdb",
            &["-D", "data", "-U", "gate", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N"],
        );
        let options = format!("-p {port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off {}", prepare(&server));
        server.run("pg_ctl", &["-D", "data", "-l", "log", "-o", &options, "start"]);
        server
    }

    /// PostgreSQL refuses to run as root. In a user namespace root has another name, and can still read the tools.
    pub fn command(&self, program: &str) -> Command {
        let program = tool("postgres/bin").join(program).canonicalize().unwrap();
        let mut command = Command::new(&program);
        if self.is_root && has_namespaces() {
            command = Command::new("unshare");
            command.arg("--user").arg(program);
        } else if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(self.folder.path()).env("LC_ALL", "C");
        command
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    pub fn run(&self, program: &str, args: &[&str]) {
        Outcome::of(self.command(program).args(args), "").exits(0);
    }

    pub fn execute(&self, sql: &str) {
        self.run("psql", &[&self.url, "-c", sql]);
    }
}

fn has_namespaces() -> bool {
    Command::new("unshare").args(["--user", "true"]).output().is_ok_and(|output| output.status.success())
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["-D", "data", "-m", "immediate", "stop"]).output();
    }
}
