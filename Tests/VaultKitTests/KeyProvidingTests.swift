import TestSupport
import Testing
import VaultCrypto
import VaultKit

final class KeyProvidingTests {
    private struct Provider: KeyProviding {
        let answer: @Sendable (String) throws -> KeySource

        func key(forVault id: String) throws -> KeySource { try answer(id) }
    }

    private let box: Sandbox
    private let key: String

    init() throws {
        box = try Sandbox.withVault()
        key = try #require(box.variables["VAULT_KEY"])
        try box.put("token", "hunter2")
    }

    /// The environment has the right key, which a provider must not fall back on.
    private func read(with provider: any KeyProviding) throws -> String? {
        try SecretStore.open(key: provider, options: box.options).get(SecretKey("token"))
    }

    @Test func opensWithAnSSHKeyAndNeverAsksForItsPassphrase() throws {
        try box.shell(
            """
            ssh-keygen -q -t ed25519 -a 2 -N made-up -f id
            vault trust $(vault member add ana --ssh id.pub)
            """
        ).succeed()
        #expect(try read(with: .file(box.path("id"), passphrase: "made-up")) == "hunter2")
        for passphrase in ["wrong", nil] {
            #expect(throws: SecretStoreError.self) {
                try self.read(with: .file(self.box.path("id"), passphrase: passphrase))
            }
        }
    }

    @Test func opensWithTextAFileOrACommand() throws {
        try box.write("key", key + "\n")
        for source: KeySource in [.text(key), .file(box.path("key")), .command("cat \(box.path("key"))")] {
            #expect(try read(with: source) == "hunter2")
            #expect(Mirror(reflecting: source).children.isEmpty && !"\(source)".contains(box.root))
        }
        let mistyped = String(key.dropLast())
        for source: KeySource in [.text(KeyPair.random().text()), .text(mistyped), .file(key), .command("false")] {
            let error = try #require(failure { try read(with: source) })
            #expect(error.kind == "locked" && !error.description.contains(mistyped))
        }
    }

    @Test func opensWithAPassphraseOrTheAgent() throws {
        let adding = ["vault", "member", "add", "laptop", "--passphrase", "--kdf", "interactive"]
        try box.run(adding, with: ["VAULT_NEW_PASSPHRASE": "open sesame"]).succeed()
        #expect(try read(with: .passphrase("open sesame")) == "hunter2")
        #expect(failure { try read(with: .passphrase("wrong")) }?.kind == "locked")
        #expect(failure { try read(with: .agent) }?.kind == "locked")
        try box.vault("unlock", with: ["VAULT_KEY": nil, "VAULT_PASSPHRASE": "open sesame"]).succeed()
        defer { _ = try? box.vault("lock") }
        #expect(try read(with: .agent) == "hunter2")
    }

    @Test func opensWithALockedKey() throws {
        let variables = ["VAULT_KEY": nil, "VAULT_PASSPHRASE": "pin", "VAULT_NEW_PASSPHRASE": "pin"]
        try box.shell("vault keygen --passphrase --kdf interactive -o locked", with: variables).succeed()
        try box.vault("--key-file", "locked", "init", "own.vault", with: variables).succeed()
        let (path, file) = (box.path("own.vault"), box.path("locked"))
        _ = try SecretStore.open(path: path, key: .file(file, passphrase: "pin"), options: box.options)
        for source: KeySource in [.file(file), .file(file, passphrase: "wrong")] {
            #expect(failure { try SecretStore.open(path: path, key: source, options: box.options) }?.kind == "locked")
        }
    }

    @Test func aProgramsOwnProviderLearnsTheVaultsID() throws {
        let (asked, key) = (Log(), key)
        let provider = Provider { id in
            asked.add(id)
            return .text(key)
        }
        #expect(try read(with: provider) == "hunter2")
        let id = try #require(asked.take().first)
        #expect(try id.count == 64 && box.vault("info", "--json").text.contains(id))
        let error = failure { try read(with: Provider { _ in throw TestFailure(key) }) }
        #expect(error == .locked(reason: "the key provider threw TestFailure"))
    }

    @Test func withoutAKeyItFailsAndDoesNotAsk() {
        #expect(failure { try box.store { $0.environment?["VAULT_KEY"] = nil } }?.kind == "locked")
    }
}
