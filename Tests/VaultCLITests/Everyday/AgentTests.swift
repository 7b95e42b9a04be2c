import Foundation
import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Each agent's socket lies inside its sandbox, and `deinit` ends the agent.
final class AgentTests {
    private struct Status: Decodable {
        struct Held: Decodable {
            let secondsLeft: Int?
            let renewedByUse: Bool
        }

        let id: String?
        let unlocked: Bool
        let agent: Int32?
        let vaults: [Held]
    }

    private let box: Sandbox
    private var folder: String { box.home + "/.local/state/vault/agent" }
    private var socket: String { folder + "/socket" }

    init() throws { box = try Sandbox.behindPassphrase() }
    deinit { _ = try? box.vault("lock") }

    private func unlock(_ options: String...) throws -> Outcome {
        try box.run(["vault", "unlock"] + options, with: ["VAULT_PASSPHRASE": Sandbox.everydayPassphrase])
    }

    private func status() throws -> Status { try box.vault("status", "--json").json(Status.self) }

    @Test func servesFromUnlockToLock() throws {
        #expect(try box.vault("get", "token").status == 4)
        #expect(try box.vault("status").text.hasSuffix("  locked\n"))
        try unlock().succeed()
        #expect(try box.get("token") == "hunter2")
        try box.put("other", "written")
        let held = try status()
        #expect(held.unlocked && held.vaults.count == 1 && held.vaults[0].renewedByUse)
        let lines = try box.vault("status").lines
        #expect(lines[1].hasSuffix("the agent") && lines[2].hasPrefix("member"))
        #expect(FileStatus(path: folder)?.permissions == 0o700)
        try box.vault("lock").succeed()
        #expect(try box.vault("get", "token").status == 4)
        try box.waitForEnd(of: #require(held.agent))
        #expect(!Path.exists(socket))
        try box.vault("lock").succeed()
    }

    @Test func startsNothingForAWrongPassphraseOrUsage() throws {
        #expect(try box.vault("unlock", with: ["VAULT_PASSPHRASE": "wrong"]).status == 4)
        #expect(try unlock("--for", "0s").status == 2)
        #expect(try unlock("--for", "1h", "--until-lock").status == 2)
        #expect(try box.vault("agent", socket).status == 2)
        #expect(try status().agent == nil)
    }

    @Test func endsWhenTheTimeIsUp() throws {
        try unlock("--until-lock").succeed()
        let held = try status()
        #expect(held.vaults.map(\.secondsLeft) == [nil])
        try box.vault("unlock", "--for", "1s").succeed()
        try box.waitForEnd(of: #require(held.agent))
        #expect(try box.vault("get", "token").status == 4)
    }

    @Test func aKeyThatIsSetComesFirst() throws {
        try unlock().succeed()
        #expect(try box.vault("get", "token", with: ["VAULT_KEY": KeyPair.random().text()]).status == 4)
        #expect(try box.vault("get", "token", with: ["VAULT_PASSPHRASE": "wrong"]).status == 4)
    }

    @Test func takesOverTheSocketOfAKilledAgent() throws {
        try unlock().succeed()
        let first = try #require(status().agent)
        kill(first, SIGKILL)
        try box.waitForEnd(of: first)
        #expect(Path.exists(socket))
        #expect(try box.vault("get", "token").status == 4)
        try unlock().succeed()
        #expect(try box.get("token") == "hunter2")
    }

    @Test func endsWhenItsSocketIsRemoved() throws {
        try unlock("--until-lock").succeed()
        let process = try #require(status().agent)
        try Path.remove(socket)
        try box.waitForEnd(of: process)
    }

    @Test func worksUnderAnOverLongRuntimeFolder() throws {
        let runtime = box.root + "/" + String(repeating: "long ", count: 40)
        try Path.makeFolders(runtime)
        box.variables["XDG_RUNTIME_DIR"] = runtime
        try unlock().succeed()
        #expect(FileStatus(path: runtime + "/vault/socket")?.kind == .socket)
        #expect(try box.get("token") == "hunter2")
    }

    @Test func refusesAFolderThatOthersCanEnter() throws {
        try Path.makeFolders(folder)
        chmod(folder, 0o755)
        let refused = try unlock()
        #expect(refused.status == 1 && refused.errors.contains("only you"))
        #expect(!Path.exists(socket))
    }

    @Test func outlastsStalledAndGarbledClients() throws {
        try unlock().succeed()
        let stalled = try (0..<300).map { _ in try LocalSocket.connected(to: socket, waitingSeconds: 60) }
        for message in [[1], [1, 99], [1, 1, 0], Bytes(repeating: 1, count: 9000)] {
            let client = try #require(try LocalSocket.connected(to: socket, waitingSeconds: 60))
            try message.withUnsafeBytes { try client.send($0) }
        }
        #expect(try box.get("token") == "hunter2")
        withExtendedLifetime(stalled) {}
    }

    @Test func replacesAnAgentOfAnotherVersion() throws {
        try Path.makeFolders(folder)
        let listener = try LocalSocket.listening(at: socket)
        let running = try box.start(["vault", "unlock"], with: ["VAULT_PASSPHRASE": Sandbox.everydayPassphrase])
        var request = Bytes()
        while request != [0, 0] {
            try #require(LocalSocket.readable([listener], withinMilliseconds: 60_000) == [true])
            let client = try #require(listener.accept())
            _ = LocalSocket.readable([client], withinMilliseconds: 60_000)
            var buffer = Bytes(repeating: 0, count: 8192)
            let count = try buffer.withUnsafeMutableBytes { try client.receive(into: $0) }
            request = Bytes(buffer[..<count])
            try Bytes([200, 4]).withUnsafeBytes { try client.send($0) }
        }
        try running.finish().succeed()
        #expect(try box.get("token") == "hunter2")
    }

    @Test func unlocksAtOnceShareOneAgentThatHoldsNoPipeOpen() throws {
        box.variables["VAULT_KEY"] = KeyPair.random().text()
        try box.shell(
            """
            for n in 1 2 3 4; do vault init $n.vault; done
            for n in 1 2 3 4; do vault --vault $n.vault unlock 7>&1 & done | cat
            """
        ).succeed()
        #expect(try status().vaults.count == 4)
        #expect(try !status().unlocked)
    }

    @Test func servesALockedKeyFile() throws {
        let (key, other) = (box.home + "/.config/vault/key", box.path("other.key"))
        try Path.makeFolders(Path.folder(of: key))
        let given: [String: String?] = [
            "VAULT_PASSPHRASE": Sandbox.everydayPassphrase, "VAULT_NEW_PASSPHRASE": Sandbox.everydayPassphrase,
        ]
        for path in [key, other] {
            try box.vault("keygen", "--passphrase", "--kdf", "interactive", "-o", path, with: given).succeed()
        }
        box.variables["VAULT_FILE"] = box.path("keyed.vault")
        try box.vault("init", "--key-file", key, with: given).succeed()
        try box.vault("init", "second.vault", "--key-file", key, with: given).succeed()
        #expect(try box.vault("ls").status == 4)
        try unlock("--key-file", key).succeed()
        try box.vault("ls").succeed()
        try box.vault("ls", "--key-file", key).succeed()
        try box.vault("ls", "--vault", "second.vault").succeed()
        #expect(try box.vault("ls", "--key-file", other).status == 4)
    }

    @Test func keepsTheKeysPinAndAddsNoTrust() throws {
        let key = KeyPair.random()
        box.variables["VAULT_FILE"] = box.path("pinned.vault")
        try box.vault("init", with: ["VAULT_KEY": key.text()]).succeed()
        let pin = try Bytes32(pin: #require(status().id))
        // Another vault of the same key's stood at this path, so only a pin lets the first one pass here.
        try box.vault("init", "moved.vault", with: ["VAULT_KEY": key.text()]).succeed()
        try box.shell("cp pinned.vault moved.vault").succeed()
        try box.vault("unlock", with: ["VAULT_KEY": key.text()]).succeed()
        #expect(try box.vault("ls", "--vault", "moved.vault").status == 7)
        try box.vault("unlock", with: ["VAULT_KEY": key.text(pin: pin)]).succeed()
        try box.vault("ls", "--vault", "moved.vault").succeed()
    }

    @Test func neverHoldsAProtectedEntrysPassphrase() throws {
        try unlock().succeed()
        let given: [String: String?] = ["VAULT_PROTECT_PASSPHRASE": "own"]
        try box.vault("set", "token", "--protect", "--kdf", "interactive", with: given).succeed()
        #expect(try box.vault("get", "token", with: given).text == "hunter2")
        #expect(try box.vault("get", "token").status == 4)
    }
}
