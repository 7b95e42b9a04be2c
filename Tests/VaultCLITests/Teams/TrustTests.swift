import TestSupport
import Testing
import VaultCrypto
import VaultSystem

@testable import VaultCore

@Suite struct TrustTests {
    let owner: Sandbox

    init() throws {
        owner = try Sandbox.withVault()
        try owner.put("x", "real")
    }

    @Test func aStrangersVaultSealedToYourKeyIsRefused() throws {
        let stranger = try Sandbox.withVault()
        try stranger.put("x", "forged")
        try stranger.vault("member", "add", "victim", owner.vault("pubkey").text).succeed()
        let (real, forged) = (try owner.info().id, try stranger.info().id)
        for name in ["secrets.vault", "elsewhere"] {
            try stranger.send(to: owner, as: name)
            let read = try owner.vault("get", "x", "--vault", name)
            #expect(read.status == 7 && read.output.isEmpty)
        }
        #expect(try owner.vault("get", "x", with: ["VAULT_ID": real]).status == 7)
        #expect(try owner.vault("get", "x", with: ["VAULT_ID": forged]).text == "forged")
        #expect(try owner.vault("get", "x").status == 7)
        #expect(try owner.vault("trust").status == 7)
        #expect(try owner.vault("trust", real).status == 7)
        let asked = try owner.terminal(["vault", "trust"])
        try asked.expect(forged)
        try asked.answer("[y/N]", with: "y")
        #expect(try asked.finish() == 0)
        #expect(try owner.get("x") == "forged")
    }

    @Test func anotherVaultOfYourOwnAtAKnownPathIsRefused() throws {
        try owner.shell("vault init other; mv other secrets.vault").succeed()
        #expect(try owner.vault("ls").errors.contains("a different vault"))
        try owner.shell("rm secrets.vault; vault init secrets.vault; vault ls").succeed()
    }

    @Test func aCIKeyNeedsNothingElseAndRefusesOtherFiles() throws {
        let key = try owner.vault("member", "add", "ci", "--new-key").succeed().text
        let runner = try Sandbox()
        runner.variables = ["PATH": runner.root + "/bin", "HOME": "/proc/nowhere", "VAULT_KEY": key]
        try owner.send(to: runner)
        let read = try runner.vault("get", "x")
        #expect(read.text == "real" && read.errors == "")
        #expect(try runner.vault("set", "x", input: "v").status == 7)
        #expect(try runner.vault("init", "new").status == 7)
        #expect(try runner.vault("trust", owner.info().id).status == 1)

        let stranger = try Sandbox.withVault()
        try stranger.vault("member", "add", "victim", runner.vault("pubkey").text).succeed()
        try stranger.send(to: runner)
        #expect(try runner.vault("ls", with: ["VAULT_ID": stranger.info().id]).status == 7)
    }

    @Test func aReadersWriteIsRefused() throws {
        let reader = try owner.join("reader", as: "reader")
        let key = try Self.key(of: reader)
        let vault = try Vault(SealedFile(ByteSource(reader.read("secrets.vault"))), key: key)
        var pages = PageWriter()
        try pages.copy(page: 0, of: vault.sections[0].table())
        let writer = try VaultWriter(to: vault.recipients, time: .now(), signer: key)
        try owner.write("secrets.vault", writer.file(of: pages, revision: 99).readAll())
        let read = try owner.vault("get", "x")
        #expect(read.status == 7 && read.errors.contains("may not write"))
        #expect(try owner.vault("trust", vault.id.hex).status == 7)
    }

    @Test func aRemovedWritersLaterWriteIsRefusedUntilThatFileIsTrusted() throws {
        let writer = try owner.join("writer", as: "writer")
        let (id, pin) = (try owner.info().id, try owner.vault("member", "rm", "writer").succeed().text)
        try writer.put("x", "late")
        try writer.send(to: owner)
        #expect(try owner.vault("get", "x").status == 7)
        #expect(try owner.vault("get", "x", with: ["VAULT_ID": id]).status == 7)
        #expect(try owner.vault("get", "x", with: ["VAULT_ID": pin, "HOME": owner.root + "/fresh"]).status == 7)
        try owner.vault("trust", id).succeed()
        #expect(try owner.get("x") == "late")
        try writer.put("x", "later")
        try writer.send(to: owner)
        #expect(try owner.vault("get", "x").status == 7)
    }

    @Test func aCopyFromBeforeARemovalWarnsAndItsNextWriteCatchesUp() throws {
        let reader = try owner.join("reader", as: "reader")
        try owner.vault("member", "rm", "reader").succeed()
        try reader.send(to: owner)
        #expect(try owner.vault("get", "x").succeed().errors.contains("before a member was removed"))
        try owner.put("y", "new")
        #expect(try owner.memberRoles() == ["tester": "owner"])
        try owner.send(to: reader)
        #expect(try reader.vault("get", "y").status == 4)
    }

    @Test func anOlderRevisionWarnsAndTheNextWriteGoesPastTheHighest() throws {
        try owner.shell("cp secrets.vault old; for n in 1 2 3; do echo $n | vault set x; done; cp old secrets.vault")
            .succeed()
        #expect(try owner.vault("get", "x").succeed().errors.contains("revision 2, where 5"))
        try owner.put("x", "next")
        #expect(try owner.info().revision == 6)
        #expect(try owner.vault("get", "x").errors == "")
    }

    @Test func aForkedRosterIsRefusedUntilTrusted() throws {
        let second = try owner.join("second", as: "owner")
        try owner.vault("member", "add", "a", "--new-key").succeed()
        try second.vault("member", "add", "b", "--new-key").succeed()
        try second.send(to: owner)
        #expect(try owner.vault("ls").status == 7)
        #expect(try owner.vault("ls", with: ["VAULT_ID": second.info().id]).status == 7)
        try owner.vault("ls", with: ["VAULT_ID": second.info().pin]).succeed()
        try owner.vault("trust", second.info().pin).succeed()
        #expect(try owner.get("x") == "real")
    }

    @Test func theIdAloneDoesNotUndoARemoval() throws {
        let removed = try owner.join("removed", as: "owner")
        try owner.vault("member", "rm", "removed").succeed()
        try removed.vault("member", "add", "friend", "--new-key").succeed()
        try removed.send(to: owner)
        let refused = try owner.vault("trust", removed.info().id)
        #expect(refused.status == 7 && refused.errors.contains("undoes the removal or demotion of 'removed'"))
        #expect(try owner.vault("ls").status == 7)
        try owner.vault("trust", removed.info().pin).succeed()
    }

    @Test func damagedStateFailsClosedUntilTrustWritesItAnew() throws {
        let id = try owner.info().id
        try owner.write(owner.home + "/.local/state/vault/vaults/" + id, "junk")
        #expect(try owner.vault("ls").status == 7)
        try owner.shell("vault trust \(id); vault ls").succeed()
    }

    private static func key(of box: Sandbox) throws -> any MemberKey {
        guard case .secret(let key) = try Array((box.variables["VAULT_KEY"] ?? "").utf8).withUnsafeBytes(KeyText.init)
        else {
            throw TestFailure("no key")
        }
        return key.pair
    }
}
