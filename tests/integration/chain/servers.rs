//! HTTP servers on loopback: a proxy that injects faults, a webhook, a source service.

use std::sync::Arc;
use std::time::Duration;

use evmgate_chain::Endpoint;
use serde_json::{Value, json};

use super::anvil::Anvil;

/// A status and a body.
pub type Answer = (u16, String);

pub struct Server {
    pub url: String,
    server: Arc<tiny_http::Server>,
}

impl Server {
    /// `answer` gets the path and the body.
    pub fn start(answer: impl Fn(&str, &str) -> Answer + Send + Sync + 'static) -> Self {
        let (server, answer) = (Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap()), Arc::new(answer));
        let listener = Arc::clone(&server);
        std::thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let answer = Arc::clone(&answer);
                std::thread::spawn(move || {
                    let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                    let (status, body) = answer(request.url(), &body);
                    let response = tiny_http::Response::from_string(body).with_status_code(status);
                    // The client may have given up.
                    let _ = request.respond(response);
                });
            }
        });
        Self { url: format!("http://{}", server.server_addr()), server }
    }

    /// Passes requests on to anvil, except those that `fault` answers. It gets the method and the parameters.
    pub fn proxy(anvil: &Anvil, fault: impl Fn(&str, &Value) -> Option<Answer> + Send + Sync + 'static) -> Self {
        let node = Endpoint::new(&anvil.url).unwrap();
        Self::start(move |_, body| {
            let request: Value = serde_json::from_str(body).unwrap_or_default();
            fault(request["method"].as_str().unwrap_or_default(), &request["params"]).unwrap_or_else(|| {
                let reply = node.post_json(body.as_bytes(), Duration::from_secs(60));
                reply.map_or((502, String::new()), |reply| (reply.status, String::from_utf8(reply.body).unwrap()))
            })
        })
    }

    /// A node without the methods that start with these.
    pub fn without(anvil: &Anvil, prefixes: &'static [&str]) -> Self {
        Self::proxy(anvil, |method, _| {
            prefixes.iter().any(|it| method.starts_with(it)).then(|| error(-32601, "Method not found"))
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub fn error(code: i32, message: &str) -> Answer {
    (200, json!({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": message}}).to_string())
}

pub fn result(result: Value) -> Answer {
    (200, json!({"jsonrpc": "2.0", "id": 1, "result": result}).to_string())
}
