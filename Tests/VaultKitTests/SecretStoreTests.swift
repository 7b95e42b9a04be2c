import Foundation
import TestSupport
import Testing
import VaultKit

/// What only a store on a file does, beside the command line.
final class SecretStoreTests {
    private let box: Sandbox
    private let text = SecretKey<String>("text", namespace: "app")

    init() throws { box = try Sandbox.withVault() }

    @Test func exchangesValuesWithTheCommandLine() throws {
        let store = try box.store()
        let token = SecretKey<Token>("token", namespace: "app", owner: "platform", description: "Signs in")
        try store.set(Token(value: "a/b"), for: token)
        #expect(try box.get("app/token") == #"{"scope":"read","value":"a/b"}"#)
        let shown = try box.vault("export", "app/token").succeed().text
        #expect(shown.contains("platform") && shown.contains("Signs in"))
        try box.put("app/token", #"{"value": "new", "scope": "write"}"#)
        #expect(try store.get(token) == Token(value: "new", scope: "write"))
        try box.vault("rm", "app/token").succeed()
        #expect(try store.get(token) == nil)
    }

    @Test func keepsAnEntrysOtherFields() throws {
        try box.vault("set", "app/text", "--field", "username=ci").succeed()
        let store = try box.store()
        #expect(failure { try store.get(text) }?.kind == "undecodable")
        try store.set("x", for: text)
        #expect(try box.get("app/text:username") == "ci")
    }

    @Test func aTransactionIsOneWriteAndNoChangeIsNone() throws {
        let (store, before) = (try box.store(), try box.revision())
        try store.transaction { for name in ["a", "b", "c"] { try $0.set(name, for: SecretKey(name)) } }
        try store.set("a", for: SecretKey("a"))
        try store.delete(text)
        #expect(try box.revision() == before + 1)
    }

    @Test func aTransactionRunsAgainOnlyIfWhatItReadHasChanged() throws {
        let store = try box.store()
        var interference = ["other", "app/text"]
        var seen: [String?] = []
        try store.transaction {
            seen.append(try $0.get(text))
            if let name = interference.popLast() { try box.put(name, "theirs") }
            try $0.set(($0.get(text) ?? "") + "+ours", for: text)
        }
        #expect(seen == [nil, "theirs"])
        #expect(try [box.get("app/text"), box.get("other")] == ["theirs+ours", "theirs"])
    }

    @Test func insideATransactionTheStoreCanOnlyBeRead() throws {
        let store = try box.store()
        try store.set("x", for: text)
        #expect(try store.transaction { _ in try store.get(text) } == "x")
        #expect(failure { try store.transaction { _ in try store.set("y", for: text) } }?.kind == "invalidUse")
    }

    @Test func aDevicesOwnEntryStaysOutOfTheFile() throws {
        let (store, before) = (try box.store(), try box.read("secrets.vault"))
        let device = SecretKey<String>("device", policy: .thisDeviceOnly)
        try store.set("ours", for: device)
        #expect(try box.get("device") == "ours")
        try box.vault("set", "device", "--local", input: "theirs").succeed()
        #expect(try store.get(device) == "theirs")
        #expect(try box.read("secrets.vault") == before)
    }

    @Test func asksForAProtectedEntrysPassphraseEveryTime() throws {
        let (root, asked) = (SecretKey<String>("root", policy: .protected), Log())
        let store = try box.store { options in
            options.protectPassphrase = { [box] name, isNew in
                // This write would wait in vain if the lock were held.
                try? box.put("written-meanwhile", name)
                asked.add("\(name) \(isNew)")
                return "own"
            }
        }
        try store.set("one", for: root)
        #expect(try box.get("written-meanwhile") == "root")
        try store.set("two", for: SecretKey("root"))
        #expect(try store.contains(root) && store.get(root) == "two")
        #expect(asked.take() == ["root true", "root false", "root false"])
        #expect(try box.vault("get", "root").status == 4)
        #expect(try box.vault("get", "root", with: ["VAULT_PROTECT_PASSPHRASE": "own"]).text == "two")
        #expect(failure { try box.store().get(root) }?.kind == "locked")
        let mistaken = try box.store { $0.protectPassphrase = { _, _ in "wrong" } }
        #expect(failure { try mistaken.set("three", for: root) }?.kind == "locked")
    }

    @Test func aConflictIsAnError() throws {
        try box.shell("cp secrets.vault copy.vault; echo a | vault set app/text").succeed()
        try box.shell("echo b | vault --vault copy.vault set app/text").succeed()
        #expect(try box.vault("merge", "copy.vault").status == 6)
        let store = try box.store()
        #expect(try store.contains(text))
        #expect(failure { try store.get(text) } == .inConflict(name: "app/text"))
        #expect(failure { try store.delete(text) } == .inConflict(name: "app/text"))
    }

    @Test func aMissingOrDamagedFileIsNeverNil() throws {
        let store = try box.store()
        try box.write("secrets.vault", Array(box.read("secrets.vault").dropLast()))
        #expect(failure { try store.get(text) }?.kind == "damaged")
        try box.shell("rm secrets.vault").succeed()
        #expect(failure { try store.get(text) }?.kind == "noVault")
        let error: any Error = try #require(failure { try box.store() })
        #expect(error.localizedDescription == "there is no vault at \(box.vaultPath)")
    }

    @Test func aReaderCannotWrite() throws {
        let key = try box.vault("member", "add", "ci", "--new-key").succeed().text
        let store = try SecretStore.open(key: .text(key), options: box.options)
        #expect(failure { try store.set("x", for: text) } == .readOnly)
    }

    @Test func warnsOfAnOlderCopy() throws {
        let warnings = Log()
        try box.shell("cp secrets.vault old; echo a | vault set a; mv old secrets.vault").succeed()
        _ = try box.store { $0.onWarning = { warnings.add($0) } }
        #expect(warnings.take().map { $0.contains("older copy") } == [true])
    }
}
