import Foundation
import Synchronization
import TestSupport
import Testing
import VaultCrypto
import VaultSystem
import VaultText

@Suite(.enabled(if: Project.isLinux)) struct BrokerTests {
    private final class Seen: Sendable {
        let requests = Mutex<[LoopbackServer.Request]>([])
    }

    private let box: Sandbox
    private let server: LoopbackServer
    private let seen = Seen()
    private var requests: [LoopbackServer.Request] { seen.requests.withLock { $0 } }
    private let curl = #"curl -sS --path-as-is -H "Authorization: Bearer $ACME""#

    init() throws {
        box = try Sandbox.forConfinement()
        server = try LoopbackServer { [seen] request in
            seen.requests.withLock { $0.append(request) }
            let credential = request.headers["authorization"] ?? ""
            switch request.path {
            case "/v2/echo":
                let forms = [
                    credential, Base64.encode(Bytes(Sandbox.boundSecret.utf8)), credential.replacing("/", with: "\\/"),
                ]
                return .init(200, headers: ["X-Echo": credential], body: Bytes(forms.joined(separator: " ").utf8))
            case "/v2/away": return .init(302, headers: ["Location": "http://\(request.headers["host"] ?? "")/admin"])
            case "/v2/packed": return .init(200, headers: ["Content-Encoding": "gzip"], body: request.body)
            default: return .init(200, body: request.body.isEmpty ? Bytes("ok\n".utf8) : request.body)
            }
        }
        try box.bind(to: server.endpoint + "/v2")
    }

    @Test func theServiceGetsTheSecretAndTheCommandAStandIn() throws {
        let script = """
            \(curl) "$ACME_URL/a?q=$ACME"; curl -sS -u "user:$ACME" $ACME_URL/b; curl -sS -H "x-api-key: $ACME" $ACME_URL
            \(curl) -d "$ACME" $ACME_URL/c; echo; env
            """
        let outcome = try box.confined(script, "--log", "log").succeed()
        let standIn = outcome.lines[3]
        #expect(standIn.hasPrefix("vault_stand_in_") && !outcome.text.contains(Sandbox.boundSecret))
        #expect(requests.map(\.target) == ["/v2/a?q=" + standIn, "/v2/b", "/v2", "/v2/c"])
        for request in requests {
            #expect(request.headers["authorization"] == "Bearer " + Sandbox.boundSecret)
            #expect(!request.headers.values.contains { $0.contains(standIn) })
        }
        #expect(try !box.confined("echo $ACME").text.contains(standIn))
        let first = try #require(box.text("log").split(separator: "\n").first)
        #expect(
            first.hasSuffix(
                #""entry":"dev/ACME","method":"GET","host":"127.0.0.1:\#(server.port)","path":"/v2/a","status":200}"#))
    }

    @Test func aRefusedRequestReachesNoServer() throws {
        let script = """
            status() { "$@" -o /dev/null -w '%{http_code} '; }
            status curl -sS $ACME_URL/a
            for path in /v2/../admin /v2/%2e%2e/admin /v22 /admin; do status \(curl) ${ACME_URL%/v2}$path; done
            status \(curl) -H 'Host: other.test' $ACME_URL/a
            status \(curl) -H "X-Large: $(head -c 70000 /dev/zero | tr '\\0' a)" $ACME_URL/a
            status \(curl) -H 'Content-Length: 1' -H 'Transfer-Encoding: chunked' -d a $ACME_URL/a
            """
        let outcome = try box.confined(script, "--log", "../log")
        #expect(outcome.text == "401 403 403 403 403 403 431 400 " && requests.isEmpty)
        #expect(try outcome.errors.contains("--service URL") && box.text("../log").count { $0 == "\n" } == 8)
    }

    @Test func theLogCannotBeChangedOrOutrun() throws {
        let slow = try LoopbackServer { [box] _ in
            try? box.write("arrived", "")
            try? box.waitUntil("the command has ended") { Path.exists(box.path("ended")) }
            return .init(200)
        }
        try box.vault("set", "dev/ACME", "--service", slow.endpoint, "--url-var", "ACME_URL").succeed()
        let script = "\(curl) $ACME_URL/last & until [ -e arrived ]; do sleep 0.1; done; ! echo forged >>log"
        try box.confined(script, "--log", "log").succeed()
        try box.write("ended", "")
        #expect(try box.text("log").hasSuffix(#""path":"/last","status":null}"# + "\n"))
    }

    @Test func noRedirectIsFollowed() throws {
        #expect(try box.confined("\(curl) -L -o /dev/null -w '%{http_code}' $ACME_URL/away").text == "403")
        #expect(requests.map(\.path) == ["/v2/away"])
    }

    @Test func anEchoedSecretIsTakenOut() throws {
        let outcome = try box.confined("\(curl) -i $ACME_URL/echo").succeed()
        #expect(
            outcome.text.contains("x-echo: Bearer ***\r\n") && outcome.text.hasSuffix("\r\nBearer *** *** Bearer ***"))
        try box.shell("{ seq 50000; vault get dev/ACME; } | gzip >packed").succeed()
        #expect(try box.confined("\(curl) --data-binary @packed $ACME_URL/packed").text.hasSuffix("\n50000\n***"))
    }

    @Test func aLargeBodyAndManyRequestsAtOncePass() throws {
        let script = """
            head -c 5000000 /dev/urandom >up; \(curl) -T up $ACME_URL/up | cmp - up
            \(curl) --no-progress-meter --parallel --parallel-immediate --parallel-max 64 "$ACME_URL/[1-64]" | grep -c ok
            """
        #expect(try box.confined(script).succeed().text == "64\n")
    }

    @Test func allowOpensOnlyWhatItNames() throws {
        let other = try LoopbackServer { _ in .init(200) }
        let script = """
            curl -sS localhost:\(server.port)/forwarded
            curl -sS --noproxy '' --proxytunnel --proxy $HTTPS_PROXY localhost:\(server.port)/tunnelled
            ! curl -sS --noproxy '' --proxytunnel --proxy $HTTPS_PROXY localhost:\(other.port)
            """
        let outcome = try box.confined(script, "--allow", "localhost:\(server.port)").succeed()
        #expect(requests.map(\.path) == ["/forwarded", "/tunnelled"] && outcome.text == "ok\nok\n")
        #expect(requests.allSatisfy { $0.headers["authorization"] == nil })
        #expect(outcome.errors.contains("--allow localhost:\(other.port) opens it"))
        for rule in ["https://a.test", "a.test/path", "a.*.test", "localhost:80", ""] {
            #expect(try box.confined("true", "--allow", rule).status == 2, "\(rule)")
        }
    }

    @Test func whenTheBrokerDiesRequestsFail() throws {
        let script = "\(curl) $ACME_URL/a; until [ -e go ]; do sleep 0.1; done; \(curl) $ACME_URL/b"
        let running = try box.start(Sandbox.confining(script))
        try box.waitUntil("the first request is answered") { try !running.outputSoFar().isEmpty }
        let broker = try #require(Int32(box.run(["pgrep", "-P", String(running.id), "vault-broker"]).text.trimmed))
        let visible = try box.descendants(of: running.id).map { "/proc/\($0)/cmdline /proc/\($0)/environ" }
        #expect(try !box.shell("cat \(visible.joined(separator: " ")) || true").text.contains(Sandbox.boundSecret))
        kill(broker, SIGKILL)
        try box.waitForEnd(of: broker)
        try box.write("go", "")
        #expect(try running.finish().status == 7 && requests.count == 1)
    }

    @Test func aSetIsHeldToItsScopeAndPath() throws {
        let store = try StandInStore()
        try box.addSet("dev/media", at: store.endpoint).succeed()
        let script = """
            echo content >up; hash=$(sha256sum <up | cut -c-64)
            for key in media/in/a media/out/a other/in/a; do
                curl -sS -o /dev/null -w '%{http_code} ' --aws-sigv4 aws:amz:auto:s3 -T up -H "x-amz-content-sha256: $hash" \
                    -u $AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY $AWS_ENDPOINT_URL/$key
            done
            env >environment
            """
        let reading = try box.confined(script)
        #expect(reading.text == "403 403 403 " && reading.errors.contains("--scope object-read-write"))
        let writing = try box.confined(script, "--scope", "object-read-write", "--path", "in/")
        #expect(writing.text == "200 403 403 " && writing.errors.contains("add --path out/"))
        #expect(store.state.objects == ["in/a": Bytes("content\n".utf8)] && store.state.requests.count == 1)
        for secret in [StandInStore.secret, StandInStore.keyId] {
            #expect(try !box.text("environment").contains(secret))
        }
    }

    @Test func aProjectsVariablesGetStandInsButComposedOnesDoNot() throws {
        let project = """
            vars:
              TOKEN: vault://dev/ACME
              HEADER: "Bearer {{ vault://dev/ACME }}"
              ACME_URL: https://elsewhere.test
              PORT: "3000"
            environments:
              dev:
            """
        try box.write("vault.yaml", project)
        let script = #"curl -sS -H "Authorization: Bearer $TOKEN" $ACME_URL; echo "$PORT,$HEADER""#
        let outcome = try box.vault("run", "--sandbox", "-e", "dev", "--", "sh", "-ec", script).succeed()
        #expect(outcome.text == "ok\n3000,\n" && outcome.errors.contains("HEADER"))
    }
}

@Suite struct ServiceOptionTests {
    @Test func aBindingChangesNothingOutsideASandbox() throws {
        let box = try Sandbox.withVault()
        try box.put("dev/KEY", "made-up-value")
        let before = try box.vault("env", "dev/").succeed().text
        try box.vault("set", "dev/KEY", "--service", "openai").succeed()
        #expect(try box.vault("env", "dev/").text == before && box.get("dev/KEY") == "made-up-value")
        #expect(try box.vault("export", "dev/", "--format", "env").text.contains("openai") == false)
        try box.put("dev/KEY", "made-up-successor")
        #expect(try box.vault("show", "dev/KEY").text.contains("openai"))
        try box.vault("set", "dev/KEY", "--service", "none").succeed()
        #expect(try !box.vault("show", "dev/KEY").text.contains("openai"))
    }

    @Test func aProtectedEntryIsBoundOnlyWithItsPassphrase() throws {
        let box = try Sandbox.withVault()
        let passphrase = ["VAULT_PROTECT_PASSPHRASE": "made up passphrase"]
        try box.vault("add", "key", "--protect", "--kdf", "interactive", input: "made-up", with: passphrase).succeed()
        #expect(try box.vault("set", "key", "--service", "github").status == 4)
        try box.vault("set", "key", "--service", "github", with: passphrase).succeed()
    }

    @Test(arguments: [
        ["--service", "opnai"], ["--service", "https://a.test"], ["--service", "http://a.test", "--url-var", "U"],
        ["--service", "https://me@a.test", "--url-var", "U"], ["--service", "https://a.test/v1/..", "--url-var", "U"],
        ["--service", "https://a.test", "--url-var", "LD_PRELOAD"], ["--service", "openai", "--header", "Host"],
        ["--service", "openai", "--header", "A: b\r\nC: d"], ["--header", "X-Key"],
    ])
    func badBindingsAreRefused(options: [String]) throws {
        #expect(
            try Sandbox.withVault().run(["vault", "add", "key"] + options, input: Bytes("made-up".utf8)).status == 2)
    }
}
